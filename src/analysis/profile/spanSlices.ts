import { instantLimit, type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE } from '../../model/task';
import type { SpanRow, Spans, Trace } from '../../model/trace';

/** Spans `first` to `end` of one row, all of which touch one range of the scope and are to be cut to it. */
export interface SpanSlice {
  lane: number;
  spans: Spans;
  row: SpanRow;
  first: number;
  end: number;
  fromNs: number;
  toNs: number;
  /** The fraction of the scope's lanes that came before. */
  done: number;
}

/** The spans in a scope, lane by lane, in slices short enough to handle between two yields. */
export function* spanSlices(trace: Trace, scope: Scope, track?: number): Generator<SpanSlice> {
  const lanes = scopeLanes(trace, scope);
  const ranges = scopeRanges(trace, scope);
  for (const [index, lane] of lanes.entries()) {
    const { spans, rows } = trace.batches[lane];
    const done = index / lanes.length;
    for (const row of rows) {
      if (track !== undefined && row.track !== track) continue;
      for (const range of ranges) {
        const { startNs: fromNs, endNs: toNs } = range;
        // The second search takes in spans of no length at the range's very start.
        const from = Math.min(
          firstAbove(spans.endNs, fromNs, row.first, row.end),
          firstAtLeast(spans.startNs, fromNs, row.first, row.end),
        );
        const to = firstAtLeast(spans.startNs, instantLimit(trace, range), from, row.end);
        for (let first = from; first < to; first += SPANS_PER_SLICE) {
          yield { lane, spans, row, first, end: Math.min(to, first + SPANS_PER_SLICE), fromNs, toNs, done };
        }
      }
    }
  }
}

export function durationIn({ spans, fromNs, toNs }: SpanSlice, span: number): number {
  const startNs = spans.startNs[span];
  const endNs = spans.endNs[span];
  return (endNs < toNs ? endNs : toNs) - (startNs > fromNs ? startNs : fromNs);
}
