/** Communication patterns, for the tests and the benchmark of rank placement. */
import type { Demand } from '../analysis/placement/machine';
import { seededRandom } from './random';

export type Entry = [source: number, target: number, bytes: number];

export const demandOf = (ranks: number, entries: Entry[]): Demand => ({
  ranks,
  source: Int32Array.from(entries, (entry) => entry[0]),
  target: Int32Array.from(entries, (entry) => entry[1]),
  bytes: Float64Array.from(entries, (entry) => entry[2]),
});

export const inRankOrder = (ranks: number): Int32Array => Int32Array.from({ length: ranks }, (_, rank) => rank);

/** The same pattern with the ranks numbered at random. */
export function shuffled(demand: Demand, seed = 1): Demand {
  const random = seededRandom(seed);
  const renamed = inRankOrder(demand.ranks);
  for (let i = renamed.length - 1; i > 0; i--) {
    const other = Math.floor(random() * (i + 1));
    [renamed[i], renamed[other]] = [renamed[other], renamed[i]];
  }
  const rename = (ranks: Int32Array) => ranks.map((rank) => renamed[rank]);
  return { ...demand, source: rename(demand.source), target: rename(demand.target) };
}

export interface StencilOptions {
  periodic?: boolean;
  /** With edge and corner neighbours too. */
  diagonals?: boolean;
  /** The cells of one rank along each axis. A message is the part of the block's surface that faces the neighbour. */
  block?: number[];
  /** By how much of itself a message's size may vary. */
  noise?: number;
}

const coordinatesOf = (index: number, sides: number[]): number[] =>
  sides.map((side) => {
    const coordinate = index % side;
    index = (index - coordinate) / side;
    return coordinate;
  });
const indexOf = (coordinates: number[], sides: number[]): number =>
  coordinates.reduceRight((index, coordinate, axis) => index * sides[axis] + coordinate, 0);
const product = (values: number[]): number => values.reduce((all, value) => all * value, 1);

/** A halo exchange on a grid of ranks, numbered along the first axis first. */
export function stencil(sides: number[], { periodic, diagonals, block, noise = 0 }: StencilOptions = {}): Demand {
  const random = seededRandom(...sides);
  const threes = sides.map(() => 3);
  const steps = Array.from({ length: product(threes) }, (_, i) =>
    coordinatesOf(i, threes).map((step) => step - 1),
  ).filter((step) => step.some(Boolean) && (diagonals || step.filter(Boolean).length === 1));
  const entries: Entry[] = [];
  for (let rank = 0; rank < product(sides); rank++) {
    const here = coordinatesOf(rank, sides);
    for (const step of steps) {
      const there = here.map((at, axis) =>
        periodic ? (at + step[axis] + sides[axis]) % sides[axis] : at + step[axis],
      );
      if (there.some((at, axis) => at < 0 || at >= sides[axis])) continue;
      const cells = product(step.map((moved, axis) => (moved ? 1 : (block?.[axis] ?? 16))));
      entries.push([rank, indexOf(there, sides), Math.round(8 * cells * (1 + noise * (2 * random() - 1)))]);
    }
  }
  return demandOf(product(sides), entries);
}

/** The cores of `stencil`'s ranks if each level of the machine holds a box. `boxes` go from the largest to the smallest. */
export function tiling(sides: number[], boxes: number[][]): Int32Array {
  return inRankOrder(product(sides)).map((rank) => {
    const here = coordinatesOf(rank, sides);
    let outer = sides;
    let core = 0;
    for (const box of [...boxes, sides.map(() => 1)]) {
      const counts = outer.map((side, axis) => side / box[axis]);
      const within = here.map((at, axis) => Math.floor(at / box[axis]) % counts[axis]);
      core += indexOf(within, counts) * product(box);
      outer = box;
    }
    return core;
  });
}

/** Random points in a unit square or cube. Each sends to those near it, `degree` on average, and more to the nearer. */
export function geometricMesh(ranks: number, dimensions: 2 | 3, degree: number): Demand {
  const random = seededRandom(ranks, dimensions);
  const points = Array.from({ length: ranks }, () => [random(), random(), dimensions === 3 ? random() : 0]);
  points.sort((a, b) => a[0] - b[0]);
  const radius = (degree / ranks / (dimensions === 3 ? (4 / 3) * Math.PI : Math.PI)) ** (1 / dimensions);
  const entries: Entry[] = [];
  points.forEach(([x, y, z], a) => {
    for (let b = a + 1; b < ranks && points[b][0] - x < radius; b++) {
      const distance = Math.sqrt((points[b][0] - x) ** 2 + (points[b][1] - y) ** 2 + (points[b][2] - z) ** 2);
      const bytes = Math.ceil(4096 * (1.2 - distance / radius));
      if (distance < radius) entries.push([a, b, bytes], [b, a, bytes]);
    }
  });
  return demandOf(ranks, entries);
}

/** In stage s each rank sends `bytesOf(s)` to the one whose number differs in bit s. */
export function butterfly(stages: number, bytesOf: (stage: number) => number): Demand {
  const entries: Entry[] = [];
  for (let rank = 0; rank < 1 << stages; rank++)
    for (let stage = 0; stage < stages; stage++) entries.push([rank, rank ^ (1 << stage), bytesOf(stage)]);
  return demandOf(1 << stages, entries);
}

/** Every ordered pair for which `bytesOf` is not 0. */
export function allPairs(ranks: number, bytesOf: (source: number, target: number) => number): Demand {
  const entries: Entry[] = [];
  for (let source = 0; source < ranks; source++)
    for (let target = 0; target < ranks; target++) {
      const bytes = source === target ? 0 : bytesOf(source, target);
      if (bytes > 0) entries.push([source, target, bytes]);
    }
  return demandOf(ranks, entries);
}
