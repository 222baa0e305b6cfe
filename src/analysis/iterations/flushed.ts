/** Where the tracer's flushes are, and which iterations they disturb. */
import type { TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';

export interface LaneFlush extends TimeRange {
  lane: number;
}

/** Every flush, lane by lane. One on any lane holds up the others, so there is no scope. */
export function* laneFlushes({ names, batches }: Trace): Task<LaneFlush[]> {
  const flushNames = names.flatMap(({ flush }, name) => (flush ? [name] : []));
  const flushes: LaneFlush[] = [];
  for (const [lane, { spans }] of batches.entries()) {
    for (const name of flushNames) {
      for (let first = 0; first < spans.name.length; first += SPANS_PER_SLICE) {
        yield lane / batches.length;
        const slice = spans.name.subarray(first, first + SPANS_PER_SLICE);
        for (let at = slice.indexOf(name); at >= 0; at = slice.indexOf(name, at + 1)) {
          flushes.push({ lane, startNs: spans.startNs[first + at], endNs: spans.endNs[first + at] });
        }
      }
    }
  }
  return flushes;
}

/** By iteration, 1 if any of `flushes` overlaps it. */
export function flushedIterations(boundariesNs: Float64Array, flushes: TimeRange[]): Uint8Array {
  const flushed = new Uint8Array(Math.max(0, boundariesNs.length - 1));
  for (const { startNs, endNs } of flushes) {
    const first = Math.max(0, firstAbove(boundariesNs, startNs) - 1);
    for (let i = first; i < flushed.length && boundariesNs[i] < endNs; i++) flushed[i] = 1;
  }
  return flushed;
}
