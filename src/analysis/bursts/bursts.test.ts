import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { hybridRun } from '../efficiency/testRuns';
import { traceOfTicks } from '../iterations/testRuns';
import { IPC } from '../lod/counterCurve';
import { burstCells } from './burstCells';
import { bursts } from './bursts';
import { laneBursts } from './laneBursts';
import { BURST_BINS, type BurstsRequest, fractionOn, HAS_BURST, IS_LIT } from './results';
import { countedRun } from './testRuns';

const histogram = (trace: Trace, request: Partial<BurstsRequest> = {}) =>
  runToEnd(bursts(trace, { scope: {}, measure: 'duration', weight: 'time', ...request }));
const sum = (values: Iterable<number>) => [...values].reduce((a, b) => a + b, 0);
const RANKS: [number, number][] = [
  [1000, 2],
  [1000, 1],
  [500, 2],
];

test.each(['delta', 'total'] as const)('a burst has its own part of a %s counter, and none of MPI’s', (mode) => {
  const { trace } = countedRun(mode, 3, RANKS);
  expect([...laneBursts(trace, 0, IPC).values]).toEqual([2, 2, 2]);
  expect([...laneBursts(trace, 2, 0).values]).toEqual([500, 500, 500]);
  expect([...laneBursts(trace, 2, 'duration').values]).toEqual([250, 250, 250]);
});

test('a level is averaged over the burst, and a burst before the first reading is not measured', () => {
  const trace = makeTrace(1, ({ call, lane, sink }) => {
    const reading = sink.defineReading({ counters: [{ name: 'Heat', mode: 'level' }] });
    lane(0).touch(0);
    call(0, 'MPI_Send', 10, 20);
    lane(0).read(20, reading, Float64Array.of(-4), 1);
    lane(0).read(30, reading, Float64Array.of(-8), 1);
    lane(0).touch(60);
  });
  expect([...laneBursts(trace, 0, 0).values]).toEqual([Number.NaN, -7]);
  const { axis, unmeasured } = histogram(trace, { measure: 0 });
  expect(unmeasured).toEqual({ count: 1, ns: 10 });
  expect(fractionOn(axis)(-7)).toBeCloseTo(0.5, 0);
});

test.each(['regions', 'states'] as const)('a thread’s bursts end at its barriers, in a run of %s', (as) => {
  const trace = hybridRun(as, 30);
  expect([0, 1, 2, 3].map((lane) => [...laneBursts(trace, lane, 'duration').values])).toEqual([[80], [30], [60], [30]]);
});

test('the histogram puts each rank at its value, and the brush counts what it lights', () => {
  const { trace } = countedRun('delta', 4, RANKS);
  const { counts, lit } = histogram(trace, { measure: IPC, brush: { low: 1.5, high: 2, lanes: [1, 2] } });
  const binOf = (row: number) => counts.subarray(row * BURST_BINS).indexOf(4);
  expect([0, 1, 2].map(binOf)).toEqual([BURST_BINS - 1, 0, BURST_BINS - 1]);
  expect(lit).toEqual({ count: 4, ns: 1000, mean: 2, longest: { lane: 2, startNs: 0, endNs: 250 } });
  expect(sum(histogram(trace, { zoom: { low: 400, high: 600 } }).timeNs)).toBe(2000);
  expect(histogram(trace, { scope: { ranges: [{ startNs: 0, endNs: 300 }], lanes: [1, 2] } }).all).toEqual({
    count: 2,
    ns: 550,
  });
});

const lanesOfTicks = fc.array(
  fc.array(fc.constantFrom('a', 'b', 'MPI_Wait'), { minLength: 1, maxLength: 40, size: 'max' }),
  { minLength: 1, maxLength: 7 },
);

/** By nanosecond: the length of the burst that it is in, or 0. */
const burstLengths = (ticks: string[]): number[] =>
  ticks
    .map((text) => (text === 'MPI_Wait' ? ' ' : 'x'))
    .join('')
    .match(/x+| /g)
    ?.flatMap((run) => (run === ' ' ? [0] : [...run].map(() => run.length))) ?? [];

test('the bins hold all the computation, whatever the weight', () => {
  fc.assert(
    fc.property(lanesOfTicks, fc.constantFrom('time', 'count'), (lanes, weight) => {
      const { timeNs, counts, all } = histogram(traceOfTicks(lanes), { weight });
      expect(sum(timeNs)).toBe(lanes.flat().filter((text) => text !== 'MPI_Wait').length);
      expect(sum(counts)).toBe(all.count);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('fine cells show each burst, and no lit burst is lost in coarse ones', () => {
  fc.assert(
    fc.property(lanesOfTicks, fc.nat(4), fc.nat(3), fc.integer({ min: 1, max: 4 }), (lanes, level, firstCell, lit) => {
      const [trace, lengths] = [traceOfTicks(lanes), lanes.map(burstLengths)];
      const request = { firstCell, cellCount: 12, measure: 'duration' } as const;
      const fine = runToEnd(burstCells(trace, { ...request, level: 0, strips: [[0]] }));
      const wanted = Array.from(fine.flags, (_, cell) => lengths[0][firstCell + cell] ?? 0);
      expect(Array.from(fine.flags, (flag, cell) => (flag & HAS_BURST ? fine.values[cell] : 0))).toEqual(wanted);
      const brush = { low: lit, high: lit };
      const { flags } = runToEnd(burstCells(trace, { ...request, level, strips: [[...lanes.keys()]], brush }));
      const holdsLit = (cell: number) =>
        lengths.some((own) => own.slice(cell << level, (cell + 1) << level).includes(lit));
      expect(Array.from(flags, (flag) => (flag & IS_LIT) > 0)).toEqual(
        Array.from(flags, (_, cell) => holdsLit(firstCell + cell)),
      );
    }),
    { seed: 2 },
  );
});
