/** A step function of time, averaged into equal bins. */
import type { TimeRange } from '../../model/scope';
import { lengthNs } from './ranges';

/** Variation below this share of a signal's largest value is rounding error. */
const ROUNDING = 1e-6;

/** Kept as a running integral, so that the mean over any stretch costs two look-ups and resampling never aliases. */
export class Signal implements TimeRange {
  readonly startNs: number;
  readonly endNs: number;
  readonly binNs: number;
  readonly binCount: number;
  /** A variance up to this is no variation at all. */
  readonly flatVariance: number;
  readonly isZero: boolean;
  private readonly integral: Float64Array;

  constructor(range: TimeRange, bins: Float64Array) {
    this.startNs = range.startNs;
    this.endNs = range.endNs;
    this.binCount = bins.length;
    this.binNs = lengthNs(range) / bins.length;
    const integral = new Float64Array(bins.length + 1);
    let largest = 0;
    for (let bin = 0; bin < bins.length; bin++) {
      integral[bin + 1] = integral[bin] + bins[bin];
      if (bins[bin] > largest) largest = bins[bin];
    }
    this.integral = integral;
    this.flatVariance = (ROUNDING * largest) ** 2;
    this.isZero = largest === 0;
  }

  /** The sum of the bins before `ns`, with its share of the bin that holds it. */
  sumBefore(ns: number): number {
    return this.sumBeforePlace((ns - this.startNs) / this.binNs);
  }

  private sumBeforePlace(place: number): number {
    const { integral } = this;
    if (!(place > 0)) return 0;
    if (place >= this.binCount) return integral[this.binCount];
    const bin = place | 0;
    return integral[bin] + (place - bin) * (integral[bin + 1] - integral[bin]);
  }

  /** Fills `means` with the means of successive steps. Beyond its ends the signal is zero. */
  read(fromNs: number, stepNs: number, means: Float64Array): Float64Array {
    // Steps are counted in bins: late in a long trace, the rounding of times would add a rhythm of its own.
    const from = (fromNs - this.startNs) / this.binNs;
    const step = stepNs / this.binNs;
    let before = this.sumBeforePlace(from);
    for (let i = 0; i < means.length; i++) {
      const after = this.sumBeforePlace(from + (i + 1) * step);
      means[i] = (after - before) / step;
      before = after;
    }
    return means;
  }

  sample(range: TimeRange, count: number): Float64Array {
    return this.read(range.startNs, lengthNs(range) / count, new Float64Array(count));
  }
}

/** Sums weighted intervals in any order, at a constant cost each: an edge is shared between two bins' differences. */
export class SignalBuilder {
  readonly binNs: number;
  private readonly differences: Float64Array;
  private readonly binsPerNs: number;
  private readonly startNs: number;

  constructor(
    private readonly range: TimeRange,
    private readonly binCount: number,
  ) {
    this.differences = new Float64Array(binCount + 2);
    this.binNs = lengthNs(range) / binCount;
    this.binsPerNs = 1 / this.binNs;
    this.startNs = range.startNs;
  }

  /** The interval must lie within the range. */
  add(startNs: number, endNs: number, weight: number): void {
    this.step(startNs, weight);
    this.step(endNs, -weight);
  }

  /** Adds one to the sum of the bins, at an instant. */
  count(ns: number): void {
    const bin = ((ns - this.startNs) * this.binsPerNs) | 0;
    this.differences[bin]++;
    this.differences[bin + 1]--;
  }

  private step(ns: number, weight: number): void {
    const place = (ns - this.startNs) * this.binsPerNs;
    const bin = place | 0;
    const later = weight * (place - bin);
    this.differences[bin] += weight - later;
    this.differences[bin + 1] += later;
  }

  bins(): Float64Array {
    const bins = new Float64Array(this.binCount);
    let level = 0;
    for (let bin = 0; bin < bins.length; bin++) {
      level += this.differences[bin];
      bins[bin] = level > 0 ? level : 0;
    }
    return bins;
  }

  finish(): Signal {
    return new Signal(this.range, this.bins());
  }
}
