import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { generateRun, type RunPlan, WORK_NS } from './testRuns';
import { unusualIterations } from './unusual';

function unusualIn(plan: RunPlan) {
  const { trace, boundariesNs } = generateRun(plan);
  return { ...runToEnd(unusualIterations(trace, { boundariesNs })), names: trace.names.map(({ text }) => text) };
}

test.each<[string, RunPlan]>([
  ['slight jitter', { noise: 0.02 }],
  ['heavy jitter', { noise: 0.3 }],
  ['jitter on one rank', { noise: 0.2, ranks: 1 }],
  ['jitter in a short loop', { noise: 0.1, iterations: 8 }],
  ['a steep drift', { work: (_, i) => 1 + i / 5 }],
  ['a fall', { work: (_, i) => 5 - i / 25 }],
  ['a change of pace', { work: (_, i) => (i < 50 ? 1 : 2) }],
  ['long and short in turn', { work: (_, i) => 1 + (i % 2) }],
])('%s makes nothing unusual', (_, plan) => {
  const seeds = Array.from({ length: 30 }, (_, seed) => seed);
  expect(seeds.filter((seed) => unusualIn({ ...plan, seed }).total > 0)).toEqual([]);
});

test('a slow rank is named before the waiting that it causes', () => {
  const { listed, names } = unusualIn({ work: (rank, i) => (rank === 5 && i === 40 ? 3 : 1) });
  expect(listed).toMatchObject([{ iteration: 40, hasFlush: false }]);
  const [cause, effect] = listed[0].differences;
  expect([names[cause.name], cause.lanes, cause.extraCalls]).toEqual(['relax', [5], 0]);
  expect(cause.extraNs / WORK_NS).toBeCloseTo(2, 0);
  expect([names[effect.name], effect.laneCount]).toEqual(['MPI_Allreduce', 7]);
});

test('extra calls, short iterations and flushes are told apart, most unusual first', () => {
  const { listed, names } = unusualIn({
    ranks: 20,
    work: (_, i) => (i === 0 ? 0.4 : 1),
    extra: (rank, i) => (i === 99 && ['MPI_File_write_all', 2]) || (i === 30 && rank === 0 && ['Flushing traces', 4]),
  });
  const rows = listed.map(({ iteration, hasFlush, differences: [{ name, extraCalls, laneCount, extraNs }] }) => {
    return [iteration, hasFlush, names[name], extraCalls, laneCount, Math.sign(extraNs)];
  });
  expect(rows).toEqual([
    [30, true, 'Flushing traces', 1, 1, 1],
    [99, false, 'MPI_File_write_all', 1, 20, 1],
    [0, false, 'relax', 0, 20, -1],
  ]);
});

test('all are counted, and the worst 50 listed', () => {
  const { total, listed } = unusualIn({ iterations: 800, noise: 0, work: (_, i) => (i % 10 === 5 ? 2 + i / 100 : 1) });
  expect([total, listed.length, listed[0].iteration, listed[49].iteration]).toEqual([80, 50, 795, 305]);
});

test.each([1, 2, 4])('%i iterations are too few to judge', (iterations) => {
  expect(unusualIn({ iterations, work: (_, i) => (i === 0 ? 9 : 1) }).total).toBe(0);
});
