/** Sets of time, as columns. */
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast, stableOrder } from '../../model/search';
import type { SpanRow, Spans } from '../../model/trace';
import type { NameMask } from '../iterations/timeByInterval';

/** In order, and not overlapping. Neighbours may touch, and a stretch may have no length. */
export interface Stretches {
  startNs: Float64Array;
  endNs: Float64Array;
}

export const ALL_TIME: TimeRange = { startNs: Number.NEGATIVE_INFINITY, endNs: Number.POSITIVE_INFINITY };

export const ofRanges = (ranges: TimeRange[]): Stretches => ({
  startNs: Float64Array.from(ranges, ({ startNs }) => startNs),
  endNs: Float64Array.from(ranges, ({ endNs }) => endNs),
});

export const betweenEdges = (edgesNs: Float64Array): Stretches => ({
  startNs: edgesNs.subarray(0, -1),
  endNs: edgesNs.subarray(1),
});

export function hullOf(sets: Stretches[]): TimeRange {
  const some = sets.filter(({ startNs }) => startNs.length > 0);
  if (some.length === 0) return { startNs: 0, endNs: 0 };
  return {
    startNs: Math.min(...some.map(({ startNs }) => startNs[0])),
    endNs: Math.max(...some.map(({ endNs }) => endNs[endNs.length - 1])),
  };
}

/** The spans of some rows that have one of some names and touch `range`, by start. Of two that start together, the shallower is first. */
export function spansNamed(spans: Spans, rows: SpanRow[], mask: NameMask, range: TimeRange): Int32Array {
  const { startNs, endNs, name } = spans;
  const parts = rows.map(({ first, end }) => {
    const from = firstAtLeast(endNs, range.startNs, first, end);
    return [from, firstAbove(startNs, range.endNs, from, end)];
  });
  const found = new Int32Array(parts.reduce((sum, [from, to]) => sum + to - from, 0));
  let count = 0;
  let rowsUsed = 0;
  for (const [from, to] of parts) {
    const before = count;
    for (let span = from; span < to; span++) if (mask[name[span]] === 1) found[count++] = span;
    if (count > before) rowsUsed++;
  }
  if (rowsUsed < 2) return found.subarray(0, count);
  const keys = new Float64Array(count);
  for (let i = 0; i < count; i++) keys[i] = startNs[found[i]];
  const order = stableOrder(keys);
  for (let i = 0; i < count; i++) order[i] = found[order[i]];
  return order;
}

/** The time in some spans, given by start. Those that overlap become one; `placeOf` gets each span's stretch, plus `base`. */
export function cover(spans: Spans, chosen: Int32Array, placeOf?: Int32Array, base = 0): Stretches {
  const startNs = new Float64Array(chosen.length);
  const endNs = new Float64Array(chosen.length);
  let last = -1;
  for (let i = 0; i < chosen.length; i++) {
    const span = chosen[i];
    if (last < 0 || spans.startNs[span] >= endNs[last]) {
      startNs[++last] = spans.startNs[span];
      endNs[last] = spans.endNs[span];
    } else if (spans.endNs[span] > endNs[last]) endNs[last] = spans.endNs[span];
    if (placeOf) placeOf[span] = base + last;
  }
  return { startNs: startNs.subarray(0, last + 1), endNs: endNs.subarray(0, last + 1) };
}

/** A hole of no length still parts a stretch in two. */
export function without(whole: Stretches, holes: Stretches): Stretches {
  const holeCount = holes.startNs.length;
  if (holeCount === 0) return whole;
  const startNs = new Float64Array(whole.startNs.length + holeCount);
  const endNs = new Float64Array(startNs.length);
  let count = 0;
  let hole = 0;
  for (let i = 0; i < whole.startNs.length; i++) {
    let fromNs = whole.startNs[i];
    const toNs = whole.endNs[i];
    for (; hole < holeCount && holes.startNs[hole] < toNs; hole++) {
      if (holes.startNs[hole] > fromNs) {
        startNs[count] = fromNs;
        endNs[count++] = holes.startNs[hole];
      }
      if (holes.endNs[hole] > fromNs) fromNs = holes.endNs[hole];
      if (fromNs > toNs) break;
    }
    if (fromNs < toNs) {
      startNs[count] = fromNs;
      endNs[count++] = toNs;
    }
  }
  return { startNs: startNs.subarray(0, count), endNs: endNs.subarray(0, count) };
}

/** Fills `into` with the time of `set` in each window. */
export function timeByWindow(set: Stretches, windows: Stretches, into: Float64Array): Float64Array {
  const { startNs, endNs } = set;
  let at = 0;
  for (let window = 0; window < into.length; window++) {
    const fromNs = windows.startNs[window];
    const toNs = windows.endNs[window];
    let ns = 0;
    while (at < endNs.length && endNs[at] <= fromNs) at++;
    for (let i = at; i < startNs.length && startNs[i] < toNs; i++) {
      ns += (endNs[i] < toNs ? endNs[i] : toNs) - (startNs[i] > fromNs ? startNs[i] : fromNs);
    }
    into[window] = ns;
  }
  return into;
}

export function sumOf(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

export const timeIn = (set: Stretches, windows: Stretches): number =>
  sumOf(timeByWindow(set, windows, new Float64Array(windows.startNs.length)));
