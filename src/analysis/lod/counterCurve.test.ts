import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeTrace } from '../../testing/makeTrace';
import { counterCurve, IPC } from './counterCurve';

/** Each series is counters that are read together, and their samples as a time and values. */
const sampled = (endNs, ...series) =>
  makeTrace(
    1,
    ({ lane, sink }) => {
      lane(0).touch(0);
      for (const [counters, samples] of series) {
        const reading = sink.defineReading({ counters });
        for (const [ns, ...values] of samples) lane(0).read(ns, reading, Float64Array.from(values), values.length);
      }
      lane(0).touch(endNs);
    },
    { order: 'any' },
  );

const means = (trace, counter, cellCount) => [
  ...counterCurve(trace, 0, counter).read({ level: 0, firstCell: 0, cellCount }).mean,
];
const { NaN: NOTHING } = Number;
const INSTRUCTIONS = { name: 'instructions', mode: 'delta', role: 'instructions' };
const CYCLES = { name: 'cycles', mode: 'delta', role: 'cycles' };

test('a level has the mean, least and greatest value of the nanoseconds in each cell', () => {
  const steps = fc.array(fc.tuple(fc.nat(3), fc.integer({ min: -50, max: 50 })), {
    minLength: 1,
    maxLength: 900,
    size: 'max',
  });
  fc.assert(
    fc.property(steps, fc.nat(11), fc.integer({ min: -1, max: 2 }), (list, level, firstCell) => {
      let endNs = 0;
      const samples = list.map(([gapNs, value]) => {
        endNs += gapNs;
        return [endNs, value];
      });
      const trace = sampled(endNs + 2, [[{ name: 'heap', mode: 'level' }], samples]);
      const byNs = Array.from({ length: endNs + 2 }, (_, ns) => samples.findLast(([from]) => from <= ns)?.[1]);
      const { mean, min, max } = counterCurve(trace, 0, 0).read({ level, firstCell, cellCount: 8 });
      for (let i = 0; i < 8; i++) {
        const values = byNs.filter((value, ns) => value !== undefined && ns >> level === firstCell + i);
        const expected = [values.reduce((a, b) => a + b, 0) / values.length, Math.min(...values), Math.max(...values)];
        expect([mean[i], min[i], max[i]]).toEqual(
          values.length > 0 ? expected.map(Math.fround) : Array(3).fill(NOTHING),
        );
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ['delta', [9, 4, 3]],
  ['total', [9, 13, 16]],
])('a %s is a rate per second over the interval that ends at its sample', (mode, [first, second, third]) => {
  const trace = sampled(5, [
    [{ name: 'n', mode }],
    [
      [1, first],
      [3, second],
      [4, third],
    ],
  ]);
  expect(means(trace, 0, 5)).toEqual([NOTHING, 2e9, 2e9, 3e9, NOTHING]);
});

test('IPC is instructions over cycles, and nothing where no cycle passed', () => {
  const trace = sampled(3, [
    [INSTRUCTIONS, CYCLES],
    [
      [0, 0, 0],
      [1, 30, 20],
      [2, 5, 0],
      [3, 10, 20],
    ],
  ]);
  expect(means(trace, IPC, 3)).toEqual([1.5, NOTHING, 0.5]);
});

test('there is no IPC from counters that are read at different times', () => {
  const trace = sampled(
    3,
    [
      [INSTRUCTIONS],
      [
        [0, 1],
        [1, 1],
      ],
    ],
    [
      [CYCLES],
      [
        [2, 1],
        [3, 1],
      ],
    ],
  );
  expect(counterCurve(trace, 0, IPC)).toBeUndefined();
});

test('a counter of a rotating set has no value while its set is not active', () => {
  const misses = { name: 'misses', mode: 'delta' };
  const trace = sampled(
    6,
    [
      [CYCLES, misses],
      [
        [0, 9, 0],
        [1, 9, 2],
        [5, 9, 3],
        [6, 9, 4],
      ],
    ],
    [
      [CYCLES],
      [
        [2, 9],
        [4, 9],
      ],
    ],
  );
  expect(means(trace, 1, 6)).toEqual([2e9, NOTHING, NOTHING, NOTHING, 3e9, 4e9]);
  expect([...counterCurve(trace, 0, 1).read({ level: 3, firstCell: 0, cellCount: 1 }).mean]).toEqual([3e9]);
});
