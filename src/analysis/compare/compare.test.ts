import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Part, readPart, writePart } from '../../model/part';
import { runToEnd } from '../../model/task';
import { readTrace } from '../../testing/openHere';
import { type Steps, steppedRun } from '../../testing/steppedRun';
import { callTree } from '../callTree/callTree';
import { pathOfNode } from '../callTree/results';
import { findStructure } from '../loops/findStructure';
import { compare, matrixChange } from './compare';
import { measure } from './measure';
import { scale } from './scaling';
import { chooseParts, stretchOf } from './stretch';
import { shortNames } from './tables';
import { treeChange } from './treeChange';

const US = 1000;

async function open(steps: Steps) {
  const info = await readTrace(steppedRun(steps));
  return { info, structure: runToEnd(findStructure(info, { scope: {} })) };
}

function measureAll(runs, given?: [Part?, Part?]) {
  return chooseParts(runs, given).map((part, i) =>
    runToEnd(measure(runs[i].info, { stretch: stretchOf(runs[i].info, runs[i].structure, part), withReplay: true })),
  );
}

async function diff(before: Steps, after: Steps) {
  const [first, second] = measureAll(await Promise.all([before, after].map(open)));
  return compare(first, second);
}

const told = ({ findings }) => findings.map(({ id, name }) => (name ? `${id} ${name}` : id));

describe('findings', () => {
  test('two runs of one program have none, whatever their noise, length and stalls', async () => {
    const length = fc.integer({ min: 8, max: 40 });
    const runs = fc.record({
      ranks: fc.integer({ min: 2, max: 6 }),
      noise: fc.constantFrom(0, 0.01, 0.05, 0.2),
      lengths: fc.tuple(length, length),
      seed: fc.nat(),
      stalls: fc.boolean(),
    });
    const same = fc.asyncProperty(runs, async ({ lengths, seed, stalls, ...shared }) => {
      const solveNs = (rank, iteration) => (stalls && rank === 1 && iteration === 3 ? 9000 : 800) * US;
      const comparison = await diff(
        { ...shared, iterations: lengths[0], seed },
        { ...shared, iterations: lengths[1], seed: seed + 1, solveNs },
      );
      // Without a loop whole runs are compared, and those do differ.
      fc.pre(comparison.unit === 'an iteration');
      expect(comparison.findings).toEqual([]);
    });
    await fc.assert(same, { seed: 1, numRuns: 30 });
  });

  test('a slower function is named, and the same the other way round', async () => {
    const [fast, slow] = [800, 1000].map((us, seed) => ({ noise: 0.01, seed, solveNs: () => us * US }));
    const slower = await diff(fast, slow);
    expect(told(slower)).toEqual(['slower', 'time solve']);
    expect(slower.findings[0].share).toBeCloseTo(0.2, 1);
    expect(slower.names[0].ns.after - slower.names[0].ns.before).toBeCloseTo(200 * US, -4.5);
    expect(told(await diff(slow, fast))).toEqual(['faster', 'time solve']);
  });

  test('one slow rank among many comes before the waiting that it causes', async () => {
    const shared = { ranks: 16, iterations: 12 };
    const comparison = await diff(shared, { ...shared, solveNs: (rank) => (rank === 5 ? 1100 : 800) * US });
    expect(told(comparison)).toEqual(['slower', 'lanes solve', 'time MPI_Allreduce']);
    expect(comparison.findings[1].title).toBe('Rank 5 works 300 µs longer');
    expect(comparison.findings[0].evidence).toContain('Load balance fell');
  });

  test('slow iterations that the median hides are found by the mean', async () => {
    const every = (us: number) => ({
      ranks: 2,
      iterations: 200,
      solveNs: (_, iteration) => (iteration % 20 === 9 ? us : 800) * US,
    });
    const { time, findings } = await diff(every(2000), every(6000));
    expect(time).toMatchObject({ of: 'mean', isBeyondNoise: true });
    expect(findings[0].title).toMatch(/^An iteration takes 19% longer on average$/);
  });

  test('new calls and traffic are told even if they cost nothing', async () => {
    const more = (run) => {
      for (const rank of run.ranks) run.message(rank, (rank + 2) % 4);
    };
    expect(told(await diff({}, { more })).sort()).toEqual(['calls MPI_Recv', 'calls MPI_Send', 'partners', 'traffic']);
  });

  test('two steps taken for one iteration are no slowdown', async () => {
    const [fine, coarse] = await Promise.all([open({}), open({})]);
    const [loop] = coarse.structure.loops;
    loop.boundariesNs = loop.boundariesNs.filter((_, i) => i % 2 === 0);
    const [first, second] = measureAll([fine, coarse]);
    expect(second.periodNs).toBeCloseTo(2 * first.periodNs);
    for (const comparison of [compare(first, second), compare(second, first)]) {
      expect(comparison.findings).toEqual([]);
      expect(comparison.notes.join()).toContain('2 iterations of');
    }
  });

  test('in one run, the slowest iteration is set against its loop, and two plain ones are alike', async () => {
    const run = await open({
      noise: 0.01,
      solveNs: (rank, iteration) => (rank === 2 && iteration === 17 ? 2000 : 800) * US,
    });
    const [loop, slowest] = measureAll([run, run]);
    expect(told(compare(loop, slowest)).slice(0, 2)).toEqual(['slower', 'lanes solve']);
    const [third, ninth] = measureAll([run, run], [readPart('iteration:3'), readPart('iteration:9')]);
    expect(compare(third, ninth).findings).toEqual([]);
    expect(() => measureAll([run, run], [readPart('iteration:99')])).toThrow('There is no iteration 99');
  });
});

test('the names of an iteration add up to it', async () => {
  const [{ names, durationNs }] = measureAll(await Promise.all([{ noise: 0.1 }, {}].map(open)));
  expect(names.reduce((sum, { ns }) => sum + ns.mean, 0)).toBeCloseTo(durationNs.mean, -2);
});

test('scaling is strong or weak by how the work grows', async () => {
  const on = async (solveUs: (ranks: number) => number) =>
    measureAll(
      await Promise.all([8, 2, 4].map((ranks) => open({ ranks, iterations: 12, solveNs: () => solveUs(ranks) * US }))),
    );
  const strong = scale(await on((ranks) => 8000 / ranks));
  expect(strong).toMatchObject({
    kind: 'strong',
    rows: [{ run: 1, speedUp: 1 }, { run: 2 }, { run: 0, idealSpeedUp: 4 }],
  });
  expect(strong?.rows[2].speedUp).toBeCloseTo(4200 / 1200, 1);
  expect(strong?.rows[2].computation).toBeCloseTo((2 * 4200) / (8 * 1200), 2);
  const runs = await on(() => 800);
  expect(scale(runs)?.kind).toBe('weak');
  expect(scale(runs)?.rows[2].efficiency).toBeCloseTo(1);
  expect(scale(runs, 'strong')?.rows[2].efficiency).toBeCloseTo(0.25);
  expect(scale([runs[0], runs[0]])).toBeUndefined();
});

test('a joined tree has the paths of both sides, by lane and iteration', async () => {
  const runs = await Promise.all([{}, { more: (run) => run.workAll(() => 100 * US, 'check') }].map(open));
  const sides = measureAll(runs).map(({ ranges, iterations, durationNs }, i) => {
    const track = runs[i].info.tracks.findIndex(({ kind }) => kind === 'stack');
    const tree = runToEnd(callTree(runs[i].info, { scope: { ranges }, track }));
    return { tree, shares: 4 * iterations, durationNs: durationNs.mean };
  });
  const tree = runToEnd(treeChange(runs[0].info, { sides }));
  const totals = (path: string) => {
    const node = tree.parent.findIndex((_, at) => pathOfNode(tree, at).join('/') === path);
    return tree.totalNs.map((column) => Math.round(column[node] / US));
  };
  expect([totals('solve'), totals('check')]).toEqual([
    [800, 800],
    [0, 100],
  ]);
});

test('two matrices join into each pair of either, once and in order', () => {
  const entries = fc.uniqueArray(fc.tuple(fc.nat(24), fc.integer({ min: 1, max: 99 })), { selector: ([key]) => key });
  const matrixOf = (pairs: [number, number][]) => {
    const sorted = pairs.toSorted(([a], [b]) => a - b);
    const values = Float64Array.from(sorted, ([, value]) => value);
    const [source, target] = [(key) => key / 5, (key) => key % 5].map((end) =>
      Int32Array.from(sorted, ([key]) => end(key)),
    );
    return { ranks: 5, source, target, messages: values, bytes: values };
  };
  const joins = fc.property(entries, entries, (first, second) => {
    const { source, target, bytes } = matrixChange(matrixOf(first), matrixOf(second));
    const [before, after] = [new Map(first), new Map(second)];
    const keys = [...new Set([...before.keys(), ...after.keys()])].sort((a, b) => a - b);
    expect(Array.from(source, (from, i) => [5 * from + target[i], bytes[0][i], bytes[1][i]])).toEqual(
      keys.map((key) => [key, before.get(key) ?? 0, after.get(key) ?? 0]),
    );
  });
  fc.assert(joins, { seed: 1 });
});

test('a part comes back from its text, and other text is refused', () => {
  for (const text of ['trace', 'loop:2', 'iteration:7', 'iteration:2.7', 'phase:1', '0ns..1500.5ns'])
    expect(writePart(readPart(text))).toBe(text);
  for (const text of ['', 'loop:0', 'loop:1.2', 'iteration', '2s..1s', '1..2', '1s..2s..3s'])
    expect(() => readPart(text)).toThrow('A part is');
});

test('runs are named by what tells their paths apart', () => {
  expect(shortNames(['x/a.prv', 'y/b.prv'])).toEqual(['a.prv', 'b.prv']);
  expect(shortNames(['runs/old/traces.otf2', 'runs/new/traces.otf2'])).toEqual(['old', 'new']);
  expect(shortNames(['a.prv', 'run 2/a.prv'])).toEqual(['a.prv', 'run 2/a.prv']);
});
