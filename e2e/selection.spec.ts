import { ENGINE, expect, test } from './support/test';
import { MS, stencil } from './support/traces';

const ONE_ITERATION = { window: { startNs: 11 * MS, endNs: 12 * MS } };

test('a span has a tooltip, details and neighbours', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), ONE_ITERATION);
  await page.mouse.move(...(await app.timeline.point('Rank 2', 11.75 * MS)));
  await expect(app.tooltip).toContainText(/MPI_Recv.*200 µs on Rank 2, from 11\.6 ms.*Called from exchange/s);
  await app.timeline.click('Rank 2', 11.75 * MS);
  await app.expectFacts({ Lane: 'Rank 2', Duration: '200 µs', Start: '11.6 ms', End: '11.8 ms', IPC: '2.00' });
  await expect(app.panel).toContainText('exchange');
  await page.keyboard.press(',');
  await app.expectFacts({ Lane: 'Rank 2', Duration: '100 µs', Start: '11.5 ms' });
  await page.keyboard.press(']');
  await app.expectFacts({ Lane: 'Rank 3', Duration: '200 µs', Start: '11.6 ms' });
  await page.keyboard.press('f');
  await app.timeline.expectWindow(11.6 * MS, 11.8 * MS, 0.1 * MS);
  await page.keyboard.press('Escape');
  await expect(app.panel).toContainText('Click a span');
});

test('an arrow has a tooltip and details, which lead to its calls', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), ONE_ITERATION);
  const [from, to] = [await app.timeline.point('Rank 0', 11.5 * MS), await app.timeline.point('Rank 1', 11.8 * MS)];
  const [x, y] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  await page.mouse.move(x, y);
  await expect(app.tooltip).toContainText(/Rank 0 → Rank 1.*in 300 µs/);
  await page.mouse.click(x, y);
  await app.expectFacts({ Size: '4,096 bytes', Tag: '7', Sent: '11.5 ms', Received: '11.8 ms' });
  await app.panel.getByRole('button', { name: /MPI_Send/ }).click();
  await app.expectFacts({ Lane: 'Rank 0', Start: '11.5 ms', Duration: '100 µs' });
});

test('an event has details, and can mark the iterations', ENGINE, async ({ app }) => {
  await app.open(stencil(), { ...ONE_ITERATION, expanded: ['r0'] });
  await app.timeline.click('Events', 11.25 * MS);
  await expect(app.panel).toContainText('1 event on Rank 0');
  await expect(app.panel).toContainText('Progress');
  await app.expectFacts({ Time: '11.25 ms', value: '4' });
  await app.button('Use as iteration marker').click();
  await expect(app.timeline.structure).toContainText(/(19|20) × 3\.00 ms/);
});

test('a dragged selection snaps to edges and drives the Profile', ENGINE, async ({ app, page }) => {
  const { timeline } = app;
  await app.open(stencil(), { window: { startNs: 10 * MS, endNs: 14 * MS }, tab: 'profile' });
  // Three pixels or so off an edge.
  const drag = async () =>
    timeline.drag(await timeline.point('Rank 1', 10.512 * MS), await timeline.point('Rank 2', 12.788 * MS));
  await drag();
  await app.expectView({ selection: { kind: 'range', startNs: 10.5 * MS, endNs: 12.8 * MS, lanes: ['r1', 'r2'] } });
  await app.expectScope('selection, 2 lanes');
  await app.expectRow('MPI_Recv', ['6', '1.20 ms']);
  await app.expectRow('MPI_Allreduce', ['4', '800 µs']);
  await page.keyboard.press('Escape');
  await app.expectRow('MPI_Recv', ['240', '54.0 ms']);

  await app.showTab('Selection');
  await page.keyboard.down('Alt');
  await drag();
  await expect(app.panel).toContainText(/Start\s*10\.5[01]\d/);
});
