/** Seeded runs for the tests of this folder, with known loops and with none. */
import type { TimeRange } from '../../model/scope';
import type { Trace } from '../../model/trace';
import { makeTrace, type Recorder } from '../../testing/makeTrace';

/** Ranks that compute and then meet in a call, so that they stay in step. */
export class Run {
  nowNs = 0;
  private state: number;

  constructor(
    readonly recorder: Recorder,
    readonly ranks: number,
    seed: number,
  ) {
    this.state = seed | 0;
    for (let rank = 0; rank < ranks; rank++) recorder.lane(rank).touch(0);
  }

  /** Uniform in [0, 1): a counter, hashed. */
  random(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  /** Each rank computes for `computeNs`, give or take the share `noise`. The call ends `callNs` after the last entry. */
  step(computeNs: number, callNs: number, noise = 0, call = 'MPI_Allreduce'): void {
    const entriesNs = Array.from(
      { length: this.ranks },
      () => this.nowNs + computeNs * (1 + noise * (2 * this.random() - 1)),
    );
    this.nowNs = Math.max(...entriesNs) + callNs;
    for (const [rank, entryNs] of entriesNs.entries()) this.recorder.call(rank, call, entryNs, this.nowNs);
  }

  /** An iteration of about `periodNs`: a long burst and a short one. */
  iteration(periodNs: number, noise = 0.02): void {
    this.step(0.6 * periodNs, 0.08 * periodNs, noise, 'MPI_Sendrecv');
    this.step(0.25 * periodNs, 0.07 * periodNs, noise);
  }

  loop(iterations: number, periodNs: number, noise = 0.02): TimeRange {
    const startNs = this.nowNs;
    for (let i = 0; i < iterations; i++) this.iteration(periodNs, noise);
    return { startNs, endNs: this.nowNs };
  }

  /** Rank 0's tracer writes its buffer while the others wait. */
  flush(ns: number): TimeRange {
    const range = { startNs: this.nowNs, endNs: this.nowNs + ns };
    const flushing = this.recorder.region('Flushing traces', 'overhead');
    this.recorder.lane(0).span(range.startNs, range.endNs, flushing);
    for (let rank = 1; rank < this.ranks; rank++) this.recorder.call(rank, 'MPI_Wait', range.startNs, range.endNs);
    this.nowNs = range.endNs;
    return range;
  }
}

/** The trace of `program`, with whatever that returns. */
export function recordRun<Truth>(ranks: number, seed: number, program: (run: Run) => Truth): [Trace, Truth] {
  let truth: Truth | undefined;
  const trace = makeTrace(ranks, (recorder) => {
    truth = program(new Run(recorder, ranks, seed));
  });
  return [trace, truth as Truth];
}

/** Burst lengths from a uniform number. */
export const BURST_LAWS: ((uniform: number) => number)[] = [
  (uniform) => -Math.log(1 - uniform),
  (uniform) => 0.05 + 2 * uniform,
  (uniform) => 30 ** uniform / 10,
];

/** Steps whose lengths are independent draws. */
export function aperiodicRun(seed: number, ranks: number, steps: number, law: (uniform: number) => number): Trace {
  return recordRun(ranks, seed, (run) => {
    const callShare = 0.01 * 50 ** run.random();
    for (let i = 0; i < steps; i++) run.step(1e6 * law(run.random()), 1e6 * callShare * law(run.random()), 0.1);
  })[0];
}
