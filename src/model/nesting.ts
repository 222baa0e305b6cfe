/** Which rows of a lane are inside others. Only a stack nests: the rows of any other track just keep spans apart. */
import type { SpanRow, Spans, Trace } from './trace';

/** False if a span outlives the one around it, or has none. */
export function liesWithin({ startNs, endNs }: Spans, inner: SpanRow, outer: SpanRow): boolean {
  let parent = outer.first;
  for (let span = inner.first; span < inner.end; span++) {
    while (parent < outer.end && endNs[parent] < endNs[span]) parent++;
    if (parent === outer.end || startNs[parent] > startNs[span]) return false;
  }
  return true;
}

/** The rows of a lane that are inside others, each with the row around it. */
export function innerRows(trace: Trace, lane: number): Map<SpanRow, SpanRow> {
  const { rows } = trace.batches[lane];
  const isInner = (row: SpanRow, i: number) =>
    rows[i - 1]?.track === row.track && trace.tracks[row.track].kind === 'stack';
  return new Map(rows.flatMap((row, i) => (isInner(row, i) ? [[row, rows[i - 1]]] : [])));
}
