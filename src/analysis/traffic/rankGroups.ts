import { NONE, type Trace } from '../../model/trace';

/** A number takes that many ranks in a row as a node. */
export type RankGrouping = 'rank' | 'node' | number;

export interface RankGroups {
  /** By rank. Groups are numbered in the order of their first ranks. */
  groupOf: Int32Array;
  names: string[];
}

/** Nothing if each rank is to stay by itself, or the trace does not say where every rank ran. */
export function rankGroups(
  { lanes, rankCount }: Pick<Trace, 'lanes' | 'rankCount'>,
  by: RankGrouping = 'rank',
): RankGroups | undefined {
  if (typeof by === 'number' && by > 1) {
    const groupOf = Int32Array.from({ length: rankCount }, (_, rank) => Math.floor(rank / by));
    const name = (group: number) => `Ranks ${group * by}–${Math.min(rankCount, (group + 1) * by) - 1}`;
    return { groupOf, names: Array.from({ length: Math.ceil(rankCount / by) }, (_, group) => name(group)) };
  }
  if (by !== 'node') return undefined;
  const nodeOfLane = new Int32Array(lanes.length);
  const nodeOfRank = new Int32Array(rankCount).fill(NONE);
  lanes.forEach(({ kind, parent, rank }, lane) => {
    nodeOfLane[lane] = kind === 'node' ? lane : parent === NONE ? NONE : nodeOfLane[parent];
    if (nodeOfRank[rank] === NONE) nodeOfRank[rank] = nodeOfLane[lane];
  });
  if (nodeOfRank.includes(NONE)) return undefined;
  const groupOfNode = new Map([...new Set(nodeOfRank)].map((node, group) => [node, group]));
  return {
    groupOf: nodeOfRank.map((node) => groupOfNode.get(node) as number),
    names: [...groupOfNode.keys()].map((node) => lanes[node].name),
  };
}
