import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Scope } from '../../model/scope';
import { runToEnd } from '../../model/task';
import type { Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { efficiency } from './efficiency';
import { idealReplay } from './idealReplay';
import { iterationModel, modelOf } from './model';
import { lockStep, pipeline, repeated, type Step, simulate, work } from './testRuns';

const replayOf = (trace: Trace, scope: Scope = {}, boundariesNs?: Float64Array) =>
  runToEnd(idealReplay(trace, { scope, boundariesNs }));
const modelFor = (trace: Trace) => modelOf(runToEnd(efficiency(trace, { scope: {} })), replayOf(trace).idealNs);

const RANKS = 5;
const rank = fc.nat(RANKS - 1);
const programs = fc
  .array(
    fc.oneof(
      fc.record({ kind: fc.constant('work'), rank, ns: fc.integer({ min: 1, max: 100 }) }),
      fc
        .record({ kind: fc.constantFrom('send', 'ssend', 'irecv'), from: rank, to: rank, overlapNs: fc.nat(30) })
        .filter(({ from, to }) => from !== to),
      fc.record({
        kind: fc.constant('collective'),
        operation: fc.constantFrom('barrier', 'allreduce', 'bcast', 'reduce', 'scan'),
        communicator: fc.nat(2),
        root: rank,
        overlapNs: fc.option(fc.nat(30), { nil: undefined }),
      }),
    ),
    { maxLength: 60, size: 'max' },
  )
  .map((steps): Step[] => [...lockStep([1, 1, 1, 1, 1]), ...steps]);

test('a pipeline is all serialisation', () => {
  expect(modelFor(simulate(4, pipeline(4, 100), { latencyNs: 0 }))).toMatchObject({
    loadBalance: 1,
    serialisation: 0.25,
    transfer: 1,
  });
});

test('a slow network is all transfer', () => {
  const trace = simulate(3, repeated(lockStep([60, 60, 60]), 5), { latencyNs: 40 });
  expect(modelFor(trace)).toMatchObject({ loadBalance: 1, serialisation: 1, transfer: 0.6 });
});

test('a pipeline on a slow network is both', () => {
  expect(modelFor(simulate(4, pipeline(4, 100), { latencyNs: 25 }))).toMatchObject({
    serialisation: 0.25,
    transfer: 0.8,
  });
});

test('the replay takes as long as the program does without latency', () => {
  fc.assert(
    fc.property(programs, fc.nat(50), (steps, latencyNs) => {
      const { idealNs, doubts } = replayOf(simulate(RANKS, steps, { latencyNs }));
      expect(doubts).toEqual([]);
      expect(idealNs).toBe(simulate(RANKS, steps, { latencyNs: 0 }).durationNs);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('each window is replayed as if alone, and takes between its busiest rank’s time and its own', () => {
  fc.assert(
    fc.property(programs, fc.nat(50), fc.uniqueArray(fc.nat(100), { minLength: 2 }), (steps, latencyNs, percents) => {
      const trace = simulate(RANKS, steps, { latencyNs });
      const edgesNs = Float64Array.from(percents, (percent) => (percent * trace.durationNs) / 100).sort();
      const { iterationsNs = [] } = replayOf(trace, {}, edgesNs);
      const { iterations } = runToEnd(efficiency(trace, { scope: {}, boundariesNs: edgesNs }));
      expect(iterationsNs).toHaveLength(edgesNs.length - 1);
      iterationsNs.forEach((ns, i) => {
        expect(ns).toBeCloseTo(
          replayOf(trace, { ranges: [{ startNs: edgesNs[i], endNs: edgesNs[i + 1] }] }).idealNs ?? -1,
        );
        expect(ns + 1e-6).toBeGreaterThan(iterations?.useful.maxNs[i] ?? Number.NaN);
        expect(ns - 1e-6).toBeLessThan(edgesNs[i + 1] - edgesNs[i]);
      });
    }),
    { seed: 2, numRuns: 80 },
  );
});

test('iterations get their own split, and ranges add up', () => {
  const trace = simulate(2, [...lockStep([100, 100]), ...pipeline(2, 100), ...lockStep([50, 50])], { latencyNs: 25 });
  const boundariesNs = Float64Array.of(0, 125, 375, 450);
  const { iterationsNs } = replayOf(trace, {}, boundariesNs);
  const { iterations } = runToEnd(efficiency(trace, { scope: {}, boundariesNs }));
  expect(iterationsNs).toEqual(Float64Array.of(100, 200, 50));
  expect(iterations && iterationModel(iterations, iterationsNs, 1)).toMatchObject({
    serialisation: 0.5,
    transfer: 0.8,
  });
  const ranges = [
    { startNs: 0, endNs: 125 },
    { startNs: 375, endNs: 450 },
  ];
  expect(replayOf(trace, { ranges }).idealNs).toBe(150);
});

test('clocks that disagree are told, and do not change the whole run’s result', () => {
  const skewed = (steps: Step[], skewNs: number[]) => replayOf(simulate(RANKS, steps, { latencyNs: 3, skewNs }));
  expect(skewed(pipeline(RANKS, 100), [500]).doubts.join()).toMatch(/clocks disagree/);
  fc.assert(
    fc.property(programs, fc.array(fc.nat(500), { maxLength: RANKS }), (steps, skewNs) => {
      expect(skewed(steps, skewNs).idealNs).toBe(skewed(steps, []).idealNs);
    }),
    { seed: 3, numRuns: 50 },
  );
});

test('a blocking send that waited for its receive keeps that wait', () => {
  const trace = makeTrace(2, ({ call, lane }) => {
    call(0, 'MPI_Send', 0, 110, () => lane(0).send(0, 1, 0, 0, 8, Number.NaN));
    call(0, 'solve', 110, 210);
    call(1, 'solve', 0, 100);
    call(1, 'MPI_Recv', 100, 110, () => lane(1).receive(110, 0, 0, 0, 8, Number.NaN));
  });
  expect(replayOf(trace).idealNs).toBe(200);
});

test('a non-blocking collective that is recorded at its start holds up the next wait', () => {
  const trace = makeTrace(2, ({ call, lane }) => {
    for (const [rank, startNs] of [0, 100].entries()) {
      lane(rank).touch(0);
      call(rank, 'MPI_Ibarrier', startNs, startNs + 1, () => lane(rank).collective(startNs, 0));
      call(rank, 'MPI_Wait', startNs + 11, 150);
    }
    call(0, 'solve', 150, 200);
  });
  expect(replayOf(trace).idealNs).toBe(150);
});

test('receives that wait for each other end, and are told', () => {
  const trace = makeTrace(2, ({ call, lane }) => {
    for (const rank of [0, 1]) {
      call(rank, 'MPI_Recv', 0, 10, () => lane(rank).receive(10, 1 - rank, 0, 0, 8, Number.NaN));
      call(rank, 'MPI_Send', 20, 30, () => lane(rank).send(20, 1 - rank, 0, 0, 8, Number.NaN));
    }
  });
  expect(replayOf(trace)).toMatchObject({ idealNs: 20, lacksRecords: true });
  expect(replayOf(trace).doubts.join()).toMatch(/1 wait in a circle/);
});

test('without records there is no split, and the reason is given', () => {
  const bare = makeTrace(2, ({ call }) => {
    for (const rank of [0, 1]) {
      call(rank, 'MPI_Allreduce', 0, 50);
      call(rank, 'solve', 50, 100);
    }
  });
  expect(replayOf(bare)).toEqual({
    lacksRecords: true,
    doubts: [expect.stringMatching(/100% .* MPI_Allreduce, no record/)],
  });
  const unheard = makeTrace(2, ({ call, lane }) =>
    call(0, 'MPI_Send', 0, 9, () => lane(0).send(0, 1, 0, 0, 8, Number.NaN)),
  );
  expect(replayOf(unheard)).toEqual({
    lacksRecords: true,
    doubts: [expect.stringMatching(/1 of 1 .* lack a partner/)],
  });
  expect(replayOf(simulate(1, [work(0, 5)], { latencyNs: 0 })).doubts).toEqual(['The trace has no MPI calls.']);
});

const TINY_PIECES = { whole: 20, piece: 20 };

test('a replay in pieces gives each iteration its time, and the same doubts', () => {
  const trace = simulate(3, repeated(lockStep([60, 50, 40]), 16), { latencyNs: 40 });
  const boundariesNs = Float64Array.from({ length: 17 }, (_, i) => 100 * i);
  const whole = replayOf(trace, {}, boundariesNs);
  expect(whole.idealNs).toBe(16 * 60);
  expect(runToEnd(idealReplay(trace, { scope: {}, boundariesNs }, TINY_PIECES))).toEqual(whole);
});

test('cutting a replay into pieces can only lengthen it, and never past the real run', () => {
  let longer = 0;
  fc.assert(
    fc.property(programs, (steps) => {
      const trace = simulate(RANKS, steps, { latencyNs: 7 });
      const [whole, cut] = [replayOf(trace), runToEnd(idealReplay(trace, { scope: {} }, TINY_PIECES))];
      expect(cut.idealNs).toBeGreaterThanOrEqual(whole.idealNs - 1e-6);
      expect(cut.idealNs).toBeLessThanOrEqual(trace.durationNs + 1e-6);
      expect(cut.doubts).toEqual(whole.doubts);
      if (cut.idealNs > whole.idealNs) longer++;
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(longer).toBeGreaterThan(0);
});
