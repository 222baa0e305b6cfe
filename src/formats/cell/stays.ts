/** Which context holds which SPE, and when: from the kernel's switches, some of which may be missing. */
import type { FaultLog, Place } from '../../model/diagnostics';
import { NONE } from '../../model/trace';
import { LONE_SWITCH_OUT, NO_SWITCH_IN, NO_SWITCH_OUT } from './faults';
import type { Scanner } from './scanner';

export const MOST_RUNS = 1_000_000;
/** A blade has 16. Each gets a lane, so a damaged number must not pass for one. */
export const MOST_SPES = 1024;

export const isSpe = (spe: number): boolean => spe >= 0 && spe < MOST_SPES;

/** A run. Its times are ticks of the timebase, and NaN until they are known. */
export interface Stay {
  actor: number;
  /** `NONE` if no switch says. */
  spe: number;
  /** From 0 in its context. */
  run: number;
  /** The context's next run. */
  next: number;
  line: number;
  start: number;
  end: number;
  /** The time of its first record. */
  offset: number;
  /** From its first record to its latest; NaN if it has none. */
  local: number;
  stamp: number;
  wraps: number;
  /** Its latest record is the end of its program. */
  hasEnded: boolean;
}

export class Stays {
  readonly all: Stay[] = [];
  /** By actor. */
  private readonly latest = new Map<number, number>();
  private readonly open = new Set<number>();
  /** By SPE. */
  private readonly holder = new Map<number, number>();

  constructor(private readonly faults: FaultLog) {}

  switchIn(actor: number, spe: number, ticks: number, { line }: Scanner): void {
    this.open.delete(this.holder.get(spe) ?? NONE);
    this.holder.set(spe, this.add(actor, spe, ticks, line));
  }

  /** `spe` may be `NONE`. */
  switchOut(actor: number, spe: number, ticks: number, scanner: Scanner): void {
    const run = this.latest.get(actor) ?? NONE;
    const stay = this.open.delete(run) ? this.all[run] : undefined;
    if (stay && (spe === NONE || stay.spe === NONE || stay.spe === spe)) {
      stay.end = ticks;
      if (spe !== NONE) stay.spe = spe;
    } else this.faults.report(LONE_SWITCH_OUT, scanner.place());
  }

  /** Adds a record with the decrementer at `stamp` to the context's run, and returns that run. */
  record(actor: number, stamp: number, scanner: Scanner): number {
    let run = this.latest.get(actor) ?? NONE;
    if (!this.open.has(run)) {
      this.faults.report(NO_SWITCH_IN, scanner.place());
      run = this.add(actor, NONE, Number.NaN, scanner.line);
    }
    const stay = this.all[run];
    if (Number.isNaN(stay.local)) stay.local = 0;
    else {
      stay.local += (stay.stamp - stamp) >>> 0;
      if (stamp > stay.stamp) stay.wraps++;
    }
    stay.stamp = stamp;
    return run;
  }

  /** For the log of another context, which starts again at the beginning of time. */
  forgetHolders(): void {
    this.holder.clear();
  }

  /**
   * Once offsets are set, gives every run both ends, so that those of one context or one SPE do not overlap. Returns
   * the runs' numbers by start.
   */
  settle(lastTicks: number, placeOf: (stay: Stay) => Place): number[] {
    const { all } = this;
    for (const stay of all) if (Number.isNaN(stay.start)) stay.start = stay.offset;
    const lastRecord = ({ offset, local, start }: Stay) => (Number.isNaN(local) ? start : offset + local);
    const endTicks = all.reduce((ticks, stay) => Math.max(ticks, lastRecord(stay)), lastTicks);
    const order = [...all.keys()].sort((a, b) => all[a].start - all[b].start);
    const nextOfActor = new Map<number, number>();
    const nextOnSpe = new Map<number, number>();
    for (const stay of all) {
      if (!Number.isNaN(stay.end)) continue;
      this.faults.report(NO_SWITCH_OUT, placeOf(stay));
      stay.end = stay.hasEnded || stay.spe === NONE ? lastRecord(stay) : endTicks;
    }
    for (const run of order.toReversed()) {
      const stay = all[run];
      const next = Math.min(nextOfActor.get(stay.actor) ?? Infinity, nextOnSpe.get(stay.spe) ?? Infinity);
      stay.end = Math.max(stay.start, Math.min(stay.end, next));
      nextOfActor.set(stay.actor, stay.start);
      if (stay.spe !== NONE) nextOnSpe.set(stay.spe, stay.start);
    }
    return order;
  }

  private add(actor: number, spe: number, start: number, line: number): number {
    const { all } = this;
    if (all.length === MOST_RUNS) {
      throw new Error(`The trace has more than ${MOST_RUNS.toLocaleString('en')} runs of contexts, Strobe's limit.`);
    }
    const before = this.latest.get(actor);
    if (before !== undefined) {
      this.open.delete(before);
      all[before].next = all.length;
    }
    this.latest.set(actor, all.length);
    this.open.add(all.length);
    const run = before === undefined ? 0 : all[before].run + 1;
    const [end, offset, local] = [Number.NaN, Number.NaN, Number.NaN];
    all.push({ actor, spe, run, next: NONE, line, start, end, offset, local, stamp: 0, wraps: 0, hasEnded: false });
    return all.length - 1;
  }
}
