/** From a time on any clock of any machine to the trace's clock, by the snapshots. */
import { pushTo } from '../../model/lists';
import { firstAbove } from '../../model/search';
import { fieldsOf, type Wire, WORD } from './wire';

const REALTIME = 1;
export const MONOTONIC = 3;
export const MONOTONIC_RAW = 5;
export const BOOT_TIME = 6;

/** These belong to one sequence. */
export const isPrivateClock = (clock: number): boolean => clock >= 64 && clock < 128;

/** A reading of a clock that all sequences share, in two halves since a float64 would round it, and the time since. */
export class Stamp {
  clock = 0;
  high = Number.NaN;
  low = Number.NaN;
  afterNs = Number.NaN;
}

export interface ClockReading {
  clock: number;
  high: number;
  low: number;
  unitNs: number;
  isIncremental: boolean;
}

export interface Snapshot {
  readings: ClockReading[];
  /** 0 if it names none. */
  primary: number;
}

export function readSnapshot(outer: Wire): Snapshot {
  const snapshot: Snapshot = { readings: [], primary: 0 };
  for (const wire of fieldsOf(outer)) {
    if (wire.field === 2) snapshot.primary = wire.low;
    if (wire.field !== 1) continue;
    const reading = { clock: 0, high: 0, low: 0, unitNs: 1, isIncremental: false };
    for (const { field, high, low, unsigned } of fieldsOf(wire)) {
      if (field === 1) reading.clock = low;
      else if (field === 2) [reading.high, reading.low] = [high >>> 0, low >>> 0];
      else if (field === 3) reading.isIncremental = low !== 0;
      else if (field === 4) reading.unitNs = unsigned || 1;
    }
    snapshot.readings.push(reading);
  }
  return snapshot;
}

/** A clock's own times count from `high`. From each of `fromNs` on, the trace's time is that `shiftNs` more. */
export interface Conversion {
  high: number;
  unitNs: number;
  fromNs: number[];
  shiftNs: number[];
}

export interface Clocks {
  baseNs: bigint;
  /** For a clock that no snapshot ties to the trace's. */
  asItStands: Conversion;
  /** By host, then by clock. */
  conversions: Map<number, Conversion>[];
}

const ownNs = ({ high: base, unitNs }: Pick<Conversion, 'high' | 'unitNs'>, high: number, low: number): number =>
  ((high - base) * WORD + low) * unitNs;

/** By the latest snapshot before it, or else the first. */
export function traceNs(conversion: Conversion, high: number, low: number, afterNs: number): number {
  const { fromNs, shiftNs } = conversion;
  const ns = ownNs(conversion, high, low) + afterNs;
  return ns + shiftNs[fromNs.length > 1 ? firstAbove(fromNs, ns, 1) - 1 : 0];
}

/** Clocks that are further than this many snapshots from the trace's are not followed. */
const MOST_HOPS = 8;

/** Adds every clock that the snapshots tie to a known one, each by its shortest way. */
function spread(known: Map<number, Conversion>, snapshots: ClockReading[][]): void {
  for (let hop = 0, isGrowing = true; hop < MOST_HOPS && isGrowing; hop++) {
    const found = new Map<number, (ClockReading & { ns: number })[]>();
    for (const readings of snapshots) {
      const tie = readings.find(({ clock }) => known.has(clock));
      if (!tie) continue;
      const ns = traceNs(known.get(tie.clock) as Conversion, tie.high, tie.low, 0);
      for (const reading of readings) if (!known.has(reading.clock)) pushTo(found, reading.clock, { ...reading, ns });
    }
    for (const [clock, points] of found) {
      const { high, unitNs } = points[0];
      points.sort((a, b) => a.high - b.high || a.low - b.low);
      const fromNs = points.map((point) => ownNs({ high, unitNs }, point.high, point.low));
      known.set(clock, { high, unitNs, fromNs, shiftNs: points.map(({ ns }, i) => ns - fromNs[i]) });
    }
    isGrowing = found.size > 0;
  }
}

const SAMPLED_STAMPS = 15;

/** Collects what a file says of its clocks. */
export class ClockSurvey {
  private readonly snapshots: ClockReading[][][] = [];
  private primary = 0;
  private readonly stamps: Stamp[] = [];

  get wantsStamps(): boolean {
    return this.stamps.length < SAMPLED_STAMPS;
  }

  addSnapshot(host: number, { readings, primary }: Snapshot): void {
    const shared = readings.filter(({ clock }) => !isPrivateClock(clock));
    this.snapshots[host] ??= [];
    if (shared.length > 1) this.snapshots[host].push(shared);
    if (host === 0) this.primary ||= primary;
  }

  addStamp(stamp: Stamp): void {
    if (this.wantsStamps) this.stamps.push({ ...stamp });
  }

  finish(hostCount: number): Clocks {
    const { stamps } = this;
    const readingOf = (wanted: number) => this.snapshots[0]?.flat().find(({ clock }) => clock === wanted);
    const usual = stamps[0]?.clock ?? BOOT_TIME;
    const clock = [this.primary, BOOT_TIME].find(readingOf) ?? usual;
    // The median, which one damaged packet does not move.
    const highs = stamps.map(({ high, afterNs }) => high + Math.floor(afterNs / WORD)).sort((a, b) => a - b);
    const { high, unitNs } = readingOf(clock) ?? { high: highs[highs.length >> 1] ?? 0, unitNs: 1 };
    const asItStands = { high, unitNs, fromNs: [0], shiftNs: [0] };
    const conversions: Clocks['conversions'] = [];
    for (let host = 0; host < hostCount; host++) {
      const wall = conversions[0]?.get(REALTIME);
      const known = new Map(host === 0 ? [[clock, asItStands]] : wall ? [[REALTIME, wall]] : []);
      spread(known, this.snapshots[host] ?? []);
      conversions.push(known);
    }
    return { baseNs: (BigInt(high) << 32n) * BigInt(unitNs), asItStands, conversions };
  }
}
