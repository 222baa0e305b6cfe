import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryLane, shownAt, traceOf } from '../testing/arbitraryRun';
import { makeTrace } from '../testing/makeTrace';
import { laneActivity, Sweep } from './activity';

function segments(trace, fromNs, toNs, lane = 0) {
  const found = [];
  for (const sweep = new Sweep(laneActivity(trace, lane), fromNs, toNs); sweep.next(); ) {
    found.push([trace.names[sweep.name]?.text, sweep.startNs, sweep.endNs]);
  }
  return found;
}

test('a sweep from any moment shows what is on top, in segments that join', () =>
  fc.assert(
    fc.property(arbitraryLane(), fc.integer({ min: -5, max: 100 }), fc.nat(200), (lane, fromNs, lengthNs) => {
      const found = segments(traceOf([lane]), fromNs, fromNs + lengthNs);
      expect(found.every(([, startNs, endNs], i) => startNs === (found[i - 1]?.[2] ?? fromNs) && endNs > startNs)).toBe(
        true,
      );
      expect(found.flatMap(([name, startNs, endNs]) => Array(endNs - startNs).fill(name))).toEqual(
        Array.from({ length: lengthNs }, (_, i) => shownAt(lane, fromNs + i)?.name),
      );
    }),
    { seed: 1, numRuns: 300 },
  ));

test('a span that outlives the one around it stays on top', () => {
  const trace = makeTrace(1, ({ lane, region }) => {
    lane(0).enter(0, region('outer'));
    lane(0).enter(2, region('inner'));
    lane(0).leave(4, region('outer'));
    lane(0).leave(6, region('inner'));
  });
  expect(segments(trace, 0, 6)).toEqual([
    ['outer', 0, 2],
    ['inner', 2, 6],
  ]);
});

test('a rank computes between its calls, but not before its first record or after its last', () => {
  const trace = makeTrace(2, ({ call, lane }) => {
    call(0, 'main', 0, 10);
    lane(1).touch(2);
    call(1, 'MPI_Send', 4, 5);
    lane(1).touch(7);
  });
  expect(segments(trace, 0, 10, 1).map(String)).toEqual([
    ',0,2',
    'Outside MPI,2,4',
    'MPI_Send,4,5',
    'Outside MPI,5,7',
    ',7,10',
  ]);
});
