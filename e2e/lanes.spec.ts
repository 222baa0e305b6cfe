import { colourIn, shareOfColour } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { MS, manyRanks, stencil } from './support/traces';

/** At `LATE`, rank 2 alone computes, which tells its row from the others. */
const SLOW_ITERATION = { window: { startNs: 48 * MS, endNs: 51 * MS } };
const LATE = 49.9 * MS;

test('a rank expands into its tracks, and a node collapses into one row', ENGINE, async ({ app }) => {
  const { timeline } = app;
  await app.open(stencil(), SLOW_ITERATION);
  await app.button('Rank 2').click();
  await expect(timeline.labels).toHaveText(['Rank 0', 'Rank 1', 'Rank 2', 'State', 'Calls', 'Rank 3']);
  await timeline.expectDrawn('State', LATE, 'Compute');
  await timeline.expectDrawn('Calls', 50.97 * MS, 'Collective');
  expect(await timeline.colourAt('Calls', LATE)).toBe('none');
  await app.button('Rank 2').click();
  await app.button('Node 1').click();
  await expect(timeline.labels).toHaveText(['2 ranks', 'Rank 2', 'Rank 3']);
  await timeline.expectDrawn('2 ranks', LATE, 'Point-to-point');
  await timeline.expectDrawn('Rank 2', LATE, 'Compute');
});

test('lanes are reordered, pinned and hidden, and their spans go with them', async ({ app, page }) => {
  const { timeline } = app;
  await app.open(stencil(), SLOW_ITERATION);
  await timeline.laneAction('Rank 2', 'Move down');
  await timeline.row('Rank 1').dragTo(timeline.row('Rank 0'));
  await expect(timeline.labels).toHaveText(['Rank 1', 'Rank 0', 'Rank 3', 'Rank 2']);
  await timeline.expectDrawn('Rank 2', LATE, 'Compute');

  await timeline.laneAction('Rank 2', 'Pin to the top');
  await timeline.laneAction('Rank 0', 'Hide');
  await expect(timeline.pinned).toHaveText(['Rank 2']);
  await expect(timeline.labels).toHaveText(['Rank 1', 'Rank 3']);
  await timeline.expectDrawn('Rank 2', LATE, 'Compute');
  await timeline.expectDrawn('Rank 1', LATE, 'Point-to-point');
  await app.expectView({ pinned: ['r2'], hidden: ['r0'] });

  await app.button('Lanes (1 hidden)').click();
  await page.getByRole('menuitem', { name: 'Reset the lanes' }).click();
  await expect(timeline.labels).toHaveText(['Rank 0', 'Rank 1', 'Rank 2', 'Rank 3']);
});

test('4,096 ranks fit on one screen', ENGINE, async ({ app }) => {
  const { timeline } = app;
  await app.open(manyRanks());
  await app.expectTrace('4,096 ranks');
  const halfway = (top: number) => colourIn(timeline.canvas, { x: 0.5, top, bottom: top + 0.02 });
  const [compute, collective] = [await timeline.legendColour('Compute'), await timeline.legendColour('Collective')];
  expect(await Promise.all([0, 0.47, 0.51, 0.98].map(halfway))).toEqual([collective, collective, compute, compute]);
  expect(await shareOfColour(timeline.canvas, compute)).toBeCloseTo(0.5, 1);
  expect(await timeline.labels.count()).toBeLessThan(40);
});

test('a counter gets a lane under each rank', ENGINE, async ({ app, page }) => {
  const { timeline } = app;
  await app.open(stencil(), SLOW_ITERATION);
  await app.button('Counters').click();
  await page.getByRole('menuitemcheckbox', { name: /^IPC/ }).click();
  await page.keyboard.press('Escape');
  await expect(timeline.labels).toHaveText([0, 1, 2, 3].flatMap((rank) => [`Rank ${rank}`, 'IPC']));
  await timeline.expectDrawn('Rank 2', LATE, 'Compute');
  await page.mouse.move(...(await timeline.point('IPC', 48.25 * MS)));
  await expect(app.tooltip).toContainText(/IPC: 2(\.0+)?\s*Rank 0/);
  const trough = await page.evaluate(() => {
    const probe = document.body.appendChild(document.createElement('i'));
    probe.style.color = 'var(--trough)';
    return getComputedStyle(probe).color;
  });
  expect(['none', trough]).not.toContain(await timeline.colourAt('IPC', 48.25 * MS));
});

test('colour by name tells calls of one category apart', async ({ app }) => {
  const { timeline } = app;
  await app.open(stencil(), { window: { startNs: 11 * MS, endNs: 12 * MS } });
  await expect(timeline.legend).toHaveText(['Compute 44%', 'Point-to-point 28%', 'Collective 17%', 'Overhead 11%']);
  await app.select('Colour').selectOption('name');
  await timeline.expectDrawn('Rank 3', 11.59 * MS, 'MPI_Send');
  await timeline.expectDrawn('Rank 3', 11.75 * MS, 'MPI_Recv');
  const send = await timeline.legendColour('MPI_Send');
  expect(send).not.toBe(await timeline.legendColour('MPI_Recv'));

  await timeline.legend.filter({ hasText: 'MPI_Recv' }).getByRole('button').click();
  await expect.poll(() => shareOfColour(timeline.canvas, send)).toBe(0);
  await timeline.expectDrawn('Rank 3', 11.75 * MS, 'MPI_Recv');
});
