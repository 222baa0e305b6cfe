import type { Bisector, Tries } from './bisector';
import { arcCount, contract, type Graph, membersByGroup, pick, subgraph } from './graph';
import type { Bounds } from './refiner';
import type { Steps } from './search';

export interface Plan {
  tries: Tries;
  /** Whether to try more than one way to split the parts in two. */
  lookAhead: boolean;
  /** How often neighbouring parts are refined against each other. */
  pairRounds: number;
  /** The share of the spare room that one bisection may use: 1 lets it fill a side, 0 spreads the ranks evenly. */
  freedom: number;
}

/** How many pairs a round refines, for each part. */
const PAIRS_PER_PART = 4;
const MOST_PARTS_AHEAD = 48;
const PLANES_ONLY: Tries = { directions: 4, coarsenings: 0, seeds: 1, vCycles: 0 };

const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0);

/** By vertex: its part. Part p gets at most `capacities[p]` vertices, and the cut between parts is light. */
export function* partition(bisector: Bisector, graph: Graph, capacities: number[], plan: Plan): Steps<Int32Array> {
  const { partOf } = yield* split(bisector, graph, capacities, plan);
  if (capacities.length > 2) yield* refinePairs(bisector, graph, partOf, capacities, plan);
  return partOf;
}

interface Split {
  partOf: Int32Array;
  cut: number;
}

/**
 * Recursive bisection. In a regular pattern the lightest cut may leave halves that tile badly, as when 12 x 18 is to
 * give six squares. So where a plane wins, the other ways to split the parts are followed to the end too.
 */
function* split(bisector: Bisector, graph: Graph, capacities: number[], plan: Plan): Steps<Split> {
  let best: Split = { partOf: new Int32Array(graph.size), cut: 0 };
  if (graph.size <= capacities[0]) return best;
  const { search } = bisector;
  for (const [way, count] of firstHalves(capacities).entries()) {
    const own = way === 0 ? plan : { ...plan, tries: PLANES_ONLY };
    const rooms = [capacities.slice(0, count), capacities.slice(count)];
    const bounds = boundsOf(graph.size, sum(rooms[0]), sum(rooms[1]), plan.freedom);
    let { side, cut, plane } = yield* bisector.bisect(graph, bounds, own.tries);
    const partOf = new Int32Array(graph.size);
    for (const [half, members] of membersByGroup(side, 2).entries()) {
      for (let i = 0; i < members.length; i++) partOf[members[i]] = half * count;
      if (members.length <= rooms[half][0]) continue;
      search.work += arcCount(graph) >> 1;
      const inner = yield* split(bisector, subgraph(graph, members, search.scratch), rooms[half], own);
      for (let i = 0; i < members.length; i++) partOf[members[i]] += inner.partOf[i];
      cut += inner.cut;
    }
    if (way === 0 || cut < best.cut) best = { partOf, cut };
    if (!plane || !plan.lookAhead || capacities.length > MOST_PARTS_AHEAD) break;
  }
  return best;
}

/**
 * How many of the parts may make side 0. Equal parts are split along a prime factor of their number, 9 as 3 + 6 and not
 * 4 + 5, since only then can every cut of a regular pattern run straight through.
 */
function firstHalves(capacities: number[]): number[] {
  const count = capacities.length;
  if (capacities.every((capacity) => capacity === capacities[0])) {
    const halves: number[] = [];
    for (let factor = 2, rest = count; rest > 1 && halves.length < 2; factor++) {
      if (rest % factor === 0) halves.push((count / factor) * (factor >> 1));
      while (rest % factor === 0) rest /= factor;
    }
    return halves;
  }
  const total = sum(capacities);
  let taken = 1;
  let held = capacities[0];
  while (taken < count - 1 && 2 * held + capacities[taken] < total) held += capacities[taken++];
  return [taken];
}

function boundsOf(size: number, first: number, second: number, freedom: number): Bounds {
  const even = (size * first) / (first + second);
  return {
    least: Math.floor(even - freedom * (even - Math.max(0, size - second)) + 1e-6),
    most: Math.ceil(even + freedom * (Math.min(size, first) - even) - 1e-6),
  };
}

/** Recursive bisection never revisits its first cuts. Here the pairs of parts with most traffic are cut again. */
function* refinePairs(
  bisector: Bisector,
  graph: Graph,
  partOf: Int32Array,
  capacities: number[],
  plan: Plan,
): Steps<void> {
  const { search, refiner } = bisector;
  const parts = capacities.length;
  const members = membersByGroup(partOf, parts);
  const changedIn = new Int32Array(parts);
  for (let round = 1; round <= plan.pairRounds && changedIn.includes(round - 1); round++) {
    search.work += arcCount(graph);
    for (const [a, b] of heaviestPairs(contract(graph, partOf, parts), PAIRS_PER_PART * parts)) {
      if (changedIn[a] < round - 1 && changedIn[b] < round - 1) continue;
      const both = new Int32Array(members[a].length + members[b].length);
      if (both.length === 0) continue;
      both.set(members[a]);
      both.set(members[b], members[a].length);
      const pair = subgraph(graph, both, search.scratch);
      search.work += 2 * arcCount(pair);
      const side = new Int32Array(both.length).fill(1, members[a].length);
      yield* refiner.refine(pair, side, boundsOf(both.length, capacities[a], capacities[b], 1));
      if (side.lastIndexOf(0) === members[a].length - 1 && !side.subarray(0, members[a].length).includes(1)) continue;
      [members[a], members[b]] = membersByGroup(side, 2).map((half) => pick(both, half));
      for (let i = 0; i < both.length; i++) partOf[both[i]] = side[i] === 0 ? a : b;
      changedIn[a] = changedIn[b] = round;
    }
  }
}

function heaviestPairs({ size, start, neighbour, weight }: Graph, most: number): number[][] {
  const pairs: number[][] = [];
  for (let a = 0; a < size; a++)
    for (let arc = start[a]; arc < start[a + 1]; arc++)
      if (neighbour[arc] > a) pairs.push([a, neighbour[arc], weight[arc]]);
  return pairs.sort((x, y) => y[2] - x[2]).slice(0, most);
}
