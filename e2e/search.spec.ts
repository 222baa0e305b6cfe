import { ENGINE, expect, test } from './support/test';
import { aperiodic, MS, stencil, US } from './support/traces';

const WINDOW = { startNs: 8 * MS, endNs: 10 * MS };

test('a search counts, steps, lights its matches alone, and is in the link', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), { window: WINDOW, arrows: false });
  await page.keyboard.press('/');
  const field = page.getByRole('textbox', { name: 'Search spans and events' });
  const count = page.getByRole('search').getByRole('status');
  await expect(field).toBeFocused();
  await field.fill('/(/');
  await expect(count).toContainText('no regular expression');
  await field.fill('/recv$/ dur>1ms');
  await expect(count).toHaveText('3 spans');
  await app.expectView({ search: '/recv$/ dur>1ms' });
  await expect
    .poll(() => app.timeline.colourAt('Rank 1', 8 * MS + 900 * US))
    .not.toBe(await app.timeline.legendColour('Collective'));

  await field.press('Enter');
  await field.press('Enter');
  await expect(count).toHaveText('2 of 3');
  await app.expectView({
    selection: { kind: 'span', lane: 'r1', track: 'Calls', depth: 0, startNs: 48.6 * MS, endNs: 50.8 * MS },
  });
  await app.timeline.expectDrawn('Rank 3', 49.5 * MS, 'Point-to-point');
  await field.press('Shift+Enter');
  await field.press('Shift+Enter');
  await expect(count).toHaveText('3 of 3');
  for (let i = 0; i < 3; i++) await page.keyboard.press('Escape');
  await expect(field).toBeHidden();
});

test('rules and filters reach the panels, and a saved view another trace', async ({ app, page }) => {
  const nameRules = [{ action: 'group', pattern: '/send|recv/', label: 'Halo', colour: '#2aa583' }] as const;
  await app.open(stencil(), { tab: 'profile', window: WINDOW, arrows: false, nameRules: [...nameRules] });
  await app.expectRow('Halo', ['480']);
  expect(await app.timeline.legendColour('Halo')).toBe('rgb(42, 165, 131)');
  await app.timeline.expectDrawn('Rank 1', 8 * MS + 550 * US, 'Halo');

  await page.keyboard.press('v');
  await app.button('Hide').click();
  await page.keyboard.type('mpi_all*');
  await expect(app.panel.getByRole('rowheader')).toHaveText(['Halo', 'MPI_Init']);
  await page.getByLabel('Bytes, at least').fill('1 GB');
  await page.getByLabel('Name of the view').fill('Mine');
  await app.button('Save').click();
  const [file] = await Promise.all([page.waitForEvent('download'), app.button('Save as a file').click()]);
  await page.keyboard.press('Escape');
  await app.showTab('Communication');
  await expect(app.panel).toContainText('≥ 1 GB');
  await expect(app.panel).not.toContainText('120 messages');

  await app.open(aperiodic(), { tab: 'profile' });
  await expect(app.panel.getByRole('rowheader')).toHaveCount(3);
  await app.button('Filters').click();
  await app.button('Apply Mine').click();
  await expect(app.panel.getByRole('rowheader')).toHaveText(['Halo']);
  await app.button('Remove all').click();
  await expect(app.panel.getByRole('rowheader')).toHaveCount(3);
  await page
    .getByRole('dialog')
    .locator('input[type=file]')
    .setInputFiles(await file.path());
  await app.expectView({ nameRules: [...nameRules, { action: 'hide', pattern: 'mpi_all*' }], leastBytes: 1e9 });
});

test('a row of the Profile by argument searches for its value', async ({ app, page }) => {
  await app.open(stencil(), { tab: 'profile', profileBy: 'argument', profileArgument: 'message.peer' });
  await app.expectRow(/^1\s*MPI_Send$/, ['60']);
  await app.panel.getByRole('button', { name: /^1\s*MPI_Send$/ }).click();
  await expect(page.getByRole('search').getByRole('status')).toHaveText('60 spans');
  await expect(page.getByRole('complementary', { name: 'Spans of this row' }).getByRole('listitem')).toHaveCount(60);
});
