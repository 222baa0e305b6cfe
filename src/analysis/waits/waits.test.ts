import { describe, expect, test } from 'vitest';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { readTrace } from '../../testing/openHere';
import { PlantedRun } from '../../testing/plantedRun';
import { seededRandom } from '../../testing/random';
import { regionText, WAIT_PATTERNS } from './results';
import { randomRun } from './testRuns';
import { waitMarks } from './waitMarks';
import { type WaitsRequest, waits } from './waits';
import { waitsByPair } from './waitsByPair';
import { instanceOf, waitTable } from './waitTable';

const SEEDS = Array.from({ length: 12 }, (_, seed) => seed);
const sum = (items: { ns: number }[]) => items.reduce((all, { ns }) => all + ns, 0);
const waitsOf = (trace: Trace, request: WaitsRequest = { scope: {} }) => runToEnd(waits(trace, request));
const causesOf = (trace: Trace, request?: WaitsRequest) =>
  waitsOf(trace, request).causes.map(({ lane, name, ns }) => [lane, regionText(trace, name), Math.round(ns)]);
const codesOf = (trace: Trace) => waitsOf(trace).gaps.map(({ code }) => code);

describe.each(SEEDS)('a Paraver trace with planted waits, seed %i', (seed) => {
  const run = randomRun(seed);
  const reading = readTrace(run.files());

  test('has just those', async () => {
    const trace = await reading;
    const table = runToEnd(waitTable(trace));
    const found = Array.from({ length: table.count }, (_, row) => instanceOf(trace, table, row));
    const planted = run.waits.toSorted((a, b) => a.lane - b.lane || a.startNs - b.startNs);
    // Of ranks that come at the same instant, any is the cause.
    expect(found).toMatchObject(planted.map(({ causeLane: _, ...wait }) => wait));
    for (const [row, { causeLane, endNs }] of found.entries()) {
      expect(trace.batches[causeLane].spans.startNs[table.causeSpan[row]]).toBe(endNs);
    }
    expect(table.gaps).toEqual([]);
  });

  test('gives the same total by pattern, rank, call, pair and cause, in any scope', async () => {
    const trace = await reading;
    const random = seededRandom(seed);
    const [a, b, c, d] = [0, 0, 0, 0].map(() => Math.round(random() * trace.durationNs)).sort((x, y) => x - y);
    const scope = {
      ranges: [
        { startNs: a, endNs: b },
        { startNs: c, endNs: d },
      ],
      lanes: [0, 2],
    };
    const overlaps = run.waits
      .filter(({ lane }) => scope.lanes.includes(lane))
      .flatMap((wait) =>
        scope.ranges.map((r) => ({
          ns: Math.max(0, Math.min(r.endNs, wait.endNs) - Math.max(r.startNs, wait.startNs)),
        })),
      );
    const { total, patterns, lanes, calls, causes, laneTimeNs } = waitsOf(trace, { scope });
    const pairs = Array.from(runToEnd(waitsByPair(trace, scope)).ns, (ns) => ({ ns }));
    const caused = lanes.map(({ causedNs }) => ({ ns: causedNs }));
    for (const parts of [[total], patterns, lanes, calls, pairs, causes, caused]) {
      expect(sum(parts)).toBeCloseTo(sum(overlaps), 0);
    }
    expect(laneTimeNs).toBe(2 * (b - a + d - c));
  });

  test('has cells that cover what the waits do', async () => {
    const trace = await reading;
    const cellNs = 2 ** (3 + seed);
    const cells = Math.ceil(trace.durationNs / cellNs);
    const { cover } = runToEnd(waitMarks(trace, { startNs: 0, cellNs, cells, strips: [[1]], path: false })).waits;
    const own = run.waits.filter(({ lane }) => lane === 1);
    const expected = Uint8Array.from(cover, (_, cell) => {
      const within = (ns: number) => Math.max(cell * cellNs, Math.min((cell + 1) * cellNs, ns));
      return Math.ceil((255 * sum(own.map((wait) => ({ ns: within(wait.endNs) - within(wait.startNs) })))) / cellNs);
    });
    expect(cover).toEqual(expected);
  });
});

describe('root causes', () => {
  test.each([10, 0])('a delay is followed back along a chain, with a latency of %i', async (latencyNs) => {
    const run = new PlantedRun(4, { latencyNs });
    run.workAll(() => 1000);
    run.work(3, 50_000, 'slow');
    for (const rank of [3, 2, 1]) run.message(rank, rank - 1);
    const trace = await readTrace(run.files());
    expect(causesOf(trace)[0]).toEqual([3, 'slow', 150_000]);
    expect(waitsOf(trace).causes[0].passedOnNs).toBeCloseTo(100_000);
    expect(causesOf(trace, { scope: { lanes: [0] } })[0]).toEqual([3, 'slow', 50_000]);
  });

  test('only what a rank did more of counts, and only since the two were in step', async () => {
    const run = new PlantedRun(2);
    run.work(0, 9000, 'before');
    run.work(1, 9000, 'other');
    run.collective('barrier');
    run.workAll(() => 100_000, 'shared');
    run.work(0, 3000, 'extra');
    run.collective('allreduce');
    expect(causesOf(await readTrace(run.files()))).toEqual([[0, 'extra', 3000]]);
  });

  test('the root of a reduce waits for the last rank, and passes that on to the next broadcast', async () => {
    const run = new PlantedRun(3, { latencyNs: 0 });
    run.workAll(() => 100);
    run.work(2, 5000, 'slow');
    run.collective('reduce');
    run.workAll(() => 100);
    run.collective('bcast');
    expect(causesOf(await readTrace(run.files()))).toEqual([[2, 'slow', 10_000]]);
  });

  test('a collective of other ranks is no step', async () => {
    const run = new PlantedRun(3, { communicators: [[0, 1]] });
    run.workAll(() => 100);
    run.work(2, 5000, 'slow');
    run.workAll(() => 6000);
    run.collective('barrier', 1);
    run.message(2, 0);
    expect(causesOf(await readTrace(run.files()))).toEqual([[2, 'slow', 4990]]);
  });

  test('a sample of many delays splits them as all would, although they alternate', async () => {
    const run = new PlantedRun(2);
    for (let step = 0; step < 20_000; step++) {
      run.work(1, step % 2 ? 300 : 100, step % 2 ? 'odd' : 'even');
      run.collective('barrier');
    }
    const { causes, isSampled } = waitsOf(await readTrace(run.files()));
    expect(isSampled).toBe(true);
    expect(sum(causes)).toBeCloseTo(4e6);
    expect(causes[0].ns / 4e6).toBeCloseTo(0.75, 2);
  });
});

describe('the formulas', () => {
  const message = (receiver: string, sender = 'MPI_Send') =>
    makeTrace(2, ({ call, lane }) => {
      call(0, receiver, 0, 100, () => lane(0).receive(100, 1, 0, 0, 8, Number.NaN));
      call(1, sender, 60, 70, () => lane(1).send(60, 0, 0, 0, 8, Number.NaN));
    });

  test.each([
    ['MPI_Recv', 60],
    ['mpi_waitall_', 60],
    ['MPI_Testall', 0],
  ])('%s waits %i for a late sender', (receiver, ns) => expect(waitsOf(message(receiver)).total.ns).toBe(ns));

  test.each([
    ['MPI_Ssend', 100, 40],
    ['MPI_Send', 30, 0],
    ['MPI_Sendrecv', 100, 0],
  ])('%s until %i waits %i for a late receiver', (sender, endNs, ns) => {
    const trace = makeTrace(2, ({ call, lane }) => {
      call(0, sender, 0, endNs, () => lane(0).send(0, 1, 0, 0, 8, Number.NaN));
      call(1, 'MPI_Recv', 40, 100, () => lane(1).receive(100, 0, 0, 0, 8, Number.NaN));
    });
    expect(waitsOf(trace).patterns[WAIT_PATTERNS.indexOf('lateReceiver')].ns).toBe(ns);
  });
});

describe('figures are said to be incomplete', () => {
  test('for calls without message records, but not for the brief ones to MPI_PROC_NULL', async () => {
    const codes = async (bareNs: number) => {
      const run = new PlantedRun(2);
      run.work(0, 100_000);
      run.message(0, 1);
      run.work(0, bareNs);
      run.message(0, 1, 'send', false);
      return codesOf(await readTrace(run.files()));
    };
    expect(await codes(100_000)).toEqual(['no-messages']);
    expect(await codes(1)).toEqual([]);
  });

  test('for collectives without records, and messages with one end', () => {
    const trace = makeTrace(2, ({ call, lane }) => {
      for (const rank of [0, 1]) call(rank, 'MPI_Barrier', 50 * rank, 100);
      call(0, 'MPI_Recv', 100, 200, () => lane(0).receive(200, 1, 0, 0, 8, Number.NaN));
    });
    expect(codesOf(trace)).toEqual(['no-collectives', 'unmatched']);
  });

  test('for a receive whose post is not known', () => {
    const trace = makeTrace(2, ({ call, lane }) => {
      call(0, 'MPI_Send', 0, 90, () => lane(0).message(0, 100, 100, 1, 0, 8));
      call(1, 'MPI_Wait', 50, 100);
    });
    expect(waitsOf(trace)).toMatchObject({ total: { ns: 0 }, gaps: [{ code: 'no-posts' }] });
  });

  test('for ranks that are a collective apart, which give no waits', () => {
    const trace = makeTrace(2, ({ call, lane }) => {
      for (const [rank, startNs] of [
        [0, 0],
        [0, 100],
        [0, 200],
        [1, 100],
        [1, 200],
      ]) {
        call(rank, 'MPI_Barrier', startNs, startNs + 10, () => {
          lane(rank).collective(startNs, 0);
          lane(rank).describeCollective(startNs, 0, -1, 0, 0);
        });
      }
    });
    expect(waitsOf(trace)).toMatchObject({ total: { ns: 0 }, gaps: [{ code: 'unpaired', count: 5 }] });
  });

  test.each([
    [999, []],
    [500, ['unpaired']],
  ])('for a collective from %i that a cut ends in, only if it is long', (lastNs, codes) => {
    const trace = makeTrace(2, ({ call, lane }) => {
      for (const [rank, startNs, endNs] of [
        [0, 100, 210],
        [1, 200, 210],
        [0, lastNs, 1000],
      ]) {
        call(rank, 'MPI_Barrier', startNs, endNs, () => {
          lane(rank).collective(startNs, 0);
          lane(rank).describeCollective(startNs, 0, 0, 0, 0);
        });
      }
    });
    expect(codesOf(trace)).toEqual(codes);
  });

  test('for clocks that disagree', async () => {
    const trace = await readTrace(randomRun(1, { offsetsNs: [0, 4000] }).files());
    expect(codesOf(trace)).toEqual(['clocks']);
  });

  test.each([
    [0, true],
    [1e6, false],
  ])('for clocks 100 ns apart and waits of %i ns: serious is %s', async (lateNs, isSerious) => {
    const run = new PlantedRun(2, { offsetsNs: [0, 100] });
    run.workAll((rank) => 1000 + rank * lateNs);
    run.collective('barrier');
    run.workAll(() => 1000);
    expect(waitsOf(await readTrace(run.files())).gaps).toMatchObject([{ code: 'clocks', isSerious }]);
  });
});

test('a task that is dropped leaves the shared work to the next', async () => {
  const run = randomRun(3);
  const trace = await readTrace(run.files());
  const dropped = waits(trace, { scope: {} });
  dropped.next();
  dropped.return(undefined as never);
  expect(waitsOf(trace).total.count).toBe(run.waits.length);
});
