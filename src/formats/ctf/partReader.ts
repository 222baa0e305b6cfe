import type { Place } from '../../model/diagnostics';
import type { EventDetail, LaneSink, Sink } from '../../model/sink';
import type { SystemSink } from '../../model/systemSink';
import { type EventClass, NONE } from '../../model/trace';
import { type StreamDecoders, TraceDecoders } from './decode/decoders';
import { type Decoder, DecoderCache, EventCursor } from './decode/eventCursor';
import { compileEvent, type FieldDetail } from './decode/events';
import { PacketHead } from './decode/packetHead';
import { PACKET_CPU, TOO_WIDE } from './decode/runtime';
import { Texts } from './decode/texts';
import * as faults from './faults';
import { CPU, Dialect, type Interpretation, TID } from './interpretation';
import type { CtfContext, CtfPart, PacketLoss } from './part';
import type { EventType, Schema } from './schema';
import { has, idOf, SystemEvents } from './systemEvents';

interface EventDecoder extends Decoder {
  type: EventType;
  eventClass: EventClass;
  meant: Interpretation;
  /** For events with an integer that no float64 holds. */
  sibling?: EventDecoder;
  /** The part that `reading` and `call` were numbered for. */
  part: number;
  reading: number;
  call: number;
}

/** A stream's decoders for one level of detail. */
class Compiler {
  readonly dialect: Dialect;
  readonly cache: DecoderCache<EventDecoder>;

  constructor(
    private readonly stream: StreamDecoders,
    detail: EventDetail,
  ) {
    this.dialect = new Dialect(stream);
    this.cache = new DecoderCache(stream, (type) => this.compile(type, detail === 'fields' ? 'fields' : 'none'));
  }

  compile(type: EventType, detail: FieldDetail): EventDecoder {
    const { stream, dialect } = this;
    const { name } = type;
    const { decode, skippedBits, fields, chosen } = compileEvent(
      stream.kit,
      stream.type,
      stream.header,
      type,
      detail,
      (offers) => dialect.interpret(name, offers),
    );
    const eventClass = { name, fields: detail === 'none' ? [] : fields };
    const values = new Float64Array(eventClass.fields.length);
    return {
      decode,
      skippedBits,
      values,
      type,
      eventClass,
      meant: chosen,
      sibling: undefined,
      part: 0,
      reading: NONE,
      call: NONE,
    };
  }
}

/** A worker is given the context once, so what it compiles lasts from part to part. */
const decodersOf = new WeakMap<Schema, TraceDecoders>();
const compilersOf = new WeakMap<StreamDecoders, Partial<Record<EventDetail, Compiler>>>();
let partCount = 0;

function compilerOf(stream: StreamDecoders, detail: EventDetail): Compiler {
  const compilers = compilersOf.get(stream) ?? {};
  compilersOf.set(stream, compilers);
  compilers[detail] ??= new Compiler(stream, detail);
  return compilers[detail];
}

/** Neither a CPU nor `NONE`. */
const NO_LANE = -2;

const STOP_FAULTS = { cut: faults.STREAM_CUT_OFF, zeros: faults.ZERO_PADDING, damage: faults.EVENT_DAMAGED };

/** Reads the packets of one stream. */
class StreamReader {
  private readonly number = ++partCount;
  private readonly compiler: Compiler;
  private readonly cursor: EventCursor<EventDecoder>;
  private readonly meanings: SystemEvents;
  /** The lane of the last event, and its time. Each stretch of events on one lane touches it at both ends. */
  private lane: LaneSink | undefined = undefined;
  private laneCpu = NO_LANE;
  private laneTid = NONE;
  private laneNs = Number.NaN;

  constructor(
    private readonly head: PacketHead,
    private readonly part: CtfPart,
    private readonly sink: Sink,
    private readonly system: SystemSink,
  ) {
    const texts = new Texts(head.trace.kit.tokens, (text) => sink.defineText(text));
    this.compiler = compilerOf(head.stream, sink.eventDetail);
    this.cursor = new EventCursor(head, this.compiler.cache, texts);
    this.meanings = new SystemEvents(system, this.compiler.dialect, head.registers, texts.strings);
  }

  /** The packet's head has been read, and it is at `offset` in its file. */
  packet(view: DataView, offset: number, loss: PacketLoss | undefined): void {
    const { head, cursor, part, sink } = this;
    const { beginNs, endNs, registers } = head;
    const cpu = this.compiler.dialect.isZephyr ? Math.max(0, idOf(registers[PACKET_CPU])) : idOf(registers[PACKET_CPU]);
    const earlierNs = cursor.ns;
    if (head.stream.packetsStandAlone) cursor.shiftNs = part.shiftNs;
    cursor.open(view);
    this.meanings.startPacket();
    this.events(cpu, offset);
    this.lane?.touch(this.laneNs);
    [this.lane, this.laneCpu] = [undefined, NO_LANE];

    const place = (byte: number, detail?: string): Place => ({ file: part.file, byte: offset + byte, detail });
    const { stop, falls } = cursor;
    if (falls > 0) sink.report(faults.CLOCK_FALLS_BACK, place(cursor.fallByte), falls);
    if (stop && stop.kind !== 'cut') sink.report(STOP_FAULTS[stop.kind], place(stop.byte, stop.detail));
    const missing = head.bytes - view.byteLength;
    if (stop?.kind === 'cut' || (missing > 0 && missing < Infinity)) {
      const dropped = stop?.kind === 'cut' ? [`${stop.detail} of an event dropped`] : [];
      const lacking = missing < Infinity ? [`${faults.amount(missing, 'byte')} of its packet missing`] : [];
      const detail = [...dropped, ...lacking].join(', ');
      sink.report(faults.STREAM_CUT_OFF, place(stop?.kind === 'cut' ? stop.byte : view.byteLength, detail));
    }
    if (!loss) return;
    sink.report(faults.EVENTS_LOST, place(0), loss.events);
    sink.report(faults.PACKETS_LOST, place(0), loss.packets);
    const known = (...times: number[]) => times.find((ns) => Math.abs(ns) < 2 ** 53) ?? 0;
    const begin = known(beginNs + part.shiftNs, earlierNs, cursor.ns);
    const [since, end] = [known(loss.sinceNs, begin), known(endNs + cursor.shiftNs, cursor.ns, begin)];
    if (loss.packets > 0) this.system.lose(cpu, Math.min(since, begin), begin, 0, loss.packets);
    if (loss.events > 0) this.system.lose(cpu, Math.min(since, end), end, loss.events, 0);
  }

  private events(packetCpu: number, offset: number): void {
    const { cursor, meanings } = this;
    const { registers, words } = this.head;
    for (let decoder = cursor.next(); decoder !== undefined; decoder = cursor.next()) {
      if (words[TOO_WIDE] !== 0) decoder = this.widen(decoder);
      if (decoder.part !== this.number) this.define(decoder);
      const { ns } = cursor;
      const { meant, values } = decoder;
      const { present } = meant;
      const cpu = has(present, CPU) ? idOf(registers[CPU]) : packetCpu;
      const tid = has(present, TID) ? idOf(registers[TID]) : NONE;
      if (cpu !== this.laneCpu || (cpu === NONE && tid !== this.laneTid)) this.changeLane(ns, cpu, tid);
      this.laneNs = ns;
      if (decoder.reading !== NONE) {
        if (values.length > 0) values[0] = offset + cursor.byte;
        this.lane?.read(ns, decoder.reading, values, values.length);
      }
      if (tid !== NONE) meanings.describe(ns, tid, present);
      if (meant.action !== undefined) meanings.act(ns, cpu, tid, meant, decoder.call);
    }
  }

  private changeLane(ns: number, cpu: number, tid: number): void {
    this.lane?.touch(this.laneNs);
    this.lane = this.system.eventLane(cpu, tid);
    this.lane.touch(ns);
    this.laneCpu = cpu;
    this.laneTid = tid;
  }

  private widen(decoder: EventDecoder): EventDecoder {
    decoder.sibling ??= this.compiler.compile(decoder.type, 'wideAsText');
    this.cursor.again(decoder.sibling);
    this.head.words[TOO_WIDE] = 0;
    return decoder.sibling;
  }

  private define(decoder: EventDecoder): void {
    const { sink } = this;
    const { action, call } = decoder.meant;
    decoder.part = this.number;
    decoder.reading = sink.eventDetail === 'none' ? NONE : sink.defineReading({ event: decoder.eventClass });
    if (action === 'enterCall') decoder.call = this.system.label(call);
  }
}

export function readPart({ schemas, baseNs }: CtfContext, part: CtfPart, bytes: Uint8Array, sink: Sink): void {
  for (const { fault, first, count } of part.faults) sink.report(fault, first, count);
  if (part.packets.length === 0) return;
  const schema = schemas[part.trace];
  if (!decodersOf.has(schema)) decodersOf.set(schema, new TraceDecoders(schema));
  const head = new PacketHead(decodersOf.get(schema) as TraceDecoders, baseNs);
  const system = sink.system({ host: part.host, stream: part.stream });
  const losses = new Map(part.losses.map((loss) => [loss.packet, loss]));
  // The packets of a file should all be of one class of stream, but nothing makes them.
  const readers = new Map<StreamDecoders, StreamReader>();
  for (let i = 0; i < part.packets.length; i += 2) {
    const [start, size] = [part.packets[i], part.packets[i + 1]];
    const view = new DataView(bytes.buffer, bytes.byteOffset + start, size);
    const offset = part.offset + start;
    if (head.read(view) !== 'whole') {
      sink.report(faults.PACKET_DAMAGED, { file: part.file, byte: offset, detail: faults.amount(size, 'byte') });
      continue;
    }
    const reader = readers.get(head.stream) ?? new StreamReader(head, part, sink, system);
    readers.set(head.stream, reader);
    reader.packet(view, offset, losses.get(i / 2));
  }
}
