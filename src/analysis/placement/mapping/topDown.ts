import { arcCount, type Graph, membersByGroup, pick, sequence, subgraph } from './graph';
import type { Search, Steps } from './search';
import type { Tree } from './tree';

/** By vertex: its part, with no more in a part than its capacity. Capacities fall, and their sum is enough. */
export type Partitioner = (graph: Graph, capacities: number[]) => Steps<Int32Array>;

/** By vertex: its core. The graph is shared out among the root's children, each share among that child's, and so on. */
export function* mapTopDown(search: Search, tree: Tree, graph: Graph, partitioner: Partitioner): Steps<Int32Array> {
  const coreOf = new Int32Array(graph.size);
  function* place(piece: Graph, vertices: Int32Array, at: number): Steps<void> {
    const children = tree.children(at);
    if (children.length === tree.capacity[at] || piece.size === 1) {
      for (let i = 0; i < piece.size; i++) coreOf[vertices[i]] = tree.firstCore[at] + i;
      return;
    }
    children.sort((a, b) => tree.capacity[b] - tree.capacity[a]);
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

/** How many of the capacities, from the first, hold `size`. */
export function fewestParts(capacities: number[], size: number): number {
  let parts = 0;
  for (let held = 0; held < size; ) held += capacities[parts++];
  return parts;
}
