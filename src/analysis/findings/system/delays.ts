/** What the system findings share: delays of threads, and how to cost and to show them. */
import { pushTo } from '../../../model/lists';
import type { TimeRange } from '../../../model/scope';
import { firstAbove } from '../../../model/search';
import type { Trace } from '../../../model/trace';
import { closeGaps, lengthNs, overlapNs } from '../../phases/ranges';
import type { FindingView } from '../finding';

/** Two or three of a scheduler's time slices, or a seek of a spinning disk: anything shorter is ordinary. */
export const LONG_NS = 10e6;

/** A stretch of one thread, `lostNs` of which is charged to a finding. */
export interface Delay extends TimeRange {
  lane: number;
  lostNs: number;
}

export interface Victim<D extends Delay> {
  lane: number;
  delays: D[];
  lostNs: number;
  worst: D;
  /** How many other threads were delayed. */
  others: number;
}

/** Threads are delayed side by side, so a sum over them could exceed the run. A finding costs what one thread loses. */
export function worstHit<D extends Delay>(all: D[]): Victim<D> | undefined {
  const byLane = new Map<number, D[]>();
  for (const delay of all) if (delay.lostNs > 0) pushTo(byLane, delay.lane, delay);
  const victims = [...byLane].map(([lane, delays]) => ({
    lane,
    delays,
    lostNs: delays.reduce((sum, { lostNs }) => sum + lostNs, 0),
    worst: delays.reduce((a, b) => (b.lostNs > a.lostNs ? b : a)),
    others: byLane.size - 1,
  }));
  return victims.sort((a, b) => b.lostNs - a.lostNs)[0];
}

/** Gives the time within a range that any of `ranges`, in any order, covers. */
export function coverage(ranges: TimeRange[]): (range: TimeRange) => number {
  const merged = closeGaps(
    ranges.toSorted((a, b) => a.startNs - b.startNs),
    0,
  );
  const endsNs = merged.map(({ endNs }) => endNs);
  return (range) => {
    let ns = 0;
    for (let i = firstAbove(endsNs, range.startNs); merged[i]?.startNs < range.endNs; i++) {
      ns += overlapNs(merged[i], range);
    }
    return ns;
  };
}

/** Whether records went missing in a range. A lost exit or completion makes two short things look like a long one. */
export function doubt({ losses = [] }: Trace): (range: TimeRange) => boolean {
  const lostNs = coverage(losses.map(({ startNs, endNs }) => ({ startNs, endNs: endNs + 1 })));
  return (range) => lostNs(range) > 0;
}

/** Selects a range on some lanes, with room around it. */
export function around({ durationNs }: Trace, range: TimeRange, lanes: number[]): Omit<FindingView, 'label'> {
  const { startNs, endNs } = range;
  const spareNs = Math.max(1000, lengthNs(range) / 2);
  const window = { startNs: Math.max(0, startNs - spareNs), endNs: Math.min(durationNs, endNs + spareNs) };
  return { window, range: { startNs, endNs }, lanes };
}
