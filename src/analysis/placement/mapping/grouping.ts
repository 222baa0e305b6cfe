/** TreeMatch's ways to form groups of one size with little traffic between them. Each gives the group of every vertex. */
import { GainHeap } from './gainHeap';
import { arcCount, cutWeight, type Graph } from './graph';
import type { Search, Steps } from './search';

const MOST_LISTED = 30_000;
const MOST_GROWN = 5;
/** From how many of the first groups of an order a greedy choice is started. */
const STARTS = 10;
const TRIALS = 10;

/** The graph's size is a multiple of `arity`. */
export function* formGroups(search: Search, graph: Graph, arity: number): Steps<Int32Array> {
  if (graph.size === arity) return new Int32Array(arity);
  if (combinations(graph.size, arity) <= MOST_LISTED) return yield* chooseFromAll(search, graph, arity);
  if (arity === 2) return heaviestPairsFirst(search, graph);
  const capacities = new Array<number>(graph.size / arity).fill(arity);
  return yield* bestOfTrials(search, graph, capacities, arity <= MOST_GROWN ? growOneByOne : growTogether);
}

export const partitionGreedily = (search: Search, graph: Graph, capacities: number[]): Steps<Int32Array> =>
  bestOfTrials(search, graph, capacities, growTogether);

function combinations(n: number, k: number): number {
  let count = 1;
  for (let i = 1; i <= k && count <= MOST_LISTED; i++) count = (count * (n - k + i)) / i;
  return count;
}

/** Lists every group with the traffic that leaves it, and takes disjoint ones greedily in three orders. */
function* chooseFromAll(search: Search, graph: Graph, arity: number): Steps<Int32Array> {
  const { size } = graph;
  const { members, leaving } = listGroups(graph, arity);
  yield;
  // A group is the more urgent, the worse its members fare in the other groups that hold them.
  const atStake = new Float64Array(size);
  for (let i = 0; i < members.length; i++) atStake[members[i]] += leaving[Math.floor(i / arity)];
  const rivals = new Float64Array(leaving.length);
  for (let i = 0; i < members.length; i++)
    rivals[Math.floor(i / arity)] += (atStake[members[i]] * size) / members.length;
  const keys = [
    (group: number) => leaving[group],
    (group: number) => leaving[group] - rivals[group] / arity,
    (group: number) => leaving[group] / (1 + rivals[group]),
  ];
  let best = new Int32Array();
  let least = Infinity;
  for (const keyOf of keys) {
    const key = leaving.map((_, group) => keyOf(group));
    const order = leaving.map((_, group) => group).sort((a, b) => key[a] - key[b]);
    for (let first = 0; first < Math.min(STARTS, order.length); first++) {
      const groupOf = new Int32Array(size).fill(-1);
      let cut = 0;
      for (let i = first, groups = 0; groups * arity < size; i++) {
        const group = order[i % order.length];
        let free = 0;
        while (free < arity && groupOf[members[group * arity + free]] < 0) free++;
        if (free < arity) continue;
        for (let member = 0; member < arity; member++) groupOf[members[group * arity + member]] = groups;
        groups++;
        cut += leaving[group];
      }
      if (cut < least) [best, least] = [groupOf, cut];
    }
    search.work += STARTS * members.length;
    yield;
  }
  return best;
}

function listGroups(
  { size, start, neighbour, weight }: Graph,
  arity: number,
): { members: number[]; leaving: number[] } {
  const matrix = new Int32Array(size * size);
  const degree = new Int32Array(size);
  for (let vertex = 0; vertex < size; vertex++)
    for (let arc = start[vertex]; arc < start[vertex + 1]; arc++) {
      matrix[vertex * size + neighbour[arc]] = weight[arc];
      degree[vertex] += weight[arc];
    }
  const [members, leaving, group]: number[][] = [[], [], []];
  const extend = (from: number, traffic: number): void => {
    if (group.length === arity) {
      members.push(...group);
      leaving.push(traffic);
      return;
    }
    for (let vertex = from; vertex <= size - arity + group.length; vertex++) {
      const inside = group.reduce((sum, member) => sum + matrix[vertex * size + member], 0);
      group.push(vertex);
      extend(vertex + 1, traffic + degree[vertex] - 2 * inside);
      group.pop();
    }
  };
  extend(0, 0);
  return { members, leaving };
}

function heaviestPairsFirst(search: Search, { size, start, neighbour, weight }: Graph): Int32Array {
  // Weight and arc in one float, since typed arrays sort fastest without a comparator. 2^30 weights leave 2^23 arcs.
  const arcs = start[size];
  const keys = new Float64Array(arcs / 2);
  const tail = new Int32Array(arcs);
  for (let vertex = 0, edges = 0; vertex < size; vertex++)
    for (let arc = start[vertex]; arc < start[vertex + 1]; arc++) {
      tail[arc] = vertex;
      if (neighbour[arc] > vertex) keys[edges++] = (2 ** 29 - weight[arc]) * arcs + arc;
    }
  const groupOf = new Int32Array(size).fill(-1);
  let placed = 0;
  for (const key of keys.sort()) {
    const arc = key % arcs;
    if (groupOf[tail[arc]] >= 0 || groupOf[neighbour[arc]] >= 0) continue;
    groupOf[tail[arc]] = groupOf[neighbour[arc]] = placed / 2;
    placed += 2;
  }
  for (let vertex = 0; vertex < size; vertex++) if (groupOf[vertex] < 0) groupOf[vertex] = placed++ >> 1;
  search.work += 8 * arcs;
  return groupOf;
}

type Growth = (graph: Graph, capacities: number[], order: Int32Array) => Int32Array;

function* bestOfTrials(search: Search, graph: Graph, capacities: number[], grow: Growth): Steps<Int32Array> {
  let best: Int32Array = new Int32Array();
  let least = Infinity;
  for (let trial = 0; trial < TRIALS; trial++) {
    const groupOf = grow(graph, capacities, search.shuffled(graph.size));
    const cut = cutWeight(graph, groupOf);
    if (cut < least) [best, least] = [groupOf, cut];
    search.work += 4 * (arcCount(graph) + graph.size);
    if (search.due()) yield;
  }
  return best;
}

/** A group starts from the next free vertex of `order`, and takes the one most tied to it until it is full. */
const growOneByOne: Growth = ({ size, start, neighbour, weight }, capacities, order) => {
  const groupOf = new Int32Array(size).fill(-1);
  const heap = new GainHeap(size);
  const tie = new Int32Array(size);
  const tiedTo = new Int32Array(size).fill(-1);
  let next = 0;
  capacities.forEach((capacity, group) => {
    for (let held = 0; held < capacity; held++) {
      while (groupOf[order[next]] >= 0) next++;
      const vertex = heap.size > 0 ? heap.pop() : order[next];
      groupOf[vertex] = group;
      for (let arc = start[vertex]; arc < start[vertex + 1]; arc++) {
        const other = neighbour[arc];
        if (groupOf[other] >= 0) continue;
        tie[other] = (tiedTo[other] === group ? tie[other] : 0) + weight[arc];
        tiedTo[other] = group;
        heap.set(other, tie[other]);
      }
    }
    heap.clear();
  });
  return groupOf;
};

/** Greedy k-way partitioning: each part gets a seed, and the heaviest edge out of a part with room brings in the next vertex. */
const growTogether: Growth = ({ size, start, neighbour, weight }, capacities, order) => {
  const groupOf = new Int32Array(size).fill(-1);
  const room = [...capacities];
  const heap = new GainHeap(size);
  const tie = new Int32Array(size);
  const join = (vertex: number, group: number): void => {
    groupOf[vertex] = group;
    if (--room[group] === 0) return;
    for (let arc = start[vertex]; arc < start[vertex + 1]; arc++) {
      const other = neighbour[arc];
      if (groupOf[other] >= 0 || weight[arc] <= tie[other]) continue;
      tie[other] = weight[arc];
      heap.set(other, weight[arc]);
    }
  };
  for (let group = 0; group < room.length; group++) join(order[group], group);
  for (let next = 0, open = 0; next < size; ) {
    const orphan = heap.size === 0;
    const vertex = orphan ? order[next++] : heap.pop();
    if (groupOf[vertex] >= 0) continue;
    while (room[open] === 0) open++;
    let group = orphan ? open : -1;
    tie[vertex] = 0;
    for (let arc = start[vertex]; arc < start[vertex + 1]; arc++) {
      const other = groupOf[neighbour[arc]];
      if (other < 0 || room[other] === 0 || weight[arc] <= tie[vertex]) continue;
      tie[vertex] = weight[arc];
      group = other;
    }
    if (group >= 0) join(vertex, group);
  }
  return groupOf;
};
