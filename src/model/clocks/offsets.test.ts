import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Constraints, chooseOffsets, leastSlack, negativeCycle, offsetBounds } from './offsets';

const systems = fc.integer({ min: 1, max: 8 }).chain((count) => {
  const clock = fc.nat(count - 1);
  const rows = fc.array(fc.tuple(clock, clock, fc.integer({ min: -40, max: 100 })), { maxLength: 24 });
  return fc.tuple(fc.constant(count), rows);
});

function constraintsOf(count: number, rows: number[][]) {
  const constraints = new Constraints(count);
  for (const [cause, effect, weight] of rows) constraints.add(cause, effect, weight);
  return constraints;
}

function floydWarshall(count: number, rows: number[][], slack: number) {
  const all = [...Array(count).keys()];
  const distance = all.map((a) => all.map((b): number => (a === b ? 0 : Infinity)));
  for (const [a, b, weight] of rows) if (a !== b) distance[b][a] = Math.min(distance[b][a], weight + slack);
  for (const k of all)
    for (const a of all)
      for (const b of all) distance[a][b] = Math.min(distance[a][b], distance[a][k] + distance[k][b]);
  return { distance, isFeasible: all.every((a) => distance[a][a] === 0) };
}

test('slack, bounds and offsets agree with all shortest paths', () => {
  fc.assert(
    fc.property(systems, ([count, rows]) => {
      const constraints = constraintsOf(count, rows);
      const slack = leastSlack(constraints);
      const { distance, isFeasible } = floydWarshall(count, rows, slack);
      expect(isFeasible).toBe(true);
      if (slack > 0) expect(floydWarshall(count, rows, slack - 1).isFeasible).toBe(false);

      const bounds = offsetBounds(constraints, 0, slack);
      expect([...bounds.hi]).toEqual(distance[0]);
      expect([...bounds.lo]).toEqual(distance.map((row) => 0 - row[0]));

      const offsets = chooseOffsets(constraints, bounds, slack);
      for (const [a, b, weight] of rows)
        if (a !== b) expect(offsets[a] - offsets[b]).toBeLessThanOrEqual(weight + slack);
      offsets.forEach((offset, clock) => {
        const middle = Math.floor((bounds.lo[clock] + bounds.hi[clock]) / 2);
        expect(Number.isFinite(middle) ? offset === middle : Number.isFinite(offset)).toBe(true);
      });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a negative cycle is the constraints that contradict each other', () => {
  const constraints = new Constraints(4);
  constraints.add(0, 1, 5, 10);
  constraints.add(1, 2, 9, 11);
  constraints.add(1, 2, -8, 12);
  constraints.add(2, 0, 1, 13);
  constraints.add(3, 0, -100, 14);
  const labels = negativeCycle(constraints)?.map((row) => constraints.label[row]);
  expect(labels?.sort()).toEqual([10, 12, 13]);
  expect(negativeCycle(constraints, 1)).toBeUndefined();
});

test('a clock that is bounded from one side moves as little as it must, and one without constraints stays', () => {
  const constraints = constraintsOf(5, [
    [0, 1, -30],
    [2, 0, -7],
    [0, 3, 50],
  ]);
  expect([...chooseOffsets(constraints, offsetBounds(constraints, 0))]).toEqual([0, 30, -7, 0, 0]);
});
