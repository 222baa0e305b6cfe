/** Reads a bundle of one CPU's kernel events. Its compact switches and wake-ups lie apart, and are merged in by time. */
import { NONE } from '../../model/trace';
import { BOOT_TIME, type Conversion, MONOTONIC_RAW, traceNs } from './clocks';
import {
  BUNDLE,
  COMPACT,
  COMPACT_SWITCH,
  COMPACT_WAKING,
  KERNEL_EVENT,
  kernelEventType,
  MOST_KERNEL_FIELDS,
} from './kernelEvents';
import { KernelEvent, type KernelWriter, MOST_CPUS } from './kernelWriter';
import { NumberList } from './trackEvent';
import { BYTES, MALFORMED, VARINT, Wire } from './wire';

const RAW_FTRACE_CLOCK = 4;
const NEVER = Number.POSITIVE_INFINITY;

export interface BundleListener {
  conversionOf(clock: number): Conversion;
  /** Whether a time is near enough to the others to be true. */
  admits(ns: number): boolean;
  lose(cpu: number, ns: number): void;
}

export class BundleReader {
  private readonly event = new KernelEvent();
  private readonly bundle = new Wire();
  private readonly outer = new Wire();
  private readonly inner = new Wire();
  private readonly payload = new Wire();
  /** By field of `COMPACT`. A name is two numbers, its start and its end. */
  private readonly columns = Array.from({ length: COMPACT.wakingFlags + 1 }, () => new NumberList());
  private nextSwitch = 0;
  private nextWaking = 0;
  private compactPosition = 0;
  private isAfterLoss = false;

  constructor(private readonly listener: BundleListener) {}

  /** `position` is that of the message's first byte. */
  read(message: Wire, position: number, writer: KernelWriter): void {
    const { bundle, event } = this;
    const shift = position - message.from;
    let clock = BOOT_TIME;
    event.cpu = this.nextSwitch = this.nextWaking = 0;
    this.isAfterLoss = false;
    for (bundle.enter(message); bundle.next(); ) {
      if (bundle.field === BUNDLE.cpu) event.cpu = bundle.low;
      else if (bundle.field === BUNDLE.lostEvents) this.isAfterLoss = bundle.low !== 0;
      else if (bundle.field === BUNDLE.clock && bundle.low === RAW_FTRACE_CLOCK) clock = MONOTONIC_RAW;
    }
    if (event.cpu >>> 0 >= MOST_CPUS) throw MALFORMED;
    const conversion = this.listener.conversionOf(clock);
    this.readColumns(message, conversion, shift);
    for (bundle.enter(message); bundle.next(); ) {
      if (bundle.field === BUNDLE.event) this.readEvent(conversion, shift + bundle.from, writer);
    }
    this.writeCompact(NEVER, writer);
  }

  private readColumns(message: Wire, conversion: Conversion, shift: number): void {
    const { bundle, outer, inner, columns } = this;
    for (const column of columns) column.length = 0;
    const starts = [0, 0];
    for (bundle.enter(message); bundle.next(); ) {
      if (bundle.field !== BUNDLE.compact) continue;
      this.compactPosition = shift + bundle.from;
      for (outer.enter(bundle); outer.next(); ) {
        const { field } = outer;
        if (field >= columns.length) continue;
        const column = columns[field];
        if (field === COMPACT.names) {
          column.push(outer.from);
          column.push(outer.to);
          continue;
        }
        const isTime = field === COMPACT.switchTime || field === COMPACT.wakingTime;
        for (inner.enterList(outer, VARINT); inner.nextItem(); ) {
          if (!isTime || column.length > 0) column.push(inner.signed);
          else {
            // The first is the whole time, whose upper half is kept apart so that sums stay exact.
            starts[field === COMPACT.switchTime ? 0 : 1] = inner.high >>> 0;
            column.push(inner.low >>> 0);
          }
        }
      }
    }
    this.settleTimes(COMPACT.switchTime, starts[0], conversion, COMPACT.previousState, COMPACT.nextTid);
    this.settleTimes(COMPACT.wakingTime, starts[1], conversion, COMPACT.wokenTid, COMPACT.wokenTid);
  }

  /** From steps to the trace's times. Two other columns must be as long. */
  private settleTimes(field: number, high: number, conversion: Conversion, one: number, other: number): void {
    const { columns } = this;
    const { items, length } = columns[field];
    if (columns[one].length !== length || columns[other].length !== length) throw MALFORMED;
    for (let row = 0, low = 0; row < length; row++) {
      low += items[row];
      items[row] = traceNs(conversion, high, low, 0);
    }
  }

  private readEvent(conversion: Conversion, position: number, writer: KernelWriter): void {
    const { outer, inner, payload, event } = this;
    let ns = Number.NaN;
    let tid = NONE;
    let flags = 0;
    payload.field = 0;
    for (outer.enter(this.bundle); outer.next(); ) {
      if (outer.type === BYTES) payload.copyField(outer);
      else if (outer.field === KERNEL_EVENT.timestamp) ns = traceNs(conversion, outer.high >>> 0, outer.low >>> 0, 0);
      else if (outer.field === KERNEL_EVENT.tid) tid = Math.max(NONE, outer.low);
      else if (outer.field === KERNEL_EVENT.flags) flags = outer.low;
    }
    if (payload.field === 0 || !this.listener.admits(ns)) return;
    this.writeCompact(ns, writer);
    const { value, from, to } = event;
    for (let field = 1; field <= MOST_KERNEL_FIELDS; field++) value[field] = from[field] = to[field] = 0;
    for (inner.enter(payload); inner.next(); ) {
      if (inner.field > MOST_KERNEL_FIELDS) continue;
      value[inner.field] = inner.signed;
      from[inner.field] = inner.from;
      to[inner.field] = inner.to;
    }
    this.start(ns, tid, flags, position);
    writer.write(kernelEventType(payload.field), event);
  }

  /** Those before `limitNs`. Of one instant, a wake-up goes before a switch, which it may have caused. */
  private writeCompact(limitNs: number, writer: KernelWriter): void {
    const { columns, event } = this;
    const switches = columns[COMPACT.switchTime];
    const wakings = columns[COMPACT.wakingTime];
    for (;;) {
      const switchNs = this.nextSwitch < switches.length ? switches.items[this.nextSwitch] : NEVER;
      const wakingNs = this.nextWaking < wakings.length ? wakings.items[this.nextWaking] : NEVER;
      const ns = Math.min(switchNs, wakingNs);
      if (!(ns < limitNs)) return;
      const position = this.compactPosition + this.nextSwitch + this.nextWaking;
      const isWaking = wakingNs <= switchNs;
      const row = isWaking ? this.nextWaking++ : this.nextSwitch++;
      if (!this.listener.admits(ns)) continue;
      this.start(ns, NONE, isWaking ? this.cell(COMPACT.wakingFlags, row) : 0, position);
      if (isWaking) this.setWaking(row);
      else this.setSwitch(row);
      writer.write(isWaking ? COMPACT_WAKING : COMPACT_SWITCH, event);
    }
  }

  private setSwitch(row: number): void {
    const { value } = this.event;
    value[2] = NONE;
    value[4] = this.cell(COMPACT.previousState, row);
    this.setName(5, COMPACT.nextName, row);
    value[6] = this.cell(COMPACT.nextTid, row);
    value[7] = this.cell(COMPACT.nextPriority, row);
  }

  private setWaking(row: number): void {
    const { value } = this.event;
    this.setName(1, COMPACT.wokenName, row);
    value[2] = this.cell(COMPACT.wokenTid, row);
    value[3] = this.cell(COMPACT.wokenPriority, row);
    value[5] = this.cell(COMPACT.targetCpu, row);
  }

  private setName(field: number, column: number, row: number): void {
    const name = row < this.columns[column].length ? this.cell(column, row) : NONE;
    this.event.from[field] = this.cell(COMPACT.names, 2 * name);
    this.event.to[field] = this.cell(COMPACT.names, 2 * name + 1);
  }

  private cell(column: number, row: number): number {
    const { items, length } = this.columns[column];
    return row >= 0 && row < length ? items[row] : 0;
  }

  private start(ns: number, tid: number, flags: number, position: number): void {
    const { event } = this;
    event.ns = ns;
    event.tid = tid;
    event.flags = flags;
    event.position = position;
    if (this.isAfterLoss) this.listener.lose(event.cpu, ns);
    this.isAfterLoss = false;
  }
}
