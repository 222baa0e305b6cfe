/** Choosing iterations when all would cost too much. */
import { firstAtLeast } from '../../model/search';
import type { Trace } from '../../model/trace';
import { scatter } from '../lod/strips';

/** Starting a sweep costs about as much as sweeping this many spans. */
const SPANS_PER_SWEEP = 32;

/** The mean number of spans that start in one iteration, on all of `lanes`. */
export function spansPerIteration({ batches }: Trace, lanes: number[], boundariesNs: Float64Array): number {
  const iterations = boundariesNs.length - 1;
  let count = 0;
  for (const lane of lanes) {
    const { spans, rows } = batches[lane];
    for (const { first, end } of rows) {
      const from = firstAtLeast(spans.startNs, boundariesNs[0], first, end);
      count += firstAtLeast(spans.startNs, boundariesNs[iterations], from, end) - from;
    }
  }
  return count / Math.max(1, iterations);
}

/** How many separate iterations, of `spans` each, can be swept on `lanes` for the cost of `budget` spans. */
export const affordableIterations = (budget: number, spans: number, lanes: number): number =>
  Math.floor(budget / (spans + SPANS_PER_SWEEP * lanes));

/** The iterations below `count` that pass `test`. */
export function iterationsWhere(count: number, test: (iteration: number) => boolean): Int32Array {
  const chosen = new Int32Array(count);
  let length = 0;
  for (let i = 0; i < count; i++) if (test(i)) chosen[length++] = i;
  return chosen.subarray(0, length);
}

/** At most `most`, one from each equal stretch, at a place in it that follows no rhythm. */
export function evenSpread(iterations: Int32Array, most: number): Int32Array {
  const { length } = iterations;
  if (length <= most) return iterations;
  return Int32Array.from({ length: most }, (_, i) => {
    const from = Math.floor((i * length) / most);
    return iterations[from + scatter(i + 1, Math.floor(((i + 1) * length) / most) - from)];
  });
}

/** Ascending iterations as runs of consecutive ones, each of which one sweep can cover. */
export function consecutiveRuns(iterations: Int32Array): { first: number; end: number }[] {
  const runs: { first: number; end: number }[] = [];
  for (const iteration of iterations) {
    const last = runs.at(-1);
    if (last?.end === iteration) last.end++;
    else runs.push({ first: iteration, end: iteration + 1 });
  }
  return runs;
}

/** Up to `reach` of the ascending `iterations` on each side of `iteration`; more on one side if the other has too few. */
export function nearest(iterations: Int32Array, iteration: number, reach: number): Int32Array {
  const first = Math.max(0, Math.min(firstAtLeast(iterations, iteration) - reach, iterations.length - 2 * reach));
  return iterations.subarray(first, first + 2 * reach);
}
