import { arcCount, type Graph } from './graph';
import type { Search } from './search';

/** Weights closer than this count as one class of edge. */
const CLASS_RATIO = 1.6;
const MOST_CLASSES = 4;

/**
 * Cuts that send each vertex to the nearer end of one edge (the Djoković–Winkler relation), for edges that leave a random
 * vertex in different directions. In a grid, a torus or a hypercube such a cut is a plane, however the vertices are
 * numbered; random coarsening blurs planes, and moves of single vertices seldom win them back.
 */
export function* distanceCuts(search: Search, graph: Graph, most: number): Generator<Int32Array> {
  const { size, start, neighbour, weight } = graph;
  const centre = wellConnected(search, graph);
  const arcs = Array.from({ length: start[centre + 1] - start[centre] }, (_, i) => start[centre] + i);
  arcs.sort((a, b) => weight[b] - weight[a]);
  if (arcs.length === 0) return;

  // Distance counts the heaviest classes that hold the graph together, which leaves out a stencil's diagonals.
  const queue = new Int32Array(size);
  const side = new Int32Array(size);
  let strong = 0;
  let floor = 0;
  for (let classes = 1; ; classes++) {
    do strong++;
    while (
      strong < arcs.length &&
      (classes === MOST_CLASSES || weight[arcs[strong]] * CLASS_RATIO > weight[arcs[strong - 1]])
    );
    floor = Math.floor(weight[arcs[strong - 1]] / CLASS_RATIO);
    if (strong === arcs.length) break;
    search.work += arcCount(graph);
    if (spread(graph, centre, neighbour[arcs[0]], floor, side, queue) > 0.9 * size) break;
  }

  const tried: number[] = [];
  for (let i = strong - 1; i >= 0 && tried.length < most; i--) {
    const end = neighbour[arcs[i]];
    if (i < strong - 4 * most) return;
    if (tried.some((other) => inLine(search, graph, other, centre, end, floor))) continue;
    tried.push(end);
    search.work += arcCount(graph);
    spread(graph, centre, end, floor, side, queue);
    yield side.slice();
  }
}

/** The one with most neighbours of a few random vertices: one on the rim lacks some directions. */
function wellConnected(search: Search, { size, start }: Graph): number {
  let best = search.below(size);
  for (let i = 0; i < 3; i++) {
    const vertex = search.below(size);
    if (start[vertex + 1] - start[vertex] > start[best + 1] - start[best]) best = vertex;
  }
  return best;
}

/** Whether `centre` is the only common neighbour of `a` and `b`. Then their cuts are parallel. */
function inLine({ scratch }: Search, graph: Graph, a: number, centre: number, b: number, floor: number): boolean {
  const { start, neighbour, weight } = graph;
  let alone = true;
  for (let arc = start[a]; arc < start[a + 1]; arc++) if (weight[arc] >= floor) scratch[neighbour[arc]] = 1;
  for (let arc = start[b]; arc < start[b + 1]; arc++)
    if (weight[arc] >= floor && neighbour[arc] !== centre && scratch[neighbour[arc]] === 1) alone = false;
  for (let arc = start[a]; arc < start[a + 1]; arc++) scratch[neighbour[arc]] = 0;
  return alone;
}

/** Breadth first from `a` and `b` at once, over edges of at least `floor`. Gives the number of vertices reached. */
function spread(graph: Graph, a: number, b: number, floor: number, side: Int32Array, queue: Int32Array): number {
  const { size, start, neighbour, weight } = graph;
  side.fill(3);
  side[a] = 0;
  side[b] = 1;
  queue[0] = a;
  queue[1] = b;
  let reached = 2;
  for (let head = 0; head < reached; head++) {
    const vertex = queue[head];
    for (let arc = start[vertex], end = start[vertex + 1]; arc < end; arc++) {
      if (weight[arc] < floor || side[neighbour[arc]] !== 3) continue;
      side[neighbour[arc]] = side[vertex];
      queue[reached++] = neighbour[arc];
    }
  }
  for (let vertex = 0; vertex < size; vertex++) side[vertex] &= 1;
  return reached;
}
