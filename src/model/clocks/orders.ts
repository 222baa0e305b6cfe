/**
 * What is known of the order of events on different clocks. An *order* says that all its causes come no later than all
 * its effects: a message has one of each, and a barrier has every entry and every exit. A *pair* is an effect with the
 * latest cause of its order, and a *violation* is a pair whose effect comes first.
 */
import { grown } from '../columns';

export const ORDER_KINDS = ['message', 'collective', 'segment', 'launch', 'sync'] as const;

export type OrderKind = (typeof ORDER_KINDS)[number];

export interface Orders {
  count: number;
  /** By order: its causes are the ends from `first`, and its effects those from `firstEffect` up to the next `first`. */
  first: Int32Array;
  firstEffect: Int32Array;
  kind: Uint8Array;
  /** By end. */
  lane: Int32Array;
  ns: Float64Array;
}

/** Two ends of one order. */
export interface Pair {
  order: number;
  cause: number;
  effect: number;
}

/** How many orders a task may handle between two yields. */
export const ORDERS_PER_SLICE = 1 << 15;

/** Takes each order's causes, then its effects, then `close`. */
export type OrderSink = Pick<OrderList, 'cause' | 'effect' | 'close'>;

export class OrderList {
  private count = 0;
  private ends = 0;
  private causes = 0;
  private first: Int32Array;
  private firstEffect: Int32Array;
  private kind: Uint8Array;
  private lane: Int32Array;
  private ns: Float64Array;

  /** The sizes expected. More is only slower. */
  constructor(orders = 0, ends = 2 * orders) {
    this.first = new Int32Array(orders + 1);
    this.firstEffect = new Int32Array(orders + 1);
    this.kind = new Uint8Array(orders + 1);
    this.lane = new Int32Array(ends);
    this.ns = new Float64Array(ends);
  }

  cause(lane: number, ns: number): void {
    this.effect(lane, ns);
    this.causes++;
  }

  effect(lane: number, ns: number): void {
    if (this.ends === this.ns.length) {
      this.lane = grown(this.lane, this.ends + 1);
      this.ns = grown(this.ns, this.ends + 1);
    }
    this.lane[this.ends] = lane;
    this.ns[this.ends++] = ns;
  }

  /** `kind` is an index in `ORDER_KINDS`. An order without causes or without effects is forgotten. */
  close(kind: number): void {
    const { count, causes } = this;
    const start = this.first[count];
    this.causes = 0;
    if (causes === 0 || start + causes === this.ends) {
      this.ends = start;
      return;
    }
    if (count + 1 === this.first.length) {
      this.first = grown(this.first, count + 2);
      this.firstEffect = grown(this.firstEffect, count + 2);
      this.kind = grown(this.kind, count + 2);
    }
    this.firstEffect[count] = start + causes;
    this.kind[count] = kind;
    this.first[++this.count] = this.ends;
  }

  finish(): Orders {
    const { count, first, firstEffect, kind, ends } = this;
    return { count, first, firstEffect, kind, lane: this.lane.subarray(0, ends), ns: this.ns.subarray(0, ends) };
  }
}

/** `ns` is by end, and may be other times than the recorded ones. */
export function latestCause({ first, firstEffect }: Orders, ns: Float64Array, order: number): number {
  let latest = first[order];
  for (let end = latest + 1; end < firstEffect[order]; end++) if (ns[end] > ns[latest]) latest = end;
  return latest;
}

export function earliestEffect({ first, firstEffect }: Orders, ns: Float64Array, order: number): number {
  let earliest = firstEffect[order];
  for (let end = earliest + 1; end < first[order + 1]; end++) if (ns[end] < ns[earliest]) earliest = end;
  return earliest;
}

export interface Tally {
  pairs: number;
  violations: number;
}

/** By index in `ORDER_KINDS`. `dropped` is by order. */
export function tally(orders: Orders, ns: Float64Array, dropped?: Uint8Array): Tally[] {
  const { count, first, firstEffect, kind } = orders;
  const tallies = ORDER_KINDS.map(() => ({ pairs: 0, violations: 0 }));
  for (let order = 0; order < count; order++) {
    if (dropped?.[order]) continue;
    const causeNs = ns[latestCause(orders, ns, order)];
    const ofKind = tallies[kind[order]];
    ofKind.pairs += first[order + 1] - firstEffect[order];
    for (let end = firstEffect[order]; end < first[order + 1]; end++) if (ns[end] < causeNs) ofKind.violations++;
  }
  return tallies;
}

/** Gives what `tally` would, and keeps no order. */
export class OrderCounter implements OrderSink {
  readonly tallies: Tally[] = ORDER_KINDS.map(() => ({ pairs: 0, violations: 0 }));
  private causeNs = Number.NaN;
  private pairs = 0;
  private violations = 0;

  cause(_: number, ns: number): void {
    if (!(ns <= this.causeNs)) this.causeNs = ns;
  }

  effect(_: number, ns: number): void {
    if (!Number.isNaN(this.causeNs)) this.pairs++;
    if (ns < this.causeNs) this.violations++;
  }

  close(kind: number): void {
    this.tallies[kind].pairs += this.pairs;
    this.tallies[kind].violations += this.violations;
    this.causeNs = Number.NaN;
    this.pairs = 0;
    this.violations = 0;
  }
}

export const total = (tallies: Tally[], key: keyof Tally): number => tallies.reduce((sum, each) => sum + each[key], 0);
