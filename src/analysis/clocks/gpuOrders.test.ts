import { expect, test } from 'vitest';
import { Arena } from '../../model/columns';
import { runToEnd } from '../../model/task';
import { readTrace } from '../../testing/openHere';
import { simulateTraining } from '../../testing/training';
import { align } from './align';
import { clocks } from './clocks';

async function clocksOf(plan) {
  const trace = await readTrace(simulateTraining({ steps: 3, ...plan }).files);
  const aligned = runToEnd(align(trace, new Arena(false)));
  expect(runToEnd(clocks(aligned, { repair: false })).violations).toBe(0);
  return { ...runToEnd(clocks(trace, { repair: true })), isChanged: aligned !== trace };
}

const offsetsOf = ({ clocks }) =>
  Object.fromEntries(clocks.map(({ name, offsetNs }) => [name, offsetNs - clocks[0].offsetNs]));

test('true clocks are left alone', async () => {
  const { byKind, violations, isChanged } = await clocksOf({});
  expect([violations, isChanged]).toEqual([0, false]);
  // 3 steps on 4 ranks, each with 37 launches, 3 all-reduces and a copy to the host.
  expect([byKind.launch.pairs, byKind.collective.pairs, byKind.sync.pairs]).toEqual([12 * 37, 12 * 3, 12]);
});

test('all-reduces set the ranks right, and each GPU moves with its host', async () => {
  const errorsNs = [0, 7e6, -4e6, 0];
  const { byKind, repair } = await clocksOf({ allReduceNs: 50e3, clockErrorNs: (rank) => errorsNs[rank] });
  expect(byKind.collective.violations).toBeGreaterThan(0);
  expect(repair.model).toBe('offsets');
  expect(repair.clocks).toHaveLength(4);
  for (const [rank, ns] of errorsNs.entries())
    expect(Math.abs(offsetsOf(repair)[`Rank ${rank}`] + ns)).toBeLessThan(200e3);
});

test.each([
  [-300e3, 'launch', false],
  [-300e3, 'launch', true],
  [300e3, 'sync', false],
])('a GPU that is %d ns off gets a clock of its own', async (errorNs, kind, lacksArrows) => {
  const { byKind, repair } = await clocksOf({ ranks: 1, gpuErrorNs: () => errorNs, lacksArrows });
  expect(byKind[kind].violations).toBeGreaterThan(0);
  expect(Math.abs(offsetsOf(repair)['Rank 0 · GPU 0'] + errorNs)).toBeLessThan(10e3);
});

test('a thread goes on from a wait for its GPU only after all that it launched', async () => {
  const slice = (cat, name, tid, ts, dur, correlation) => ({
    ph: 'X',
    cat,
    name,
    pid: tid,
    tid,
    ts,
    dur,
    args: { correlation },
  });
  const traceEvents = [
    slice('cuda_runtime', 'cudaLaunchKernel', 9, 0, 5, 1),
    slice('kernel', 'gemm', 0, 50, 100, 1),
    slice('cuda_runtime', 'cudaDeviceSynchronize', 9, 10, 110, 2),
  ];
  const trace = await readTrace({
    'a.json': JSON.stringify({ schemaVersion: 1, distributedInfo: { rank: 0 }, traceEvents }),
  });
  const { byKind, repair } = runToEnd(clocks(trace, { repair: true }));
  expect(byKind.sync).toEqual({ pairs: 1, violations: 1 });
  expect(offsetsOf(repair)['Rank 0 · GPU 0']).toBeLessThanOrEqual(-30e3);
  expect(offsetsOf(repair)['Rank 0 · GPU 0']).toBeGreaterThanOrEqual(-50e3);
});
