import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { arbitraryRanges, arbitraryRun, instantsIn, openAt, traceOf } from '../../testing/arbitraryRun';
import { makeTrace } from '../../testing/makeTrace';
import { occurrences } from './occurrences';
import { durationBin, profile } from './profile';

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** By key, how many nanoseconds of the scope its spans are open, and how many they are innermost. */
function timesBy(keyOf, run, ranges) {
  const times = {};
  const add = (span, column) => {
    times[keyOf(span)] ??= [0, 0];
    times[keyOf(span)][column]++;
  };
  for (const ns of instantsIn(run, ranges)) {
    for (const innermost of run.flatMap(({ calls, states }) => [openAt(calls, ns), openAt(states, ns)])) {
      if (innermost) add(innermost, 1);
      for (let span = innermost; span; span = span.parent) add(span, 0);
    }
  }
  return times;
}

test.each([
  ['name', (span) => span.name],
  ['site', (span) => `${span.name}${span.parent?.name ?? ''}`],
])('total and self times by %s are those of the nanoseconds in the scope', (by, keyOf) =>
  fc.assert(
    fc.property(arbitraryRun, arbitraryRanges, (run, ranges) => {
      const trace = traceOf(run);
      const rows = runToEnd(profile(trace, { scope: { ranges }, by })).filter(({ totalNs }) => totalNs > 0);
      const found = rows.map((row) => [
        `${trace.names[row.name].text}${row.callers?.[0]?.function ?? ''}`,
        [row.totalNs, row.selfNs],
      ]);
      expect(Object.fromEntries(found)).toEqual(timesBy(keyOf, run, ranges));
      expect(rows).toEqual(rows.toSorted((a, b) => b.totalNs - a.totalNs));
    }),
    { seed: 1 },
  ),
);

test('every span of the chosen lanes is counted once, also one of no length', () =>
  fc.assert(
    fc.property(arbitraryRun, (run) => {
      const trace = traceOf(run);
      const { calls, states } = run.at(-1);
      const rows = runToEnd(profile(trace, { scope: { lanes: [run.length - 1] }, by: 'name' }));
      expect(sum(rows.map(({ count }) => count))).toBe(calls.length + states.length);
      for (const { name, count, minNs, maxNs, histogram } of rows) {
        const lengths = [...calls, ...states]
          .filter((span) => span.name === trace.names[name].text)
          .map((span) => span.endNs - span.startNs);
        expect([count, minNs, maxNs]).toEqual([lengths.length, Math.min(...lengths), Math.max(...lengths)]);
        expect(histogram).toEqual(
          histogram.map((_, i) => lengths.filter((ns) => durationBin(ns) === durationBin(minNs) + i).length),
        );
        expect(sum(histogram)).toBe(count);
      }
    }),
    { seed: 2 },
  ));

const trace = makeTrace(1, ({ call, lane, sink }) => {
  const site = sink.defineSite([{ function: 'halo', file: 'halo.c', line: 7 }, { function: 'main' }]);
  call(0, 'main', 0, 2000, () => {
    call(0, 'MPI_Send', 10, 20, () => lane(0).site(10, site));
    call(0, 'MPI_Send', 20, 1020, () => lane(0).site(20, site));
    call(0, 'MPI_Send', 1500, 1600);
  });
});
const sends = (request) => runToEnd(profile(trace, { scope: {}, ...request })).filter(({ name }) => name === 1);

test('a span that only touches the scope is not in it', () => {
  const scope = { ranges: [{ startNs: 20, endNs: 1500 }] };
  expect(sends({ scope, by: 'name' })).toMatchObject([{ count: 1, totalNs: 1000 }]);
});

test('a recorded site comes before the span around the call', () => {
  expect(sends({ by: 'site' })).toMatchObject([
    { callers: [{ function: 'halo', file: 'halo.c', line: 7 }, { function: 'main' }], count: 2, totalNs: 1010 },
    { callers: [{ function: 'main' }], count: 1, totalNs: 100 },
  ]);
});

test('a row leads to its spans, longest first, or to those of one bin', () => {
  const [{ name, caller, minNs, maxNs }] = sends({ by: 'site' });
  const list = (more) => runToEnd(occurrences(trace, { scope: {}, name, minNs, maxNs, ...more }));
  const starts = (more) => list(more).longest.map(({ startNs }) => startNs);
  expect([starts({}), starts({ caller }), starts({ bin: 0 })]).toEqual([[20, 1500, 10], [20, 10], [10]]);
  const { counts, edgesNs } = list({});
  expect(counts).toEqual(
    counts.map((_, i) => [10, 100, 1000].filter((ns) => ns >= edgesNs[i] && ns < edgesNs[i + 1]).length),
  );
});

test('the longest of many spans are the ones listed', () => {
  const lengths = Array.from({ length: 2000 }, (_, i) => 1 + ((i * 7919) % 2000));
  const many = makeTrace(1, ({ call }) => lengths.map((ns, i) => call(0, 'f', 2000 * i, 2000 * i + ns)));
  const { longest } = runToEnd(occurrences(many, { scope: {}, name: 0, minNs: 1, maxNs: 2000 }));
  expect(longest.map(({ startNs, endNs }) => endNs - startNs)).toEqual(Array.from({ length: 200 }, (_, i) => 2000 - i));
});
