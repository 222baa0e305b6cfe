/** The forward pass of the controlled logical clock: replays all clocks in causal order, and only ever moves times later. */
import type { Task } from '../task';
import { NONE } from '../trace';
import type { Buckets } from './buckets';
import { ORDERS_PER_SLICE, type Pair } from './orders';
import type { Problem } from './problem';

/** After a jump a clock runs at this rate until it is back on its line. It outpaces NTP, so jumps do not pile up. */
const GAMMA = 0.999;

/** Ends of one clock and one recorded time form an instant, and move together. */
export class Replay {
  /** By end. */
  readonly newNs: Float64Array;
  readonly orderOf: Int32Array;
  private readonly isPublished: Uint8Array;
  /** By order. */
  private readonly causesLeft: Int32Array;
  private readonly latestNs: Float64Array;
  private readonly firstWaiting: Int32Array;
  /** By clock: its place in `byClock`, the effect that it waits at, and the next clock that waits for the same order. */
  private readonly place: Int32Array;
  private readonly waitsAt: Int32Array;
  private readonly nextWaiting: Int32Array;
  private readonly ready: number[];
  /** Pairs that closed a cycle, and were dropped. */
  readonly wrong: Pair[] = [];

  /** `byClock` holds each clock's ends by time. `lineNs` is by end: its time on its clock's line. */
  constructor(
    private readonly problem: Problem,
    private readonly byClock: Buckets,
    private readonly lineNs: Float64Array,
  ) {
    const { orders, clockCount } = problem;
    this.newNs = lineNs.slice();
    this.orderOf = new Int32Array(lineNs.length);
    this.isPublished = new Uint8Array(lineNs.length);
    this.causesLeft = new Int32Array(orders.count);
    for (let order = 0; order < orders.count; order++) {
      for (let end = orders.first[order]; end < orders.first[order + 1]; end++) this.orderOf[end] = order;
      this.causesLeft[order] = orders.firstEffect[order] - orders.first[order];
    }
    this.latestNs = new Float64Array(orders.count).fill(-Infinity);
    this.firstWaiting = new Int32Array(orders.count).fill(NONE);
    this.place = byClock.first.slice(0, clockCount);
    this.waitsAt = new Int32Array(clockCount);
    this.nextWaiting = new Int32Array(clockCount);
    this.ready = [...Array(clockCount).keys()];
  }

  *run(): Task<void> {
    const { place, byClock, problem } = this;
    for (let clock = 0, steps = 0; clock < problem.clockCount; steps++) {
      const next = this.ready.pop();
      if (next !== undefined) this.advance(next);
      else if (place[clock] === byClock.first[clock + 1]) clock++;
      else this.breakCycle(clock);
      if (steps % ORDERS_PER_SLICE === 0) yield Math.min(1, steps / this.newNs.length);
    }
  }

  private isCause(end: number): boolean {
    return end < this.problem.orders.firstEffect[this.orderOf[end]];
  }

  private endOfInstant(clock: number): number {
    const { rows, first } = this.byClock;
    const { ns } = this.problem.orders;
    let limit = this.place[clock] + 1;
    while (limit < first[clock + 1] && ns[rows[limit]] === ns[rows[limit - 1]]) limit++;
    return limit;
  }

  /** The earliest time for a clock's next instant, by all that is known so far. */
  private timeOfInstant(clock: number, limit: number): number {
    const { byClock, lineNs, orderOf } = this;
    const { rows } = byClock;
    const from = this.place[clock];
    let ns = lineNs[rows[from]];
    if (from > byClock.first[clock])
      ns = Math.max(ns, this.newNs[rows[from - 1]] + GAMMA * (ns - lineNs[rows[from - 1]]));
    for (let at = from; at < limit; at++) {
      const order = orderOf[rows[at]];
      if (!this.isCause(rows[at]) && !this.problem.dropped[order]) ns = Math.max(ns, this.latestNs[order]);
    }
    return ns;
  }

  /** Goes on until the clock ends, or meets an effect whose causes are still to come. */
  private advance(clock: number): void {
    const { place, byClock, orderOf } = this;
    while (place[clock] < byClock.first[clock + 1]) {
      const limit = this.endOfInstant(clock);
      for (let at = place[clock]; at < limit; at++) {
        const end = byClock.rows[at];
        const order = orderOf[end];
        if (this.causesLeft[order] === 0 || this.isCause(end) || this.problem.dropped[order]) continue;
        this.waitsAt[clock] = end;
        this.nextWaiting[clock] = this.firstWaiting[order];
        this.firstWaiting[order] = clock;
        return;
      }
      this.publish(clock, limit);
      place[clock] = limit;
    }
  }

  /** Sets the time of a clock's next instant. */
  private publish(clock: number, limit: number): void {
    const ns = this.timeOfInstant(clock, limit);
    for (let at = this.place[clock]; at < limit; at++) {
      const end = this.byClock.rows[at];
      this.newNs[end] = ns;
      if (!this.isCause(end)) continue;
      const order = this.orderOf[end];
      this.latestNs[order] = Math.max(this.latestNs[order], ns);
      if (this.isPublished[end]) continue;
      this.isPublished[end] = 1;
      if (--this.causesLeft[order] === 0) this.wake(order);
    }
  }

  private wake(order: number): void {
    for (let clock = this.firstWaiting[order]; clock !== NONE; clock = this.nextWaiting[clock]) this.ready.push(clock);
    this.firstWaiting[order] = NONE;
  }

  /** Every unfinished clock waits for another, so following them from any leads into a cycle. */
  private breakCycle(start: number): void {
    const { orders, clock, dropped } = this.problem;
    const waits = new Map<number, Pair>();
    let at = start;
    while (!waits.has(at)) {
      const effect = this.waitsAt[at];
      const order = this.orderOf[effect];
      const cause = this.isPublished.indexOf(0, orders.first[order]);
      waits.set(at, { order, cause, effect });
      at = clock[cause];
    }
    const cycle = [...waits.values()].slice([...waits.keys()].indexOf(at));
    // With a coarse clock a call starts and ends in one instant. Such causes can go ahead, and nothing is wrong.
    if (cycle.every(({ cause }) => orders.ns[cause] === orders.ns[this.waitsAt[clock[cause]]])) {
      for (const { cause } of cycle) this.publish(clock[cause], this.endOfInstant(clock[cause]));
      return;
    }
    const delayOf = ({ cause, effect }: Pair) => this.lineNs[effect] - this.lineNs[cause];
    const worst = cycle.reduce((a, b) => (delayOf(b) < delayOf(a) ? b : a));
    dropped[worst.order] = 1;
    this.wrong.push(worst);
    this.wake(worst.order);
  }
}
