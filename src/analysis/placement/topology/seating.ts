/** The machine to place a trace's ranks on, and where they sit on it now. */
import { pushTo } from '../../../model/lists';
import { counted, formatCount } from '../../../model/quantities';
import { type Lane, NONE, type Trace } from '../../../model/trace';
import { LEVELS, nested, type Shape } from './shape';
import { readTopologyText } from './text';
import { expand, type Topology } from './topology';

type Lanes = Pick<Trace, 'lanes' | 'rankCount'>;

export interface Seating {
  topology: Topology;
  /** By rank: its core. */
  current: Int32Array;
  /** Whether `current` is where the trace says that the ranks ran. If not, rank r has core r. */
  isRecorded: boolean;
  /** The trace gives each rank's node but not its core, and the machine has parts within a node. */
  assumesCores?: boolean;
  /** By node: the name that the trace gives it, which may be any text. */
  names?: string[];
  /** By core: the first of its node's logical cores that it stands for, and how many. */
  slot: Int32Array;
  slotWidth: Int32Array;
  /** The most threads that the trace shows in one rank. */
  threads: number;
}

interface RecordedNode {
  lane: Lane;
  ranks: Lane[];
  /** Whether each rank was bound to a core of its own. They are then in the order of those. */
  isBound: boolean;
}

/** None, unless the node of every rank is known. */
export function recordedNodes({ lanes, rankCount }: Lanes): RecordedNode[] {
  const byNode = new Map<number, Lane[]>();
  const placed = new Set<number>();
  for (const lane of lanes) {
    if (lane.kind !== 'rank' || lane.rank === NONE || lane.rank >= rankCount) continue;
    let node = lane.parent;
    while (node !== NONE && lanes[node].kind !== 'node') node = lanes[node].parent;
    // Several applications in one trace each have a rank 0. The first is the one that is placed.
    if (node === NONE || placed.has(lane.rank)) continue;
    placed.add(lane.rank);
    pushTo(byNode, node, lane);
  }
  if (placed.size < rankCount) return [];
  return [...byNode].map(([node, ranks]) => {
    const isBound = new Set(ranks.map(({ core }) => core).filter((core) => core !== undefined)).size === ranks.length;
    ranks.sort((a, b) => (isBound ? (a.core ?? 0) - (b.core ?? 0) : a.rank - b.rank));
    return { lane: lanes[node], ranks, isBound };
  });
}

function mostThreads({ lanes }: Lanes): number {
  const others = new Int32Array(lanes.length);
  for (const { kind, parent } of lanes) if (kind === 'thread' && lanes[parent]?.kind === 'rank') others[parent]++;
  return 1 + others.reduce((most, count) => Math.max(most, count), 0);
}

/**
 * Each node has as many seats as it had ranks. Cores that the run left idle may have been left for threads, memory or
 * another job, so ranks only trade places.
 */
function ownSeating(trace: Lanes, nodes: RecordedNode[]): Seating {
  if (nodes.length === 0) {
    throw new Error('The input does not say which nodes its ranks ran on. Give a topology, such as 4x2x8.');
  }
  const shapes = nodes.flatMap(({ ranks }): Shape[] => nested([['node', 1]], nested([['core', ranks.length]])));
  const [current, slot, slotWidth] = [0, 0, 0].map(() => new Int32Array(trace.rankCount));
  const threads = mostThreads(trace);
  let seat = 0;
  for (const { lane, ranks, isBound } of nodes) {
    const cores = lane.cores ?? Number.POSITIVE_INFINITY;
    // A rank that was free to use several cores keeps its share of them.
    const share = lane.cores ? Math.max(1, Math.floor(cores / ranks.length)) : threads;
    for (const [i, { rank, core = 0 }] of ranks.entries()) {
      current[rank] = seat;
      slot[seat] = isBound ? core : (i * share) % cores;
      slotWidth[seat++] = isBound ? 1 : share;
    }
  }
  const names = nodes.map(({ lane }) => lane.name);
  return { topology: expand(shapes), current, isRecorded: true, names, slot, slotWidth, threads };
}

/** The recorded placement on a given machine, if it has as many nodes and each has room. */
function recordedCores({ nodes, firstCore, endCore }: Topology, recorded: RecordedNode[], rankCount: number) {
  if (recorded.length !== nodes.length) return undefined;
  const current = new Int32Array(rankCount);
  for (const [node, { ranks, isBound }] of recorded.entries()) {
    const first = firstCore[nodes[node]];
    const room = endCore[nodes[node]] - first;
    if (ranks.length > room) return undefined;
    const keepsCores = isBound && ranks.every(({ core = 0 }) => core < room);
    for (const [i, { rank, core = 0 }] of ranks.entries()) current[rank] = first + (keepsCores ? core : i);
  }
  return current;
}

const hasParts = ({ parent, leaves, level }: Topology): boolean =>
  leaves.some((leaf) => LEVELS[level[parent[leaf]]] !== 'node');

function checkRoom({ leaves, nodes }: Topology, rankCount: number): void {
  if (leaves.length >= rankCount) return;
  const needed = Math.ceil((rankCount * nodes.length) / leaves.length);
  const advice =
    nodes.length === 1
      ? `It is one node: put the number of nodes in front of it, as in ${needed}x.`
      : `It takes ${formatCount(needed)} such nodes.`;
  throw new Error(
    `The topology has ${counted(leaves.length, 'core')}, too few for ${counted(rankCount, 'rank')}. ${advice}`,
  );
}

/** With no text, on the trace's own nodes. */
export function seating(trace: Lanes, text?: string): Seating {
  const { rankCount } = trace;
  if (rankCount === 0) throw new Error('The input has no MPI ranks to place.');
  const recorded = recordedNodes(trace);
  if (text === undefined) return ownSeating(trace, recorded);
  const topology = expand(readTopologyText(text));
  checkRoom(topology, rankCount);
  const current = recordedCores(topology, recorded, rankCount);
  const slot = new Int32Array(topology.leaves.length);
  for (const node of topology.nodes) {
    const first = topology.firstCore[node];
    for (let core = first; core < topology.endCore[node]; core++) slot[core] = core - first;
  }
  return {
    topology,
    current: current ?? Int32Array.from({ length: rankCount }, (_, rank) => rank),
    isRecorded: current !== undefined,
    assumesCores: current && hasParts(topology) && recorded.some(({ isBound }) => !isBound),
    names: recorded.length === topology.nodes.length ? recorded.map(({ lane }) => lane.name) : undefined,
    slot,
    slotWidth: new Int32Array(slot.length).fill(1),
    threads: mostThreads(trace),
  };
}
