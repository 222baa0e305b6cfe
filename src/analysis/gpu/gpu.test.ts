import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { readTrace } from '../../testing/openHere';
import { DATA_LOADER, simulateTraining } from '../../testing/training';
import { gpuCharges } from './charges';
import { gpuTime } from './gpuTime';
import { hostDelays } from './hostDelays';
import { groupCharges, hostDelayText, splitOf } from './results';

const US = 1000;
const END_US = 120;
const KINDS = { gemm: 'kernel', ncclKernel_AllReduce: 'kernel', Memcpy: 'gpu_memcpy' };

/** Whole microseconds. Work on one stream may overlap too, as it does in real traces. */
const anyWork = fc.record({
  name: fc.constantFrom(...Object.keys(KINDS)),
  stream: fc.integer({ min: 1, max: 3 }),
  start: fc.integer({ min: 20, max: 100 }),
  length: fc.integer({ min: 0, max: 15 }),
  launchedBefore: fc.option(fc.integer({ min: 0, max: 20 }), { nil: undefined }),
  callLength: fc.integer({ min: 1, max: 4 }),
});

function fileOf(work) {
  const traceEvents = work.flatMap(({ name, stream, start, length, launchedBefore, callLength }, correlation) => {
    const args = { correlation };
    const own = { ph: 'X', cat: KINDS[name], name, pid: 0, tid: stream, ts: start, dur: length, args };
    const call = { ph: 'X', cat: 'cuda_runtime', name: 'launch', pid: 9, tid: 9 + correlation, dur: callLength, args };
    return launchedBefore === undefined ? [own] : [own, { ...call, ts: start - launchedBefore }];
  });
  traceEvents.push({ ph: 'X', cat: 'cpu_op', name: 'all', pid: 9, tid: 8, ts: 0, dur: END_US });
  return { 'rank0.json': JSON.stringify({ schemaVersion: 1, distributedInfo: { rank: 0 }, traceEvents }) };
}

function stateAt(work, us) {
  const runs = (name) => work.some((own) => own.name === name && own.start <= us && us < own.start + own.length);
  if (runs('gemm')) return runs('ncclKernel_AllReduce') ? 'overlap' : 'compute';
  if (runs('ncclKernel_AllReduce')) return 'communication';
  if (runs('Memcpy')) return 'copy';
  const later = work.filter(({ start }) => start > us).sort((a, b) => a.start - b.start);
  if (later.length === 0 || later.length === work.length) return undefined;
  if (later.some(({ start, launchedBefore, callLength }) => start - launchedBefore + callLength <= us)) return 'queued';
  return later[0].launchedBefore === undefined ? 'unexplained' : 'awaitingHost';
}

test('the split is that of a count of every microsecond, in any window and by iteration', async () => {
  const cuts = fc.uniqueArray(fc.integer({ min: 0, max: END_US }), { minLength: 4, maxLength: 4 });
  const works = fc.uniqueArray(anyWork, { minLength: 1, maxLength: 12, selector: ({ start }) => start });
  const property = fc.asyncProperty(works, cuts, async (work, edges) => {
    const trace = await readTrace(fileOf(work));
    const [a, b, c, d] = edges.sort((x, y) => x - y);
    const states = Array.from({ length: END_US }, (_, us) => stateAt(work, us));
    const count = (state, from, to) => US * states.slice(from, to).filter((own) => own === state).length;
    const ranges = [
      { startNs: a * US, endNs: b * US },
      { startNs: c * US, endNs: d * US },
    ];
    const boundariesNs = Float64Array.from(edges, (us) => us * US);
    const { gpus, iterations } = runToEnd(gpuTime(trace, { scope: { ranges }, boundariesNs }));
    expect(gpus[0].split).toEqual(splitOf((state) => count(state, a, b) + count(state, c, d)));
    expect(splitOf((state) => iterations[state][1])).toEqual(splitOf((state) => count(state, b, c)));
    const delays = runToEnd(hostDelays(trace, { scope: { ranges } }));
    expect(delays.reduce((sum, { ns }) => sum + ns, 0)).toBe(gpus[0].split.awaitingHost);
  });
  await fc.assert(property, { seed: 9, numRuns: 50 });
});

test.each([false, true])(
  'work is charged to the operators that launched it (without arrows: %s)',
  async (lacksArrows) => {
    const { files, work } = simulateTraining({ ranks: 2, steps: 2, lacksArrows });
    const trace = await readTrace(files);
    const originNs = Number(trace.originNs - 5_000_000_000_000n);
    const window = { startNs: 7e6, endNs: 41e6 };
    const lanes = [trace.lanes.findIndex(({ rank }) => rank === 1)];
    for (const level of ['innermost', 'outermost'] as const) {
      const expected = {};
      for (const { operators, startNs, endNs } of work[1]) {
        const ns = Math.min(endNs - originNs, window.endNs) - Math.max(startNs - originNs, window.startNs);
        const operator = operators.at(level === 'innermost' ? -1 : 0);
        if (ns > 0) expected[operator] = (expected[operator] ?? 0) + ns;
      }
      const charges = runToEnd(gpuCharges(trace, { scope: { ranges: [window], lanes }, level }));
      expect(Object.fromEntries(groupCharges(trace, charges, 'operator').map(({ label, ns }) => [label, ns]))).toEqual(
        expected,
      );
    }
  },
);

test('a slow data loader is what the GPU waits for', async () => {
  const trace = await readTrace(simulateTraining({ ranks: 1, steps: 5, loadNs: () => 10e6 }).files);
  const [main] = runToEnd(hostDelays(trace, { scope: {} }));
  expect(hostDelayText(trace, main.name)).toBe(DATA_LOADER);
  // The first load is before the first kernel.
  expect(main.ns / 40e6).toBeCloseTo(1, 1);
});
