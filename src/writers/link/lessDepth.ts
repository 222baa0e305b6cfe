import { Arena, INT32 } from '../../model/columns';
import { takeRows } from '../../model/cut/takeRows';
import {
  type LaneBatch,
  type Messages,
  type Name,
  NONE,
  SPAN_SCHEMA,
  type SpanRow,
  type Trace,
} from '../../model/trace';

/** Without such a call its time would count as the caller's computation. */
export const isKeptAtAnyDepth = ({ category }: Name): boolean => category !== 'compute' && category !== 'unknown';

/** The lane's new rows, and the old number of each of their spans. */
function shallowRows({ names, tracks }: Trace, { rows, spans }: LaneBatch, depth: number): [SpanRow[], number[]] {
  const kept: number[] = [];
  const shallow: SpanRow[] = [];
  for (const row of rows) {
    const first = kept.length;
    if (row.depth < depth || tracks[row.track].kind !== 'stack') {
      for (let span = row.first; span < row.end; span++) kept.push(span);
    } else if (row.depth === depth) {
      const end = rows.findLast(({ track }) => track === row.track)?.end ?? row.end;
      const deep = Array.from({ length: end - row.first }, (_, i) => row.first + i)
        .filter((span) => isKeptAtAnyDepth(names[spans.name[span]]))
        .sort((a, b) => spans.startNs[a] - spans.startNs[b] || a - b);
      // They all go in one row, so of those that nest only the outermost stays.
      for (const span of deep) {
        if (kept.length === first || spans.startNs[span] >= spans.endNs[kept[kept.length - 1]]) kept.push(span);
      }
    }
    if (kept.length > first) shallow.push({ ...row, first, end: kept.length });
  }
  return [shallow, kept];
}

/** `depth` levels of each stack, and below them one row with the deeper calls that are not computation. */
export function lessDepth(trace: Trace, depth: number): Trace {
  const arena = new Arena(false);
  const choices = trace.batches.map((batch) => shallowRows(trace, batch, depth));
  const numbers = choices.map(([, kept]) => new Map(kept.map((span, number) => [span, number])));
  const batches = trace.batches.map((batch, lane): LaneBatch => {
    const [rows, kept] = choices[lane];
    const own = (span: number) => numbers[lane].get(span) ?? NONE;
    const messages = (table: Messages, areSent: boolean): Messages => {
      const theirs = (span: number, row: number) => numbers[areSent ? table.peer[row] : lane].get(span) ?? NONE;
      const [postSpan, receiveSpan] = [table.postSpan.map(theirs), table.receiveSpan.map(theirs)];
      return { ...table, sendSpan: table.sendSpan.map(own), postSpan, receiveSpan };
    };
    const site = arena.column(INT32, Math.min(kept.length, batch.spans.site.length));
    for (let span = 0; span < site.length; span++) site[span] = batch.spans.site[kept[span]];
    return {
      ...batch,
      rows,
      spans: { ...takeRows(SPAN_SCHEMA, batch.spans, kept, arena), site },
      sent: messages(batch.sent, true),
      unmatched: messages(batch.unmatched, false),
      collectives: { ...batch.collectives, span: batch.collectives.span.map(own) },
    };
  });
  return { ...trace, batches };
}
