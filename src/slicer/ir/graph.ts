/** Directed graphs whose vertices are the rows of a list of successors. */
import { NONE } from '../../model/trace';

export type Graph = number[][];

export function reversed(graph: Graph, vertices: Iterable<number>): Graph {
  const result: Graph = graph.map(() => []);
  for (const from of vertices) for (const to of graph[from]) result[to].push(from);
  return result;
}

/** 1 for each vertex that can be reached from one of `starts`. */
export function reachable(graph: Graph, starts: number[], seen: Uint8Array = new Uint8Array(graph.length)): Uint8Array {
  const waiting = [...starts];
  for (let vertex = waiting.pop(); vertex !== undefined; vertex = waiting.pop()) {
    if (seen[vertex]) continue;
    seen[vertex] = 1;
    for (const next of graph[vertex]) waiting.push(next);
  }
  return seen;
}

/** What `root` reaches, in reverse postorder, a vertex's first successor first. */
export function forwardOrder(graph: Graph, root: number): number[] {
  const left = new Int32Array(graph.length).fill(NONE);
  const order: number[] = [];
  const path = [root];
  left[root] = graph[root].length;
  while (path.length > 0) {
    const vertex = path[path.length - 1];
    if (left[vertex] === 0) {
      order.push(vertex);
      path.pop();
      continue;
    }
    const next = graph[vertex][--left[vertex]];
    if (left[next] !== NONE) continue;
    left[next] = graph[next].length;
    path.push(next);
  }
  return order.reverse();
}

/** Each vertex's place in `order`, or `NONE`. */
export function positionsIn(order: number[], size: number): Int32Array {
  const positions = new Int32Array(size).fill(NONE);
  order.forEach((vertex, position) => {
    positions[vertex] = position;
  });
  return positions;
}

/** Immediate dominators, after Cooper, Harvey and Kennedy (2001). The root is its own. */
export function dominators(predecessors: Graph, order: number[]): Int32Array {
  const position = positionsIn(order, predecessors.length);
  const parent = new Int32Array(predecessors.length).fill(NONE);
  parent[order[0]] = order[0];
  const meet = (first: number, second: number): number => {
    let [a, b] = [first, second];
    while (a !== b) {
      if (position[a] > position[b]) a = parent[a];
      else b = parent[b];
    }
    return a;
  };
  for (let changed = true; changed; ) {
    changed = false;
    for (const vertex of order.slice(1)) {
      // Latest first, so that the many exits of one long chain climb it once between them.
      const known = predecessors[vertex].filter((from) => parent[from] !== NONE);
      const common = known.sort((a, b) => position[b] - position[a]).reduce(meet);
      changed ||= common !== parent[vertex];
      parent[vertex] = common;
    }
  }
  return parent;
}

/** Natural loops, each named by its header. */
export interface Loops {
  /** The innermost loop that a vertex is in, or `NONE`. A header is in its own loop. */
  loopOf: Int32Array;
  /** By header. */
  outer: Int32Array;
  /** No cycle can be entered at two places. One that can is not among the loops. */
  isReducible: boolean;
}

export function findLoops(predecessors: Graph, order: number[]): Loops {
  const position = positionsIn(order, predecessors.length);
  const parent = dominators(predecessors, order);
  const loopOf = new Int32Array(predecessors.length).fill(NONE);
  const outer = loopOf.slice();
  const dominates = (header: number, vertex: number): boolean => {
    let above = vertex;
    while (position[above] > position[header]) above = parent[above];
    return above === header;
  };
  let isReducible = true;
  for (const header of order.toReversed()) {
    const backward = predecessors[header].filter((from) => position[from] >= position[header]);
    const waiting = backward.filter((from) => dominates(header, from));
    if (waiting.length < backward.length) isReducible = false;
    if (waiting.length > 0) loopOf[header] = header;
    for (let vertex = waiting.pop(); vertex !== undefined; vertex = waiting.pop()) {
      if (loopOf[vertex] === NONE) loopOf[vertex] = header;
      else {
        vertex = loopOf[vertex];
        while (outer[vertex] !== NONE) vertex = outer[vertex];
        if (vertex === header) continue;
        outer[vertex] = header;
      }
      for (const from of predecessors[vertex]) waiting.push(from);
    }
  }
  return { loopOf, outer, isReducible };
}

/** The headers of the loops that a vertex is in, innermost first. */
export function loopsAround({ loopOf, outer }: Loops, vertex: number): number[] {
  const headers: number[] = [];
  for (let header = loopOf[vertex]; header !== NONE; header = outer[header]) headers.push(header);
  return headers;
}
