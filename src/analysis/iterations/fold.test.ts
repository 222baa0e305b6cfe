import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { NONE } from '../../model/trace';
import { fold } from './fold';
import { spreadIndexes } from './sampling';
import { generateRun, traceOfTicks } from './testRuns';

test('iterations with a flush on any lane are left out', () => {
  const { trace, boundariesNs } = generateRun({ extra: (rank, i) => rank === 3 && i === 9 && ['Flushing traces', 5] });
  const folded = runToEnd(fold(trace, { boundariesNs, lanes: [0, 1] }));
  expect([folded.iterations, folded.rows]).toEqual([99, [[0], [1]]]);
  expect(folded.agreement[folded.columns / 2]).toBe(1);
});

test('many lanes share rows, and shares still add up to one', () => {
  const { trace, boundariesNs } = generateRun({ ranks: 600, iterations: 4 });
  const { rows, shares, columns } = runToEnd(fold(trace, { boundariesNs }));
  expect(rows).toHaveLength(256);
  expect(shares.reduce((sum, share) => sum + share) / (256 * columns)).toBeCloseTo(1, 5);
});

test('where a lane does nothing, nothing is typical', () => {
  const trace = traceOfTicks([Array(10).fill('relax'), Array(5).fill('relax')]);
  const { typicalName, agreement } = runToEnd(fold(trace, { boundariesNs: Float64Array.of(0, 10) }));
  expect([typicalName.at(-1), agreement.at(-1)]).toEqual([NONE, 1]);
});

test('a row with thousands of names loses no time', () => {
  const trace = traceOfTicks([Array.from({ length: 3000 }, (_, i) => `f${i}`)]);
  const { shares } = runToEnd(fold(trace, { boundariesNs: Float64Array.of(0, 3000) }));
  expect(Math.min(...shares)).toBeCloseTo(1, 5);
});

test.each([2, 5, 10, 50])('a spread of every 50th does not fall in step with a rhythm of %i', (rhythm) => {
  const inStep = spreadIndexes(100_000, 2000).filter((i) => i % rhythm === 0).length;
  expect(Math.abs((inStep * rhythm) / 2000 - 1)).toBeLessThan(0.4);
});

test('a spread in blocks ascends, and stays within its bounds', () => {
  fc.assert(
    fc.property(fc.nat(300), fc.integer({ min: 8, max: 100 }), fc.integer({ min: 1, max: 8 }), (count, most, block) => {
      const chosen = spreadIndexes(count, most, block);
      expect(chosen.every((index, i) => index > (chosen[i - 1] ?? -1) && index < count)).toBe(true);
      expect(chosen.length).toBeLessThanOrEqual(most);
      expect(chosen.length).toBeGreaterThan(Math.min(count, most) - block);
    }),
  );
});
