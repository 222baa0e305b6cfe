import type { TimeRange } from '../../model/scope';
import { lengthNs } from './ranges';
import { Signal } from './signal';

const MS_PER_NS = 1e-6;

/** What an interval adds to a signal while it lasts. Durations are in milliseconds. */
export type Weight = 'one' | 'duration' | 'rootDuration';

/** A step within a bin is shared between that bin's difference and the next one's. */
function addStep(differences: Float64Array, place: number, height: number): void {
  const bin = place | 0;
  const later = height * (place - bin);
  differences[bin + 1] += height - later;
  differences[bin + 2] += later;
}

/** Sums intervals in any order, at a constant cost each. They must lie within the range. */
export class SignalBuilder {
  readonly binNs: number;
  /** Each bin less the one before it, from index 1, with room for steps at the very end. */
  private readonly differences: Float64Array;

  constructor(
    private readonly range: TimeRange,
    private readonly binCount: number,
  ) {
    this.differences = new Float64Array(binCount + 3);
    this.binNs = lengthNs(range) / binCount;
  }

  add(startNs: number, endNs: number, height: number): void {
    addStep(this.differences, (startNs - this.range.startNs) / this.binNs, height);
    addStep(this.differences, (endNs - this.range.startNs) / this.binNs, -height);
  }

  /** `edgesNs` holds starts and ends in turn. */
  addAll(edgesNs: Float64Array, weight: Weight): void {
    const { differences } = this;
    const originNs = this.range.startNs;
    const binsPerNs = 1 / this.binNs;
    const isOne = weight === 'one';
    const isRoot = weight === 'rootDuration';
    for (let i = 0; i < edgesNs.length; i += 2) {
      const ms = (edgesNs[i + 1] - edgesNs[i]) * MS_PER_NS;
      const height = isOne ? 1 : isRoot ? Math.sqrt(ms) : ms;
      addStep(differences, (edgesNs[i] - originNs) * binsPerNs, height);
      addStep(differences, (edgesNs[i + 1] - originNs) * binsPerNs, -height);
    }
  }

  /** Adds one to the bin in which each interval ends. */
  countEnds(edgesNs: Float64Array): void {
    const { differences } = this;
    const originNs = this.range.startNs;
    const binsPerNs = 1 / this.binNs;
    for (let i = 1; i < edgesNs.length; i += 2) {
      const bin = ((edgesNs[i] - originNs) * binsPerNs) | 0;
      differences[bin + 1]++;
      differences[bin + 2]--;
    }
  }

  /** A zero and then the bins, as `Signal` takes them. Uses the builder up. */
  values(): Float64Array {
    const values = this.differences.subarray(0, this.binCount + 1);
    let level = 0;
    for (let i = 0; i < values.length; i++) {
      level += values[i];
      values[i] = level > 0 ? level : 0;
    }
    return values;
  }

  finish(): Signal {
    return new Signal(this.range, this.values());
  }
}
