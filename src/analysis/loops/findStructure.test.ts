import { describe, expect, it } from 'vitest';
import type { Scope } from '../../model/scope';
import { runToEnd } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';
import { readTrace } from '../../testing/openHere';
import { findStructure } from './findStructure';
import type { Loop, Structure, StructureRequest } from './structure';
import { isKnownLoop, LOOPING_RUNS, LOOPLESS_RUNS, threadPool } from './testRuns';
import { Dice, Script, type Step } from './testScript';

const SEEDS = [1, 2, 3, 4, 5, 6];
const MS = 1e6;

const structureOf = (trace: Trace, request: Partial<StructureRequest> = {}): Structure =>
  runToEnd(findStructure(trace, { scope: {}, ...request }));

const computeError = ({ representative }: Loop): number => {
  const compute = representative.shares.find(({ category }) => category === 'compute');
  return compute ? Math.abs(compute.part - compute.loop) : 0;
};

const STEP: Step[] = [
  { workNs: 6 * MS, call: 'MPI_Sendrecv', shift: 1 },
  { workNs: 2000, call: 'MPI_Sendrecv', shift: 3 },
  { workNs: 4 * MS, call: 'MPI_Allreduce' },
];

/** Steps of 10 ms between a start-up and an output, with `extras` after each. */
function stepping(count: number, extras: (i: number) => Step[] = () => []) {
  const script = new Script(new Dice(1), 0.02);
  script.play([{ workNs: 50 * MS, call: 'MPI_Barrier' }]);
  script.loop(count, (i) => script.play([...STEP, ...extras(i)]));
  script.play([{ workNs: 30 * MS, call: 'MPI_Finalize' }]);
  const { trace, loops } = script.finish();
  return { trace, known: loops[0] };
}

describe('generated runs', () => {
  it.each(Object.keys(LOOPING_RUNS))('finds the loops of: %s', (kind) => {
    for (const seed of SEEDS) {
      const { trace, loops: known } = LOOPING_RUNS[kind](seed);
      const { loops, flushes } = structureOf(trace);
      expect(loops, `seed ${seed}`).toHaveLength(known.length);
      loops.forEach((loop, i) => {
        const { rhythm, innerIterations } = known[i];
        const { boundariesNs, representative: part } = loop;
        expect(isKnownLoop(known[i], loop), `seed ${seed}`).toBe(true);
        expect(boundariesNs.every((ns, at) => at === 0 || ns > boundariesNs[at - 1])).toBe(true);
        if (rhythm) expect(loop.rhythms).toEqual([rhythm]);
        if (innerIterations) expect(loop.inner.map(({ iterations }) => iterations)).toEqual([innerIterations]);
        expect(part.startNs).toBe(boundariesNs[part.firstIteration]);
        expect(part.endNs).toBe(boundariesNs[part.firstIteration + part.iterations]);
        expect(flushes.filter(({ startNs, endNs }) => startNs < part.endNs && part.startNs < endNs)).toEqual([]);
        if (loop.iterations < 50) return;
        expect(part.endNs - part.startNs).toBeLessThanOrEqual((loop.endNs - loop.startNs) / 10);
        if (!rhythm) expect(computeError(loop)).toBeLessThan(0.03);
      });
    }
  });

  it('finds no loop in a pool of threads, but does in one of them', () => {
    for (const seed of SEEDS) {
      const trace = threadPool(seed);
      expect(structureOf(trace).loops, `seed ${seed}`).toEqual([]);
      expect(structureOf(trace, { scope: { lanes: [0] } }).loops, `seed ${seed}`).not.toEqual([]);
    }
  });

  it.each(Object.keys(LOOPLESS_RUNS))('finds no loop in: %s', (kind) => {
    for (const seed of SEEDS.slice(0, 3)) {
      const { loops, phases, reason } = structureOf(LOOPLESS_RUNS[kind](seed).trace);
      expect({ loops, phases }, `seed ${seed}`).toEqual({ loops: [], phases: [] });
      expect(reason).toMatch(/repeats/);
    }
  });
});

describe('boundaries', () => {
  it('fall at the end of the closing collective, with start-up and output around them', () => {
    const { trace, known } = stepping(20);
    const { loops, phases } = structureOf(trace);
    const { spans } = trace.batches[0];
    const ends = [...spans.endNs].filter((_, span) => trace.names[spans.name[span]].text === 'MPI_Allreduce');
    expect([...loops[0].boundariesNs]).toEqual([known.startNs, ...ends]);
    expect(phases).toEqual([
      { kind: 'start-up', startNs: 0, endNs: known.startNs },
      { kind: 'wind-down', startNs: known.endNs, endNs: trace.durationNs },
    ]);
  });

  it('keep a checkpoint in the iteration that it follows, also the last', () => {
    const write = { workNs: 1000, call: 'MPI_File_write', callNs: 40 * MS };
    const { trace, known } = stepping(60, (i) => (i % 20 === 19 ? [write] : []));
    const [{ boundariesNs, endNs }] = structureOf(trace).loops;
    const slow = [...boundariesNs.keys()].filter((i) => boundariesNs[i + 1] - boundariesNs[i] > 30 * MS);
    expect(slow).toEqual([19, 39, 59]);
    expect(endNs).toBe(known.endNs);
  });
});

it.each([3, 4, 5, 12])('takes two like sweeps and a reduction for one iteration, in a run of %i', (count) => {
  const sweep = ['MPI_Irecv', 'MPI_Isend', 'MPI_Waitall'].map((call, i) => ({ workNs: (i + 1) * MS, call }));
  const script = new Script(new Dice(1), 0);
  script.loop(count, () => script.play([...sweep, ...sweep, { workNs: 1000, call: 'MPI_Allreduce' }]));
  expect(structureOf(script.finish().trace).loops.map(({ iterations }) => iterations)).toEqual([count]);
});

describe('the representative part', () => {
  it('is two iterations where that is accurate', () => {
    expect(structureOf(stepping(100).trace).loops[0].representative.iterations).toBe(2);
  });

  it('takes in a whole rhythm where two iterations would mislead', () => {
    const write = { workNs: 1000, call: 'MPI_File_write', callNs: 15 * MS };
    const [loop] = structureOf(stepping(200, (i) => (i % 10 === 9 ? [write] : [])).trace).loops;
    expect(loop.representative.iterations).toBeGreaterThan(2);
    expect(computeError(loop)).toBeLessThan(0.02);
  });

  it('is accurate in a loop so large that it is sampled', () => {
    const write = { workNs: 1000, call: 'MPI_File_write', callNs: 150 * MS };
    const [loop] = structureOf(stepping(24_000, (i) => (i % 100 === 99 ? [write] : [])).trace).loops;
    const compute = loop.representative.shares.find(({ category }) => category === 'compute');
    expect(loop).toMatchObject({ iterations: 24_000, rhythms: [100] });
    expect(compute?.loop).toBeCloseTo(9.5 / 11.5, 1);
    expect(computeError(loop)).toBeLessThan(0.03);
  }, 60_000);
});

describe('scopes', () => {
  const { trace, known } = stepping(100);
  const countsIn = (scope: Scope) => structureOf(trace, { scope }).loops.map(({ iterations }) => iterations);

  it('finds a loop in each range, and none across them', () => {
    const [{ boundariesNs }] = structureOf(trace).loops;
    const range = (from: number, to: number) => ({ startNs: boundariesNs[from], endNs: boundariesNs[to] });
    expect(countsIn({ ranges: [range(10, 30), range(50, 90)] })).toEqual([20, 40]);
  });

  it('keeps a loop within a range that cuts through calls', () => {
    const range = { startNs: known.startNs + 26 * MS, endNs: known.startNs + 426 * MS };
    const [loop] = structureOf(trace, { scope: { ranges: [range] } }).loops;
    expect(loop.startNs).toBeGreaterThanOrEqual(range.startNs);
    expect(loop.endNs).toBeLessThanOrEqual(range.endNs);
  });

  it('works on one lane, on none, and on no time', () => {
    expect(countsIn({ lanes: [2] })).toEqual([100]);
    expect(countsIn({ lanes: [] })).toEqual([]);
    expect(countsIn({ ranges: [] })).toEqual([]);
    expect(structureOf(makeTrace(1, () => {})).loops).toEqual([]);
  });
});

describe('methods and overrides', () => {
  const { trace, known } = stepping(60);
  const nameOf = (text: string) => trace.names.findIndex((name) => name.text === text);

  it.each(['sequence', 'signal', 'published'] as const)('finds the period by %s', (method) => {
    const [loop] = structureOf(trace, { method }).loops;
    expect(loop.method).toBe(method);
    expect(loop.periodNs / known.periodNs).toBeCloseTo(1, 1);
  });

  it('starts an iteration at each span that the user marks', () => {
    const { loops } = structureOf(trace, { override: { kind: 'span', lane: 1, name: nameOf('MPI_Sendrecv') } });
    expect(loops).toMatchObject([{ method: 'user', iterations: 120 }]);
  });

  it('says why a marker makes no loop', () => {
    const { reason } = structureOf(trace, { override: { kind: 'span', lane: 0, name: nameOf('MPI_Barrier') } });
    expect(reason).toMatch(/MPI_Barrier does not occur twice/);
    expect(structureOf(trace, { override: { kind: 'span', lane: NONE, name: NONE } }).loops).toEqual([]);
  });

  it('starts an iteration at each event that the user marks', () => {
    const ticking = makeTrace(1, ({ sink, lane }) => {
      const tick = sink.defineReading({ event: { name: 'tick', fields: [] } });
      for (let i = 0; i < 5; i++) lane(0).read(i * MS, tick, new Float64Array(0), 0);
      lane(0).touch(9 * MS);
    });
    const [loop] = structureOf(ticking, { override: { kind: 'event', lane: 0, name: 'tick' } }).loops;
    expect([...loop.boundariesNs]).toEqual([0, 1, 2, 3, 4, 5].map((ms) => ms * MS));
  });

  it('follows the period that the user chooses', () => {
    const [loop] = structureOf(trace, { override: { kind: 'period', periodNs: 2 * known.periodNs } }).loops;
    expect(loop.method).toBe('user');
    expect(loop.periodNs / known.periodNs).toBeCloseTo(2, 1);
    expect(structureOf(trace, { override: { kind: 'period', periodNs: 0 } }).loops).toEqual([]);
  });

  it('reports progress from 0 to 1', () => {
    const fractions = [...findStructure(trace, { scope: {} })];
    expect(fractions.every((done, i) => done <= 1 && done >= (fractions[i - 1] ?? 0))).toBe(true);
  });
});

it("a period that the user picks does not make the sample's short start-up an iteration", async () => {
  const trace = await readTrace('public/samples/lammps-demo.tar.gz');
  const [loop] = structureOf(trace, { override: { kind: 'period', periodNs: 45.6 * MS } }).loops;
  expect([loop.iterations, loop.inner[0].iterations]).toEqual([5, 20]);
  expect(loop.startNs).toBeGreaterThan(10 * MS);
});

it('a trace with no spans says that there was nothing to look in', () => {
  const trace = makeTrace(1, ({ lane }) => [0, MS].map((ns) => lane(0).touch(ns)));
  expect(structureOf(trace).reason).toMatch(/no calls or states/);
});

it('does not take the sweeps between two like ones for a single iteration', () => {
  const script = new Script(new Dice(1), 0.02);
  for (const shift of [1, 2, 3, 4, 5, 1]) {
    const calls = shift === 1 ? ['MPI_Send', 'MPI_Recv'] : ['MPI_Isend', 'MPI_Wait', 'MPI_Sendrecv'];
    script.loop(50, () => script.play(calls.map((call, i) => ({ workNs: MS, call, shift: i ? undefined : shift }))));
  }
  const { loops } = structureOf(script.finish().trace);
  expect(loops.length).toBeGreaterThan(0);
  for (const { boundariesNs } of loops) {
    expect(Math.max(...boundariesNs.subarray(1).map((ns, i) => ns - boundariesNs[i]))).toBeLessThan(10 * MS);
  }
});
