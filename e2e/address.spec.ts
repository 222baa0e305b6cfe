import { fixturePath } from '../src/testing/fixtures';
import { ENGINE, expect, test } from './support/test';
import { MS, manyRanks, pingPong, stencil } from './support/traces';

test('reload, Back and Forward restore the view', ENGINE, async ({ app, page }) => {
  const { timeline } = app;
  await app.open(stencil());
  await app.panel.getByRole('button', { name: /^Iteration 41/ }).click();
  await app.expectView({ scope: { kind: 'iteration', loop: 0, iteration: 40 } });
  const { startNs, endNs } = await timeline.window();
  await timeline.laneAction('Rank 0', 'Hide');
  await app.expectView({ hidden: ['r0'] });
  await timeline.click('Rank 3', 48.25 * MS);
  await app.expectView({ tab: 'selection' });

  const expectLast = async () => {
    await app.expectFacts({ Lane: 'Rank 3', Start: '48 ms', Duration: '500 µs' });
    await expect(timeline.labels).toHaveText(['Rank 1', 'Rank 2', 'Rank 3']);
    await timeline.expectWindow(startNs, endNs);
    await app.expectScope('iteration 41');
  };
  await page.reload();
  await expectLast();
  for (let step = 0; step < 2; step++) await page.goBack();
  await expect(timeline.labels).toHaveCount(4);
  await timeline.expectWindow(startNs, endNs);
  await page.goBack();
  await timeline.expectWindow(0, 70 * MS);
  await app.expectScope('whole trace');
  for (let step = 0; step < 3; step++) await page.goForward();
  await expectLast();
});

test('Back returns to the trace that was dropped before', async ({ app, page, onDisk }) => {
  await app.openEmpty();
  await app.choose(onDisk(stencil()));
  await app.showTab('Profile');
  await app.expectView({ tab: 'profile' });
  await app.drop([fixturePath('otf2/waits')]);
  await app.expectTrace('3.34 s');
  await page.goBack();
  await app.expectRow('MPI_Recv', ['240', '54.0 ms']);
});

test('a waiting view of one of several runs does not keep another trace from opening', async ({
  app,
  host,
  onDisk,
}) => {
  await app.page.goto(`${host.url}#v=1&of=stencil.prv&run=stencil.prv`);
  await app.choose(onDisk(pingPong()));
  await app.expectTrace('2 ranks');
});

test('a waiting view is not applied to another OTF2 trace whose anchor has the same name', async ({ app, page }) => {
  await app.openEmpty();
  await app.drop([fixturePath('otf2/waits')]);
  await app.timeline.laneAction('Rank 0', 'Hide');
  await app.expectView({ hidden: ['r0'] });
  // Without its entry in the history, the address cannot find the kept files.
  await page.evaluate(() => history.replaceState(null, ''));
  await page.reload();
  await expect(app.button('Choose files')).toBeVisible();
  await app.drop([fixturePath('otf2/every-record')]);
  await app.expectTrace('2 ranks');
  await expect(app.timeline.row('Rank 0')).toBeVisible();
});

test('a pasted fragment that names no trace leaves a dropped one open', async ({ app, page, host, onDisk }) => {
  await app.openEmpty();
  await app.choose(onDisk(stencil()));
  await app.settle();
  await page.goto(`${host.url}#v=1&tab=profile`);
  await app.expectRow('MPI_Recv', ['240']);
});

test('a link keeps the scroll position among the lanes', async ({ app, page }) => {
  await app.open(manyRanks(), { rowHeight: 20, top: 'r3000' });
  await expect(app.timeline.labels.first()).toHaveText('Rank 3000');
  await page.mouse.move(...(await app.timeline.point('Rank 3002', 0.5 * MS)));
  await page.mouse.wheel(0, 200);
  await app.expectView({ top: 'r3010' });
  await page.goBack();
  await expect(app.timeline.labels.first()).toHaveText('Rank 3000');
});

test('a newer link says so, and a damaged one keeps what can be read', async ({ app }) => {
  await app.open(stencil(), 'v=2&window=1,2');
  await expect(app.notice).toContainText('newer Strobe');
  await app.timeline.expectWindow(0, 70 * MS);
  await app.open(stencil(), 'v=1&window=9000000,10000000&selection=span,x&pinned=%E0');
  await expect(app.notice).toContainText('damaged and was left out: selection, pinned');
  await app.timeline.expectWindow(9 * MS, 10 * MS);
});

const UNFITTING = {
  'lanes, names and loops that the trace lacks':
    'window=9e15,9e16&top=x&pinned=r99&track=x&counters=x&highlight=x,y&scope=iteration,7,999&loop=7&signal=x&method=x' +
    '&marker=span,r0,x,Calls,5&measure=x&selection=message,1,2,r98,r99&tab=selection',
  'every lane hidden': 'hidden=r0-3',
  'an empty window, selection and stretch':
    'window=5,5&rowHeight=-1&selection=range,5,5,r99&scope=selection&detectIn=5,5',
  'a period far below any span': 'marker=period,1e-6&tab=fold',
  'a period beyond the run': 'marker=period,1e18',
};

for (const [what, fields] of Object.entries(UNFITTING)) {
  test(`a link with ${what} still opens the trace`, async ({ app, page }) => {
    await app.open(stencil(), `v=1&${fields}`);
    await expect(page.getByText(/(could not|cannot) be drawn|NaN|undefined|Invalid/)).toHaveCount(0);
  });
}
