import { type Arena, INT32 } from '../../columns';
import { firstAbove, firstAtLeast } from '../../search';
import { takeArguments } from '../../spanArguments';
import { type LaneBatch, type Name, NONE, type Site, SPAN_SCHEMA, type SpanRow } from '../../trace';
import { spansTouching } from '../spans';
import { takeRows } from '../takeRows';
import type { UsedRows } from '../usedRows';
import type { CutWindow } from '../window';

/** The spans of one lane that an excerpt keeps, all of them whole: those that touch its range, and a margin. */
export class ExcerptSpans {
  private readonly margin = new Set<number>();
  /** Ascending. Known once `settle` has been called. */
  private kept = new Int32Array(0);

  constructor(
    private readonly batch: LaneBatch,
    private readonly range: CutWindow,
    /** If not, it keeps nothing. */
    readonly isWanted: boolean,
  ) {}

  touches(span: number): boolean {
    if (span === NONE || !this.isWanted) return false;
    const { startNs, endNs } = this.batch.spans;
    return (
      startNs[span] < this.range.limitNs && (endNs[span] > this.range.startNs || startNs[span] >= this.range.startNs)
    );
  }

  /** Keeps a span with those that it lies in, so that it stays at its depth. */
  keep(span: number): void {
    if (span === NONE || !this.isWanted || this.touches(span) || this.margin.has(span)) return;
    this.margin.add(span);
    const { rows, spans } = this.batch;
    const row = rows.findIndex(({ end }) => span < end);
    if (rows[row].depth === 0) return;
    const { first, end } = rows[row - 1];
    const above = firstAtLeast(spans.endNs, spans.endNs[span], first, end);
    if (above < end && spans.startNs[above] <= spans.startNs[span]) this.keep(above);
  }

  /** Keeps the calls that start and end the stretches of computation across the edges, so these keep their lengths. */
  keepBurstEnds(endsBurst: Uint8Array): void {
    if (!this.isWanted) return;
    const { rows, spans } = this.batch;
    const { startNs, endNs, name } = spans;
    let [before, after] = [NONE, NONE];
    for (const { first, end } of rows) {
      let span = firstAbove(startNs, this.range.startNs, first, end) - 1;
      while (span >= first && !endsBurst[name[span]]) span--;
      if (span >= first && (before === NONE || endNs[span] > endNs[before])) before = span;
      span = firstAtLeast(endNs, this.range.endNs, first, end);
      while (span < end && !endsBurst[name[span]]) span++;
      if (span < end && (after === NONE || startNs[span] < startNs[after])) after = span;
    }
    this.keep(before);
    this.keep(after);
  }

  /** The last span of a thread's states, or of a CPU's, is taken never to have been closed. So one more is kept. */
  keepNext(row: SpanRow): void {
    const [, end] = spansTouching(this.batch.spans, row, this.range);
    if (end < row.end) this.keep(end);
  }

  /** A rank without states is taken to compute whenever it is outside MPI. So a row of states keeps at least one. */
  keepAny(row: SpanRow): void {
    const [first, end] = spansTouching(this.batch.spans, row, this.range);
    if (first === end) this.keep(Math.min(first, row.end - 1));
  }

  settle(): void {
    if (!this.isWanted) return;
    const inside = this.batch.rows.map((row) => spansTouching(this.batch.spans, row, this.range));
    this.kept = new Int32Array(inside.reduce((sum, [first, end]) => sum + end - first, this.margin.size));
    let count = 0;
    for (const [first, end] of inside) for (let span = first; span < end; span++) this.kept[count++] = span;
    for (const span of this.margin) this.kept[count++] = span;
    this.kept.sort();
  }

  /** `NONE` for a span that is not kept. */
  renumber(span: number): number {
    const at = firstAtLeast(this.kept, span);
    return this.kept[at] === span ? at : NONE;
  }

  take(names: UsedRows<Name>, sites: UsedRows<Site>, arena: Arena): Pick<LaneBatch, 'rows' | 'spans'> {
    const { kept, batch } = this;
    const rows: SpanRow[] = [];
    for (const { track, end: sourceEnd } of batch.rows) {
      const above = rows.at(-1);
      const [first, end] = [above?.end ?? 0, firstAbove(kept, sourceEnd - 1)];
      if (first < end) rows.push({ track, depth: above?.track === track ? above.depth + 1 : 0, first, end });
    }
    const site = arena.column(INT32, batch.spans.site.length > 0 ? kept.length : 0);
    const args = takeArguments(batch.spans, kept.length, (span) => kept[span], arena);
    const spans = { ...takeRows(SPAN_SCHEMA, batch.spans, kept, arena), site, ...args };
    for (let i = 0; i < kept.length; i++) spans.name[i] = names.use(spans.name[i]);
    for (let i = 0; i < site.length; i++) site[i] = sites.use(batch.spans.site[kept[i]]);
    return { rows, spans };
  }
}
