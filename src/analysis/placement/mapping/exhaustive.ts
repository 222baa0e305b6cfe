import type { Graph } from './graph';
import type { Paths } from './layout';
import type { Tree } from './tree';

const MOST_CORES = 64;
const MOST_PLACEMENTS = 70_000;

/** Whether `tryAll` takes only milliseconds. Cores with one parent are alike, so a placement picks parents. */
export function fewPlacements({ parent, leaves }: Tree, ranks: number): boolean {
  if (leaves.length > MOST_CORES) return false;
  const parents = new Set(leaves.map((leaf) => parent[leaf])).size;
  let placements = 1;
  for (let rank = 0; rank < ranks; rank++) placements *= Math.min(parents, leaves.length - rank);
  return placements <= MOST_PLACEMENTS;
}

/** The best of all placements, by branch and bound. */
export function tryAll(paths: Paths, graph: Graph, current: Int32Array): Int32Array {
  const { tree } = paths;
  const { parent, leaves } = tree;
  const { size, start, neighbour, weight } = graph;
  const coreOf = new Int32Array(size);
  const taken = new Uint8Array(leaves.length);
  let best = current;
  let least = paths.cost(graph, current);
  const place = (vertex: number, cost: number): void => {
    if (cost >= least) return;
    if (vertex === size) {
      [best, least] = [coreOf.slice(), cost];
      return;
    }
    for (let core = 0, lastParent = -1; core < leaves.length; core++) {
      if (taken[core] || parent[leaves[core]] === lastParent) continue;
      lastParent = parent[leaves[core]];
      let added = 0;
      for (let arc = start[vertex]; arc < start[vertex + 1]; arc++)
        if (neighbour[arc] < vertex) added += weight[arc] * tree.hops(leaves[core], leaves[coreOf[neighbour[arc]]]);
      coreOf[vertex] = core;
      taken[core] = 1;
      place(vertex + 1, cost + added);
      taken[core] = 0;
    }
  };
  place(0, 0);
  return best;
}
