import { expect, test } from 'vitest';
import { runToEnd } from '../../../model/task';
import type { Trace } from '../../../model/trace';
import { IN_BLOCKS, pairedMonitorFile, pairedRun, ROUND_ROBIN } from '../../../testing/misplacedRun';
import { readTrace } from '../../../testing/openHere';
import { findings } from '../findings';

const structure = { loops: [], phases: [], flushes: [] };
const found = (trace: Trace) =>
  runToEnd(findings(trace, { scope: {}, structure })).filter(({ id }) => id === 'placement');

test('pairs split over two nodes cost the time to send their bytes', () => {
  expect(found(pairedRun({ hosts: ROUND_ROBIN }))).toMatchObject([
    { title: expect.stringContaining('100% of the traffic'), share: 0.4, view: { panel: 'placement' } },
  ]);
});

test('the cost is at most the time of the rank that communicates least', () => {
  const [{ share }] = found(pairedRun({ hosts: ROUND_ROBIN, exchangeNs: (rank) => (rank === 5 ? 1e5 : 9e5) }));
  expect(share).toBeCloseTo(0.1);
});

test('with no time axis it only informs', async () => {
  expect(found(await readTrace({ run: pairedMonitorFile(ROUND_ROBIN) }))).toMatchObject([{ share: 0 }]);
});

test.each([
  ['pairs share a node', { hosts: IN_BLOCKS }],
  ['there is one node', { hosts: [...'aaaa'] }],
  ['each rank has a node', { hosts: [...'abcd'] }],
  ['messages are small, however long the wait', { hosts: ROUND_ROBIN, bytes: 8 }],
  ['communication takes no time', { hosts: ROUND_ROBIN, exchangeNs: () => 1000 }],
])('it is silent if %s', (_, run) => expect(found(pairedRun(run))).toEqual([]));

test('it is silent if the gain rests on modelled collectives', async () => {
  expect(found(await readTrace({ run: pairedMonitorFile(ROUND_ROBIN).replace(/^E/gm, 'M') }))).toEqual([]);
});
