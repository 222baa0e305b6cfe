/** A machine as a tree. Its leaves are cores, numbered from the left, and a rank takes one. */
export interface Machine {
  /** By vertex, in depth-first order from the root: its parent, or -1. Leaves need not be equally deep. */
  parent: Int32Array;
  /** By core: its vertex. */
  leaves: Int32Array;
}

/** Directed and sparse. A pair may come twice, and a rank may send to itself. */
export interface Demand {
  ranks: number;
  source: Int32Array;
  target: Int32Array;
  bytes: Float64Array;
}

export const PLACEMENT_METHODS = ['multilevel', 'treematch'] as const;

export type PlacementMethod = (typeof PLACEMENT_METHODS)[number];

/** `arity` is by level, from the root down. */
export function evenMachine(arity: number[]): Machine {
  const [parent, leaves]: number[][] = [[], []];
  const add = (above: number, level: number): void => {
    const vertex = parent.push(above) - 1;
    if (level === arity.length) leaves.push(vertex);
    else for (let child = 0; child < arity[level]; child++) add(vertex, level + 1);
  };
  add(-1, 0);
  return { parent: Int32Array.from(parent), leaves: Int32Array.from(leaves) };
}
