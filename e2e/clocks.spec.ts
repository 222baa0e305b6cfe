import { type SkewedRun, skewedRunFiles } from '../src/testing/skewedRun';
import { pointOf } from './support/pixels';
import { ENGINE, expect, test } from './support/test';

/** Four ranks, of which each is 3 ms ahead of the one before. */
const skewed = (changes: Partial<SkewedRun> = {}) =>
  Object.fromEntries(
    skewedRunFiles({
      seed: 1,
      ranks: 4,
      iterations: 40,
      strides: [1, -1],
      collectives: [],
      clock: (rank, ns) => ns + 3e6 * rank,
      ...changes,
    }),
  );

test(
  'one click aligns the clocks without reading the files again, and Back undoes it',
  ENGINE,
  async ({ app, page }) => {
    await app.open(skewed());
    await expect(app.notice).toContainText('160 messages arrive before they are sent');
    await expect(app.header).toContainText('50.7 ms');
    const fetched: string[] = [];
    page.context().on('request', (request) => void (request.url().includes('/traces/') && fetched.push(request.url())));

    await app.button('Align clocks').click();
    await app.expectTrace('41.7 ms');
    await expect(app.notice).toContainText('The clocks are aligned');
    await expect(app.timeline.structure).toContainText(/4[01] × 1\.0\d ms/);
    await app.expectView({ aligned: true });

    await page.goBack();
    await app.expectTrace('50.7 ms');
    await page.goForward();
    await app.expectTrace('41.7 ms');
    await app.button('Show as recorded').click();
    await app.expectTrace('50.7 ms');
    await app.expectView({ aligned: false });
    expect(fetched).toEqual([]);
  },
);

test('a link opens aligned, and the tab leads to the timeline', ENGINE, async ({ app, page }) => {
  await app.open(skewed(), { aligned: true, tab: 'clocks' });
  await app.expectTrace('41.7 ms');
  await expect(app.panel).toContainText('One offset for each clock puts every pair in order');
  await app.expectRow('node2', ['−6.000\u202f11 ms']);
  await expect(app.panel.getByRole('figure', { name: 'Recorded delays' })).toContainText('160 reversed');
  await expect(app.panel.getByRole('figure', { name: 'Aligned delays' })).toContainText('all in order');

  await page.mouse.click(...(await pointOf(app.plot('Recorded delays'), 0.02)));
  await app.showTab('Selection');
  await expect(app.panel).toContainText('Rank 3 → Rank 0');
  await expect(app.panel.locator('dt:text-is("In flight") + dd')).toHaveText(/^[\d.]+ µs$/);
});

test('ranks of one node that were each shifted get a tab from the notice', async ({ app }) => {
  await app.open(skewed({ ranksPerNode: 4 }));
  await app.button('Details').click();
  await expect(app.panel).toContainText('each rank counts as a clock');
  await app.button('Aligned').click();
  await app.expectTrace('41.7 ms');
  await app.expectRow('Rank 2', ['−6.000\u202f11 ms']);
});

test('clocks that agree get no notice, and are not changed', async ({ app }) => {
  await app.open(skewed({ clock: (rank, ns) => ns + 100 * rank }), { aligned: true, tab: 'clocks' });
  await expect(app.panel).toContainText('no time is changed');
  await expect(app.notice).toHaveCount(0);
  await app.expectRow('node2', ['0']);
});
