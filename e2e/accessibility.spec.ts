import type { Page } from '@playwright/test';
import { steppedRun } from '../src/testing/steppedRun';
import { CATALOGUE } from '../src/ui/gallery/catalogue';
import type { App } from './support/app';
import { audit } from './support/audit';
import { expect, test } from './support/test';
import { stencil } from './support/traces';

/** The open panel, and each part that its buttons switch to. */
async function auditPanel(app: App, name: string): Promise<void> {
  await audit(app.page, name, '.drawer');
  const parts = app.page.locator('.drawer .segmented').first().getByRole('button');
  for (const part of await parts.and(app.page.locator('[aria-pressed=false]')).allTextContents()) {
    await parts.getByText(part, { exact: true }).click();
    await app.settle();
    await audit(app.page, `${name}: ${part}`, '.drawer');
  }
}

async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill(title);
  await page.getByRole('option', { name: title }).first().click();
}

test.use({ viewport: { width: 1366, height: 768 } });

/** The tabs that each sample stands for. */
const TABS = {
  loops: [
    'Iterations',
    'Fold',
    'Profile',
    'Flame graph',
    'Communication',
    'Waiting',
    'Efficiency',
    'Bursts',
    'Placement',
  ],
  kernel: ['System', 'Wake path', 'Events', 'SQL', 'Workers'],
  clocks: ['Clocks', 'Phases'],
  cell: ['Cell'],
  gpu: ['GPU'],
  particles: ['Source', 'Growth'],
};
const TABS_AUDITED_BELOW = ['Selection', 'Compare'];

for (const [id, tabs] of Object.entries(TABS))
  test(`axe finds nothing serious in ${tabs.join(', ')}`, async ({ app, page }) => {
    test.slow();
    const { method, title } = CATALOGUE.find((sample) => sample.id === id);
    await app.openEmpty();
    await app.button(`${method}: ${title}`).click();
    await app.settle();
    const audited = [...Object.values(TABS).flat(), ...TABS_AUDITED_BELOW];
    expect.soft(audited).toEqual(expect.arrayContaining(await page.getByRole('tab').allTextContents()));
    await audit(page, title);
    for (const tab of tabs) {
      await app.showTab(tab);
      await auditPanel(app, tab);
    }
  });

test('axe finds nothing serious in a selection, a story, a menu or a dialog', async ({ app, page }) => {
  test.slow();
  await app.open(stencil(), { tab: 'selection' });
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('/');
  await page.getByRole('textbox', { name: 'Search spans and events' }).fill('MPI_Send');
  await app.settle();
  await audit(page, 'A selection and a search');

  const dialog = page.getByRole('dialog');
  await page.keyboard.press('ControlOrMeta+k');
  await expect(dialog).toBeVisible();
  await audit(page, 'Commands', 'dialog');
  await page.keyboard.press('Escape');
  for (const title of [
    'Keys and gestures',
    'Share…',
    'Save a cut…',
    'Memory budget…',
    'Pin a note',
    'Filters and saved views…',
  ]) {
    await runCommand(page, title);
    await expect(page.locator('dialog[open]:not(.palette)')).toBeVisible();
    await app.settle();
    await audit(page, title, 'dialog');
    await dialog.getByRole('button', { name: 'Close' }).click();
  }
  await app.button('Export').click();
  await audit(page, 'A menu', '[role=menu]');
  await page.keyboard.press('Escape');
  await runCommand(page, 'Add this view to the story');
  await runCommand(page, 'Story and notes');
  await audit(page, 'The story', 'aside');
  await runCommand(page, 'Present the story');
  await app.settle();
  await audit(page, 'A presentation');
});

test('axe finds nothing serious on the start page, in a comparison or a stream', async ({ app, page, onDisk }) => {
  test.slow();
  await app.openEmpty();
  await audit(page, 'The start page');
  await app.choose(onDisk({ ...steppedRun({}, 'a'), ...steppedRun({ solveNs: () => 1e6 }, 'b') }));
  await app.settle();
  await auditPanel(app, 'Compare');

  await runCommand(page, 'Memory budget…');
  await page.getByRole('spinbutton', { name: 'GB for a trace' }).fill('0.001');
  await page.keyboard.press('Enter');
  await app.open(steppedRun({ ranks: 16, iterations: 500 }));
  await app.expectTrace('Streamed');
  await audit(page, 'A streamed trace');
});
