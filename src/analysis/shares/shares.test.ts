import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CATEGORIES } from '../../model/category';
import { runToEnd } from '../../model/task';
import { arbitraryRanges, arbitraryRun, instantsIn, shownAt, traceOf } from '../../testing/arbitraryRun';
import { makeTrace } from '../../testing/makeTrace';
import { shares } from './shares';

test('each category has the time for which it is on top, and its bins add up to that', () =>
  fc.assert(
    fc.property(arbitraryRun, arbitraryRanges, (run, ranges) => {
      const trace = traceOf(run);
      const { categoryNs, bins, binCount } = runToEnd(shares(trace, { scope: { ranges } }));
      const shown = instantsIn(run, ranges).flatMap((ns) => run.map((lane) => shownAt(lane, ns)?.category));
      expect(categoryNs).toEqual(CATEGORIES.map((category) => shown.filter((other) => other === category).length));
      const binned = CATEGORIES.map(() => 0);
      for (let i = 0; i < bins.length; i++) binned[i % CATEGORIES.length] += (bins[i] * trace.durationNs) / binCount;
      expect(binned).toEqual(categoryNs.map((ns) => expect.closeTo(ns, 3)));
    }),
    { seed: 1, numRuns: 60 },
  ));

test('a bin holds the mean number of lanes in each category', () => {
  const trace = makeTrace(2, ({ call }) => {
    call(0, 'MPI_Wait', 0, 20_480);
    call(1, 'MPI_Wait', 15, 32);
  });
  const { bins, topNames } = runToEnd(shares(trace, { scope: {} }));
  const waiting = [0, 1, 2, 3, 2047].map((bin) => bins[bin * CATEGORIES.length + CATEGORIES.indexOf('wait')]);
  expect(waiting).toEqual([1, 1.5, 2, 1.2, 1].map(Math.fround));
  expect(topNames).toEqual([{ name: 0, ns: 20_497 }]);
});
