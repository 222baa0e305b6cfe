/** For tests: a seeded script of computation and calls, played on a few ranks that keep step. */

import type { TimeRange } from '../../model/scope';
import type { Trace } from '../../model/trace';
import { makeTrace, type Recorder } from '../../testing/makeTrace';

export class Dice {
  constructor(private state: number) {}

  /** From 0 up to 1. */
  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    const once = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return ((twice ^ (twice >>> 15)) >>> 0) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return low + this.next() * (high - low);
  }

  whole(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)];
  }

  /** A log-normal factor around 1. */
  factor(sigma: number): number {
    return Math.exp(sigma * Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next()));
  }

  exponential(mean: number): number {
    return -mean * Math.log(1 - this.next());
  }
}

/** Computation, and then a call. */
export interface Step {
  workNs: number;
  call: string;
  callNs?: number;
  /** It sends to the rank this far on. */
  shift?: number;
  /** Rank 0 alone makes the call, or all but rank 0. */
  only?: 'master' | 'workers';
}

/** How the steps show in the trace: as calls, or with their work as a function, a state or an event type's value. */
export type Medium = 'mpi' | 'functions' | 'states' | 'values';

export interface KnownLoop extends TimeRange {
  iterations: number;
  periodNs: number;
  rhythm?: number;
  innerIterations?: number;
}

export interface KnownRun {
  trace: Trace;
  loops: KnownLoop[];
}

export const RANKS = 4;
export const FLUSH = 'Flushing traces';
const CALL_NS = 4000;
/** Ranks finish a burst up to this share early. */
const IMBALANCE = 0.1;

export class Script {
  readonly loops: KnownLoop[] = [];
  private readonly played: (Step & { startNs: number; readyNs: number; endNs: number })[] = [];
  private nowNs = 0;

  constructor(
    readonly dice: Dice,
    /** The sigma of the log-normal factor on every burst. */
    private readonly noise: number,
  ) {}

  play(steps: Step[], scale = 1): void {
    for (const step of steps) {
      const startNs = this.nowNs;
      const readyNs = startNs + Math.ceil(step.workNs * scale * this.dice.factor(this.noise));
      this.nowNs = readyNs + Math.ceil(step.callNs ?? CALL_NS);
      this.played.push({ ...step, startNs, readyNs, endNs: this.nowNs });
    }
  }

  loop(iterations: number, turn: (i: number) => void, facts: Partial<KnownLoop> = {}): void {
    const startNs = this.nowNs;
    const durations = Array.from({ length: iterations }, (_, i) => {
      const fromNs = this.nowNs;
      turn(i);
      return this.nowNs - fromNs;
    }).sort((a, b) => a - b);
    const periodNs = (durations[(iterations - 1) >> 1] + durations[iterations >> 1]) / 2;
    this.loops.push({ iterations, periodNs, startNs, endNs: this.nowNs, ...facts });
  }

  finish(medium: Medium = 'mpi'): KnownRun {
    const trace = makeTrace(RANKS, (recorder) => {
      for (let rank = 0; rank < RANKS; rank++) this.record(recorder, rank, medium);
    });
    return { trace, loops: this.loops };
  }

  private record({ sink, lane, call, state }: Recorder, rank: number, medium: Medium): void {
    const track = { name: 'Stage', kind: 'values' } as const;
    const values = new Map<string, number>();
    const value = (text: string): number => {
      if (!values.has(text)) values.set(text, sink.defineRegion({ name: { text, category: 'unknown' }, track }));
      return values.get(text) as number;
    };
    lane(rank).touch(0);
    for (const { startNs, readyNs, endNs, call: text, shift, only } of this.played) {
      if (only === (rank === 0 ? 'workers' : 'master')) continue;
      const doneNs = Math.round(readyNs - (readyNs - startNs) * IMBALANCE * this.dice.next());
      const label = `${text.replace('MPI_', 'before_')}${shift ?? ''}`;
      if (medium === 'functions') call(rank, label, startNs, endNs - CALL_NS / 2);
      else if (medium === 'values') lane(rank).span(startNs, endNs, value(label));
      else if (medium === 'states') {
        lane(rank).span(startNs, doneNs, state('Running', 'compute'));
        lane(rank).span(doneNs, endNs, state(label, 'blocked'));
      } else {
        const peer = (rank + (shift ?? 0)) % RANKS;
        call(rank, text, doneNs, endNs, () => shift && lane(rank).send(doneNs, peer, 0, 0, 8, Number.NaN));
      }
    }
  }
}
