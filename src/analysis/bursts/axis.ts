import type { BurstAxis, ValueRange } from './results';

/** A float's sign, exponent and first nine bits: steps of 0.2 % over any range, in one pass. */
const DROPPED_BITS = 14;
/** The tiny bursts between two calls are many, and would squeeze those that matter into a few bins. */
const LOW_TAIL = 0.005;
const HIGH_TAIL = 0.001;
/** The top of a linear axis is at most so many times the value that a tenth of the weight lies below, and the median. */
const WIDEST_LINEAR = 30;
const WIDEST_OVER_MEDIAN = 8;
/** Values that differ by less than this part are not spread over all the colours. */
const NARROWEST = 0.02;

export function axisOver({ low, high }: ValueRange): BurstAxis {
  if (low < high) return { low, high, log: low > 0 && high > WIDEST_LINEAR * low };
  const spare = NARROWEST * Math.abs(low) || 1;
  return { low: low - spare, high: low + spare, log: false };
}

/** Finds the values between which nearly all the weight lies. */
export class AxisFinder {
  private readonly weights = new Float64Array(2 ** (32 - DROPPED_BITS));
  private total = 0;

  /** Those with no time in the scope are left out. */
  add(values: Float32Array, timeNs: Float64Array, byTime: boolean): void {
    const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
    const { weights } = this;
    let total = 0;
    for (let i = 0; i < values.length; i++) {
      if (!(timeNs[i] > 0 && Number.isFinite(values[i]))) continue;
      const weight = byTime ? timeNs[i] : 1;
      // In this form the bits are in the order of the values.
      weights[(bits[i] < 0 ? ~bits[i] : bits[i] ^ (1 << 31)) >>> DROPPED_BITS] += weight;
      total += weight;
    }
    this.total += total;
  }

  axis(): BurstAxis {
    if (this.total === 0) return { low: 0, high: 1, log: false };
    const low = edgeOf(this.stepAt(LOW_TAIL));
    const high = edgeOf(this.stepAt(1 - HIGH_TAIL) + 1);
    if (low === 0 && high < Number.EPSILON) return { low: 0, high: 1, log: false };
    const spare = Math.max(0, NARROWEST * Math.abs(high) - (high - low)) / 2;
    const [tenth, median] = [0.1, 0.5].map((share) => edgeOf(this.stepAt(share)));
    const log = low > 0 && high > Math.min(WIDEST_LINEAR * tenth, WIDEST_OVER_MEDIAN * median);
    return { low: low - spare, high: high + spare, log };
  }

  private stepAt(share: number): number {
    let step = 0;
    for (let sum = this.weights[0]; sum < share * this.total; sum += this.weights[step]) step++;
    return step;
  }
}

function edgeOf(step: number): number {
  const ordered = step << DROPPED_BITS;
  return new Float32Array(Int32Array.of(ordered < 0 ? ordered ^ (1 << 31) : ~ordered).buffer)[0];
}
