/** Small operations on evenly spaced samples. Those that return samples change them in place. */

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

export function variance(values: Float64Array): number {
  const centre = mean(values);
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += (values[i] - centre) ** 2;
  return sum / values.length;
}

export function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(share * values.length))];
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);

export function removeMean(values: Float64Array): Float64Array {
  const centre = mean(values);
  for (let i = 0; i < values.length; i++) values[i] -= centre;
  return values;
}

/** A 1-2-1 filter. Without it, a short event's samples depend on where in a sample it falls. */
export function smooth(values: Float64Array): Float64Array {
  const last = values.length - 1;
  let before = values[0];
  for (let i = 0; i <= last; i++) {
    const here = values[i];
    values[i] = 0.25 * (before + 2 * here + values[i < last ? i + 1 : last]);
    before = here;
  }
  return values;
}

const CLIP_BLOCKS = 8;

/**
 * Limits the values to the levels that half of eight equal blocks reach. What recurs stays, however brief, and one long
 * burst no longer outweighs it.
 */
export function clipOutliers(values: Float64Array): Float64Array {
  const lows = new Float64Array(CLIP_BLOCKS).fill(Number.POSITIVE_INFINITY);
  const highs = new Float64Array(CLIP_BLOCKS).fill(Number.NEGATIVE_INFINITY);
  for (let i = 0; i < values.length; i++) {
    const block = ((i * CLIP_BLOCKS) / values.length) | 0;
    if (values[i] < lows[block]) lows[block] = values[i];
    if (values[i] > highs[block]) highs[block] = values[i];
  }
  const low = lows.sort()[CLIP_BLOCKS / 2 - 1];
  const high = highs.sort()[CLIP_BLOCKS / 2];
  for (let i = 0; i < values.length; i++) values[i] = values[i] < low ? low : values[i] > high ? high : values[i];
  return values;
}

/**
 * How alike two stretches are in shape and in size, from -1 to 1: twice their covariance over the sum of their
 * variances. Flat stretches are like nothing.
 */
export function likeness(
  a: Float64Array,
  fromA: number,
  b: Float64Array,
  fromB: number,
  length: number,
  flatVariance: number,
): number {
  // Measuring from a sample keeps a large mean from swallowing a small variance.
  const origin = a[fromA];
  let sumA = 0;
  let sumB = 0;
  let squares = 0;
  let products = 0;
  for (let i = 0; i < length; i++) {
    const x = a[fromA + i] - origin;
    const y = b[fromB + i] - origin;
    sumA += x;
    sumB += y;
    squares += x * x + y * y;
    products += x * y;
  }
  const spread = squares - (sumA * sumA + sumB * sumB) / length;
  return spread > 2 * length * flatVariance ? (2 * (products - (sumA * sumB) / length)) / spread : 0;
}

/** Where the parabola through a local maximum and its two neighbours peaks, in samples from the maximum. */
export function peakOffset(before: number, top: number, after: number): number {
  const bend = before - 2 * top + after;
  return bend < 0 ? Math.max(-0.5, Math.min(0.5, (0.5 * (before - after)) / bend)) : 0;
}
