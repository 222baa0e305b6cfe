import { LaneLog } from '../../model/build/laneLog';
import { logBytes } from '../../model/build/stream/follower';
import type { PlannedLane } from '../../model/sink';
import { NONE } from '../../model/trace';

const MOST_LANES = 16;

/** The first, the middle and the last, which the search for loops tries first; then those halfway between, and so on. */
function spread(lanes: number[]): number[] {
  const places = new Set([0, lanes.length >> 1, lanes.length - 1]);
  for (let parts = 4; parts <= 2 * MOST_LANES; parts *= 2) {
    for (let part = 1; part < parts; part += 2) places.add(Math.floor((part * lanes.length) / parts));
  }
  return lanes.length === 0 ? [] : [...places].map((place) => lanes[place]);
}

/** The few lanes whose calls are kept for the whole run, to find its loops on. The least wanted give way as room runs out. */
export class LaneSample {
  /** The most wanted first. */
  readonly lanes: number[];
  /** By lane. */
  readonly logs: (LaneLog | undefined)[];
  /** From when even the one lane that was left had no room, in the reader's times. */
  fullFromNs?: number;
  private readonly middle: number;

  constructor(
    planned: PlannedLane[],
    readonly mostBytes: number,
  ) {
    const ofKinds = (...kinds: string[]) => [...planned.keys()].filter((lane) => kinds.includes(planned[lane].kind));
    const mains = ofKinds('rank', 'process');
    this.lanes = [...spread(mains), ...spread(ofKinds('thread', 'gpu'))].slice(0, MOST_LANES);
    this.middle = mains[mains.length >> 1] ?? NONE;
    this.logs = planned.map((_, lane) => (this.lanes.includes(lane) ? new LaneLog() : undefined));
  }

  /** The log to add a lane's record at `ns` to, if there is one. */
  logFor(lane: number, ns: number): LaneLog | undefined {
    const log = this.logs[lane];
    if (log === undefined || lane !== this.lanes[0] || logBytes(log) <= this.mostBytes) return log;
    this.fullFromNs ??= ns;
    return undefined;
  }

  shed(): void {
    const bytes = () => this.lanes.reduce((sum, lane) => sum + logBytes(this.logs[lane] as LaneLog), 0);
    while (this.lanes.length > 1 && bytes() > this.mostBytes) this.logs[this.lanes.pop() as number] = undefined;
  }

  /** In an order that makes the search try the lanes that it would try in the whole trace. */
  inSearchOrder(planned: PlannedLane[]): number[] {
    const sorted = this.lanes.toSorted((a, b) => a - b);
    const mains = sorted.filter((lane) => planned[lane].kind !== 'thread');
    if (!mains.includes(this.middle) || mains[mains.length >> 1] === this.middle) return sorted;
    const ordered = mains.filter((lane) => lane !== this.middle).toSpliced(mains.length >> 1, 0, this.middle);
    return [...ordered, ...sorted.filter((lane) => !mains.includes(lane))];
  }
}
