import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinRanges, type Scope } from '../../model/scope';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { traceOfTicks } from '../iterations/testRuns';
import { efficiency } from './efficiency';
import { modelOf } from './model';
import { hybridRun, lockStep, simulate } from './testRuns';
import { caveats, factorTree } from './tree';

const timesOf = (trace: Trace, scope: Scope = {}) => runToEnd(efficiency(trace, { scope }));

test('the factors of a planted imbalance, for all ranks, some lanes and a communicator', () => {
  const trace = simulate(4, lockStep([80, 40, 60, 20]), { latencyNs: 20 });
  expect(modelOf(timesOf(trace))).toEqual({ loadBalance: 0.625, communication: 0.8, parallel: 0.5 });
  expect(modelOf(timesOf(trace, { lanes: [1, 2] })).parallel).toBe(0.5);
  expect(modelOf(timesOf(trace, { communicator: 2 }))).toEqual({
    loadBalance: 0.75,
    communication: 0.4,
    parallel: 0.3,
  });
});

test('useful time is the time outside MPI within any ranges', () => {
  const ticks = fc.array(fc.constantFrom('solve', 'MPI_Wait', 'PMPI_Send', 'write'), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
  });
  const range = fc.tuple(fc.nat(30), fc.nat(9)).map(([startNs, ns]) => ({ startNs, endNs: startNs + ns }));
  fc.assert(
    fc.property(fc.array(ticks, { minLength: 1, maxLength: 4 }), fc.array(range).map(joinRanges), (lanes, ranges) => {
      const isUseful = (text: string, ns: number) =>
        !text.includes('MPI_') && ranges.some(({ startNs, endNs }) => startNs <= ns && ns < endNs);
      const { usefulNs } = timesOf(traceOfTicks(lanes), { ranges }).ranks;
      expect([...usefulNs]).toEqual(lanes.map((own) => own.filter(isUseful).length));
    }),
    { seed: 1 },
  );
});

test('nested calls count once, at any depth, and start-up is told apart', () => {
  const trace = makeTrace(1, ({ call }) => {
    call(0, 'MPI_Init', 0, 20, () => call(0, 'hook', 5, 15, () => call(0, 'MPI_Barrier', 6, 9)));
    call(0, 'main', 20, 90, () => call(0, 'MPI_Send', 30, 40));
    call(0, 'MPI_Finalize', 90, 100);
  });
  const times = timesOf(trace);
  expect(times).toMatchObject({ useful: { maxNs: 60 }, startUpShare: 0.3, initToFinalize: { startNs: 20, endNs: 90 } });
  expect(caveats(times)).toEqual([expect.stringContaining('take 30% of the time')]);
});

test.each(['regions', 'states'] as const)('the hybrid model of a run recorded as %s', (as) => {
  const model = modelOf(timesOf(hybridRun(as, 30)));
  // Outside MPI: 90 and 70 of 100. Useful: 80, 30, 60 and 30.
  expect(model.hybrid).toMatchObject({
    parallel: 0.5,
    loadBalance: 0.625,
    communication: 0.8,
    mpi: { parallel: 0.8, communication: 0.9 },
  });
  expect(model.hybrid?.openMp.parallel).toBeCloseTo(0.625);
  expect(model.hybrid?.openMp.loadBalance).toBeCloseTo(0.625 / (80 / 90));
  expect(model.hybrid?.openMp.communication).toBeCloseTo(8 / 9);
  // The main threads' barrier is outside MPI, but it is not the Running state.
  expect(model.parallel).toBe(as === 'states' ? 0.7 : 0.8);
});

test('each factor of the tree is the product of its branches', () => {
  const tree = factorTree(modelOf(timesOf(hybridRun('regions', 30)), 95), 'OpenMP');
  const products = tree.flatMap(({ depth, value }, i) => {
    const end = tree.findIndex((row, j) => j > i && row.depth <= depth);
    const branches = tree.slice(i + 1, end < 0 ? undefined : end).filter((row) => row.depth === depth + 1);
    return branches.length > 0 ? [branches.reduce((product, row) => product * row.value, 1) / value] : [];
  });
  expect(products).toEqual(Array(4).fill(expect.closeTo(1)));
});
