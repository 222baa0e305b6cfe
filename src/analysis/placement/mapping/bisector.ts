import { matchHeavyEdges } from './coarsen';
import { distanceCuts } from './distanceCuts';
import { arcCount, contract, type Graph, pick } from './graph';
import { type Bounds, Refiner } from './refiner';
import type { Search, Steps } from './search';

export interface Bisection {
  /** By vertex: 0 or 1. */
  side: Int32Array;
  cut: number;
  /** Whether distances gave it and coarsening found none better. */
  plane?: boolean;
}

/** How many cuts of each kind a bisection tries. */
export interface Tries {
  directions: number;
  coarsenings: number;
  /** For each coarsening. */
  seeds: number;
  vCycles: number;
}

const COARSEST = 32;

/** Splits graphs of single ranks in two, with a light cut. */
export class Bisector {
  readonly search: Search;
  readonly refiner: Refiner;

  constructor(search: Search, vertices: number) {
    this.search = search;
    this.refiner = new Refiner(search, vertices);
  }

  *bisect(graph: Graph, bounds: Bounds, tries: Tries): Steps<Bisection> {
    let best: Bisection = { side: graph.load, cut: Infinity };
    for (const side of distanceCuts(this.search, graph, tries.directions)) {
      orient(side, bounds);
      const cut = yield* this.refiner.refine(graph, side, bounds);
      if (cut < best.cut) best = { side, cut, plane: true };
    }
    for (let i = 0; (i < tries.coarsenings && best.cut > 0) || best.cut === Infinity; i++) {
      const found = yield* this.cycle(graph, graph.size, bounds, tries.seeds);
      if (found.cut < best.cut) best = found;
      if (best.plane && 2 * (i + 1) >= tries.coarsenings) return best;
    }
    for (let i = 0; i < tries.vCycles && best.cut > 0 && graph.size > COARSEST; i++) {
      const found = yield* this.cycle(graph, graph.size, bounds, 0, best.side);
      if (found.cut < best.cut) best = found;
    }
    return best;
  }

  /** Coarsens, cuts, and refines at each level on the way back. Given a cut, it keeps that through the coarsening. */
  private *cycle(graph: Graph, ranks: number, bounds: Bounds, seeds: number, given?: Int32Array): Steps<Bisection> {
    const { search, refiner } = this;
    if (graph.size > COARSEST) {
      const { groupOf, groups } = matchHeavyEdges(search, graph, Math.ceil((2 * ranks) / COARSEST), given);
      if (groups < 0.9 * graph.size) {
        if (search.due()) yield;
        const coarse = contract(graph, groupOf, groups);
        search.work += 2 * arcCount(graph);
        if (search.due()) yield;
        const found = yield* this.cycle(coarse, ranks, bounds, seeds, given && merged(given, groupOf, groups));
        const side = pick(found.side, groupOf);
        return { side, cut: yield* refiner.refine(graph, side, bounds) };
      }
    }
    if (given) {
      const side = given.slice();
      return { side, cut: yield* refiner.refine(graph, side, bounds) };
    }
    let best: Bisection = { side: graph.load, cut: Infinity };
    for (let i = 0; i < seeds; i++) {
      const grown = search.below(2);
      const side = new Int32Array(graph.size).fill(1 - grown);
      side[search.below(graph.size)] = grown;
      const cut = yield* refiner.refine(graph, side, bounds);
      if (cut < best.cut) best = { side, cut };
    }
    return best;
  }
}

function merged(side: Int32Array, groupOf: Int32Array, groups: number): Int32Array {
  const coarse = new Int32Array(groups);
  for (let vertex = 0; vertex < side.length; vertex++) coarse[groupOf[vertex]] = side[vertex];
  return coarse;
}

/** Swaps the sides if that brings them nearer to the bounds. */
function orient(side: Int32Array, { least, most }: Bounds): void {
  let ones = 0;
  for (let vertex = 0; vertex < side.length; vertex++) ones += side[vertex];
  if (2 * ones > side.length !== least + most > side.length) return;
  for (let vertex = 0; vertex < side.length; vertex++) side[vertex] ^= 1;
}
