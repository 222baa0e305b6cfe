import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { TRAFFIC_KINDS } from '../../model/traffic';
import type { Matrix } from '../matrix/matrix';
import { trafficPairs } from '../traffic/pairs';
import { type TrafficPairs, type TrafficRequest, unsizedCalls } from '../traffic/results';
import type { Demand, PlacementMethod } from './machine';
import { bytesByLevel, hopBytes } from './mapping/cost';
import { mapRanks } from './mapping/mapRanks';
import { nearCurrent } from './nearCurrent';
import type { Arrangement, LevelTraffic, Placement, Weight } from './placementResult';
import { type Seating, seating } from './topology/seating';
import { LEVELS } from './topology/shape';
import { depthsOf, levelNoun, nodesOfCores, type Topology } from './topology/topology';

export interface PlacementRequest {
  /** By default of all kinds. */
  traffic: Omit<TrafficRequest, 'kinds'> & Partial<TrafficRequest>;
  /** In place of the trace's messages: those of the streamed run that it is an empty window of. */
  matrix?: Matrix;
  /** As `readTopologyText` takes it. By default the trace's own nodes. */
  topology?: string;
  method: PlacementMethod;
  /** For drawing. A dense matrix is costly to send. */
  withPairs?: boolean;
}

export const demandOf = ({ rankCount }: Trace, pairs: TrafficPairs, weight: Weight = 'bytes'): Demand => ({
  ranks: rankCount,
  source: pairs.source,
  target: pairs.target,
  bytes: pairs[weight],
});

const weightOf = ({ kinds }: TrafficPairs): Weight =>
  kinds.length > 0 && kinds.every(({ bytes }) => bytes === 0) ? 'messages' : 'bytes';

export function networkBytes(topology: Topology, { source, target, bytes }: Demand, coreOfRank: Int32Array): number {
  const nodeOfCore = nodesOfCores(topology);
  const nodeOf = coreOfRank.map((core) => nodeOfCore[core]);
  let sum = 0;
  for (let i = 0; i < bytes.length; i++) if (nodeOf[source[i]] !== nodeOf[target[i]]) sum += bytes[i];
  return sum;
}

/** The depths at which the tree divides, each named by what it divides into. */
function dividingLevels(topology: Topology): Pick<LevelTraffic, 'depth' | 'label'>[] {
  const { parent, level } = topology;
  const depths = depthsOf(topology);
  const children = new Int32Array(parent.length);
  for (const above of parent.subarray(1)) children[above]++;
  const byDepth: Set<number>[] = [];
  for (let vertex = 1; vertex < parent.length; vertex++) {
    if (children[parent[vertex]] === 1) continue;
    byDepth[depths[vertex] - 1] ??= new Set();
    byDepth[depths[vertex] - 1].add(level[vertex]);
  }
  const labels = byDepth.flatMap((levels, depth) => ({
    depth,
    label: `Between ${[...levels].map((index) => levelNoun(LEVELS[index], 2)).join(' or ')}`,
  }));
  return labels.map(({ depth, label }) => {
    // What goes between switches also goes between nodes, and is not in this row.
    if (label === 'Between nodes' && depth > labels[0].depth) return { depth, label: 'Between nodes of a switch' };
    const alike = labels.filter((other) => other.label === label);
    const tier = alike.filter((other) => other.depth >= depth).length;
    return { depth, label: alike.length > 1 ? `${label}, tier ${tier}` : label };
  });
}

export function* placeOn(
  seats: Seating,
  demand: Demand,
  traffic: Pick<TrafficPairs, 'kinds' | 'models'>,
  { weight = 'bytes', ...options }: { method: PlacementMethod; effort?: 'quick'; weight?: Weight },
): Task<Placement> {
  const { topology, current } = seats;
  const mapped = yield* mapRanks(topology, demand, { ...options, current });
  const found = mapped === current ? current : nearCurrent(topology, mapped, current);
  const arrangement = (coreOfRank: Int32Array): Arrangement => ({
    coreOfRank,
    hopBytes: hopBytes(topology, demand, coreOfRank),
    networkBytes: networkBytes(topology, demand, coreOfRank),
  });
  const before = arrangement(current);
  yield 1;
  const after = arrangement(found);
  yield 1;
  const [had, has] = [current, found].map((coreOfRank) => bytesByLevel(topology, demand, coreOfRank).byDepth);
  const bytes = had.reduce((sum, each) => sum + each, 0);
  const modelledBytes = traffic.kinds.reduce((sum, kind) => sum + (kind.isModelled ? kind[weight] : 0), 0);
  return {
    seating: seats,
    method: options.method,
    weight,
    unsizedCalls: weight === 'bytes' ? unsizedCalls(traffic) : 0,
    bytes,
    modelledBytes: Math.min(bytes, modelledBytes),
    before,
    after,
    gain: before.hopBytes > 0 ? 1 - after.hopBytes / before.hopBytes : 0,
    levels: dividingLevels(topology).map((level) => ({
      ...level,
      beforeBytes: had[level.depth],
      afterBytes: has[level.depth],
    })),
  };
}

/** Where the ranks should sit, given the traffic of a monitoring window. */
export function* placement(trace: Trace, request: PlacementRequest): Task<Placement> {
  const { traffic, matrix, topology, method, withPairs } = request;
  const seats = seating(trace, topology);
  const counted: Trace = matrix ? { ...trace, totals: [{ ...matrix, kind: 'p2p', isModelled: false }] } : trace;
  const pairs = yield* stage(trafficPairs(counted, { ...traffic, kinds: traffic.kinds ?? TRAFFIC_KINDS }), 0, 0.3);
  const weight = weightOf(pairs);
  const placed = yield* stage(placeOn(seats, demandOf(trace, pairs, weight), pairs, { method, weight }), 0.3, 1);
  return withPairs ? { ...placed, pairs } : placed;
}
