/** A step function of time, averaged into equal bins. */
import type { TimeRange } from '../../model/scope';
import { lengthNs } from './ranges';

/** Variation below this share of a signal's largest value is rounding error. */
const ROUNDING = 1e-6;

/** Replaces each value by the sum up to it. Returns the largest. */
function integrate(values: Float64Array): number {
  let largest = 0;
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] > largest) largest = values[i];
    sum += values[i];
    values[i] = sum;
  }
  return largest;
}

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

  /** Takes over `values`: a zero, and then the bins. */
  constructor(range: TimeRange, values: Float64Array) {
    this.startNs = range.startNs;
    this.endNs = range.endNs;
    this.binCount = values.length - 1;
    this.binNs = lengthNs(range) / this.binCount;
    const largest = integrate(values);
    this.integral = values;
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
