/** What the packets of one writer carry over to its later ones. It is plain data, which a part takes along. */

import { NONE } from '../../model/trace';
import { BOOT_TIME, isPrivateClock, type Snapshot, Stamp } from './clocks';
import { WORD } from './wire';

/**
 * V8 compiles anew all that uses a field when it first holds a fraction or a large number. So such fields start as NaN,
 * and copies are made by the same constructors, whichever thread the original came from.
 */
class PrivateClock {
  /** Its reading in the snapshot, and the same instant on a shared clock. */
  high = Number.NaN;
  low = Number.NaN;
  readonly anchor = new Stamp();
  unitNs = Number.NaN;
  isIncremental = false;
  /** Since the snapshot. */
  ticks = Number.NaN;

  constructor({ high, low, anchor, unitNs, isIncremental, ticks }: PrivateClock) {
    Object.assign(this, { high, low, unitNs, isIncremental, ticks });
    Object.assign(this.anchor, anchor);
  }
}

export class Sum {
  sum = Number.NaN;

  constructor(sum: number) {
    this.sum = sum;
  }
}

export interface Sequence {
  /** Where its state was last cleared, which names its interned texts. */
  generation: number;
  isLost: boolean;
  /** How much damage the file had shown by its last packet. */
  damages: number;
  clock: number;
  track: number;
  /** The tracks of the whole and of the fractional values that events carry beside their own. */
  extraTracks: [number[], number[]];
  clocks: Map<number, PrivateClock>;
  /** By counter track: its values so far, added up. */
  sums: Map<number, Sum>;
  /** The process that it has last described. */
  pid: number;
  /** Old writers describe their thread once, and count microseconds from event to event. */
  thread: number;
  microseconds: number;
}

export const newSequence = (generation: number, damages: number): Sequence => ({
  generation,
  isLost: false,
  damages,
  clock: BOOT_TIME,
  track: NONE,
  extraTracks: [[], []],
  clocks: new Map(),
  sums: new Map(),
  pid: 0,
  thread: NONE,
  microseconds: Number.NaN,
});

export function copySequence(sequence: Sequence): Sequence {
  const copy = newSequence(0, 0);
  const { clocks, sums } = copy;
  for (const [clock, own] of sequence.clocks) clocks.set(clock, new PrivateClock(own));
  for (const [track, { sum }] of sequence.sums) sums.set(track, new Sum(sum));
  return Object.assign(copy, sequence, { clocks, sums });
}

export function clearDefaults(sequence: Sequence): void {
  sequence.clock = BOOT_TIME;
  sequence.track = NONE;
  sequence.extraTracks = [[], []];
}

export function clearSequence(sequence: Sequence, generation: number): void {
  clearDefaults(sequence);
  sequence.generation = generation;
  sequence.isLost = false;
  sequence.sums.clear();
}

/** Whether one missing packet would move all its later times. */
export const countsTime = ({ clocks, clock, microseconds }: Sequence): boolean =>
  clocks.get(clock)?.isIncremental || !Number.isNaN(microseconds);

/** Says whether the time is known. Each call moves an incremental clock on. */
export function stampOn(sequence: Sequence, clock: number, high: number, low: number, stamp: Stamp): boolean {
  if (!isPrivateClock(clock)) {
    stamp.clock = clock;
    stamp.high = high;
    stamp.low = low;
    stamp.afterNs = 0;
    return true;
  }
  const own = sequence.clocks.get(clock);
  if (!own) return false;
  own.ticks = own.isIncremental ? own.ticks + (high | 0) * WORD + low : (high - own.high) * WORD + low - own.low;
  stamp.clock = own.anchor.clock;
  stamp.high = own.anchor.high;
  stamp.low = own.anchor.low;
  stamp.afterNs = own.anchor.afterNs + own.ticks * own.unitNs;
  return true;
}

export function setPrivateClocks(sequence: Sequence, { readings }: Snapshot): void {
  const tie =
    readings.find(({ clock }) => !isPrivateClock(clock)) ??
    readings.find(({ clock }) => sequence.clocks.get(clock)?.isIncremental === false);
  if (!tie) return;
  const anchor = new Stamp();
  stampOn(sequence, tie.clock, tie.high, tie.low, anchor);
  for (const { clock, high, low, unitNs, isIncremental } of readings) {
    if (isPrivateClock(clock))
      sequence.clocks.set(clock, new PrivateClock({ high, low, anchor, unitNs, isIncremental, ticks: 0 }));
  }
}
