/** Choosing iterations when all would cost too much. */
import { firstAtLeast } from '../../model/search';
import type { Trace } from '../../model/trace';
import { scatter } from '../lod/strips';

/** Starting a sweep costs about as much as sweeping this many spans. */
const SPANS_PER_SWEEP = 64;
/** A sample comes from at least this many places in the loop, whatever it costs. */
const FEWEST_BLOCKS = 4;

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

/** The iterations for which `kinds` has `kind`. */
export function iterationsOfKind(kinds: Uint8Array | Int8Array, kind: number): Int32Array {
  const chosen = new Int32Array(kinds.length);
  let length = 0;
  for (let i = 0; i < kinds.length; i++) if (kinds[i] === kind) chosen[length++] = i;
  return chosen.slice(0, length);
}

/**
 * At most `most` indexes below `count`: `block` in a row from each equal stretch, at a place in it that follows no
 * rhythm.
 */
export function spreadIndexes(count: number, most: number, block = 1): Int32Array {
  const chosen = new Int32Array(count <= most ? count : most - (most % block));
  if (count <= most) return chosen.map((_, i) => i);
  const blocks = chosen.length / block;
  for (let i = 0; i < blocks; i++) {
    const from = Math.floor((i * count) / blocks);
    const first = from + scatter(i + 1, Math.floor(((i + 1) * count) / blocks) - from - block + 1);
    for (let k = 0; k < block; k++) chosen[i * block + k] = first + k;
  }
  return chosen;
}

export const evenSpread = (iterations: Int32Array, most: number, block = 1): Int32Array =>
  iterations.length <= most ? iterations : spreadIndexes(iterations.length, most, block).map((i) => iterations[i]);

/** An even spread in blocks that are long enough, where a lane has few spans, to be worth starting a sweep for. */
export function spreadForSweeps(iterations: Int32Array, most: number, spansPerLane: number): Int32Array {
  const block = Math.min(Math.ceil(SPANS_PER_SWEEP / spansPerLane), Math.floor(most / FEWEST_BLOCKS));
  return evenSpread(iterations, most, Math.max(1, block));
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
