import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALGORITHMS, FAMILIES } from '../../model/collectiveAlgorithms';
import { runToEnd } from '../../model/task';
import { NONE } from '../../model/trace';
import { fixturePath } from '../../testing/fixtures';
import { SENDS } from './algorithms';
import { trafficPairs } from './pairs';
import { edgesOf, runOfCalls } from './testRuns';

const modelled = (trace, request = {}) =>
  runToEnd(trafficPairs(trace, { scope: {}, kinds: ['collective'], ...request }));
const both = (bytes) => () => [bytes, bytes] as [number, number];
/** It shows that the trace notes buffers. */
const TELLING = { operation: 'bcast', root: 0, bytes: both(4) } as const;
const AFTER_FIRST = { ranges: [{ startNs: 100, endNs: 1e9 }] };

const MEASURED = JSON.parse(readFileSync(fixturePath('traffic/collectives.json'), 'utf8')).cases;

test.each<{ collective: string; algorithm: string; ranks: number; edges: string[] }>(MEASURED)(
  '$collective by $algorithm on $ranks ranks sends what Open MPI does',
  ({ collective, algorithm, ranks, edges }) => {
    const operation = collective.slice(4).toLowerCase() as 'bcast';
    const trace = runOfCalls(ranks, [TELLING, { operation, root: 0, bytes: both(960) }]);
    const algorithms = { [operation]: algorithm.replace('_', '-') };
    expect(edgesOf(modelled(trace, { scope: AFTER_FIRST, algorithms }))).toEqual(edges);
  },
);

/** Which ranks' data rank `to` needs. */
const NEEDS = {
  bcast: (from) => from === 0,
  scatter: (from) => from === 0,
  reduce: (_, to) => to === 0,
  gather: (_, to) => to === 0,
  scan: (from, to) => from < to,
};

test.each(FAMILIES.flatMap((family) => ALGORITHMS[family].map((algorithm) => [family, algorithm] as const)))(
  '%s by %s reaches every rank that needs it, for any number of ranks',
  (family, algorithm) => {
    for (let ranks = 2; ranks <= 35; ranks++) {
      const call = { ranks, bytes: 64, blocks: (_, count) => 64 * count };
      const targets = Array.from({ length: ranks }, (): number[] => []);
      const received = Array(ranks).fill(0);
      targets.forEach((own, rank) => {
        SENDS[family][algorithm](rank, call, (to, bytes) => {
          if (to === rank || !targets[to] || !(bytes >= 0))
            throw new Error(`${rank} sends ${bytes} to ${to} of ${ranks}`);
          own.push(to);
          received[to] += bytes;
        });
      });
      const missing = targets.flatMap((_, from) => {
        const reached = new Set([from]);
        for (const rank of reached) for (const to of targets[rank]) reached.add(to);
        return [...targets.keys()].filter((to) => (NEEDS[family]?.(from, to) ?? true) && !reached.has(to));
      });
      expect(missing).toEqual([]);
      if (family === 'bcast') expect(received).toEqual([0, ...Array(ranks - 1).fill(64)]);
      if (family === 'gather') expect(received[0]).toBe(64 * (ranks - 1));
      if (family === 'allgather' && algorithm !== 'linear')
        expect(received).toEqual(Array(ranks).fill(64 * (ranks - 1)));
    }
  },
);

test('ranks count from the root, in the order of the communicator', () => {
  const trace = runOfCalls(6, [{ operation: 'bcast', root: 3, communicator: 1, bytes: both(10) }], [[5, 3, 1, 0]]);
  expect(edgesOf(modelled(trace))).toEqual(['1 5 10 1', '3 0 10 1', '3 1 10 1']);
});

test('a v variant gives each rank its own size', () => {
  const calls = [
    TELLING,
    { operation: 'gatherv', root: 1, bytes: (rank): [number, number] => [10 ** rank, 0] } as const,
  ];
  const edges = (algorithms) => edgesOf(modelled(runOfCalls(4, calls), { scope: AFTER_FIRST, algorithms }));
  expect(edges({})).toEqual(['0 1 1 1', '2 1 100 1', '3 1 1000 1']);
  expect(edges({ gather: 'binomial' })).toEqual(['0 3 1 1', '2 1 100 1', '3 1 1001 1']);
});

test.each([
  ['buffers', (rank) => (rank === 0 ? [40, 0] : [0, 40]), 16, 16],
  ['buffers on both sides', both(40), 16, 16],
  ['bytes for each rank reached', (rank) => [rank === 0 ? 160 : 0, 40], 64, 64],
])('a tracer that notes %s gives the same messages', (_, bcast, allreduce, alltoall) => {
  const trace = runOfCalls(4, [
    { operation: 'bcast', root: 0, bytes: bcast as never },
    { operation: 'allreduce', bytes: both(allreduce) },
    { operation: 'alltoall', bytes: both(alltoall) },
  ]);
  expect(modelled(trace).models.map(({ family, bytes }) => `${family} ${bytes}`)).toEqual([
    'alltoall 192',
    'allreduce 128',
    'bcast 120',
  ]);
});

test('the default algorithm follows the size', () => {
  const calls = [8, 1 << 20].map((bytes) => ({ operation: 'allreduce', bytes: both(bytes) }) as const);
  const { models, isModelled } = modelled(runOfCalls(8, [TELLING, ...calls]), { scope: AFTER_FIRST });
  expect([isModelled, models]).toMatchObject([
    true,
    [
      { algorithm: 'rabenseifner', bytes: 2 * 7 * (1 << 20) },
      { algorithm: 'recursive-doubling', bytes: 8 * 3 * 8 },
    ],
  ]);
});

test('calls of no known operation are counted and left out, and those on no communicator are the world’s', () => {
  const trace = runOfCalls(2, [
    { operation: 'other', bytes: both(8) },
    { operation: 'barrier', communicator: NONE, bytes: both(0) },
  ]);
  expect([modelled(trace).unmodelledCalls, edgesOf(modelled(trace))]).toEqual([1, ['0 1 0 1', '1 0 0 1']]);
});

test('summing like calls first gives the sum of the calls taken one by one', () => {
  const call = fc.record({
    operation: fc.constantFrom('bcast', 'reduce', 'allreduce', 'scatterv', 'allgatherv', 'alltoallv', 'scan'),
    root: fc.constantFrom(1, 4),
    communicator: fc.nat(1),
    size: fc.constantFrom(60, 120, 600, 60_000),
  });
  fc.assert(
    fc.property(fc.array(call, { maxLength: 12 }), (plans) => {
      const calls = plans.map(({ size, ...plan }) => ({
        ...plan,
        bytes: (rank) => both(plan.operation.endsWith('v') ? size * (rank + 1) : size)(),
      }));
      const trace = runOfCalls(5, [TELLING, ...calls], [[4, 1, 2]]);
      const sumOf = (scopes) => {
        const cells = Array(50).fill(0);
        for (const { source, target, messages, bytes } of scopes.map((scope) => modelled(trace, { scope }))) {
          source.forEach((from, i) => {
            cells[5 * from + target[i]] += bytes[i];
            cells[25 + 5 * from + target[i]] += messages[i];
          });
        }
        return cells;
      };
      const each = calls.map((_, i) => ({ ranges: [{ startNs: 100 * (i + 1), endNs: 100 * (i + 2) }] }));
      expect(sumOf([AFTER_FIRST])).toEqual(sumOf(each));
    }),
    { seed: 1, numRuns: 60 },
  );
});
