import { expect, it } from 'vitest';
import { cell } from '../../analysis/cell/cell';
import { runToEnd } from '../../model/task';
import { readTrace } from '../../testing/openHere';

it('agrees with another simulator on slack, bounds and measures', async () => {
  const trace = await readTrace('public/samples/simulated-cell-starved.cell.gz');
  const report = runToEnd(cell(trace, { scope: {} }));
  expect([trace.durationNs, trace.diagnostics]).toEqual([20_950_988, []]);
  expect(report).toMatchObject({ isSimulated: true, slackTicks: 12, dmaBytes: 573_952, mailboxMessages: 128 });
  expect(report?.runs.map(({ loTicks, hiTicks }) => [loTicks, hiTicks])).toEqual([
    [65206, 65217],
    [65215, 65219],
    [65778, 65782],
    [66530, 66534],
    [66970, 66974],
    [67690, 67694],
    [68070, 68074],
    [68417, 68423],
  ]);
  expect(report?.measures).toMatchObject({
    'mailbox-stall': expect.closeTo(0.5192, 3),
    'spe-imbalance': expect.closeTo(0.0179, 3),
    'startup-cost': expect.closeTo(0.1359, 3),
    'serial-dacs': expect.closeTo(0.7771, 3),
  });
});
