import { type Lane, NONE } from './trace';

const MOST_LANE_DEPTH = 64;

/** Whether lanes that a file lists are in depth-first order, each with a key of its own. */
export function isLaneTree(lanes: Pick<Lane, 'key' | 'parent'>[]): boolean {
  const path: number[] = [];
  const isDepthFirst = lanes.every(({ parent }, lane) => {
    while (path.length > 0 && path.at(-1) !== parent) path.pop();
    return (path.length > 0 || parent === NONE) && path.push(lane) <= MOST_LANE_DEPTH;
  });
  return isDepthFirst && new Set(lanes.map(({ key }) => key)).size === lanes.length;
}
