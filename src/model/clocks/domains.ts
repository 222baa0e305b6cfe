import { gpuKey, gpuName } from '../gpu';
import { isContainer, ownerOf } from '../lanes';
import { NONE, type Trace } from '../trace';

/** A trace's clocks, numbered from 0 in the order of their lanes. */
export interface Domains {
  count: number;
  /** By lane. */
  clockOf: Int32Array;
}

type Lanes = Pick<Trace, 'lanes' | 'hosts'>;

/**
 * With `byRank`, ranks that seem to share a clock are each given their own, for tracers that shift every rank. So are
 * the GPUs whose keys are in `strayGpus`.
 */
export function domainsOf({ lanes }: Lanes, byRank: boolean, strayGpus?: Set<string>): Domains {
  const numbers = new Map<string, number>();
  const clockOf = new Int32Array(lanes.length);
  lanes.forEach((lane, i) => {
    if (isContainer(lane)) return;
    const isStray = lane.kind === 'gpu' && strayGpus?.has(gpuKey(lane));
    const key = isStray ? `GPU ${gpuKey(lane)}` : `${lane.clock}/${byRank ? lane.rank : NONE}`;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    clockOf[i] = numbers.get(key) as number;
  });
  // A container has no records, and goes with its first child.
  for (let i = lanes.length - 2; i >= 0; i--) if (isContainer(lanes[i])) clockOf[i] = clockOf[i + 1];
  return { count: Math.max(1, numbers.size), clockOf };
}

export interface NamedClock {
  name: string;
  /** The first lane that it stamps. */
  lane: number;
}

/** A clock is named after its host or node, or after its rank if the node has others, or after its GPU. */
export function nameClocks({ lanes, hosts }: Lanes, { clockOf }: Domains): NamedClock[] {
  const firstLanes: number[] = [];
  const mixedNodes = new Set<number>();
  lanes.forEach((lane, i) => {
    if (isContainer(lane)) return;
    firstLanes[clockOf[i]] ??= i;
    if (lane.parent !== NONE && clockOf[i] !== clockOf[lane.parent]) mixedNodes.add(lane.parent);
  });
  return firstLanes.map((lane) => {
    if (lanes[lane].kind === 'gpu') return { name: gpuName(lanes, lane), lane };
    const { parent, clock } = lanes[ownerOf(lanes, lane)];
    const isOfNode = parent !== NONE && lanes[parent].kind === 'node' && !mixedNodes.has(parent);
    return { name: hosts?.[clock] ?? lanes[isOfNode ? parent : lane].name, lane };
  });
}
