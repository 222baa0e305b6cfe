/** Undirected, as adjacency lists: each edge is two arcs. No vertex is its own neighbour, and none is listed twice. */
export interface Graph {
  size: number;
  /** The arcs of vertex v are those from `start[v]` up to `start[v + 1]`. */
  start: Int32Array;
  neighbour: Int32Array;
  /** Whole and positive, and below 2^30 in sum: gains are exact, and small integers to the JavaScript engine. */
  weight: Int32Array;
  /** By vertex: how many ranks it stands for. */
  load: Int32Array;
}

export const arcCount = (graph: Graph): number => graph.start[graph.size];

export function sequence(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

/** Vertex i of the result is `members[i]`. `scratch` is as long as the graph, and all zero before and after. */
export function subgraph(graph: Graph, members: Int32Array, scratch: Int32Array): Graph {
  const size = members.length;
  let most = 0;
  for (let i = 0; i < size; i++) {
    scratch[members[i]] = i + 1;
    most += graph.start[members[i] + 1] - graph.start[members[i]];
  }
  const part = emptyGraph(size, most);
  let arcs = 0;
  for (let i = 0; i < size; i++) {
    const vertex = members[i];
    for (let arc = graph.start[vertex], end = graph.start[vertex + 1]; arc < end; arc++) {
      const other = scratch[graph.neighbour[arc]];
      if (other === 0) continue;
      part.neighbour[arcs] = other - 1;
      part.weight[arcs++] = graph.weight[arc];
    }
    part.start[i + 1] = arcs;
    part.load[i] = graph.load[vertex];
  }
  for (let i = 0; i < size; i++) scratch[members[i]] = 0;
  return part;
}

/** Merges the vertices of each group into one. */
export function contract(graph: Graph, groupOf: Int32Array, groups: number): Graph {
  const { start, neighbour, weight, load } = graph;
  const { first, members } = sortByGroup(groupOf, groups);
  const merged = emptyGraph(groups, Math.min(arcCount(graph), groups * groups));
  const arcTo = new Int32Array(groups).fill(-1);
  let arcs = 0;
  for (let group = 0; group < groups; group++) {
    const own = arcs;
    for (let i = first[group]; i < first[group + 1]; i++) {
      const vertex = members[i];
      merged.load[group] += load[vertex];
      for (let arc = start[vertex], end = start[vertex + 1]; arc < end; arc++) {
        const other = groupOf[neighbour[arc]];
        if (other === group) continue;
        if (arcTo[other] < own) {
          arcTo[other] = arcs;
          merged.neighbour[arcs++] = other;
        }
        merged.weight[arcTo[other]] += weight[arc];
      }
    }
    merged.start[group + 1] = arcs;
  }
  return merged;
}

/** The members of group g are those from `first[g]` up to `first[g + 1]`, in rising order. */
export function sortByGroup(groupOf: Int32Array, groups: number): { first: Int32Array; members: Int32Array } {
  const first = new Int32Array(groups + 2);
  for (let i = 0; i < groupOf.length; i++) first[groupOf[i] + 2]++;
  for (let group = 2; group <= groups; group++) first[group] += first[group - 1];
  const members = new Int32Array(groupOf.length);
  for (let i = 0; i < groupOf.length; i++) members[first[groupOf[i] + 1]++] = i;
  return { first, members };
}

export function membersByGroup(groupOf: Int32Array, groups: number): Int32Array[] {
  const { first, members } = sortByGroup(groupOf, groups);
  return Array.from({ length: groups }, (_, group) => members.subarray(first[group], first[group + 1]));
}

/** `values` at each of `indexes`. */
export function pick(values: Int32Array, indexes: Int32Array): Int32Array {
  const picked = new Int32Array(indexes.length);
  for (let i = 0; i < indexes.length; i++) picked[i] = values[indexes[i]];
  return picked;
}

/** The weight of the edges between groups. */
export function cutWeight({ size, start, neighbour, weight }: Graph, groupOf: Int32Array): number {
  let cut = 0;
  for (let vertex = 0; vertex < size; vertex++)
    for (let arc = start[vertex], end = start[vertex + 1]; arc < end; arc++)
      if (groupOf[neighbour[arc]] > groupOf[vertex]) cut += weight[arc];
  return cut;
}

export function emptyGraph(size: number, mostArcs: number): Graph {
  // One buffer, since making a buffer costs as much as filling a small graph.
  const all = new Int32Array(2 * size + 1 + 2 * mostArcs);
  return {
    size,
    start: all.subarray(0, size + 1),
    load: all.subarray(size + 1, 2 * size + 1),
    neighbour: all.subarray(2 * size + 1, 2 * size + 1 + mostArcs),
    weight: all.subarray(2 * size + 1 + mostArcs),
  };
}
