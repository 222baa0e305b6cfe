import { arcCount, type Graph, membersByGroup, pick, sequence, subgraph } from './graph';
import type { Search, Steps } from './search';
import type { Tree } from './tree';

/** By vertex: its part, with no more in a part than its capacity. Capacities fall, and their sum is enough. */
export type Partitioner = (graph: Graph, capacities: number[]) => Steps<Int32Array>;

/** By vertex: its core. The graph is shared out among the root's children, each share among that child's, and so on. */
export function* mapTopDown(search: Search, tree: Tree, graph: Graph, partitioner: Partitioner): Steps<Int32Array> {
  const coreOf = new Int32Array(graph.size);
  function* place(piece: Graph, vertices: Int32Array, within: number): Steps<void> {
    const at = piece.size === tree.capacity[within] ? within : bestHome(tree, within, piece.size).vertex;
    const children = largestFirst(tree, at);
    if (children.length === 0 || children.length === tree.capacity[at]) {
      for (let i = 0; i < piece.size; i++) coreOf[vertices[i]] = tree.firstCore[at] + i;
      return;
    }
    const capacities = children.map((child) => tree.capacity[child]);
    const shares = membersByGroup(yield* partitioner(piece, capacities), children.length);
    search.work += arcCount(piece);
    for (let i = 0; i < children.length; i++)
      if (shares[i].length > 0)
        yield* place(subgraph(piece, shares[i], search.scratch), pick(vertices, shares[i]), children[i]);
  }
  yield* place(graph, sequence(graph.size), 0);
  return coreOf;
}

const largestFirst = (tree: Tree, vertex: number): number[] =>
  tree.children(vertex).sort((a, b) => tree.capacity[b] - tree.capacity[a]);

/** Of the subtrees that hold all of `ranks`, the one in which they would be nearest to each other. */
function bestHome(tree: Tree, vertex: number, ranks: number): { vertex: number; hops: number } {
  let best = { vertex, hops: Infinity };
  for (const child of tree.children(vertex)) {
    if (tree.capacity[child] < ranks) continue;
    const home = bestHome(tree, child, ranks);
    if (home.hops < best.hops) best = home;
  }
  return best.hops < Infinity ? best : { vertex, hops: packedHops(tree, vertex, ranks, ranks) };
}

/** The hops below `vertex` between all pairs of `all` ranks, if `ranks` of them are packed there. */
function packedHops(tree: Tree, vertex: number, ranks: number, all: number): number {
  let hops = 0;
  for (const child of largestFirst(tree, vertex)) {
    const taken = Math.min(ranks, tree.capacity[child]);
    if (taken === 0) break;
    hops +=
      taken * (all - taken) + (tree.leaves[tree.firstCore[child]] === child ? 0 : packedHops(tree, child, taken, all));
    ranks -= taken;
  }
  return hops;
}

/** How many of the capacities, from the first, hold `size`. */
export function fewestParts(capacities: number[], size: number): number {
  let parts = 0;
  for (let held = 0; held < size; ) held += capacities[parts++];
  return parts;
}
