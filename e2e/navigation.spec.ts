import { boxOf, pointOf } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { MS, stencil, US } from './support/traces';

const MIDDLE = { window: { startNs: 20 * MS, endNs: 30 * MS } };

test('the wheel zooms about the pointer, from the whole run to a nanosecond', ENGINE, async ({ app, page }) => {
  const { timeline } = app;
  await app.open(stencil());
  await page.mouse.move(...(await timeline.point('Rank 2', 49.5 * MS)));
  await page.keyboard.down('Control');
  for (let turn = 0; turn < 50; turn++) await page.mouse.wheel(0, -100);
  await page.keyboard.up('Control');
  await expect(page.getByText('1 ns in view')).toBeVisible();
  const pixelNs = (70 * MS) / (await boxOf(timeline.canvas)).width;
  await timeline.expectWindow(49.5 * MS, 49.5 * MS, 1.5 * pixelNs);
  const { startNs } = await timeline.window();
  await timeline.expectDrawn('Rank 2', startNs + 0.5, 'Compute');
  await timeline.expectDrawn('Rank 3', startNs + 0.5, 'Point-to-point');
  await page.keyboard.press('0');
  await timeline.expectWindow(0, 70 * MS);
});

test('an edge is drawn at its nanosecond', ENGINE, async ({ app }) => {
  const edgeNs = 69.8 * MS;
  await app.open(stencil(), { window: { startNs: edgeNs - 1, endNs: edgeNs + 1 } });
  await app.timeline.expectDrawn('Rank 0', edgeNs - 0.02, 'Point-to-point');
  await app.timeline.expectDrawn('Rank 0', edgeNs + 0.02, 'Collective');
});

test('keys zoom and pan, and stop at the limits', async ({ app, page }) => {
  const { timeline } = app;
  await app.open(stencil(), MIDDLE);
  const hold = async (key: string, untilStartNs: number, untilEndNs: number, toleranceNs = 0) => {
    await page.keyboard.down(key);
    await timeline.expectWindow(untilStartNs, untilEndNs, toleranceNs);
    await page.keyboard.up(key);
  };
  await hold('a', 0, 10 * MS, 100);
  await hold('ArrowRight', 60 * MS, 70 * MS, 100);
  await page.keyboard.press('w');
  await expect.poll(async () => (await timeline.window()).widthNs).toBeLessThan(9 * MS);
  await hold('s', 0, 70 * MS);
});

test('the wheel and a drag pan with Shift', async ({ app, page }) => {
  const { timeline } = app;
  await app.open(stencil(), MIDDLE);
  const { width } = await boxOf(timeline.canvas);
  await page.mouse.move(...(await timeline.point('Rank 1', 25 * MS)));
  await page.keyboard.down('Shift');
  await page.mouse.wheel(0, width / 2);
  await timeline.expectWindow(25 * MS, 35 * MS, 20 * US);
  await timeline.drag(await timeline.point('Rank 1', 27 * MS), await timeline.point('Rank 1', 30 * MS));
  await timeline.expectWindow(22 * MS, 32 * MS, 40 * US);
  await app.expectScope('whole trace');
});

test("the overview's brush sets the window and moves it", async ({ app }) => {
  const { timeline } = app;
  await app.open(stencil());
  const at = (ms: number) => pointOf(timeline.overview, ms / 70);
  await timeline.drag(await at(14), await at(28));
  await timeline.expectWindow(14 * MS, 28 * MS, 200 * US);
  await timeline.drag(await at(21), await at(49));
  await timeline.expectWindow(42 * MS, 56 * MS, 200 * US);
  await timeline.expectDrawn('Rank 2', 49.7 * MS, 'Compute');
  await timeline.expectDrawn('Rank 0', 49.7 * MS, 'Point-to-point');
});
