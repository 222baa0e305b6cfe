import type { Fault } from '../../model/diagnostics';
import type { Sink } from '../../model/sink';
import type { SystemSink } from '../../model/systemSink';
import { NONE } from '../../model/trace';
import { ByteTable } from './byteTable';
import { type EventType, EventTypes } from './eventTypes';
import { EventWriter } from './eventWriter';
import { BAD_FIELDS, FAR_TIME, UNENDED_LINE } from './faults';
import { Fields } from './fields';
import type { Head } from './head';
import { decode, NEWLINE, SPACE, withFinalNewline } from './scan';
import type { TextContext, TextLabel } from './textPlan';
import { needsFields, Tracepoints } from './tracepoints';

/** Half of what a float64 holds to the nanosecond, since events may lie on both sides of the base. */
export const MOST_SECONDS = 50 * 86_400;

const NO_NAME = -2;

/** What the tracers print for a thread whose name they do not have. */
const UNKNOWN_NAME = /^(<.*>|:-?\d+|)$/;

/** One part of ftrace's or perf's text: all that is the same once a record's columns and its event's name are known. */
export class TextPart {
  /** They end with a newline. */
  readonly bytes: Uint8Array;
  readonly system: SystemSink;
  readonly types: EventTypes;
  readonly fields: Fields;
  readonly tracepoints: Tracepoints;
  readonly wantsFields: boolean;
  private readonly isUnended: boolean;
  private readonly writer: EventWriter;
  private readonly threadNames: ByteTable;

  constructor(
    readonly context: TextContext,
    readonly label: TextLabel,
    given: Uint8Array,
    readonly sink: Sink,
  ) {
    const bytes = withFinalNewline(given);
    this.bytes = bytes;
    this.system = sink.system({ host: 0, stream: 0 });
    this.types = new EventTypes(context);
    this.fields = new Fields(bytes);
    this.tracepoints = new Tracepoints(this.system, this.fields, context, bytes === given ? NONE : given.length);
    this.wantsFields = sink.eventDetail === 'fields';
    this.writer = new EventWriter(sink, this.fields);
    this.threadNames = new ByteTable(bytes, (from, to) => {
      // trace-cmd starts a line with the name of its buffer, if there are several.
      const name = decode(bytes, from, to).replace(/^\S+: {2,}/, '');
      return UNKNOWN_NAME.test(name) ? NO_NAME : this.system.label(name);
    });
    sink.countLines(context.file, label.skippedLines);
    const lastLine = given.subarray(given.lastIndexOf(NEWLINE) + 1);
    this.isUnended = !label.isEmbedded && lastLine.some((byte) => byte > SPACE);
  }

  /** An unended line is reported only now, so that faults come in the order of the file however it is split. */
  finish(lines: number): void {
    if (this.isUnended) this.report(UNENDED_LINE, lines);
    this.sink.countLines(this.context.file, lines);
  }

  report(fault: Fault, line: number): void {
    this.sink.report(fault, { file: this.context.file, line });
  }

  /** NaN, and a fault, if the time is too far from the others to be true. */
  timeOf(head: Head, line: number): number {
    const seconds = head.seconds - this.context.baseSeconds;
    if (Math.abs(seconds) < MOST_SECONDS) return seconds * 1e9 + head.nanoseconds;
    this.report(FAR_TIME, line);
    return Number.NaN;
  }

  describeThread(head: Head, ns: number): void {
    const { tid, pid } = head;
    if (tid <= 0) return;
    const name = this.threadNames.get(head.nameFrom, head.nameTo);
    // A name that was cut short is dated back, so that it yields to any that the scheduler gives.
    if (name !== NO_NAME) this.system.nameThread(head.hasShortName ? this.context.firstNs - 1 : ns, tid, name);
    if (pid > 0) this.system.setProcess(tid, pid);
  }

  /** An event whose text lies between two offsets. `stack` is a text's number, or `NONE`. */
  event(head: Head, ns: number, line: number, type: EventType, from: number, to: number, stack: number): void {
    const { fields } = this;
    if (this.wantsFields || needsFields(type)) {
      if (!type.split?.(fields, from, to)) fields.setMessage(from, to);
    }
    if (type.kind !== undefined && !this.tracepoints.tell(type, ns, head)) this.report(BAD_FIELDS, line);
    if (this.write(head, ns, type, stack, false)) return;
    fields.setMessage(from, to);
    this.write(head, ns, type, stack, true);
  }

  /** An event with the current fields. Unless it `must` be written, it fails if its name has too many classes. */
  write(head: Head, ns: number, type: EventType, stack: number, must: boolean): boolean {
    const lane = this.system.eventLane(head.cpu, head.tid);
    if (this.wantsFields) {
      return this.writer.write(lane, ns, type, this.label.offset + head.lineStart, head.tid, stack, must);
    }
    this.writer.writeBare(lane, ns, type, stack);
    return true;
  }
}
