import { expect, test } from 'vitest';
import { runToEnd } from '../../../model/task';
import type { Trace } from '../../../model/trace';
import { countedRun } from '../../bursts/testRuns';
import { hybridRun, lockStep, pipeline, repeated, simulate } from '../../efficiency/testRuns';
import { generateRun } from '../../iterations/testRuns';
import type { Finding } from '../finding';
import { findingsOfRun } from '../testFindings';
import { findInefficiency } from './findInefficiency';
import { withoutRepeats } from './repeats';

const OWN = ['load-balance', 'serialisation', 'transfer', 'openmp', 'low-ipc'];

/** With no loop known, and after the findings given. */
function found(trace: Trace, ...earlier: [id: string, share: number, panel: string][]): Finding[] {
  const window = { startNs: 0, endNs: trace.durationNs };
  return withoutRepeats(
    runToEnd(findInefficiency({ trace, ranges: [window], runNs: trace.durationNs, lanes: [], flushes: [], loops: [] })),
    earlier.map(([id, share, panel]) => ({ id, share, title: '', evidence: '', view: { label: '', window, panel } })),
  );
}

const UNEVEN = simulate(4, lockStep([100, 40, 60, 40]), { latencyNs: 0 });
const PIPELINE = simulate(4, repeated(pipeline(4, 100), 3), { latencyNs: 0 });
const SLOW_NETWORK = simulate(4, repeated(lockStep([60, 60, 60, 60]), 5), { latencyNs: 40 });
const paces = (instructions: number, ipc: number) =>
  countedRun('delta', 20, [
    [2000, 2],
    [2000, 2],
    [instructions, ipc],
    [2000, 2],
  ]);

test('each planted fault gets its finding alone, at its true cost', () => {
  expect(found(UNEVEN)).toMatchObject([
    { id: 'load-balance', share: 0.4, evidence: expect.stringContaining('rank 0 for 100 ns') },
  ]);
  expect(found(PIPELINE)).toMatchObject([{ id: 'serialisation', share: 0.75 }]);
  expect(found(SLOW_NETWORK)).toMatchObject([{ id: 'transfer', share: 0.4 }]);
  expect(found(hybridRun('states', 10))).toMatchObject([
    { id: 'openmp', share: 0.4, title: 'OpenMP threads are short of work' },
  ]);
  expect(found(paces(2000, 1).trace)).toMatchObject([
    {
      id: 'low-ipc',
      title: 'Rank 2 runs at a low IPC',
      share: expect.closeTo(1000 / 2010),
      view: { settings: { burstBrush: ['0', '1.50'], burstLanes: ['r2'] } },
    },
  ]);
});

test('more work is not a low IPC, and a low IPC that holds nobody up costs nothing', () => {
  expect(found(paces(4000, 2).trace).map(({ id }) => id)).toEqual(['load-balance']);
  expect(found(paces(1000, 1).trace)).toEqual([]);
});

test('healthy runs get none', () => {
  expect(found(simulate(4, repeated(lockStep([100, 95, 90, 98]), 5), { latencyNs: 10 }))).toEqual([]);
  // A master takes no share of the work.
  expect(found(simulate(4, lockStep([1, 100, 100, 100]), { latencyNs: 0 }))).toEqual([]);
  expect(findingsOfRun(generateRun({ noise: 0.05 })).filter(({ id }) => OWN.includes(id))).toEqual([]);
});

test('time that another finding has charged is not charged again', () => {
  expect(found(UNEVEN, ['wait-at-nxn', 0.4, 'waits'])).toEqual([]);
  expect(found(PIPELINE, ['late-sender', 0.5, 'waits'])).toMatchObject([{ id: 'serialisation', share: 0 }]);
  expect(found(PIPELINE, ['late-sender', 0.1, 'waits'])).toMatchObject([
    { id: 'serialisation', share: expect.closeTo(0.65) },
  ]);
  expect(found(SLOW_NETWORK, ['small-messages', 0.3, 'traffic'])).toEqual([]);
  const costs = findingsOfRun(paces(2000, 1)).filter(({ id }) => id === 'slow-rank' || OWN.includes(id));
  expect(costs).toMatchObject([{ id: 'slow-rank' }, { id: 'low-ipc', share: 0 }]);
});
