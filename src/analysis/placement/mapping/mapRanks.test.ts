import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runToEnd } from '../../../model/task';
import {
  allPairs,
  butterfly,
  demandOf,
  geometricMesh,
  inRankOrder,
  shuffled,
  stencil,
  tiling,
} from '../../../testing/demands';
import { evenMachine, PLACEMENT_METHODS } from '../machine';
import { bytesByLevel, hopBytes } from './cost';
import { demandGraph } from './demandGraph';
import { pick } from './graph';
import { Layout, Paths } from './layout';
import { MAPPING_LIMITS, mapRanks } from './mapRanks';
import { Tree } from './tree';

const SEEDED = { seed: 6, numRuns: 100 };

/** A shape is the list of its children; a core has none. */
function machineOf(shape) {
  const [parent, leaves] = [[], []];
  const add = (children, above) => {
    const vertex = parent.push(above) - 1;
    if (children.length === 0) leaves.push(vertex);
    for (const child of children) add(child, vertex);
  };
  add(shape, -1);
  return { parent: Int32Array.from(parent), leaves: Int32Array.from(leaves) };
}
const cores = (count) => Array.from({ length: count }, () => []);

const shapes = (depth) =>
  depth === 0
    ? fc.constant([])
    : fc.oneof(
        { weight: 1, arbitrary: fc.constant([]) },
        { weight: 5, arbitrary: fc.array(shapes(depth - 1), { minLength: 1, maxLength: 4 }) },
      );
const machines = fc.oneof(
  shapes(4).map(machineOf),
  fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 3 }).map(evenMachine),
);

const problems = (mostCores = 100) =>
  machines
    .filter(({ leaves }) => leaves.length <= mostCores)
    .chain((machine) => {
      const all = [...machine.leaves.keys()];
      return fc
        .oneof(fc.shuffledSubarray(all, { minLength: 1 }), fc.shuffledSubarray(all, { minLength: all.length }))
        .chain((current) => {
          const rank = fc.nat(current.length - 1);
          const bytes = fc.oneof(fc.nat(9), fc.nat(1000));
          return fc
            .array(fc.tuple(rank, rank, bytes), { maxLength: 4 * current.length, size: 'max' })
            .map((entries) => ({
              machine,
              current: Int32Array.from(current),
              demand: demandOf(current.length, entries),
            }));
        });
    });

const place = (machine, demand, options = {}) =>
  runToEnd(mapRanks(machine, demand, { method: 'multilevel', current: inRankOrder(demand.ranks), ...options }));
const costOfPlacing = (machine, demand, options = {}) => hopBytes(machine, demand, place(machine, demand, options));

const pathOf = ({ parent }, vertex) => (vertex < 0 ? [] : [vertex, ...pathOf({ parent }, parent[vertex])]);

describe('cost', () => {
  test('counts the edges that lie on just one of the two paths to the root', () => {
    fc.assert(
      fc.property(problems(), ({ machine, demand, current }) => {
        let [cost, self] = [0, 0];
        const { byDepth, self: ownSelf } = bytesByLevel(machine, demand, current);
        const levels = byDepth.map(() => 0);
        demand.bytes.forEach((bytes, i) => {
          const [a, b] = [demand.source[i], demand.target[i]].map((rank) =>
            pathOf(machine, machine.leaves[current[rank]]),
          );
          const shared = a.filter((vertex) => b.includes(vertex)).length;
          cost += bytes * (a.length + b.length - 2 * shared);
          if (a[0] === b[0]) self += bytes;
          else levels[shared - 1] += bytes;
        });
        expect([hopBytes(machine, demand, current), byDepth, ownSelf]).toEqual([cost, levels, self]);
      }),
      SEEDED,
    );
  });

  test('of a swap is foreseen exactly', () => {
    fc.assert(
      fc.property(problems(), fc.nat(), fc.nat(), ({ machine, demand, current }, x, y) => {
        const { graph, rankOf } = runToEnd(demandGraph(demand));
        const paths = new Paths(new Tree(machine));
        const layout = new Layout(paths, graph, pick(current, rankOf));
        const [a, b] = [x, y].map((core) => core % machine.leaves.length);
        const foreseen = paths.cost(graph, layout.coreOf) + layout.rise(a, b);
        layout.swap(a, b);
        expect(paths.cost(graph, layout.coreOf)).toBe(foreseen);
      }),
      SEEDED,
    );
  });
});

describe.each([
  ...PLACEMENT_METHODS.map((method) => ({ method, effort: 'full' })),
  { method: 'multilevel', effort: 'quick' },
])('$method, $effort', (options) => {
  test('gives each rank a core of its own, and is better than the current placement or is that', () => {
    fc.assert(
      fc.property(problems(), ({ machine, demand, current }) => {
        const kept = current.slice();
        const found = place(machine, demand, { ...options, current });
        expect(current).toEqual(kept);
        expect(found).toHaveLength(demand.ranks);
        expect(new Set(found.filter((core) => core >= 0 && core < machine.leaves.length)).size).toBe(demand.ranks);
        if (found !== current)
          expect(hopBytes(machine, demand, found)).toBeLessThan(hopBytes(machine, demand, current));
      }),
      SEEDED,
    );
  });

  test('gives the same result in any unit', () => {
    fc.assert(
      fc.property(
        problems(),
        fc.constantFrom(1, 3, 1e9, 2 ** -70, 2 ** 200),
        ({ machine, demand, current }, factor) => {
          const scaled = { ...demand, bytes: demand.bytes.map((bytes) => bytes * factor) };
          expect(place(machine, scaled, { ...options, current })).toEqual(
            place(machine, demand, { ...options, current }),
          );
        },
      ),
      { ...SEEDED, numRuns: 30 },
    );
  });

  test.each([[[2, 3, 2]], [[4, 2, 8]], [[6, 4, 5]], [[4, 2, 32]]])('finds groups planted in the shape %j', (arity) => {
    const machine = evenMachine(arity);
    const tree = new Tree(machine);
    const planted = allPairs(
      machine.leaves.length,
      (a, b) => 100 ** (3 - tree.hops(machine.leaves[a], machine.leaves[b]) / 2),
    );
    const least = hopBytes(machine, planted, inRankOrder(planted.ranks));
    expect(costOfPlacing(machine, shuffled(planted), options)).toBe(least);
  });

  test('finds nothing to gain in an even all-to-all, or without traffic', () => {
    const current = inRankOrder(96).reverse();
    for (const demand of [allPairs(96, () => 0.1), demandOf(96, [[3, 3, 50]]), demandOf(96, [])])
      expect(place(evenMachine([4, 2, 12]), demand, { ...options, current })).toBe(current);
  });

  test('packs a small job into the subtree where it is closest', () => {
    const machine = machineOf([[cores(4), cores(4), cores(4)], cores(3), cores(6)]);
    const found = place(
      machine,
      allPairs(6, () => 1),
      options,
    );
    expect([...found].sort((a, b) => a - b)).toEqual([15, 16, 17, 18, 19, 20]);
  });

  test('leaves silent ranks where they are unless their cores are needed', () => {
    const found = place(evenMachine([4, 4]), demandOf(16, [[0, 5, 10]]), options);
    expect(found[0] >> 2).toBe(found[5] >> 2);
    expect(found.filter((core, rank) => core !== rank).length).toBeLessThanOrEqual(4);
  });

  test('reports rising progress', () => {
    const task = mapRanks(evenMachine([16, 2, 32]), geometricMesh(1024, 2, 8), {
      ...options,
      current: inRankOrder(1024),
    });
    const progress = [...task];
    expect(new Set(progress).size).toBeGreaterThan(2);
    expect(progress).toEqual(progress.filter((share) => share >= 0 && share <= 1).sort((a, b) => a - b));
  });
});

describe('multilevel', () => {
  function leastCost(machine, demand, cores = []) {
    if (cores.length === demand.ranks) return hopBytes(machine, demand, cores);
    const free = [...machine.leaves.keys()].filter((core) => !cores.includes(core));
    return Math.min(...free.map((core) => leastCost(machine, demand, [...cores, core])));
  }

  test('is optimal on tiny machines', () => {
    fc.assert(
      fc.property(problems(6), ({ machine, demand, current }) => {
        expect(costOfPlacing(machine, demand, { current })).toBe(leastCost(machine, demand));
      }),
      SEEDED,
    );
  });

  test('is optimal for a few ranks on a larger machine', () => {
    const few = problems(11).filter(({ machine, demand }) => machine.leaves.length > 8 && demand.ranks <= 4);
    fc.assert(
      fc.property(few, ({ machine, demand, current }) => {
        expect(costOfPlacing(machine, demand, { current })).toBe(leastCost(machine, demand));
      }),
      { ...SEEDED, numRuns: 10 },
    );
  });

  test.each([
    [
      'an open square',
      [18, 18],
      {},
      [9, 2, 18],
      [
        [6, 6],
        [6, 3],
      ],
    ],
    ['an odd torus', [9, 9, 9], { periodic: true }, [27, 27], [[3, 3, 3]]],
    [
      'a torus with diagonals',
      [8, 8, 8],
      { periodic: true, diagonals: true },
      [8, 2, 32],
      [
        [4, 4, 4],
        [4, 4, 2],
      ],
    ],
    [
      'flat blocks',
      [8, 8, 8],
      { diagonals: true, block: [64, 32, 8] },
      [8, 2, 32],
      [
        [2, 4, 8],
        [1, 4, 8],
      ],
    ],
    ['noisy messages', [8, 8, 8], { periodic: true, noise: 0.2 }, [8, 64], [[4, 4, 4]]],
    ['four dimensions', [4, 4, 4, 4], {}, [16, 16], [[2, 2, 2, 2]]],
  ])('does as well as tiling by hand on %s', (_, sides, options, arity, boxes) => {
    const [machine, demand] = [evenMachine(arity), stencil(sides, options)];
    const tiled = hopBytes(machine, demand, tiling(sides, boxes));
    expect(costOfPlacing(machine, shuffled(demand))).toBeLessThanOrEqual(tiled * (options.noise ? 1.005 : 1));
  });

  test('cuts a butterfly at its lightest stages', () => {
    const [machine, demand] = [evenMachine([4, 4, 16]), butterfly(8, (stage) => 100 - stage)];
    expect(costOfPlacing(machine, shuffled(demand))).toBe(hopBytes(machine, demand, inRankOrder(256)));
  });

  test.each([
    [3, 5, [4, 8]],
    [12, 20, [16, 32]],
    [40, 24, [6, 8, 32]],
  ])('keeps %i cliques of %i whole, on more nodes than they would fill', (cliques, size, arity) => {
    const demand = shuffled(allPairs(cliques * size, (a, b) => +(Math.floor(a / size) === Math.floor(b / size))));
    expect(costOfPlacing(evenMachine(arity), demand)).toBe(2 * demand.bytes.length);
  });

  test('gives the hub of a star the shallow core', () => {
    const machine = machineOf([[cores(6)], [cores(6)], [], [cores(6)]]);
    const star = allPairs(19, (a) => +(a === 0));
    expect(place(machine, star)[0]).toBe(12);
  });

  test('finds heavy groups under a dense all-to-all', () => {
    const machine = evenMachine([20, 16]);
    const demand = allPairs(320, (a, b) => (a >> 4 === b >> 4 ? 11 : 10));
    expect(costOfPlacing(machine, shuffled(demand), { effort: 'quick' })).toBe(
      hopBytes(machine, demand, inRankOrder(320)),
    );
  });

  test('beats TreeMatch on a mesh', () => {
    const [machine, demand] = [evenMachine([5, 2, 32]), geometricMesh(320, 3, 12)];
    expect(costOfPlacing(machine, demand)).toBeLessThan(costOfPlacing(machine, demand, { method: 'treematch' }));
  });
});

test('refuses what cannot be placed', () => {
  const pair = demandOf(2, [[0, 1, 1]]);
  expect(() => place(evenMachine([1]), pair)).toThrow('2 ranks do not fit on 1 cores');
  expect(() => place(evenMachine([2]), pair, { current: Int32Array.of(1, 1) })).toThrow('a core of its own');
  expect(() => place(evenMachine([MAPPING_LIMITS.cores + 1]), pair)).toThrow('at most 262,144 cores');
});
