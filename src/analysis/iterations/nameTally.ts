/** Where the time of some iterations goes, for setting iterations or lanes against one another. */
import { type Surface, Sweep } from '../../model/activity';
import { firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE } from '../../model/trace';
import { consecutiveRuns } from './sampling';

/** Iterations that follow one another, so that one sweep covers them; each with its weight. */
export interface WeightedRun {
  edgesNs: Float64Array;
  weights: number[];
}

/** Runs that add up to the weighted means of some sets of iterations. */
export function weightedMeans(
  boundariesNs: Float64Array,
  means: [iterations: Int32Array, weight: number][],
): WeightedRun[] {
  const weightOf = new Map<number, number>();
  for (const [iterations, weight] of means) {
    for (const i of iterations) weightOf.set(i, (weightOf.get(i) ?? 0) + weight / iterations.length);
  }
  return consecutiveRuns(Int32Array.from(weightOf.keys()).sort()).map(({ first, end }) => ({
    edgesNs: boundariesNs.subarray(first, end + 1),
    weights: Array.from({ length: end - first }, (_, i) => weightOf.get(first + i) ?? 0),
  }));
}

/** Weighted time on top, and calls, by name. */
export class NameTally {
  readonly ns: Float64Array;
  readonly calls: Float64Array;
  readonly touched: number[] = [];
  private readonly isTouched: Uint8Array;

  constructor(names: number) {
    this.ns = new Float64Array(names);
    this.calls = new Float64Array(names);
    this.isTouched = new Uint8Array(names);
  }

  /** It yields 0, since its callers count progress in lanes. */
  *addLane(surface: Surface, runs: WeightedRun[]): Task<void> {
    for (const run of runs) {
      const sweep = new Sweep(surface, run.edgesNs[0], run.edgesNs[run.weights.length]);
      do yield 0;
      while (this.addSlice(sweep, run));
      this.addCalls(surface, run);
    }
  }

  clear(): void {
    for (const name of this.touched.splice(0)) {
      this.ns[name] = 0;
      this.calls[name] = 0;
      this.isTouched[name] = 0;
    }
  }

  /** Returns false once the sweep has ended. */
  private addSlice(sweep: Sweep, { edgesNs, weights }: WeightedRun): boolean {
    const { ns } = this;
    let at = 0;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      const { name, endNs } = sweep;
      if (name === NONE) continue;
      this.touch(name);
      let fromNs = sweep.startNs;
      for (; edgesNs[at + 1] < endNs; at++) {
        if (edgesNs[at + 1] <= fromNs) continue;
        ns[name] += weights[at] * (edgesNs[at + 1] - fromNs);
        fromNs = edgesNs[at + 1];
      }
      ns[name] += weights[at] * (endNs - fromNs);
    }
    return true;
  }

  private addCalls({ spans, stack }: Surface, { edgesNs, weights }: WeightedRun): void {
    const { startNs, name } = spans;
    for (const { first, end } of stack) {
      let span = firstAtLeast(startNs, edgesNs[0], first, end);
      for (let at = 0; at < weights.length; at++) {
        for (; span < end && startNs[span] < edgesNs[at + 1]; span++) {
          this.touch(name[span]);
          this.calls[name[span]] += weights[at];
        }
      }
    }
  }

  private touch(name: number): void {
    if (this.isTouched[name] === 1) return;
    this.isTouched[name] = 1;
    this.touched.push(name);
  }
}
