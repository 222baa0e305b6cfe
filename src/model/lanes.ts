import { type Lane, NONE } from './trace';

/** Compares names with the numbers in them taken as numbers: node2 before node10. */
export function naturalOrder(a: string, b: string): number {
  const [partsA, partsB] = [a, b].map((name) => name.split(/(\d+)/));
  for (let i = 0; i < Math.min(partsA.length, partsB.length); i++) {
    if (partsA[i] === partsB[i]) continue;
    return (i % 2 === 1 && Number(partsA[i]) - Number(partsB[i])) || (partsA[i] < partsB[i] ? -1 : 1);
  }
  return partsA.length - partsB.length;
}

/** Nodes and groups only hold other lanes. */
export const isContainer = ({ kind }: Pick<Lane, 'kind'>): boolean => kind === 'node' || kind === 'group';

/** The lane of the rank or process that a lane is, or belongs to. */
export function ownerOf(lanes: readonly Pick<Lane, 'kind' | 'parent'>[], lane: number): number {
  const { parent } = lanes[lane];
  return parent === NONE || isContainer(lanes[parent]) ? lane : parent;
}

/** A lane's name as it reads outside the tree: a thread is named with its rank. */
export function fullLaneName(lanes: readonly Pick<Lane, 'kind' | 'parent' | 'name'>[], lane: number): string {
  const owner = ownerOf(lanes, lane);
  return owner === lane ? lanes[lane].name : `${lanes[owner].name} · ${lanes[lane].name}`;
}
