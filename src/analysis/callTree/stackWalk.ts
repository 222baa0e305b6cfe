import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE } from '../../model/task';
import { NONE, type SpanRow, type Spans } from '../../model/trace';
import type { PathTable } from './pathTable';
import { ROOT } from './results';

const NEVER = Number.POSITIVE_INFINITY;

/**
 * Goes through the rows of one stack in time order, at a constant cost a span. Each row works within a window, which is
 * a span of the row above or a gap there. So a span that outlives its parent goes on under the callers that remain.
 */
export class StackWalk {
  private row = 0;
  private nowNs = 0;
  /** All by row. */
  private readonly next: Int32Array;
  private readonly end: Int32Array;
  /** The span whose call has been counted, though some of its time is still to come. */
  private readonly begun: Int32Array;
  /** The earliest start of what is left in this row and all deeper ones. */
  private readonly earliestNs: Float64Array;
  private readonly untilNs: Float64Array;
  /** Whether a span of no length at the window's very end is in it. */
  private readonly isClosed: Uint8Array;
  private readonly caller: Int32Array;

  /** `sameText` gives each name the first that has its text, or `NONE` if its calls are to be seen through. */
  constructor(
    private readonly table: PathTable,
    private readonly sameText: Int32Array,
    private readonly lane: number,
    private readonly spans: Spans,
    private readonly rows: SpanRow[],
  ) {
    const size = rows.length + 1;
    this.end = Int32Array.from(rows, ({ end }) => end);
    [this.next, this.begun, this.caller] = [new Int32Array(size), new Int32Array(size), new Int32Array(size)];
    [this.earliestNs, this.untilNs] = [new Float64Array(size).fill(NEVER), new Float64Array(size)];
    this.isClosed = new Uint8Array(size);
  }

  start(range: TimeRange, isClosed: boolean): void {
    const { startNs, endNs } = this.spans;
    for (let row = this.rows.length - 1; row >= 0; row--) {
      const { first, end } = this.rows[row];
      const span = Math.min(
        firstAbove(endNs, range.startNs, first, end),
        firstAtLeast(startNs, range.startNs, first, end),
      );
      this.next[row] = span;
      this.earliestNs[row] = Math.min(span < end ? startNs[span] : NEVER, this.earliestNs[row + 1]);
    }
    this.begun.fill(NONE);
    [this.row, this.nowNs] = [0, range.startNs];
    [this.untilNs[0], this.isClosed[0], this.caller[0]] = [range.endNs, Number(isClosed), ROOT];
  }

  /** Does a slice of the work, and returns whether any is left. */
  advance(): boolean {
    const { table, sameText, lane, next, end, begun, earliestNs, untilNs, isClosed, caller } = this;
    const { startNs, endNs, name } = this.spans;
    let { row, nowNs } = this;
    for (let left = SPANS_PER_SLICE; left > 0 && row >= 0; left--) {
      const span = next[row];
      const limitNs = untilNs[row];
      const ownNs = span < end[row] ? Math.max(startNs[span], nowNs) : NEVER;
      const belowNs = Math.max(earliestNs[row + 1], nowNs);
      if (belowNs < ownNs && belowNs < limitNs) {
        untilNs[row + 1] = Math.min(ownNs, limitNs);
        isClosed[row + 1] = ownNs < limitNs ? 1 : isClosed[row];
        caller[row + 1] = caller[row];
        row++;
      } else if (ownNs < limitNs || (ownNs === limitNs && isClosed[row] === 1 && endNs[span] <= limitNs)) {
        const isDone = endNs[span] <= limitNs;
        const toNs = isDone ? Math.max(ownNs, endNs[span]) : limitNs;
        const text = sameText[name[span]];
        const path =
          text === NONE ? caller[row] : table.add(caller[row], text, toNs - ownNs, begun[row] === span ? 0 : 1);
        if (text !== NONE && path !== NONE) table.offerLongest(path, toNs - ownNs, lane, span);
        if (isDone) next[row]++;
        else begun[row] = span;
        if (earliestNs[row + 1] <= toNs) {
          nowNs = ownNs;
          untilNs[row + 1] = toNs;
          isClosed[row + 1] = toNs < limitNs ? 1 : isClosed[row];
          caller[++row] = path;
        } else nowNs = toNs;
      } else {
        earliestNs[row--] = Math.min(ownNs, belowNs);
        nowNs = limitNs;
      }
    }
    [this.row, this.nowNs] = [row, nowNs];
    return row >= 0;
  }
}
