/** Statistics that a few wild values do not move. */

/** The median absolute deviation of a normal distribution, in standard deviations. */
const NORMAL_MAD = 0.6745;

/** NaN of none. */
export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The standard deviation that the bulk of `residuals`, which lie around 0, suggests. */
export const robustDeviation = (residuals: Float64Array): number => median(residuals.map(Math.abs)) / NORMAL_MAD;

/** The line through `values` by their index, as Theil and Sen fit it. It costs the square of their number. */
export function robustLine(values: Float64Array): { intercept: number; slope: number } {
  const slopes: number[] = [];
  for (let i = 0; i < values.length; i++) {
    for (let j = i + 1; j < values.length; j++) slopes.push((values[j] - values[i]) / (j - i));
  }
  const slope = median(slopes) || 0;
  return { slope, intercept: median(values.map((value, i) => value - slope * i)) };
}
