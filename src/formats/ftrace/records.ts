import { NONE } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import type { EventType } from '../linux/eventTypes';
import { BAD_LINE, DROPPED_EVENTS } from '../linux/faults';
import { KEY, TEXT } from '../linux/fields';
import { BROKEN_HEAD, Head, MOST_HEAD_BYTES } from '../linux/head';
import {
  byteSet,
  CLOSE,
  COLON,
  decode,
  findFar,
  firstLineStart,
  hasAt,
  NEWLINE,
  OPEN,
  skipSpaces,
  skipToken,
  trimEnd,
} from '../linux/scan';
import type { TextPart } from '../linux/textPart';
import { OVERWRITTEN } from './faults';
import { enterGraph, leaveGraph } from './functionGraph';
import { readHead } from './head';
import { Markers } from './markers';

const IS_NAME = byteSet(/[\w.-]/);

/** What the tools print around the events. */
export const CHATTER = /^\s*(#|cpus=\d|version = \d|CPU \d+ is empty|TRACE:|capturing trace)/;
const LOSS = /^CPU:\s*(\d{1,4}) \[(?:LOST )?(?:(\d{1,15}) )?EVENTS(?: DROPPED)?\]/;
const LATE_START = /^#+ CPU (\d{1,4}) buffer started/;
const ENTRIES = /^# entries-in-buffer\/entries-written: (\d{1,15})\/(\d{1,15})/;

interface PendingLoss {
  /** `NONE` for that of the next event. */
  cpu: number;
  startNs: number;
  events: number;
}

/** Reads the lines of one part. An event is written once the next one starts, since its text may go on. */
export class FtraceRecords {
  private head = new Head();
  /** Of the event that is not yet written, if any. */
  private type: EventType | undefined;
  private ns = Number.NaN;
  private line = 0;
  private textFrom = 0;
  private firstLineEnd = 0;
  private textTo = 0;
  private losses: PendingLoss[] = [];
  /** By a name with the byte that follows it: `sys_read(` and `sys_read ` are two events. */
  private readonly typeIds: ByteTable;
  private readonly markers: Markers;
  private callType: EventType | undefined;

  constructor(private readonly part: TextPart) {
    this.markers = new Markers(part);
    this.typeIds = new ByteTable(part.bytes, (from, to) => {
      const name = decode(part.bytes, from, to - 1);
      const after = part.bytes[to - 1];
      const type = part.types.named(
        after === COLON ? name : `sys_${after === OPEN ? 'enter' : 'exit'}${name.slice(3)}`,
      );
      return type.id;
    });
  }

  read(): void {
    const { bytes, fields } = this.part;
    let next = new Head();
    let line = 0;
    for (let from = firstLineStart(bytes); from < bytes.length; ) {
      const to = findFar(fields.view, NEWLINE, from, bytes.length);
      line++;
      if (readHead(bytes, from, to, next)) {
        this.writeEvent();
        const used = this.head;
        this.head = next;
        next = used;
        this.startEvent(line, trimEnd(bytes, this.head.body, to));
      } else this.readOther(line, from, trimEnd(bytes, from, to));
      from = to + 1;
    }
    this.writeEvent();
    if (!Number.isNaN(this.ns)) this.writeLosses();
    this.part.finish(line);
  }

  private startEvent(line: number, to: number): void {
    const { part, head } = this;
    const { bytes } = part;
    const ns = part.timeOf(head, line);
    if (Number.isNaN(ns)) return;
    this.ns = ns;
    if (this.losses.length > 0) this.writeLosses();
    this.line = line;
    this.firstLineEnd = to;
    this.textTo = to;
    const { body } = head;
    let end = body;
    while (IS_NAME[bytes[end]] === 1) end++;
    const after = bytes[end];
    if (after === COLON && end > body) this.textFrom = Math.min(to, skipSpaces(bytes, end + 1));
    else if (hasAt(bytes, body, 'sys_') && (after === OPEN || hasAt(bytes, end, ' -> '))) {
      this.textFrom = Math.min(to, end + (after === OPEN ? 1 : 4));
      if (after === OPEN && bytes[to - 1] === CLOSE) this.textTo--;
    } else {
      this.textFrom = body;
      this.type = this.typeOfUnnamed(body, to);
      return;
    }
    this.type = part.types.all[this.typeIds.get(body, end + 1)];
  }

  /** The function tracer's `callee <-caller`, the first line of a stack, or any text. */
  private typeOfUnnamed(from: number, to: number): EventType {
    const { bytes, types } = this.part;
    let arrow = skipToken(bytes, from);
    if (hasAt(bytes, arrow, ' [')) arrow = skipToken(bytes, arrow + 1);
    if (arrow + 3 < to && hasAt(bytes, arrow, ' <-')) {
      this.callType ??= types.named('function');
      return this.callType;
    }
    if (hasAt(bytes, from, '<stack trace')) return types.named('kernel_stack');
    return types.named(hasAt(bytes, from, '<user stack trace') ? 'user_stack' : 'text');
  }

  private writeEvent(): void {
    const { part, head, type, ns, textFrom, textTo } = this;
    if (type === undefined) return;
    this.type = undefined;
    part.describeThread(head, ns);
    if (type.slices === 'marker') this.markers.tell(head, ns, textFrom, this.firstLineEnd);
    else if (type.slices === 'graphEntry') enterGraph(part, head, ns, textFrom, this.firstLineEnd);
    else if (type.slices === 'graphExit') leaveGraph(part, head, ns, textFrom);
    const { bytes, fields } = part;
    if (textTo > this.firstLineEnd) fields.setMessage(textFrom, textTo);
    else if (type === this.callType && textFrom === head.body) {
      const end = skipToken(bytes, textFrom);
      const arrow = hasAt(bytes, end, ' <-') ? end : skipToken(bytes, end + 1);
      fields.count = 0;
      fields.add(KEY.function, textFrom, arrow, TEXT);
      fields.add(KEY.parent, arrow + 3, textTo, TEXT);
    } else {
      part.event(head, ns, this.line, type, textFrom, textTo, NONE);
      return;
    }
    part.write(head, ns, type, NONE, true);
  }

  private readOther(line: number, from: number, to: number): void {
    if (to === from) return;
    const { part, type } = this;
    const text = decode(part.bytes, from, Math.min(to, from + MOST_HEAD_BYTES));
    if (this.readLoss(text, line) || CHATTER.test(text)) this.writeEvent();
    else if (type !== undefined && type.kind === undefined && !BROKEN_HEAD.test(text)) this.textTo = to;
    else {
      this.writeEvent();
      part.report(BAD_LINE, line);
    }
  }

  private readLoss(text: string, line: number): boolean {
    const { part, losses } = this;
    const { firstNs, file } = part.context;
    const [loss, lateStart, entries] = [LOSS.exec(text), LATE_START.exec(text), ENTRIES.exec(text)];
    if (loss) {
      // The kernel does not always know how many.
      losses.push({ cpu: Number(loss[1]), startNs: Number.NaN, events: Number(loss[2] ?? 1) });
      part.report(DROPPED_EVENTS, line);
    } else if (lateStart) losses.push({ cpu: Number(lateStart[1]), startNs: firstNs, events: 0 });
    else if (entries && Number(entries[2]) > Number(entries[1])) {
      const events = Number(entries[2]) - Number(entries[1]);
      losses.push({ cpu: NONE, startNs: Number.POSITIVE_INFINITY, events });
      part.sink.report(OVERWRITTEN, { file, line }, events);
    }
    return loss !== null;
  }

  private writeLosses(): void {
    const { ns, head } = this;
    for (const { cpu, startNs, events } of this.losses) {
      this.part.system.lose(cpu === NONE ? head.cpu : cpu, Math.min(startNs, ns), ns, events, 0);
    }
    this.losses = [];
  }
}
