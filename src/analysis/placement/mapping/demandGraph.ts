import type { Demand } from '../machine';
import { arcCount, emptyGraph, type Graph } from './graph';
import type { Steps } from './search';

/** What the weights of all arcs add up to, before rounding. */
const TOTAL_WEIGHT = 2 ** 29;
export const ENTRIES_PER_SLICE = 1 << 17;

export interface DemandGraph {
  graph: Graph;
  /** By vertex. A rank that talks to no other has none. */
  rankOf: Int32Array;
}

/** Both directions and repeated pairs are summed. Weights are shares of the total, so the unit does not matter. */
export function* demandGraph(demand: Demand): Steps<DemandGraph> {
  const { ranks, bytes } = demand;
  const ends = new Int32Array(ranks);
  let total = 0;
  for (let from = 0; from < bytes.length; from += ENTRIES_PER_SLICE) {
    total += countEnds(demand, from, ends);
    yield;
  }
  const vertexOf = new Int32Array(ranks);
  const talking: number[] = [];
  const next = new Int32Array(ranks);
  let arcs = 0;
  for (let rank = 0; rank < ranks; rank++) {
    if (ends[rank] > 0) vertexOf[rank] = talking.push(rank) - 1;
    next[rank] = arcs;
    arcs += ends[rank];
  }
  // Until its list is merged, an arc holds the number of its entry in place of a weight.
  const graph = emptyGraph(talking.length, arcs);
  graph.load.fill(1);
  for (let from = 0; from < bytes.length; from += ENTRIES_PER_SLICE) {
    listEntries(demand, from, vertexOf, next, graph);
    yield;
  }
  const sums = new Float64Array(graph.size);
  for (let vertex = 0, sliced = 0; vertex < graph.size; vertex++) {
    const end = next[talking[vertex]];
    mergeList(graph, vertex, end - ends[talking[vertex]], end, bytes, total, sums);
    if (end - sliced < ENTRIES_PER_SLICE) continue;
    sliced = end;
    yield;
  }
  return { graph, rankOf: Int32Array.from(talking) };
}

function countEnds({ source, target, bytes }: Demand, from: number, ends: Int32Array): number {
  let total = 0;
  for (let i = from, to = Math.min(bytes.length, from + ENTRIES_PER_SLICE); i < to; i++) {
    if (source[i] === target[i] || !(bytes[i] > 0)) continue;
    ends[source[i]]++;
    ends[target[i]]++;
    total += bytes[i];
  }
  return total;
}

function listEntries(
  { source, target, bytes }: Demand,
  from: number,
  vertexOf: Int32Array,
  next: Int32Array,
  { neighbour, weight }: Graph,
): void {
  for (let i = from, to = Math.min(bytes.length, from + ENTRIES_PER_SLICE); i < to; i++) {
    const a = source[i];
    const b = target[i];
    if (a === b || !(bytes[i] > 0)) continue;
    neighbour[next[a]] = vertexOf[b];
    weight[next[a]++] = i;
    neighbour[next[b]] = vertexOf[a];
    weight[next[b]++] = i;
  }
}

/** Both ends of an edge add its entries in the same order, so they agree on its weight. */
function mergeList(
  { start, neighbour, weight }: Graph,
  vertex: number,
  from: number,
  to: number,
  bytes: Float64Array,
  total: number,
  sums: Float64Array,
): void {
  let arcs = start[vertex];
  for (let arc = from; arc < to; arc++) {
    const other = neighbour[arc];
    if (sums[other] === 0) neighbour[arcs++] = other;
    sums[other] += bytes[weight[arc]];
  }
  for (let arc = start[vertex]; arc < arcs; arc++) {
    weight[arc] = Math.max(1, Math.round((sums[neighbour[arc]] / total) * (TOTAL_WEIGHT / 2)));
    sums[neighbour[arc]] = 0;
  }
  start[vertex + 1] = arcs;
}

/** An edge stays if it is among the `most` heaviest of either end. A graph with few enough arcs is returned as it is. */
export function* thinned(graph: Graph, most: number): Steps<Graph> {
  const { size, start, neighbour, weight } = graph;
  if (arcCount(graph) <= 2 * most * size) return graph;
  // Equal weights are told apart by a hash of the pair, so that an even all-to-all thins out too.
  const keyOf = (vertex: number, arc: number): number =>
    weight[arc] + (Math.imul(Math.imul(vertex + 1, neighbour[arc] + 1) ^ 0x5bd1e995, 0x9e3779b1) >>> 12) / 2 ** 20;
  const least = new Float64Array(size);
  const heaviest = new Float64Array(most);
  for (let vertex = 0; vertex < size; vertex++) {
    heaviest.fill(0);
    for (let arc = start[vertex]; arc < start[vertex + 1]; arc++) {
      if (weight[arc] + 1 <= heaviest[0]) continue;
      const key = keyOf(vertex, arc);
      if (key <= heaviest[0]) continue;
      // A binary heap with the lightest on top.
      let at = 0;
      for (let child = 1; child < most; at = child, child = 2 * at + 1) {
        if (child + 1 < most && heaviest[child + 1] < heaviest[child]) child++;
        if (heaviest[child] >= key) break;
        heaviest[at] = heaviest[child];
      }
      heaviest[at] = key;
    }
    least[vertex] = heaviest[0];
    if (vertex % 32 === 0) yield;
  }
  const kept: number[] = [];
  const ends = new Int32Array(size + 1);
  for (let vertex = 0; vertex < size; vertex++) {
    for (let arc = start[vertex]; arc < start[vertex + 1]; arc++)
      if (keyOf(vertex, arc) >= Math.min(least[vertex], least[neighbour[arc]])) kept.push(arc);
    ends[vertex + 1] = kept.length;
    if (vertex % 32 === 0) yield;
  }
  const thin = emptyGraph(size, kept.length);
  thin.start.set(ends);
  thin.load.set(graph.load);
  kept.forEach((arc, i) => {
    thin.neighbour[i] = neighbour[arc];
    thin.weight[i] = weight[arc];
  });
  return thin;
}
