import type { Demand, Machine } from '../machine';
import { Tree } from './tree';

/** The sum over all traffic of its bytes times the tree edges between its two cores. */
export const hopBytes = (machine: Machine, demand: Demand, coreOfRank: ArrayLike<number>): number =>
  hopBytesOfEntries(new Tree(machine), demand, coreOfRank, 0, demand.bytes.length);

export function hopBytesOfEntries(
  tree: Tree,
  { source, target, bytes }: Demand,
  coreOfRank: ArrayLike<number>,
  from: number,
  to: number,
): number {
  const { leaves } = tree;
  let sum = 0;
  for (let i = from; i < to; i++)
    sum += bytes[i] * tree.hops(leaves[coreOfRank[source[i]]], leaves[coreOfRank[target[i]]]);
  return sum;
}

export interface LevelBytes {
  /** By the depth of the two cores' common ancestor, so the first crosses the root. As long as the deepest core is deep. */
  byDepth: number[];
  /** What ranks send to themselves. */
  self: number;
}

export function bytesByLevel(
  machine: Machine,
  { source, target, bytes }: Demand,
  coreOfRank: ArrayLike<number>,
): LevelBytes {
  const tree = new Tree(machine);
  const { leaves } = machine;
  const byDepth = new Array<number>(leaves.reduce((most, leaf) => Math.max(most, tree.depth[leaf]), 0)).fill(0);
  let self = 0;
  for (let i = 0; i < bytes.length; i++) {
    const from = leaves[coreOfRank[source[i]]];
    const to = leaves[coreOfRank[target[i]]];
    if (from === to) self += bytes[i];
    else byDepth[tree.depth[tree.commonAncestor(from, to)]] += bytes[i];
  }
  return { byDepth, self };
}
