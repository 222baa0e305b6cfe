import { firstAtLeast } from '../../model/search';
import { NONE, rowOfSpan, type Trace } from '../../model/trace';

/** A span by its place and time, which unlike its row number outlast changes to the reader. */
export interface SpanRef {
  lane: number;
  track: number;
  depth: number;
  startNs: number;
  endNs: number;
}

export interface NamedSpan extends SpanRef {
  name: number;
}

export function namedSpan(trace: Trace, lane: number, span: number): NamedSpan {
  const batch = trace.batches[lane];
  const { track, depth } = rowOfSpan(batch, span);
  const { startNs, endNs, name } = batch.spans;
  return { lane, track, depth, startNs: startNs[span], endNs: endNs[span], name: name[span] };
}

/** Its number on its lane, or `NONE`. */
export function findSpan(trace: Trace, ref: SpanRef): number {
  const batch = trace.batches[ref.lane];
  const row = batch?.rows.find(({ track, depth }) => track === ref.track && depth === ref.depth);
  if (!row) return NONE;
  const { startNs, endNs } = batch.spans;
  for (let span = firstAtLeast(startNs, ref.startNs, row.first, row.end); span < row.end; span++) {
    if (startNs[span] !== ref.startNs) break;
    if (endNs[span] === ref.endNs) return span;
  }
  return NONE;
}

/** The span before (-1) or after (1) on the same row. */
export function neighbourSpan(
  trace: Trace,
  { span: ref, step }: { span: SpanRef; step: 1 | -1 },
): NamedSpan | undefined {
  const span = findSpan(trace, ref);
  if (span === NONE) return undefined;
  const batch = trace.batches[ref.lane];
  const { first, end } = rowOfSpan(batch, span);
  const { startNs, endNs } = batch.spans;
  // Spans of no length at one instant cannot be told apart, so they are stepped over together.
  let next = span + step;
  while (next >= first && next < end && startNs[next] === ref.startNs && endNs[next] === ref.endNs) next += step;
  return next >= first && next < end ? namedSpan(trace, ref.lane, next) : undefined;
}

/** The call site of the span of `name` that starts at `startNs` on a lane, if it has one. */
export function siteOfCall(trace: Trace, call: { lane: number; name: number; startNs: number }): number | undefined {
  const { rows, spans } = trace.batches[call.lane];
  for (const { first, end } of rows) {
    for (
      let span = firstAtLeast(spans.startNs, call.startNs, first, end);
      span < end && spans.startNs[span] === call.startNs;
      span++
    ) {
      if (spans.name[span] === call.name && spans.site[span] >= 0) return spans.site[span];
    }
  }
  return undefined;
}
