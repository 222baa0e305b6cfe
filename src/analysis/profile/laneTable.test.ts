import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import { arbitraryRanges, arbitraryRun, instantsIn, shownAt, traceOf } from '../../testing/arbitraryRun';
import { makeTrace } from '../../testing/makeTrace';
import { laneTable } from './laneTable';

test('each cell holds the time for which its name is on top of its lane', () =>
  fc.assert(
    fc.property(arbitraryRun, arbitraryRanges, (run, ranges) => {
      const trace = traceOf(run);
      const { lanes, names, selfNs } = runToEnd(laneTable(trace, { scope: { ranges } }));
      const shown = run.map((lane) => instantsIn(run, ranges).flatMap((ns) => shownAt(lane, ns)?.name ?? []));
      const texts = names.map((name) => trace.names[name].text);
      expect(new Set(texts)).toEqual(new Set(shown.flat()));
      expect([...selfNs]).toEqual(
        lanes.flatMap((lane) => texts.map((text) => shown[lane].filter((name) => name === text).length)),
      );
    }),
    { seed: 1, numRuns: 60 },
  ));

const trace = makeTrace(3, ({ call }) => {
  call(0, 'main', 0, 20, () => call(0, 'MPI_Wait', 2, 5));
  for (const ns of [0, 4, 8]) call(2, 'MPI_Wait', ns, ns + 1);
});

test('totals include what is inside, a stretch outside any span counts once, and an empty lane is left out', () => {
  const { lanes, names, totalNs, count } = runToEnd(
    laneTable(trace, { scope: { ranges: [{ startNs: 0, endNs: 9 }] } }),
  );
  expect(lanes).toEqual([0, 2]);
  const columns = names.map((name, i) => [
    trace.names[name].text,
    [totalNs[i], totalNs[3 + i], count[i], count[3 + i]],
  ]);
  expect(Object.fromEntries(columns)).toEqual({
    main: [9, 0, 1, 0],
    MPI_Wait: [3, 3, 1, 3],
    'Outside MPI': [0, 6, 0, 2],
  });
});

test('one track has no time outside its spans', () => {
  const { names } = runToEnd(laneTable(trace, { scope: {}, track: 0 }));
  expect(names.map((name) => trace.names[name].text)).toEqual(['main', 'MPI_Wait']);
});
