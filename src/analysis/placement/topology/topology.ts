import { formatCount } from '../../../model/quantities';
import type { Machine } from '../machine';
import { LEVELS, type Level, type Shape } from './shape';

/** A machine whose parts have names. The root stands for the whole, and has no level. */
export interface Topology extends Machine {
  /** By vertex: its place in `LEVELS`, or -1 for the root. */
  level: Int8Array;
  /** By vertex: the first of the cores below it, and the end of them. */
  firstCore: Int32Array;
  endCore: Int32Array;
  /** By node: its vertex. */
  nodes: Int32Array;
}

export function expand(shapes: Shape[]): Topology {
  const [parent, level, firstCore, endCore] = [[-1], [-1], [0], [0]];
  const [leaves, nodes]: number[][] = [[], []];
  const add = (neighbours: Shape[], above: number): void => {
    for (const shape of neighbours) {
      for (let i = 0; i < shape.count; i++) {
        const vertex = parent.push(above) - 1;
        level.push(LEVELS.indexOf(shape.level));
        firstCore.push(leaves.length);
        endCore.push(0);
        if (shape.level === 'node') nodes.push(vertex);
        if (shape.holds.length === 0) leaves.push(vertex);
        add(shape.holds, vertex);
      }
    }
    endCore[above] = leaves.length;
  };
  add(shapes, 0);
  return {
    parent: Int32Array.from(parent),
    leaves: Int32Array.from(leaves),
    level: Int8Array.from(level),
    firstCore: Int32Array.from(firstCore),
    endCore: Int32Array.from(endCore),
    nodes: Int32Array.from(nodes),
  };
}

/** By vertex; 0 for the root. */
export function depthsOf({ parent }: Machine): Uint8Array {
  const depths = new Uint8Array(parent.length);
  for (let vertex = 1; vertex < parent.length; vertex++) depths[vertex] = depths[parent[vertex]] + 1;
  return depths;
}

/** The vertices above a core, from the top down, without the root. */
export function pathTo({ parent, leaves }: Machine, core: number): number[] {
  const path: number[] = [];
  for (let vertex = parent[leaves[core]]; vertex > 0; vertex = parent[vertex]) path.unshift(vertex);
  return path;
}

/** By core. */
export function nodesOfCores({ leaves, nodes, firstCore, endCore }: Topology): Int32Array {
  const nodeOf = new Int32Array(leaves.length);
  for (const [node, vertex] of nodes.entries()) nodeOf.fill(node, firstCore[vertex], endCore[vertex]);
  return nodeOf;
}

/** By core: its rank, or -1 if it is spare. */
export function ranksOfCores({ leaves }: Machine, coreOfRank: Int32Array): Int32Array {
  const rankOf = new Int32Array(leaves.length).fill(-1);
  for (const [rank, core] of coreOfRank.entries()) rankOf[core] = rank;
  return rankOf;
}

export function levelNoun(level: Level, count = 1): string {
  const noun = level === 'numa' ? 'NUMA domain' : /^l\d$/.test(level) ? `${level.toUpperCase()} cache` : level;
  return count === 1 ? noun : `${noun}${level === 'switch' ? 'es' : 's'}`;
}

/** The whole machine: `4 nodes, 8 packages, 64 cores`. */
export function describeTopology({ level }: Topology): string {
  const counts = new Map<Level, number>();
  for (const index of level.subarray(1)) counts.set(LEVELS[index], (counts.get(LEVELS[index]) ?? 0) + 1);
  return [...counts]
    .sort(([a], [b]) => Number(a === 'core') - Number(b === 'core'))
    .map(([name, count]) => `${formatCount(count)} ${levelNoun(name, count)}`)
    .join(', ');
}
