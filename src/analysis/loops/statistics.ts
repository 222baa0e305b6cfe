import { median } from '../iterations/robust';
import { scatter } from '../lod/strips';

/** The median of this many values is within a few percent of their spread from the median of all. */
const MOST_SORTED = 4096;

/** The median of `value(i)` for `from <= i < to`, from a sample where there are more than `most`. NaN if there are none. */
export function medianOf(from: number, to: number, value: (i: number) => number, most = MOST_SORTED): number {
  const size = Math.max(0, Math.min(most, to - from));
  const values = new Float64Array(size);
  for (let i = 0; i < size; i++) values[i] = value(sampleIndex(from, to, i, size));
  return median(values);
}

/** One index from the `i`-th of `size` equal stretches, out of step with any rhythm. */
export function sampleIndex(from: number, to: number, i: number, size: number): number {
  const first = Math.floor((i * (to - from)) / size);
  return from + first + scatter(i, Math.floor(((i + 1) * (to - from)) / size) - first);
}

/** The larger over the smaller. A nanosecond is added to both, for clocks too coarse to tell two calls apart. */
export const ratioOf = (a: number, b: number): number => (a > b ? (a + 1) / (b + 1) : (b + 1) / (a + 1));

/** How much a duration typically differs from the one `lag` before it, as the logarithm of their ratio. */
export const jitterOf = (from: number, to: number, duration: (i: number) => number, lag = 1): number =>
  medianOf(from + lag, to, (i) => Math.log(ratioOf(duration(i), duration(i - lag))), MOST_SORTED / 8);
