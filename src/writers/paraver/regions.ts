/** Spans as the events that enter and leave them. Each is a line, so that their order within an instant is plain. */
import { ownerOf } from '../../model/lanes';
import { NONE, type SpanRow, type Spans, type Trace } from '../../model/trace';
import {
  COMMUNICATOR,
  type EventType,
  IS_ROOT,
  MPI_COLLECTIVE,
  RECEIVED_BYTES,
  SENT_BYTES,
  THREAD_FUNCTION,
  USER_FUNCTION,
} from './extrae';
import type { Labels } from './labels';
import { type Cursor, type Lines, NEVER } from './lines';
import type { Machine } from './machine';
import type { Entry, RegionEvents } from './regionEvents';

export interface RegionContext {
  trace: Trace;
  labels: Labels;
  machine: Machine;
  regions: RegionEvents;
}

/** One row that follows a value: the next one ends the last. */
export class StepCursor implements Cursor {
  ns: number;
  private span: number;
  private open?: Entry;

  constructor(
    private readonly spans: Spans,
    private readonly row: SpanRow,
    private readonly entryOf: (name: number) => Entry,
  ) {
    this.span = row.first;
    this.ns = this.nextStartNs();
  }

  write(out: Lines): void {
    const { spans, open } = this;
    const next = this.nextStartNs() === this.ns ? this.entryOf(spans.name[this.span]) : undefined;
    out.event();
    if (next && (!open || open.type === next.type)) {
      out.append(next.pair);
      this.open = next;
      this.ns = Math.round(spans.endNs[this.span++]);
    } else if (open) {
      out.pair(open.type, 0);
      this.open = undefined;
      this.ns = this.nextStartNs();
    }
    out.end();
  }

  private nextStartNs(): number {
    return this.span < this.row.end ? Math.round(this.spans.startNs[this.span]) : NEVER;
  }
}

/** The rows of one stack. */
export class CallCursor implements Cursor {
  ns = NEVER;
  /** The row of the next edge. */
  private row = 0;
  private readonly spans: Spans;
  /** By row: its open or next span, and the type that entered it if it is open. */
  private readonly next: Int32Array;
  private readonly openType: Int32Array;
  /** By span: its row of `collectives`, plus one. */
  private readonly collectiveOfSpan: Int32Array;

  constructor(
    private readonly context: RegionContext,
    private readonly lane: number,
    private readonly rows: SpanRow[],
  ) {
    const { spans, collectives } = context.trace.batches[lane];
    this.spans = spans;
    this.next = Int32Array.from(rows, ({ first }) => first);
    this.openType = new Int32Array(rows.length);
    this.collectiveOfSpan = new Int32Array(collectives.span.length > 0 ? spans.name.length : 0);
    for (const [row, span] of collectives.span.entries()) if (span !== NONE) this.collectiveOfSpan[span] = row + 1;
    this.advance();
  }

  write(out: Lines): void {
    const { row, openType } = this;
    if (openType[row] === 0) openType[row] = this.enter(this.next[row], out);
    else {
      out.pair(openType[row], 0);
      openType[row] = 0;
      this.next[row]++;
    }
    out.end();
    this.advance();
  }

  private enter(span: number, out: Lines): number {
    const { regions } = this.context;
    const { name, site } = this.spans;
    let entry = regions.call(name[span]);
    // Only user functions nest: any other type would end the call around this one.
    if (entry.type !== USER_FUNCTION[0] && this.openType.includes(entry.type))
      entry = regions.callAs(name[span], USER_FUNCTION);
    // An exit ends the innermost call of its type, so a function that outlives its caller needs a type of its own.
    if (entry.type === USER_FUNCTION[0] && this.outlivesCaller(span))
      entry = regions.callAs(name[span], THREAD_FUNCTION);
    out.event();
    out.append(entry.pair);
    if (entry.type === MPI_COLLECTIVE[0] && this.collectiveOfSpan[span] > 0) {
      this.describeCollective(this.collectiveOfSpan[span] - 1, out);
    }
    if (site.length > 0 && site[span] !== NONE) out.append(regions.callers(site[span]));
    return entry.type;
  }

  private outlivesCaller(span: number): boolean {
    const caller = this.openType.lastIndexOf(USER_FUNCTION[0]);
    return caller >= 0 && this.spans.endNs[this.next[caller]] < this.spans.endNs[span];
  }

  private describeCollective(row: number, out: Lines): void {
    const { trace, labels, machine } = this.context;
    const { sentBytes, receivedBytes, root, communicator } = trace.batches[this.lane].collectives;
    const fact = (type: EventType, value: number) => out.pair(labels.declare(type).type, value);
    const id = machine.communicatorId(communicator[row], this.lane);
    fact(SENT_BYTES, sentBytes[row]);
    fact(RECEIVED_BYTES, receivedBytes[row]);
    if (root[row] === ownerOf(trace.lanes, this.lane)) fact(IS_ROOT, 1);
    if (id !== NONE) fact(COMMUNICATOR, id);
  }

  /**
   * Within an instant: calls of no length inside the innermost open one, then exits from the inside out, then entries
   * from the outside in. It compares times before rounding, which can only add ties.
   */
  private advance(): void {
    const { rows, next, openType } = this;
    const { startNs, endNs } = this.spans;
    let earliestNs = NEVER;
    let innermost = NONE;
    for (let row = 0; row < rows.length; row++) {
      if (next[row] === rows[row].end) continue;
      const isOpen = openType[row] !== 0;
      const ns = isOpen ? endNs[next[row]] : startNs[next[row]];
      if (isOpen) innermost = row;
      if (ns < earliestNs || (isOpen && ns === earliestNs)) {
        earliestNs = ns;
        this.row = row;
      }
    }
    const inside = innermost + 1;
    if (inside < rows.length && next[inside] < rows[inside].end && endNs[next[inside]] === earliestNs)
      this.row = inside;
    this.ns = Math.round(earliestNs);
  }
}
