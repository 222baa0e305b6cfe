import type { LaneKind, Trace } from '../../model/trace';
import { LaneTime } from '../efficiency/laneTime';
import { ALL_TIME, ofRanges, type Stretches } from '../efficiency/stretches';
import { burstValues } from './burstValues';
import type { BurstMeasure } from './results';

export interface LaneBursts extends Stretches {
  measure: BurstMeasure;
  values: Float32Array;
}

const THREAD_KINDS: LaneKind[] = ['rank', 'process', 'thread'];

/** Every pan and every brush asks again, so a lane's bursts are kept, with the values of the last measure: 20 bytes each. */
const kept = new WeakMap<Trace, Map<number, LaneBursts>>();

export function laneBursts(trace: Trace, lane: number, measure: BurstMeasure): LaneBursts {
  const byLane = kept.get(trace) ?? new Map<number, LaneBursts>();
  kept.set(trace, byLane);
  const known = byLane.get(lane);
  if (known?.measure === measure) return known;
  const isThread = THREAD_KINDS.includes(trace.lanes[lane].kind);
  const { startNs, endNs } = known ?? (isThread ? new LaneTime(trace, lane, ALL_TIME).bursts() : ofRanges([]));
  const bursts = { startNs, endNs, measure, values: burstValues(trace, lane, { startNs, endNs }, measure) };
  byLane.set(lane, bursts);
  return bursts;
}
