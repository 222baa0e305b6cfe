/**
 * Neighbours of equal shape can trade all their ranks at no cost, so a mapper's choice among them is arbitrary. This
 * makes it for the user: ranks stay where they are if they can, and the spare nodes are the last ones.
 */
import { pushTo } from '../../model/lists';
import { ranksOfCores, type Topology } from './topology/topology';

/** By vertex: a number that is the same for subtrees that are alike. */
function shapeNumbers({ level }: Topology, childrenOf: Map<number, number[]>): Int32Array {
  const shape = new Int32Array(level.length);
  const known = new Map<string, number>();
  for (let vertex = level.length - 1; vertex >= 0; vertex--) {
    const children = childrenOf.get(vertex);
    if (!children) continue;
    const key = `${level[vertex]}:${children.map((child) => shape[child])}`;
    if (!known.has(key)) known.set(key, known.size + 1);
    shape[vertex] = known.get(key) as number;
  }
  return shape;
}

/** Has the hop-bytes of `found`, and the same traffic at each level. */
export function nearCurrent(topology: Topology, found: Int32Array, current: Int32Array): Int32Array {
  const { parent, firstCore, endCore } = topology;
  const childrenOf = new Map<number, number[]>();
  for (let vertex = 1; vertex < parent.length; vertex++) pushTo(childrenOf, parent[vertex], vertex);
  const shape = shapeNumbers(topology, childrenOf);
  const rankOf = ranksOfCores(topology, found);
  const childOfCore = new Int32Array(rankOf.length);

  /** For each child, the neighbour that takes its ranks: greedily, by how many of them that has now. */
  const trades = (vertex: number, children: number[]): Map<number, number> => {
    for (const child of children) childOfCore.fill(child, firstCore[child], endCore[child]);
    const overlaps: { from: number; to: number; ranks: number }[] = [];
    const [used, empty]: number[][] = [[], []];
    for (const from of children) {
      const ranks = rankOf.subarray(firstCore[from], endCore[from]).filter((rank) => rank >= 0);
      (ranks.length > 0 ? used : empty).push(from);
      const counts = new Map<number, number>();
      for (const rank of ranks) {
        const core = current[rank];
        if (core < firstCore[vertex] || core >= endCore[vertex] || shape[childOfCore[core]] !== shape[from]) continue;
        counts.set(childOfCore[core], (counts.get(childOfCore[core]) ?? 0) + 1);
      }
      for (const [to, count] of counts) overlaps.push({ from, to, ranks: count });
    }
    const free = new Map<number, number[]>();
    const needed = new Map<number, number>();
    for (const child of children) pushTo(free, shape[child], child);
    for (const child of used) needed.set(shape[child], (needed.get(shape[child]) ?? 0) + 1);
    const open = new Set([...free].flatMap(([number, alike]) => alike.slice(0, needed.get(number) ?? 0)));
    const targets = new Map<number, number>();
    for (const { from, to } of overlaps.sort((a, b) => b.ranks - a.ranks)) {
      if (!targets.has(from) && open.delete(to)) targets.set(from, to);
    }
    const taken = new Set(targets.values());
    for (const [number, alike] of free) free.set(number, alike.filter((child) => !taken.has(child)).reverse());
    for (const from of [...used, ...empty]) {
      if (!targets.has(from)) targets.set(from, free.get(shape[from])?.pop() as number);
    }
    return targets;
  };

  // A parent comes before its children here, so each trades among ranks that have reached it.
  for (const [vertex, children] of childrenOf) {
    const first = firstCore[vertex];
    const had = rankOf.slice(first, endCore[vertex]);
    if (children.length === 1 || had.every((rank) => rank < 0)) continue;
    for (const [from, to] of trades(vertex, children)) {
      rankOf.set(had.subarray(firstCore[from] - first, endCore[from] - first), firstCore[to]);
    }
  }
  const coreOfRank = new Int32Array(found.length);
  for (const [core, rank] of rankOf.entries()) if (rank >= 0) coreOfRank[rank] = core;
  return coreOfRank;
}
