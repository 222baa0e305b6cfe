import { type Arena, INT32 } from '../columns';
import { firstAbove, firstAtLeast } from '../search';
import { takeArguments } from '../spanArguments';
import { SPANS_PER_SLICE, type Task } from '../task';
import { type LaneBatch, type Name, NONE, type Site, SPAN_SCHEMA, type SpanRow, type Spans } from '../trace';
import type { UsedRows } from './usedRows';
import type { CutWindow } from './window';

export function spansTouching(spans: Spans, { first, end }: SpanRow, range: CutWindow): [first: number, end: number] {
  // The second search takes in spans of no length at the very start.
  const from = Math.min(
    firstAbove(spans.endNs, range.startNs, first, end),
    firstAtLeast(spans.startNs, range.startNs, first, end),
  );
  return [from, firstAtLeast(spans.startNs, range.limitNs, from, end)];
}

/** The spans of one lane that touch a window, and their numbers in the cut. */
export class KeptSpans {
  /** The cut's rows. Empty ones are left out, and those below move up. */
  readonly rows: SpanRow[] = [];
  /** By row of the cut: its first span's number in the whole lane. */
  private readonly sources: number[] = [];
  private readonly spans: Spans;

  constructor(
    { rows, spans }: LaneBatch,
    private readonly range: CutWindow,
  ) {
    this.spans = spans;
    for (const row of rows) {
      const { track } = row;
      const [from, to] = spansTouching(spans, row, range);
      const count = to - from;
      if (count === 0) continue;
      const above = this.rows.at(-1);
      const at = above?.end ?? 0;
      this.rows.push({ track, depth: above?.track === track ? above.depth + 1 : 0, first: at, end: at + count });
      this.sources.push(from);
    }
  }

  /** `NONE` for a span outside the window. */
  renumber(span: number): number {
    const row = firstAbove(this.sources, span) - 1;
    if (row < 0) return NONE;
    const number = this.rows[row].first + span - this.sources[row];
    return number < this.rows[row].end ? number : NONE;
  }

  *clip(names: UsedRows<Name>, sites: UsedRows<Site>, arena: Arena): Task<Spans> {
    const count = this.rows.at(-1)?.end ?? 0;
    const site = arena.column(INT32, this.spans.site.length > 0 ? count : 0);
    const cut = { ...arena.batch(SPAN_SCHEMA, count), site };
    const sourceOf = new Int32Array(this.spans.args ? count : 0);
    const copy = (first: number, end: number, shift: number) => {
      const { spans, range } = this;
      for (let i = first; i < end; i++) {
        cut.startNs[i] = Math.max(spans.startNs[i + shift], range.startNs) - range.startNs;
        cut.endNs[i] = Math.min(spans.endNs[i + shift], range.endNs) - range.startNs;
        cut.name[i] = names.use(spans.name[i + shift]);
        if (spans.args) sourceOf[i] = i + shift;
        if (site.length > 0) site[i] = sites.use(spans.site[i + shift]);
      }
    };
    for (const [row, { first, end }] of this.rows.entries()) {
      for (let from = first; from < end; from += SPANS_PER_SLICE) {
        copy(from, Math.min(end, from + SPANS_PER_SLICE), this.sources[row] - first);
        yield from / count;
      }
    }
    return { ...cut, ...takeArguments(this.spans, count, (span) => sourceOf[span], arena) };
  }
}
