import { firstAbove } from '../../model/search';
import { NONE, type Site, type SpanRow, type Trace } from '../../model/trace';
import type { SpanSlice } from './spanSlices';

/**
 * Where a span was called from: its recorded site (0 and up), else the name of the span around it (as -2 - name), else
 * `NONE`.
 */
export type Caller = number;

/** Gives the callers of a slice's spans, which must be asked for in order. */
export class CallerFinder {
  private readonly outer: SpanRow | undefined;
  private next = 0;

  constructor(
    trace: Trace,
    private readonly slice: SpanSlice,
  ) {
    const { row, spans, first, lane } = slice;
    const { rows } = trace.batches[lane];
    if (row.depth === 0 || trace.tracks[row.track].kind !== 'stack') return;
    this.outer = rows[rows.indexOf(row) - 1];
    this.next = firstAbove(spans.startNs, spans.startNs[first], this.outer.first, this.outer.end);
  }

  callerOf(span: number): Caller {
    const { site, startNs, endNs, name } = this.slice.spans;
    if (site.length > 0 && site[span] !== NONE) return site[span];
    if (!this.outer) return NONE;
    while (this.next < this.outer.end && startNs[this.next] <= startNs[span]) this.next++;
    const parent = this.next - 1;
    return parent >= this.outer.first && endNs[parent] >= startNs[span] ? -2 - name[parent] : NONE;
  }
}

export function framesOfCaller(trace: Trace, caller: Caller): Site {
  if (caller === NONE) return [];
  if (caller >= 0) return trace.sites[caller];
  const { text, file, line } = trace.names[-2 - caller];
  return [{ function: text, file, line }];
}
