/** Where the time of some iterations goes, for setting iterations or lanes against one another. */
import { type Surface, Sweep } from '../../model/activity';
import { firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE } from '../../model/trace';
import { consecutiveRuns } from './sampling';

export interface WeightedWindow {
  fromNs: number;
  toNs: number;
  weight: number;
}

/** Windows that add up to `weight` times the mean of some ascending iterations. */
export function meanWindows(boundariesNs: Float64Array, iterations: Int32Array, weight: number): WeightedWindow[] {
  return consecutiveRuns(iterations).map(({ first, end }) => {
    return { fromNs: boundariesNs[first], toNs: boundariesNs[end], weight: weight / iterations.length };
  });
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
  *addLane(surface: Surface, windows: WeightedWindow[]): Task<void> {
    for (const { fromNs, toNs, weight } of windows) {
      const sweep = new Sweep(surface, fromNs, toNs);
      do yield 0;
      while (this.addSlice(sweep, weight));
      this.addCalls(surface, fromNs, toNs, weight);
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
  private addSlice(sweep: Sweep, weight: number): boolean {
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      const { name } = sweep;
      if (name === NONE) continue;
      this.touch(name);
      this.ns[name] += weight * (sweep.endNs - sweep.startNs);
    }
    return true;
  }

  private addCalls({ spans, stack }: Surface, fromNs: number, toNs: number, weight: number): void {
    const { startNs, name } = spans;
    for (const { first, end } of stack) {
      for (let span = firstAtLeast(startNs, fromNs, first, end); span < end && startNs[span] < toNs; span++) {
        this.touch(name[span]);
        this.calls[name[span]] += weight;
      }
    }
  }

  private touch(name: number): void {
    if (this.isTouched[name] === 1) return;
    this.isTouched[name] = 1;
    this.touched.push(name);
  }
}
