/** The parts of a machine, as the tab names and leads to them. */
import { LEVELS, levelNoun, type Placement, pathTo, type TraceInfo } from '../../../engine/api';
import { firstAtLeast } from '../../../model/search';
import { revealLane } from '../../state/reveal';

export interface PartNames {
  ofVertex(vertex: number): string;
  /** `cn2 · package 1 · core 12`. */
  ofCore(core: number): string;
}

/** Parts within a node count from 0 in each, as `lstopo` does. */
export function partNames({ seating: { topology, names, slot, slotWidth } }: Placement): PartNames {
  const { level } = topology;
  const node = LEVELS.indexOf('node');
  const counts = new Int32Array(LEVELS.length);
  const numbers = new Int32Array(level.length);
  for (let vertex = 1; vertex < level.length; vertex++) {
    if (level[vertex] === node) counts.fill(0, node + 1);
    numbers[vertex] = counts[level[vertex]]++;
  }
  const ofVertex = (vertex: number) =>
    (level[vertex] === node && names?.[numbers[vertex]]) || `${levelNoun(LEVELS[level[vertex]])} ${numbers[vertex]}`;
  const cores = (core: number) =>
    slotWidth[core] > 1 ? `cores ${slot[core]}–${slot[core] + slotWidth[core] - 1}` : `core ${slot[core]}`;
  return { ofVertex, ofCore: (core) => [...pathTo(topology, core).map(ofVertex), cores(core)].join(' · ') };
}

/** Each rank's place in the order of the cores, and the places at which each level's parts begin. */
export function inCoreOrder({ seating: { topology }, levels }: Placement, depths: Uint8Array, coreOfRank: Int32Array) {
  const cores = coreOfRank.toSorted();
  const placeOf = coreOfRank.map((core) => firstAtLeast(cores, core));
  const blocks = levels.map(({ depth }) => {
    const firsts = topology.firstCore.filter(
      (_, vertex) => depths[vertex] === depth + 1 && LEVELS[topology.level[vertex]] !== 'core',
    );
    return [...new Set(firsts.map((core) => firstAtLeast(cores, core)))];
  });
  return { placeOf, blocks: blocks.filter((places) => places.length > 0) };
}

export function revealRank(info: TraceInfo, rank: number): void {
  const lane = info.lanes.findIndex((each) => each.kind === 'rank' && each.rank === rank);
  if (lane >= 0 && info.timeAxis !== 'none') revealLane(info, lane);
}
