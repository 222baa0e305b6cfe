/** Tells the sink what one kernel event says. */
import type { Sink } from '../../model/sink';
import { ASYNC_BEGIN, ASYNC_END, ASYNC_TRACK } from '../../model/sliceSink';
import * as say from '../../model/systemSink';
import { type EventField, NONE } from '../../model/trace';
import { asyncRegion, Markers } from '../ftrace/markers';
import { ByteTable } from '../linux/byteTable';
import { callName } from '../linux/callNumbers';
import { Head } from '../linux/head';
import { diskOperation, leavingOf } from '../linux/meanings';
import { decode, NEWLINE } from '../linux/scan';
import { type KernelEventType, MOST_KERNEL_FIELDS } from './kernelEvents';
import { hashText } from './trackEvent';

const OFFSET: EventField = { name: 'offset', type: 'number', role: 'position' };
const THREAD: EventField = { name: 'tid', type: 'number', role: 'thread' };

/** In an event's flags: it was recorded in a hard or a soft interrupt. */
const IN_INTERRUPT = 0x18;
const SECTOR_BYTES = 512;
export const MOST_CPUS = 1 << 14;

/** An event, by the numbers of its fields. A text lies between `from` and `to`; a field that it lacks is 0, or empty. */
export class KernelEvent {
  ns = 0;
  cpu = 0;
  tid = NONE;
  flags = 0;
  position = 0;
  readonly value = new Float64Array(MOST_KERNEL_FIELDS + 1);
  readonly from = new Int32Array(MOST_KERNEL_FIELDS + 1);
  readonly to = new Int32Array(MOST_KERNEL_FIELDS + 1);
}

/** Perfetto gives a device as user space numbers it. */
const kernelDevice = (device: number): number =>
  (((device >>> 8) & 0xfff) << 20) | (device & 0xff) | ((device >>> 12) & 0xfff00);

/** In a trace of slices, asynchronous ones are joined by their keys. */
class KeyedMarkers extends Markers {
  private readonly known: { region: number; high: number; low: number }[] = [];
  private readonly table: ByteTable;

  constructor(
    bytes: Uint8Array,
    private readonly sink: Sink,
    private readonly system: say.SystemSink,
    labels: ByteTable,
  ) {
    super({ bytes, sink, system, tracepoints: { labels } });
    this.table = new ByteTable(bytes, (from, to) => {
      const marker = decode(bytes, from, to);
      const { name, family = '' } = asyncRegion(marker);
      const region = /^[SG]/.test(marker) ? sink.defineRegion({ name, track: ASYNC_TRACK }) : NONE;
      return this.known.push({ region, high: hashText(family.length, family), low: hashText(-1, family) }) - 1;
    });
  }

  protected override tellAsync(isStart: boolean, ns: number, pid: number, from: number, to: number): void {
    const { region, high, low } = this.known[this.table.get(from, to)];
    const lane = this.system.findThread(pid);
    this.sink.lane(lane).touch(ns);
    this.sink.slices().mark(isStart ? ASYNC_BEGIN : ASYNC_END, lane, ns, high ^ pid, low, region);
  }
}

/** It serves the events of one buffer and one machine. */
export class KernelWriter {
  private readonly labels: ByteTable;
  private readonly texts: ByteTable;
  private markers?: Markers;
  private readonly head = new Head();
  private readonly readings = new Map<KernelEventType, number>();
  private readonly callLabels = new Map<number, number>();
  /** By the label of a handler's name, and its number. */
  private readonly irqLabels = new Map<number, number>();
  private frequency?: number;
  private readonly values = new Float64Array(MOST_KERNEL_FIELDS + 2);

  constructor(
    readonly bytes: Uint8Array,
    readonly host: number,
    private readonly architecture: string,
    private readonly sink: Sink,
    private readonly system: say.SystemSink,
  ) {
    this.labels = new ByteTable(bytes, (from, to) => system.label(decode(bytes, from, to)));
    this.texts = new ByteTable(bytes, (from, to) => sink.defineText(decode(bytes, from, to).trimEnd()));
  }

  write(type: KernelEventType, event: KernelEvent): void {
    if (type.kind !== undefined) this.tell(type, event);
    const { values } = this;
    const reading = this.readings.get(type) ?? this.define(type);
    let count = 0;
    if (this.sink.eventDetail === 'fields') {
      values[count++] = event.position;
      values[count++] = event.tid === NONE ? Number.NaN : event.tid;
      for (const { number, isText } of type.fields) {
        values[count++] = isText ? this.texts.get(event.from[number], event.to[number]) : event.value[number];
      }
    }
    this.system.eventLane(event.cpu, event.tid).read(event.ns, reading, values, count);
  }

  private define(type: KernelEventType): number {
    const { sink } = this;
    const own = type.fields.map(({ name, isText }): EventField => ({ name, type: isText ? 'text' : 'number' }));
    const fields = sink.eventDetail === 'fields' ? [OFFSET, THREAD, ...own] : [];
    const reading = sink.eventDetail === 'none' ? NONE : sink.defineReading({ event: { name: type.name, fields } });
    this.readings.set(type, reading);
    return reading;
  }

  /** The thread whose id is in one field. It gets the name in the other. */
  private thread({ ns, value, from, to }: KernelEvent, idField: number, nameField: number): number {
    const tid = value[idField] | 0;
    if (tid > 0 && to[nameField] > from[nameField]) {
      this.system.nameThread(ns, tid, this.labels.get(from[nameField], to[nameField]));
    }
    return tid < 0 ? NONE : tid;
  }

  private tell({ kind }: KernelEventType, event: KernelEvent): void {
    const { system } = this;
    const { ns, cpu, tid, value } = event;
    // The thread that an interrupt came upon woke no one, any more than the idle task does.
    const waker = event.flags & IN_INTERRUPT ? 0 : tid;
    switch (kind) {
      case 'switch':
        system.switch(ns, cpu, this.thread(event, 2, 1), leavingOf(value[4]), this.thread(event, 6, 5));
        break;
      case 'waking':
        system.wake(ns, cpu, waker, say.WAKING, this.thread(event, 2, 1));
        break;
      case 'wakeup':
        system.wake(ns, cpu, waker, say.WAKEUP_DONE, this.thread(event, 2, 1));
        break;
      case 'wakeupNew':
        system.wake(ns, cpu, tid, say.WAKEUP_NEW, this.thread(event, 2, 1));
        break;
      case 'newTask':
        system.fork(ns, this.thread(event, 1, 2));
        break;
      case 'fork':
        system.fork(ns, this.thread(event, 4, 3));
        break;
      case 'rename':
        this.thread(event, 1, 3);
        break;
      case 'exit':
        system.exit(ns, this.thread(event, 2, 1));
        if (value[2] > 0 && value[3] > 0) system.setProcess(value[2] | 0, value[3] | 0);
        break;
      case 'marker':
        this.mark(event);
        break;
      case 'frequency':
        this.setFrequency(event);
        break;
      case 'enterNumberedCall':
        system.enterCall(ns, cpu, tid, this.callLabel(value[1]));
        break;
      case 'leaveNumberedCall':
        system.leaveCall(ns, cpu, tid, value[2]);
        break;
      case 'enterHardIrq':
        system.enterInterrupt(ns, cpu, say.HARD_IRQ, this.irqLabel(event));
        break;
      case 'enterSoftIrq':
        system.enterInterrupt(ns, cpu, say.SOFT_IRQ, value[1]);
        break;
      case 'enterTimer':
        system.enterInterrupt(ns, cpu, say.TIMER, 0);
        break;
      case 'leaveHardIrq':
        system.leaveInterrupt(ns, cpu, say.HARD_IRQ);
        break;
      case 'leaveSoftIrq':
        system.leaveInterrupt(ns, cpu, say.SOFT_IRQ);
        break;
      case 'leaveTimer':
        system.leaveInterrupt(ns, cpu, say.TIMER);
        break;
      case 'issueRequest':
      case 'completeRequest':
        this.request(event, kind === 'issueRequest');
    }
  }

  private mark({ ns, cpu, tid, from, to }: KernelEvent): void {
    const { bytes, head } = this;
    let end = to[2];
    while (end > from[2] && (bytes[end - 1] === NEWLINE || bytes[end - 1] === 0)) end--;
    this.markers ??= new KeyedMarkers(bytes, this.sink, this.system, this.labels);
    head.cpu = cpu;
    head.tid = tid;
    head.pid = NONE;
    this.markers.tell(head, ns, from[2], end);
  }

  private setFrequency({ ns, value }: KernelEvent): void {
    if (!(value[2] >= 0 && value[2] < MOST_CPUS)) return;
    this.frequency ??= this.sink.defineReading({ counters: [{ name: 'Frequency', unit: 'GHz', mode: 'level' }] });
    this.values[0] = value[1] / 1e6;
    this.system.eventLane(value[2], NONE).read(ns, this.frequency, this.values, 1);
  }

  private callLabel(number: number): number {
    if (!this.callLabels.has(number))
      this.callLabels.set(number, this.system.label(callName(this.architecture, number)));
    return this.callLabels.get(number) as number;
  }

  private irqLabel({ value, from, to }: KernelEvent): number {
    const key = this.labels.get(from[2], to[2]) * 2 ** 32 + (value[1] >>> 0);
    if (!this.irqLabels.has(key)) {
      this.irqLabels.set(key, this.system.label(`IRQ ${value[1] | 0} ${decode(this.bytes, from[2], to[2])}`.trimEnd()));
    }
    return this.irqLabels.get(key) as number;
  }

  private request({ ns, value, from, to }: KernelEvent, isIssue: boolean): void {
    const device = kernelDevice(value[1]);
    // A flush has no sectors. It is issued at sector 0, and completes at 2^64 - 1.
    const sector = Math.max(0, value[2]);
    if (isIssue) {
      const operation = diskOperation(decode(this.bytes, from[5], to[5]));
      this.system.issueRequest(ns, device, sector, (value[3] >>> 0) * SECTOR_BYTES, operation);
    } else this.system.completeRequest(ns, device, sector);
  }
}
