/** For tests: seeded runs in which the ranks work and then meet, so that every planted fault has a known cost. */
import type { Trace } from '../../model/trace';
import { makeTrace } from '../../testing/makeTrace';

export const WORK_NS = 1e6;
export const MEETING_NS = 2e4;

export interface RunPlan {
  ranks?: number;
  iterations?: number;
  seed?: number;
  /** The standard deviation of the logarithm of each burst of work. */
  noise?: number;
  /** The time in `relax`, in units of `WORK_NS`. */
  work?: (rank: number, iteration: number) => number;
  /** A call after `relax`, with its time in the same units. */
  extra?: (rank: number, iteration: number) => [string, number] | false;
  /** Likewise the time in `MPI_Allreduce` once all have come, in units of `MEETING_NS`. */
  meeting?: (iteration: number) => number;
  /** Calls that each rank makes after the loop. */
  ending?: [string, number][];
}

export interface Run {
  trace: Trace;
  boundariesNs: Float64Array;
}

/** Uniform in [0, 1). */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function generateRun(plan: RunPlan = {}): Run {
  const { ranks = 8, iterations = 100, seed = 1, noise = 0.02, work, extra, meeting, ending = [] } = plan;
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const boundariesNs = new Float64Array(iterations + 1);
  const trace = makeTrace(ranks, ({ call }) => {
    const spend = (rank: number, text: string, startNs: number, units: number): number => {
      const endNs = startNs + Math.round(units * WORK_NS);
      call(rank, text, startNs, endNs);
      return endNs;
    };
    for (let i = 0; i < iterations; i++) {
      const arrivals = Array.from({ length: ranks }, (_, rank) => {
        const ns = spend(rank, 'relax', boundariesNs[i], (work?.(rank, i) ?? 1) * Math.exp(noise * normal()));
        const more = extra?.(rank, i);
        return more ? spend(rank, more[0], ns, more[1]) : ns;
      });
      boundariesNs[i + 1] = Math.max(...arrivals) + Math.round(MEETING_NS * (meeting?.(i) ?? 1));
      for (const [rank, ns] of arrivals.entries()) call(rank, 'MPI_Allreduce', ns, boundariesNs[i + 1]);
    }
    for (let rank = 0; rank < ranks; rank++) {
      ending.reduce((ns, [text, units]) => spend(rank, text, ns, units), boundariesNs[iterations]);
    }
  });
  return { trace, boundariesNs };
}

/** A lane as the call that it is in during each nanosecond. */
export type Ticks = string[];

export function traceOfTicks(lanes: Ticks[]): Trace {
  return makeTrace(lanes.length, ({ call }) => {
    lanes.forEach((ticks, rank) => {
      for (let start = 0, end = 1; start < ticks.length; end++) {
        if (ticks[end] === ticks[start]) continue;
        call(rank, ticks[start], start, end);
        start = end;
      }
    });
  });
}
