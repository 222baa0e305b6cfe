import { steppedRun } from '../src/testing/steppedRun';
import { ENGINE, expect, test } from './support/test';
import { stencil } from './support/traces';

test('runs on several rank counts, given together, open on their scaling', ENGINE, async ({ app, onDisk }) => {
  const runs = [2, 4, 8].map((ranks) =>
    steppedRun({ ranks, iterations: 12, solveNs: () => 16e6 / ranks }, `on-${ranks}`),
  );
  await app.openEmpty();
  await app.choose(onDisk(Object.assign({}, ...runs)));
  await app.expectRow('Speed-up', ['1.00×', '1.95×', '3.72×']);
  await app.button('Weak').click();
  await app.expectRow('Scaled speed-up', ['1.00×', '3.90×', '14.90×']);
  await app.expectView({ scaling: 'weak' });
});

test('a run with the same file names is added, compared, and still there after a reload', async ({
  app,
  page,
  onDisk,
}) => {
  await app.openEmpty();
  await app.choose(onDisk(steppedRun({}, 'old/run')));
  await app.expectTrace('4 ranks');
  await app.button('Open').click();
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('menuitem', { name: 'Add a run to compare' }).click();
  await (await chooser).setFiles(onDisk(steppedRun({ solveNs: () => 1e6 }, 'new/run')));
  await expect(app.panel.getByRole('heading')).toHaveText([/takes 20% longer/, /solve takes 200 µs longer/]);
  await page.keyboard.press('/');
  await page.getByRole('textbox', { name: 'Search spans and events' }).fill('solve');
  await app.button('Show in B').last().click();
  await app.expectView({ search: 'solve', run: 'run 2/run.prv', before: 'run.prv', highlight: ['Calls', 'solve'] });
  for (const [view, plot] of [
    ['Timelines', 'Timeline of B'],
    ['Flame graph', 'Differential flame graph'],
  ]) {
    await app.button(view).click();
    await expect(app.plot(plot)).toBeVisible();
  }
  await app.button('Profile').click();
  await app.expectView({ compare: 'profile' });
  await page.reload();
  await app.expectRow('solve', ['800 µs', '1.00 ms', '+200 µs']);
});

test('one run compares its slowest iteration, or those that a link names', async ({ app, page }) => {
  await app.open(stencil(), { tab: 'compare' });
  await expect(app.panel).toContainText('Rank 2 works 1.97 ms longer');
  await page.getByLabel('Iteration of B').fill('7');
  await expect(app.panel).toContainText('Nothing changed beyond the spread');
  await app.expectView({ afterPart: { kind: 'iteration', loop: 0, iteration: 6 } });
});
