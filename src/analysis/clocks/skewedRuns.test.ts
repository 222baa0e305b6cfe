import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Arena } from '../../model/columns';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { readTrace } from '../../testing/openHere';
import { seededRandom } from '../../testing/random';
import { COMPUTE_NS, type SkewedRun, skewedRunFiles } from '../../testing/skewedRun';
import { checkSound } from '../../testing/soundness';
import { align } from './align';
import { clocks } from './clocks';
import type { ClockRepair } from './results';

type Shape = Omit<SkewedRun, 'clock'>;

const shapes: fc.Arbitrary<Shape> = fc
  .record({
    seed: fc.nat(1e6),
    ranks: fc.oneof(fc.integer({ min: 2, max: 8 }), fc.integer({ min: 17, max: 24 })),
    iterations: fc.integer({ min: 20, max: 50 }),
    strides: fc.constantFrom([1], [1, -1], [1, -1, 3], []),
    collectives: fc.subarray(['barrier', 'allreduce', 'bcast', 'reduce', 'scan'] as const),
  })
  .map((shape) => (shape.strides.length > 0 ? shape : { ...shape, collectives: ['barrier', ...shape.collectives] }));

const forAllShapes = (check: (shape: Shape) => Promise<void>) =>
  fc.assert(fc.asyncProperty(shapes, check), { seed: 5, numRuns: 20, endOnFailure: true });

/** By rank, a number within `most` of 0. */
const within =
  (most: number, ...seeds: number[]) =>
  (rank: number) =>
    Math.round(most * (2 * seededRandom(...seeds, rank)() - 1));

const wobbling =
  ({ seed }: Shape) =>
  (rank: number, ns: number) =>
    ns + within(5e6, seed)(rank) + 1e5 * Math.sin(ns / 3e6 + within(300, seed, 1)(rank));

const read = (run: SkewedRun) => readTrace(Object.fromEntries(skewedRunFiles(run)));

/** Aligns, and checks what must hold of any aligned trace. */
async function repaired(run: SkewedRun): Promise<ClockRepair & { trace: Trace; aligned: Trace }> {
  const trace = await read(run);
  const { repair, ...counts } = runToEnd(clocks(trace, { repair: true }));
  expect(runToEnd(clocks(trace, { repair: false }))).toEqual(counts);
  const aligned = runToEnd(align(trace, new Arena(false)));
  checkSound(aligned);
  let violations = 0;
  for (const { sent } of aligned.batches)
    violations += sent.sendNs.filter((ns, row) => ns > sent.receiveNs[row]).length;
  expect(violations).toBeLessThanOrEqual(repair.outlierCount);
  expect(runToEnd(clocks(aligned, { repair: false })).violations).toBe(repair.violationsLeft);
  const recordedLanes = aligned.lanes.filter(({ firstNs }) => !Number.isNaN(firstNs));
  expect(Math.min(...recordedLanes.map(({ firstNs }) => firstNs))).toBe(0);
  expect(Math.max(...recordedLanes.map(({ lastNs }) => lastNs))).toBe(aligned.durationNs);
  return { ...repair, trace, aligned };
}

const durations = ({ batches }: Trace) =>
  batches.flatMap(({ spans }) => [...spans.endNs.map((ns, span) => ns - spans.startNs[span])]);

const RING: Shape = { seed: 1, ranks: 6, iterations: 100, strides: [1, -1], collectives: ['allreduce'] };

describe('any run', () => {
  test('with true clocks is not changed', () =>
    forAllShapes(async (shape) => {
      const { model, trace, aligned, clocks } = await repaired({ ...shape, clock: (_, ns) => ns });
      expect(model).toBe('none');
      expect(aligned).toBe(trace);
      expect(clocks.every(({ loNs, hiNs }) => loNs <= 0 && hiNs >= 0)).toBe(true);
    }));

  test('with offsets has every true one inside its bounds, and keeps all durations', () =>
    forAllShapes(async (shape) => {
      const offset = (rank: number) => within(5e6, shape.seed)(rank) + (rank === 1 ? 2e7 : 0);
      const result = await repaired({ ...shape, clock: (rank, ns) => ns + offset(rank) });
      expect(result).toMatchObject({ model: 'offsets', violationsLeft: 0, outlierCount: 0, reference: 0 });
      result.clocks.forEach(({ loNs, hiNs, offsetNs }, rank) => {
        for (const ns of [offset(0) - offset(rank), offsetNs]) expect(loNs <= ns && ns <= hiNs).toBe(true);
      });
      expect(durations(result.aligned)).toEqual(durations(result.trace));
    }));

  test('with drift needs no more than a line', () =>
    forAllShapes(async (shape) => {
      const [offset, ppm] = [within(5e6, shape.seed), within(3000, shape.seed, 1)];
      const result = await repaired({ ...shape, clock: (rank, ns) => ns * (1 + ppm(rank) / 1e6) + offset(rank) });
      expect(result).toMatchObject({ violationsLeft: 0, outlierCount: 0 });
      expect(result.model).not.toBe('logical');
    }));

  test('with clocks that wobble is put in order', () =>
    forAllShapes(async (shape) => {
      expect(await repaired({ ...shape, clock: wobbling(shape) })).toMatchObject({
        violationsLeft: 0,
        outlierCount: 0,
      });
    }));

  test('with clocks that wobble and are coarser than its messages has no violation but those that it lists', () =>
    forAllShapes(async (shape) => {
      const clock = (rank: number, ns: number) => 20_000 * Math.floor(wobbling(shape)(rank, ns) / 20_000);
      const { violationsLeft, outlierCount } = await repaired({ ...shape, clock });
      expect(violationsLeft).toBeLessThanOrEqual(outlierCount * shape.ranks);
    }));
});

test('drift is measured', async () => {
  const ppm = [0, 400, -250, 90, -600, 0];
  const { model, clocks } = await repaired({ ...RING, clock: (rank, ns) => ns * (1 + ppm[rank] / 1e6) });
  expect(model).toBe('drift');
  for (const [rank, { driftPpm }] of clocks.entries()) expect(Math.abs(driftPpm + ppm[rank])).toBeLessThan(25);
});

test('a clock that steps needs the logical clock, which changes long durations little', async () => {
  const clock = (rank: number, ns: number) =>
    rank === 2 && ns > 30 * COMPUTE_NS && ns < 70 * COMPUTE_NS
      ? ns + 1e5 * Math.min(1, (70 * COMPUTE_NS - ns) / 5e6)
      : ns;
  const { model, trace, aligned, violationsLeft, clocks } = await repaired({ ...RING, clock });
  expect([model, violationsLeft]).toEqual(['logical', 0]);
  expect(Math.max(...clocks.map(({ largestShiftNs }) => largestShiftNs))).toBeLessThan(2e5);
  const after = durations(aligned);
  const changes = durations(trace).flatMap((ns, span) => (ns > COMPUTE_NS / 2 ? [Math.abs(after[span] / ns - 1)] : []));
  expect(Math.max(...changes)).toBeLessThan(0.12);
  expect(changes.reduce((a, b) => a + b) / changes.length).toBeLessThan(0.005);
});

describe('ranks of one node', () => {
  test('move together', async () => {
    const { clocks, byRank } = await repaired({
      ...RING,
      ranksPerNode: 3,
      clock: (rank, ns) => ns + (rank < 3 ? 0 : 7e6),
    });
    expect([byRank, ...clocks.map(({ name }) => name)]).toEqual([false, 'node0', 'node1']);
    expect(Math.abs(clocks[1].offsetNs + 7e6)).toBeLessThan(2000);
  });

  test('move apart if the tracer shifted each', async () => {
    const { clocks, byRank, aligned } = await repaired({
      ...RING,
      ranksPerNode: 6,
      clock: (rank, ns) => ns + 1e6 * rank,
    });
    expect([byRank, clocks.length, clocks[5].name]).toEqual([true, 6, 'Rank 5']);
    expect(Math.abs(clocks[5].offsetNs + 5e6)).toBeLessThan(2000);
    expect(new Set(aligned.lanes.map(({ clock }) => clock)).size).toBe(6);
  });
});

describe('a few receives with wild times', () => {
  async function spoilt(run: SkewedRun) {
    const trace = await read(run);
    const rankLanes = trace.batches.filter(({ sent }) => sent.peer.length > 0);
    for (const [rank, row] of [
      [0, 120],
      [0, 160],
      [3, 181],
    ])
      rankLanes[rank].sent.receiveNs[row] = rank;
    const repair = runToEnd(clocks(trace, { repair: true })).repair as ClockRepair;
    expect(repair.outliers.map(({ recorded }) => recorded.effectNs).sort()).toEqual([0, 0, 3]);
    expect(repair.violationsLeft).toBe(3);
    return { ...repair, isChanged: runToEnd(align(trace, new Arena(false))) !== trace };
  }

  test('change nothing else', async () => {
    const result = await spoilt({ ...RING, ranksPerNode: 3, clock: (_, ns) => ns });
    expect(result).toMatchObject({ model: 'none', byRank: false, isChanged: false });
  });

  test('do not hide offsets or drift', async () => {
    expect((await spoilt({ ...RING, clock: (rank, ns) => ns + 1e6 * rank })).model).toBe('offsets');
    expect((await spoilt({ ...RING, clock: (rank, ns) => ns * (1 + rank / 5000) })).model).toBe('drift');
  });
});
