import type { Bisector, Tries } from './bisector';
import { arcCount, contract, type Graph, membersByGroup, pick, sequence, subgraph } from './graph';
import type { Bounds } from './refiner';
import type { Steps } from './search';

export interface Plan {
  tries: Tries;
  /** How often neighbouring parts are refined against each other. */
  pairRounds: number;
  /** The share of the spare room that one bisection may use: 1 lets it fill a side, 0 spreads the ranks evenly. */
  freedom: number;
}

/** How many pairs a round refines, for each part. */
const PAIRS_PER_PART = 4;

const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0);

/** By vertex: its part. Part p gets at most `capacities[p]` vertices, and the cut between parts is light. */
export function* partition(bisector: Bisector, graph: Graph, capacities: number[], plan: Plan): Steps<Int32Array> {
  const { search } = bisector;
  const partOf = new Int32Array(graph.size);
  function* split(piece: Graph, vertices: Int32Array, from: number, to: number): Steps<void> {
    const own = capacities.slice(from, to);
    const count = firstHalf(own);
    const bounds = boundsOf(piece.size, sum(own.slice(0, count)), sum(own.slice(count)), plan.freedom);
    const { side } = yield* bisector.bisect(piece, bounds, plan.tries);
    const halves = membersByGroup(side, 2);
    for (let half = 0; half < 2; half++) {
      const first = half === 0 ? from : from + count;
      const end = half === 0 ? from + count : to;
      const members = pick(vertices, halves[half]);
      if (end - first === 1 || members.length <= capacities[first])
        for (const vertex of members) partOf[vertex] = first;
      else yield* split(subgraph(piece, halves[half], search.scratch), members, first, end);
    }
    search.work += arcCount(piece);
  }
  if (graph.size <= capacities[0]) return partOf;
  yield* split(graph, sequence(graph.size), 0, capacities.length);
  if (capacities.length > 2) yield* refinePairs(bisector, graph, partOf, capacities, plan);
  return partOf;
}

/**
 * How many of the parts make side 0. Equal parts are split along a factor of their number, 9 as 3 + 6 and not 4 + 5,
 * since only then can every cut of a regular pattern run straight through.
 */
function firstHalf(capacities: number[]): number {
  const count = capacities.length;
  if (capacities.every((capacity) => capacity === capacities[0])) {
    let factor = 2;
    while (count % factor !== 0) factor++;
    return (count / factor) * (factor >> 1);
  }
  const total = sum(capacities);
  let taken = 1;
  for (let held = capacities[0]; taken < count - 1 && 2 * held + capacities[taken] < total; )
    held += capacities[taken++];
  return taken;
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
