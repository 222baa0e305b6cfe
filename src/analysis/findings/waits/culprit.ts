import type { WaitCause } from '../../waits/results';
import type { Suspect } from './suspects';

/** A lane is named with the worst one if it causes at least half as much. */
const PART_OF_WORST = 0.5;
/** The work is uneven if this part of the waiting is borne by other lanes than cause it. */
const STEADY_PART = 1 / 3;

export interface Culprit {
  /** Worst first. Empty if no few lanes stand out. */
  lanes: number[];
  /** The lane that waits most, if some lanes keep waiting and others keep them waiting. */
  idlestLane?: number;
  worstLane: number;
  /** Their part of the waiting, or the worst lane's if there are none. */
  part: number;
  /** The costliest cause of the region that they cause most waiting in. */
  cause: WaitCause;
  /** The part of all the waiting that is passed on through other waits. */
  passedOn: number;
}

/** Most costly first. */
function sumsBy(causes: WaitCause[], key: 'lane' | 'name'): [key: number, ns: number][] {
  const sums = new Map<number, number>();
  for (const cause of causes) sums.set(cause[key], (sums.get(cause[key]) ?? 0) + cause.ns);
  return [...sums].sort((a, b) => b[1] - a[1]);
}

/** Lanes are to blame if they cause most of the waiting, and far more than their number would give them. */
export function culpritOf({ causes, borne }: Suspect, laneCount: number): Culprit {
  const allNs = causes.reduce((sum, { ns }) => sum + ns, 0);
  const byLane = sumsBy(causes, 'lane');
  const worst = byLane.filter(([, ns]) => ns >= PART_OF_WORST * byLane[0][1]);
  const part = worst.reduce((sum, [, ns]) => sum + ns, 0) / allNs;
  const standOut = 2 * worst.length <= laneCount && part >= 0.5 + (0.7 * worst.length) / laneCount;
  const lanes = new Set(standOut ? worst.map(([lane]) => lane) : []);
  const theirs = standOut ? causes.filter(({ lane }) => lanes.has(lane)) : causes;
  const [[region]] = sumsBy(theirs, 'name');
  const oneSided = byLane.reduce((sum, [lane, ns]) => sum + Math.max(0, ns / allNs - borne[lane]), 0);
  return {
    lanes: [...lanes],
    idlestLane:
      oneSided >= STEADY_PART ? borne.reduce((most, own, lane) => (own > borne[most] ? lane : most), 0) : undefined,
    worstLane: byLane[0][0],
    part: standOut ? part : byLane[0][1] / allNs,
    cause: theirs.find(({ name }) => name === region) as WaitCause,
    passedOn: causes.reduce((sum, { passedOnNs }) => sum + passedOnNs, 0) / allNs,
  };
}
