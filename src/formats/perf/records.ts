import { NONE } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import type { EventType } from '../linux/eventTypes';
import { BAD_LINE, DROPPED_EVENTS } from '../linux/faults';
import { KEY } from '../linux/fields';
import { BROKEN_HEAD, Head, MOST_HEAD_BYTES } from '../linux/head';
import {
  COLON,
  decode,
  findFar,
  firstLineStart,
  hasAt,
  NEWLINE,
  SPACE,
  skipDigits,
  skipSpaces,
  skipToken,
  TAB,
  trimEnd,
} from '../linux/scan';
import type { TextPart } from '../linux/textPart';
import { readTimedHead, readUntimedHead } from './head';
import { Stacks } from './stacks';

/** How far apart records are put that have no time. */
const STEP_NS = 1e6;

/** `subsystem:event`, as against a counter with its modifiers (`cycles:ppp`, `cpu/event=0x3c/u`, `mem:0x1000`). */
const isTracepoint = (name: string): boolean => /^[\w-]+:(?![ukhpPGHSDIWebR]+$|0x)[\w.]+(\/.*\/)?(:\w+)?$/.test(name);

/** Under a frame, `-F +srcline` prints `  file.c:12`, or `  object[address]` for want of that. */
const SOURCE_LINE = /^\s.*(:\d+|\[[0-9a-f]+\])( \(inlined\))?$/;
const CHATTER = /^\s*(#|PERF_RECORD_|\[ perf record:)/;

/** Reads the lines of one part. An event is written once its stack has ended. */
export class PerfRecords {
  private head = new Head();
  /** Of the event that is not yet written, if any. */
  private type: EventType | undefined;
  private ns = 0;
  private line = 0;
  private periodTo = 0;
  private textFrom = 0;
  private textTo = 0;
  private recordCount: number;
  private readonly typeIds: ByteTable;
  private readonly stacks: Stacks;

  constructor(private readonly part: TextPart) {
    this.stacks = new Stacks(part);
    this.recordCount = part.label.recordsBefore ?? NONE;
    this.typeIds = new ByteTable(part.bytes, (from, to) => {
      const name = decode(part.bytes, from, to);
      return part.types.named(name, !isTracepoint(name)).id;
    });
  }

  read(): void {
    const { bytes, fields } = this.part;
    const readHead = this.recordCount === NONE ? readTimedHead : readUntimedHead;
    let next = new Head();
    let line = 0;
    for (let from = firstLineStart(bytes); from < bytes.length; ) {
      const newline = findFar(fields.view, NEWLINE, from, bytes.length);
      const to = trimEnd(bytes, from, newline);
      line++;
      if (to > from && readHead(bytes, from, newline, next)) {
        this.writeEvent();
        const used = this.head;
        this.head = next;
        next = used;
        this.startEvent(line, to);
      } else if (to > from && !(this.type !== undefined && bytes[from] === TAB && this.stacks.add(from, to))) {
        this.readOther(line, from, to);
      }
      from = newline + 1;
    }
    this.writeEvent();
    this.part.finish(line);
  }

  private startEvent(line: number, to: number): void {
    const { part, head } = this;
    const { bytes } = part;
    this.ns = this.recordCount === NONE ? part.timeOf(head, line) : STEP_NS * this.recordCount++;
    if (Number.isNaN(this.ns)) return;
    const { body } = head;
    const digitsEnd = skipDigits(bytes, body);
    const name = bytes[digitsEnd] <= SPACE ? skipSpaces(bytes, digitsEnd) : body;
    const nameEnd = skipToken(bytes, name);
    if (hasAt(bytes, name, 'PERF_RECORD_')) {
      this.readSideRecord(line, name, to);
      return;
    }
    const isNamed = nameEnd > name + 1 && bytes[nameEnd - 1] === COLON;
    this.type = isNamed ? part.types.all[this.typeIds.get(name, nameEnd - 1)] : part.types.named('sample', true);
    // With no event's name, a number is the period unless it is the address before a symbol, which is padded to 16.
    const hasPeriod = name > body && (isNamed || name >= to || skipToken(bytes, name) - digitsEnd > 16);
    this.periodTo = hasPeriod ? digitsEnd : body;
    this.textFrom = Math.min(to, isNamed ? skipSpaces(bytes, nameEnd) : hasPeriod ? name : body);
    this.textTo = to;
    this.line = line;
    this.stacks.clear();
  }

  /** The records that the `--show-…-events` options add are not events. Only losses matter. */
  private readSideRecord(line: number, from: number, to: number): void {
    const { part, head, ns } = this;
    if (!hasAt(part.bytes, from, 'PERF_RECORD_LOST')) return;
    const count = /lost\D*(\d{1,15})\D*$/.exec(decode(part.bytes, from, Math.min(to, from + MOST_HEAD_BYTES)));
    part.system.lose(head.cpu, Number.NaN, ns, Number(count?.[1] ?? 1), 0);
    part.report(DROPPED_EVENTS, line);
  }

  private writeEvent(): void {
    const { part, head, type, ns, stacks, textFrom, textTo } = this;
    if (type === undefined) return;
    this.type = undefined;
    part.describeThread(head, ns);
    if (!type.isSample) {
      const stack = stacks.depth > 0 && part.wantsFields ? stacks.asText() : NONE;
      part.event(head, ns, this.line, type, textFrom, textTo, stack);
      return;
    }
    if (stacks.depth === 0 && !stacks.add(textFrom, textTo)) stacks.addUnknown();
    part.system.sample(ns, head.cpu, head.tid, stacks.forSample());
    part.fields.count = 0;
    if (this.periodTo > head.body) part.fields.add(KEY.period, head.body, this.periodTo);
    part.write(head, ns, type, part.sink.eventDetail === 'none' ? NONE : stacks.asText(), true);
  }

  private readOther(line: number, from: number, to: number): void {
    const text = decode(this.part.bytes, from, to);
    if (CHATTER.test(text)) return;
    // A frame that has lost its tab, as pasted text does.
    if (this.type !== undefined && !BROKEN_HEAD.test(text) && (this.stacks.add(from, to) || SOURCE_LINE.test(text)))
      return;
    // The frames under a damaged head are not those of the sample before it.
    if (this.part.bytes[from] !== TAB) this.writeEvent();
    this.part.report(BAD_LINE, line);
  }
}
