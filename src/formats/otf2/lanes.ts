import { checkLimit } from '../../model/limits';
import { pushTo } from '../../model/lists';
import type { PlannedLane } from '../../model/sink';
import { type LaneKind, type Name, NONE } from '../../model/trace';
import { UNDEFINED } from './cursor';
import type { Definitions, Location, LocationId } from './definitions';

export interface LanePlan {
  lanes: PlannedLane[];
  laneOfLocation: Map<LocationId, number>;
  /** By world rank; `NONE` for a rank whose location is not defined. */
  laneOfRank: number[];
}

/** A rank, or another process, with its locations: the main one first. */
interface Process {
  key: string;
  name: string;
  rank: number;
  group: number;
  locations: Location[];
}

const OUTSIDE_MPI: Name = { text: 'Outside MPI', category: 'compute' };
const KIND_OF_TYPE: Record<number, LaneKind> = { 2: 'gpu', 3: 'metric' };
const DEEPEST_SYSTEM_TREE = 64;

/** Ranks come from MPI's group of locations, never from ids or names. A GPU belongs to the process that created it. */
function findProcesses(all: Definitions): Process[] {
  const processes: Process[] = [];
  const ofGroup = new Map<number, Process>();
  const placed = new Set<LocationId>();
  all.world.forEach((id, rank) => {
    const main = all.locations.get(id);
    if (!main || placed.has(id)) return;
    placed.add(id);
    processes.push({ key: `r${rank}`, name: `Rank ${rank}`, rank, group: main.group, locations: [main] });
    if (!ofGroup.has(main.group)) ofGroup.set(main.group, processes[processes.length - 1]);
  });
  const others = [...all.locations.values()].filter(({ id }) => !placed.has(id));
  for (const location of others.sort((a, b) => a.type - b.type || Number(BigInt(a.id) - BigInt(b.id)))) {
    const group = all.locationGroups.get(location.group);
    const process = ofGroup.get(location.group) ?? ofGroup.get(group?.creator ?? UNDEFINED);
    if (process) process.locations.push(location);
    else {
      const name = all.strings.get(group?.name ?? UNDEFINED) || `Process ${location.group}`;
      processes.push({ key: `p${location.group}`, name, rank: NONE, group: location.group, locations: [location] });
      ofGroup.set(location.group, processes[processes.length - 1]);
    }
  }
  return processes;
}

/** The system tree's nearest entry of class "node" above a process, or else its parent. */
function nodeOf(all: Definitions, { group }: Process): number {
  const parent = all.locationGroups.get(group)?.systemNode ?? UNDEFINED;
  for (let id = parent, depth = 0; depth < DEEPEST_SYSTEM_TREE; depth++) {
    const entry = all.systemNodes.get(id);
    if (!entry) break;
    if (all.strings.get(entry.className) === 'node') return id;
    id = entry.parent;
  }
  return all.systemNodes.has(parent) ? parent : UNDEFINED;
}

/** Nodes come in the order of their first ranks. */
export function planLanes(all: Definitions): LanePlan {
  checkLimit('lanes', Math.max(all.locations.size, all.world.length));
  const byNode = new Map<number, Process[]>();
  for (const process of findProcesses(all)) {
    const node = nodeOf(all, process);
    pushTo(byNode, node, process);
  }
  const nodeName = (node: number) => all.strings.get(all.systemNodes.get(node)?.name ?? UNDEFINED) || `Node ${node}`;

  const plan: LanePlan = { lanes: [], laneOfLocation: new Map(), laneOfRank: all.world.map(() => NONE) };
  const add = (lane: Omit<PlannedLane, 'job'>) => plan.lanes.push({ ...lane, job: 0 }) - 1;
  let clock = 0;
  for (const [node, processes] of byNode) {
    const container = { key: `n${node}`, name: nodeName(node), parent: NONE, rank: NONE, clock };
    const parent = node === UNDEFINED ? NONE : add({ ...container, kind: 'node' });
    for (const { key, name, rank, locations } of processes) {
      const [main, ...threads] = locations;
      const kind = rank === NONE ? (KIND_OF_TYPE[main.type] ?? 'process') : 'rank';
      const own = add({ key, name, kind, parent, rank, clock, rest: rank === NONE ? undefined : OUTSIDE_MPI });
      plan.laneOfLocation.set(main.id, own);
      if (rank !== NONE) plan.laneOfRank[rank] = own;
      threads.forEach((location, i) => {
        const kind = KIND_OF_TYPE[location.type] ?? 'thread';
        const name = all.strings.get(location.name) || `${kind === 'metric' ? 'Metric' : 'Thread'} ${i + 1}`;
        plan.laneOfLocation.set(location.id, add({ key: `${key}t${i + 1}`, name, kind, parent: own, rank, clock }));
      });
      if (node === UNDEFINED) clock++;
    }
    if (node !== UNDEFINED) clock++;
  }
  return plan;
}
