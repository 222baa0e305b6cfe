import { laggedProducts } from './fourier';
import { peakOffset, removeMean } from './samples';

export interface Peak {
  /** In samples, with a fraction. */
  lag: number;
  height: number;
}

/** An earlier peak this close to the highest is the period, and the highest is one of its multiples. */
const NEAR_HIGHEST = 0.85;

/**
 * From lag 0 to `maxLag`, each over the energy of the two parts that overlap, so that an exact repeat gives 1 at any
 * lag. All zero for flat samples. Removes the mean of `values`.
 */
export function autocorrelation(values: Float64Array, maxLag: number, flatVariance: number): Float64Array {
  const products = laggedProducts(removeMean(values), maxLag);
  // Overlaps that hold next to nothing of the whole would give a ratio of rounding errors.
  const least = Math.max(2 * values.length * flatVariance, 1e-9 * products[0]);
  let energy = 2 * products[0];
  for (let lag = 0; lag <= maxLag; lag++) {
    products[lag] = energy > least ? (2 * products[lag]) / energy : 0;
    energy -= values[lag] ** 2 + values[values.length - 1 - lag] ** 2;
  }
  return products;
}

/** The top of each positive lobe after the one at lag 0, by ascending lag. */
export function lobePeaks(correlation: Float64Array): Peak[] {
  const peaks: Peak[] = [];
  const last = correlation.length - 1;
  let lag = 0;
  while (lag <= last && correlation[lag] > 0) lag++;
  for (; lag <= last; lag++) {
    if (correlation[lag] <= 0) continue;
    let top = lag;
    for (; lag <= last && correlation[lag] > 0; lag++) if (correlation[lag] > correlation[top]) top = lag;
    if (top === last) break;
    const [before, height, after] = [correlation[top - 1], correlation[top], correlation[top + 1]];
    const offset = peakOffset(before, height, after);
    peaks.push({ lag: top + offset, height: Math.min(1, height + 0.25 * (after - before) * offset) });
  }
  return peaks;
}

/** The first peak up to `maxLag` that comes near the highest. */
export function fundamental(peaks: Peak[], maxLag: number): Peak | undefined {
  const eligible = peaks.filter(({ lag }) => lag <= maxLag);
  const highest = eligible.reduce((most, { height }) => Math.max(most, height), 0);
  return eligible.find(({ height }) => height >= NEAR_HIGHEST * highest);
}
