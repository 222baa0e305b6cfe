import { PlantedRun } from '../src/testing/plantedRun';
import { shareOfColour } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { MS } from './support/traces';

/** Rank 3 prepares from 10 to 40 ms; rank 2 waits for its message and rank 1 for rank 2's. Then rank 0 is late for a barrier. */
function chain(offsetsNs?: number[]) {
  const run = new PlantedRun(4, { offsetsNs });
  run.workAll(() => 10 * MS);
  run.work(3, 30 * MS, 'prepare');
  run.message(3, 2);
  run.message(2, 1);
  run.work(0, 50 * MS, 'save');
  run.collective('barrier');
  run.workAll(() => 20 * MS);
  run.finalize();
  return run.files();
}

test('a key colours the waits, the tooltip names the culprit, and the link keeps it', ENGINE, async ({ app, page }) => {
  await app.open(chain(), { arrows: false });
  await page.keyboard.press('g');
  await app.timeline.expectDrawn('Rank 1', 35 * MS, 'Late sender');
  await app.timeline.expectDrawn('Rank 1', 58 * MS, 'Wait at barrier');
  await page.mouse.move(...(await app.timeline.point('Rank 1', 30 * MS)));
  await expect(app.tooltip).toContainText('Late sender: 30.0 ms for Rank 2');

  await app.expectView({ showWaits: true });
  await page.reload();
  await app.timeline.expectDrawn('Rank 2', 35 * MS, 'Late sender');
  const colour = await app.timeline.legendColour('Late sender');
  await page.keyboard.press('g');
  await expect.poll(() => shareOfColour(app.timeline.canvas, colour)).toBe(0);
});

test('the toolbar draws the critical path, and the tab has its profile', async ({ app, page }) => {
  await app.open(chain(), { tab: 'waits', waitsPart: 'path' });
  await app.expectRow('save', ['50.0 ms', '62%', '12.5 ms', '37.5 ms']);
  await app.button('Waits off').click();
  await page.getByRole('menuitemcheckbox', { name: 'Draw the critical path' }).click();
  await page.keyboard.press('Escape');
  await app.expectView({ showCriticalPath: true, showWaits: false });
  await app.settle();
  await page.mouse.move(...(await app.timeline.point('Rank 0', 30 * MS)));
  await expect(app.tooltip).toContainText('On the critical path');
});

test('the tab charges waits to their root cause, and leads to it', async ({ app }) => {
  await app.open(chain(), { tab: 'waits' });
  await app.expectRow('Rank 3', ['20.0 ms', '60.0 ms']);
  await app.button('Root causes').click();
  await app.panel.getByRole('button', { name: /^Late sender/ }).click();
  await app.expectRow('Rank 3: prepare', ['MPI_Send', '60.0 ms', '19%', '50%']);
  await app.button('Rank 3: prepare').click();
  await app.timeline.expectWindow(0, 72 * MS, MS);
  await app.expectView({ showWaits: true, waitPattern: 'lateSender', scope: { kind: 'trace' } });
});

test('a finding opens its worst case', async ({ app }) => {
  await app.open(chain());
  const finding = app.findings.getByRole('listitem').filter({ hasText: 'Late sender: receives wait for rank 3' });
  await finding.getByRole('button', { name: 'Show the worst case' }).click();
  await app.expectView({ tab: 'waits', waitsPart: 'causes', waitPattern: 'lateSender', showWaits: true });
});

test('the tab says when the clocks disagree', async ({ app }) => {
  await app.open(chain([0, 0, 0, 5 * MS]), { tab: 'waits' });
  await expect(app.panel.getByRole('note')).toContainText('The ranks’ clocks disagree');
  await app.panel.getByRole('button', { name: 'Align the clocks' }).click();
  await app.expectView({ aligned: true });
  await app.settle();
  await expect(app.panel.getByRole('note')).toHaveCount(0);
});
