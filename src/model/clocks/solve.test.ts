import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../task';
import { Correction, corrected } from './correction';
import { logicalClock } from './logicalClock';
import { OrderList, tally, total } from './orders';
import { problemOf } from './problem';
import { solveClocks } from './solve';

type End = [clock: number, ns: number];

/** Each lane is a clock. */
function problem(clockCount: number, ...orders: [causes: End[], effects: End[]][]) {
  const list = new OrderList();
  for (const [causes, effects] of orders) {
    for (const end of causes) list.cause(...end);
    for (const end of effects) list.effect(...end);
    list.close(0);
  }
  return problemOf(list.finish(), Int32Array.from(Array(clockCount).keys()), clockCount);
}

const message = (from: number, sendNs: number, to: number, receiveNs: number): [End[], End[]] => [
  [[from, sendNs]],
  [[to, receiveNs]],
];

const offsets = (posed: ReturnType<typeof problem>) =>
  runToEnd(solveClocks(posed)).corrections.map(({ offsetNs }) => offsetNs);

test('traffic one way moves a clock as little as it must, and a clock without pairs stays', () => {
  const posed = problem(3, message(0, 1000, 1, 700), message(0, 2000, 1, 1900));
  expect(offsets(posed)).toEqual([0, 300, 0]);
  expect(runToEnd(solveClocks(posed)).bounds.hi[1]).toBe(Infinity);
});

test('groups that no pair connects each keep a clock in place, and the largest has the reference', () => {
  const roundTrip = (a: number, b: number, aheadNs: number) => [
    message(a, 100, b, 110 + aheadNs),
    message(b, 120 + aheadNs, a, 130),
  ];
  const posed = problem(5, ...roundTrip(0, 1, 5000), ...roundTrip(2, 3, 700), ...roundTrip(2, 4, 900));
  expect(offsets(posed)).toEqual([0, -5000, 0, -700, -900]);
  expect(runToEnd(solveClocks(posed))).toMatchObject({ reference: 2, anchors: Int32Array.of(0, 0, 2, 2, 2) });
});

test('a small error does not move a clock to the middle of wide bounds', () => {
  const [, offsetNs] = offsets(problem(2, message(0, 1000, 1, 950), message(1, 2000, 0, 3e9)));
  expect(offsetNs).toBeGreaterThanOrEqual(50);
  expect(offsetNs).toBeLessThanOrEqual(100);
});

test('the logical clock drops the pair that closes a cycle, and no other', () => {
  // Each of the first two is received before the other is sent.
  const posed = problem(2, message(0, 200, 1, 190), message(1, 900, 0, 100), message(1, 1000, 0, 950));
  const { model, outliers, corrections } = runToEnd(solveClocks(posed));
  expect([model, outliers.map(({ order }) => order)]).toEqual(['logical', [1]]);
  const newNs = corrected(corrections, posed.clock, posed.orders.ns);
  expect(total(tally(posed.orders, newNs, posed.dropped), 'violations')).toBe(0);
});

test('a barrier that takes no time on any clock is no cycle', () => {
  const ends: End[] = [
    [0, 100],
    [1, 130],
    [2, 90],
  ];
  const lines = ends.map(() => new Correction());
  const { wrong, corrections } = runToEnd(logicalClock(problem(3, [ends, ends]), lines));
  expect(wrong).toEqual([]);
  expect(ends.map(([clock, ns]) => corrections[clock].at(ns))).toEqual([130, 130, 130]);
});

test('a jump is spread over the time before it, but takes no send past its receive', () => {
  const posed = problem(2, message(1, 0, 0, 9000), message(1, 9000, 0, 9020), message(0, 10_100, 1, 10_000));
  const { corrections } = runToEnd(logicalClock(posed, [new Correction(), new Correction()]));
  expect([0, 9000, 9500, 10_000].map((ns) => corrections[1].at(ns))).toEqual([0, 9020, 9560, 10_100]);
});

test('any orders, however wrong, end with no violation but in those listed, and no clock runs backwards', () => {
  const time = fc.oneof(
    fc.nat(20),
    fc.nat(1e6),
    fc.double({ min: 0, max: 1e12, noNaN: true }).map((ns) => Math.round(6 * ns) / 6),
  );
  const order = fc
    .tuple(fc.uniqueArray(fc.tuple(fc.nat(4), time), { minLength: 2, selector: ([clock]) => clock }), fc.nat())
    .map(([ends, at]): [End[], End[]] => [
      ends.slice(0, 1 + (at % (ends.length - 1))),
      ends.slice(1 + (at % (ends.length - 1))),
    ]);
  fc.assert(
    fc.property(fc.array(order, { minLength: 1, maxLength: 60, size: 'max' }), (orders) => {
      const posed = problem(5, ...orders);
      const { corrections, outliers } = runToEnd(solveClocks(posed));
      const newNs = corrected(corrections, posed.clock, posed.orders.ns);
      expect(total(tally(posed.orders, newNs, posed.dropped), 'violations')).toBe(0);
      expect(posed.dropped.filter(Boolean)).toHaveLength(outliers.length);
      const probes = Float64Array.from([...posed.orders.ns].flatMap((ns) => [ns - 0.3, ns, ns + 0.3])).sort();
      for (const correction of corrections) {
        const times = probes.map((ns) => correction.at(ns));
        expect(times.every((ns, i) => Number.isFinite(ns) && (i === 0 || ns >= times[i - 1]))).toBe(true);
      }
    }),
    { seed: 2, numRuns: 200 },
  );
});
