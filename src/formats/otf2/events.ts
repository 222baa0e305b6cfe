import type { Fault } from '../../model/diagnostics';
import { OTHER_COLLECTIVE } from '../../model/mpi';
import { ATOMIC_FETCH, ATOMIC_UPDATE, GET, PUT } from '../../model/oneSided';
import type { LaneSink, Region, Sink } from '../../model/sink';
import { type EventClass, NONE } from '../../model/trace';
import { LocationClock } from './clock';
import type { Otf2Context } from './context';
import { CHUNK_HEADER_BYTES, Cursor, END_OF_CHUNK, END_OF_FILE, isChunkStart } from './cursor';
import * as faults from './faults';
import type { LocalDefinitions } from './localDefinitions';
import { References } from './references';

/** Some whole chunks of one location's event file. */
export interface EventPart {
  file: string;
  /** Where they start in the file. */
  offset: number;
  isLast: boolean;
  lane: number;
  laneName: string;
  rankLane: number;
  local: LocalDefinitions;
}

const TIMESTAMP = 5;
const ATTRIBUTE_LIST = 6;
const BUFFER_FLUSH = 10;
const MEASUREMENT_ON_OFF = 11;
const ENTER = 12;
const LEAVE = 13;
const MPI_SEND = 14;
const MPI_ISEND = 15;
const MPI_IRECV_REQUEST = 17;
const MPI_RECV = 18;
const MPI_IRECV = 19;
const MPI_REQUEST_CANCELLED = 21;
const MPI_COLLECTIVE_END = 23;
const METRIC = 31;
const PARAMETER_STRING = 32;
const PARAMETER_INT = 33;
const PARAMETER_UNSIGNED = 34;
const RMA_PUT = 46;
const RMA_GET = 47;
const RMA_ATOMIC = 48;
const RMA_COMPLETE_BLOCKING = 49;
const RMA_COMPLETE_NON_BLOCKING = 50;
const RMA_COMPLETE_REMOTE = 52;
const CALLING_CONTEXT_ENTER = 66;
const CALLING_CONTEXT_LEAVE = 67;
const CALLING_CONTEXT_SAMPLE = 68;
const NON_BLOCKING_COLLECTIVE_COMPLETE = 86;

/** These records are one compressed field, with no length before it. */
const IS_BARE = new Uint8Array(256);
for (const id of [12, 13, 16, 17, 20, 21, 24, 28, 29, 30]) IS_BARE[id] = 1;

const INT64 = 8;
const DOUBLE = 10;

const MEASUREMENT: EventClass = { name: 'Measurement', fields: [{ name: 'switched', type: 'text' }] };
const SAMPLE: EventClass = { name: 'Sample', fields: [{ name: 'function', type: 'text' }] };
const FLUSH: Region = {
  name: { text: 'Flushing traces', category: 'overhead', flush: true },
  track: { name: 'Tracer', kind: 'state' },
};

/** Open MPI's and MPICH's MPI_PROC_NULL. EZTrace records such calls, which move nothing. */
const PROC_NULLS = [-2, -1];

class EventDecoder {
  private readonly cursor: Cursor;
  private readonly clock: LocationClock;
  private readonly references: References;
  private readonly out: LaneSink;
  private readonly values = new Float64Array(256);
  /** The time of the last timestamp, which holds for the events after it. */
  private ns = Number.NaN;
  private recordAt = 0;

  constructor(
    private readonly context: Otf2Context,
    private readonly part: EventPart,
    private readonly bytes: Uint8Array,
    private readonly sink: Sink,
  ) {
    this.cursor = new Cursor(bytes);
    this.clock = new LocationClock(context.baseTicks, context.nsPerTick, part.local.clockOffsets);
    this.references = new References(context, part.local, part.rankLane, sink, (id) =>
      this.report(faults.UNDEFINED_REGION, `region ${id}`),
    );
    this.out = sink.lane(part.lane);
  }

  decode(): void {
    const { bytes, context, part } = this;
    for (let start = 0; start < bytes.length; start += context.chunkBytes) {
      const end = Math.min(bytes.length, start + context.chunkBytes);
      this.recordAt = start;
      const mark = isChunkStart(bytes, start) ? this.decodeChunk(start, end) : undefined;
      if (mark === END_OF_FILE) return;
      const endsFile = part.isLast && end === bytes.length;
      if (endsFile || mark === undefined) this.report(endsFile ? faults.EVENTS_CUT_OFF : faults.CHUNK_DAMAGED);
    }
  }

  /** Returns the mark that ended the chunk, or `undefined` at a record that is damaged or cut off. */
  private decodeChunk(start: number, end: number): number | undefined {
    const { bytes, cursor, out, references } = this;
    const { view } = cursor;
    cursor.takeByteOrder(start);
    cursor.overrun = false;
    const { littleEndian } = cursor;
    const highAt = littleEndian ? 5 : 1;
    const lowAt = littleEndian ? 1 : 5;
    for (let at = start + CHUNK_HEADER_BYTES; at < end; ) {
      const id = bytes[at];
      this.recordAt = at;
      if (id === TIMESTAMP) {
        if (at + 9 > end) return undefined;
        this.setTime(
          this.clock.ns(view.getUint32(at + highAt, littleEndian), view.getUint32(at + lowAt, littleEndian)),
        );
        at += 9;
        continue;
      }
      if (id === END_OF_FILE) return bytes[at + 1] === 1 || at + 1 === end ? id : undefined;
      // Only padding follows the end of a chunk, so a stray zero among the records is not taken for it.
      if (id === END_OF_CHUNK) return bytes.subarray(at, Math.min(end, at + 64)).some(Boolean) ? undefined : id;
      if (Number.isNaN(this.ns) && id !== ATTRIBUTE_LIST) return undefined;
      cursor.at = at + 1;
      cursor.end = end;
      if (IS_BARE[id] === 1) {
        const value = cursor.compressed();
        if (cursor.overrun) return undefined;
        if (id === ENTER) out.enter(this.ns, references.region(value));
        else if (id === LEAVE) out.leave(this.ns, references.region(value));
        else if (id === MPI_IRECV_REQUEST) out.post(this.ns, value);
        else if (id === MPI_REQUEST_CANCELLED) out.cancel(this.ns, value);
        else out.touch(this.ns);
        at = cursor.at;
      } else {
        if (!cursor.enterRecord()) return undefined;
        this.decodeRecord(id);
        if (cursor.overrun) return undefined;
        at = cursor.end;
      }
    }
    this.recordAt = end;
    return undefined;
  }

  private setTime(ns: number): void {
    if (Math.abs(ns) <= Number.MAX_SAFE_INTEGER) this.ns = ns;
    else {
      this.report(faults.WILD_TIMESTAMP);
      if (Number.isNaN(this.ns)) this.ns = 0;
    }
  }

  private decodeRecord(id: number): void {
    if (id === ATTRIBUTE_LIST) return;
    this.out.touch(this.ns);
    if (id === MPI_SEND || id === MPI_ISEND || id === MPI_RECV || id === MPI_IRECV) this.message(id);
    else if (id === METRIC) this.metric();
    else if (id === MPI_COLLECTIVE_END || id === NON_BLOCKING_COLLECTIVE_COMPLETE) this.collective();
    else if (id >= CALLING_CONTEXT_ENTER && id <= CALLING_CONTEXT_SAMPLE) this.callingContext(id);
    else if (id >= PARAMETER_STRING && id <= PARAMETER_UNSIGNED) this.parameter(id);
    else if (id >= RMA_PUT && id <= RMA_ATOMIC) this.transfer(id);
    else if (id === RMA_COMPLETE_BLOCKING || id === RMA_COMPLETE_NON_BLOCKING || id === RMA_COMPLETE_REMOTE)
      this.completion();
    else if (id === BUFFER_FLUSH) this.flush();
    else if (id === MEASUREMENT_ON_OFF) {
      this.instant(this.references.event(MEASUREMENT), this.references.text(this.cursor.u8() === 1 ? 'on' : 'off'));
    }
  }

  private message(id: number): void {
    const { cursor } = this;
    const rank = cursor.compressed();
    const communicator = cursor.compressed();
    const tag = cursor.compressed() | 0;
    const bytes = Math.max(0, cursor.compressed());
    const request = id === MPI_ISEND || id === MPI_IRECV ? cursor.compressed() : Number.NaN;
    if (cursor.overrun) return;
    const peers = this.references.peers(communicator);
    const peer = peers && rank >= 0 && rank < peers.lanes.length ? peers.lanes[rank] : NONE;
    if (!peers || peer === NONE) {
      if (!PROC_NULLS.includes(rank | 0)) this.report(faults.INVALID_PEER);
      // The receive that was posted did complete, though from no known peer.
      if (id === MPI_IRECV) this.out.receive(this.ns, NONE, NONE, tag, bytes, request);
    } else if (id <= MPI_ISEND) this.out.send(this.ns, peer, peers.communicator, tag, bytes, request);
    else this.out.receive(this.ns, peer, peers.communicator, tag, bytes, request);
  }

  /** An atomic operation may move data both ways. */
  private transfer(id: number): void {
    const { cursor, out, ns } = this;
    const windowId = cursor.compressed();
    const rank = cursor.compressed();
    if (id === RMA_ATOMIC) cursor.u8();
    const bytes = Math.max(0, cursor.compressed());
    const fetched = id === RMA_ATOMIC ? Math.max(0, cursor.compressed()) : 0;
    const matching = cursor.compressed();
    const window = this.references.window(windowId);
    if (cursor.overrun || (window && !window.peers)) return;
    const peers = window?.peers;
    const target = peers && rank >= 0 && rank < peers.lanes.length ? peers.lanes[rank] : NONE;
    if (!peers || target === NONE) {
      this.report(faults.INVALID_TARGET);
      return;
    }
    const operation = id === RMA_PUT ? PUT : id === RMA_GET ? GET : ATOMIC_UPDATE;
    if (bytes > 0 || fetched === 0) out.transfer(ns, target, peers.communicator, operation, bytes, windowId, matching);
    if (fetched > 0) out.transfer(ns, target, peers.communicator, ATOMIC_FETCH, fetched, windowId, matching);
  }

  private completion(): void {
    const window = this.cursor.compressed();
    const matching = this.cursor.compressed();
    if (!this.cursor.overrun) this.out.completeTransfer(this.ns, window, matching);
  }

  private collective(): void {
    const { cursor } = this;
    const operation = cursor.u8();
    const peers = this.references.peers(cursor.compressed());
    const root = cursor.compressed();
    const sentBytes = Math.max(0, cursor.compressed());
    const receivedBytes = Math.max(0, cursor.compressed());
    if (cursor.overrun) return;
    const rootLane = peers && root >= 0 && root < peers.lanes.length ? peers.lanes[root] : NONE;
    this.out.collective(this.ns, Math.min(operation, OTHER_COLLECTIVE));
    this.out.describeCollective(this.ns, peers?.communicator ?? NONE, rootLane, sentBytes, receivedBytes);
  }

  private metric(): void {
    const { cursor, values } = this;
    const metric = this.references.metric(cursor.compressed());
    const count = cursor.u8();
    if (cursor.overrun) return;
    if (!metric || count !== metric.scales.length) {
      this.report(faults.UNDEFINED_METRIC);
      return;
    }
    for (let i = 0; i < count; i++) values[i] = this.typedValue(cursor.u8()) * metric.scales[i];
    if (!cursor.overrun) this.out.read(this.ns, metric.reading, values, count);
  }

  /** A metric's value is its raw 64 bits, whatever its type. */
  private typedValue(type: number): number {
    if (type !== DOUBLE && type !== INT64) return this.cursor.compressed();
    const bits = this.cursor.compressedBits();
    return type === DOUBLE ? bits.getFloat64(0, true) : bits.getInt32(4, true) * 2 ** 32 + bits.getUint32(0, true);
  }

  private callingContext(id: number): void {
    const { references, out, ns } = this;
    const context = this.cursor.compressed();
    if (this.cursor.overrun) return;
    if (id === CALLING_CONTEXT_SAMPLE) {
      this.instant(references.event(SAMPLE), references.contextText(context));
      return;
    }
    const { regionId, site } = references.callingContext(context);
    const region = references.globalRegion(regionId);
    if (id === CALLING_CONTEXT_LEAVE) out.leave(ns, region);
    else {
      out.enter(ns, region);
      if (site !== NONE) out.site(ns, site);
    }
  }

  private parameter(id: number): void {
    const { cursor, references } = this;
    const parameter = cursor.compressed();
    if (id === PARAMETER_STRING) {
      this.instant(references.textParameter(parameter), references.string(cursor.compressed()));
      return;
    }
    const exact = id === PARAMETER_INT ? cursor.compressedSigned() : cursor.compressedBig();
    if (Number.isSafeInteger(Number(exact))) this.instant(references.numberParameter(parameter), Number(exact));
    else this.instant(references.textParameter(parameter), references.text(String(exact)));
  }

  private flush(): void {
    const stop = this.cursor.u64();
    const endNs = this.clock.ns(Number(stop >> 32n), Number(stop & 0xffffffffn));
    if (this.cursor.overrun || !(endNs >= this.ns && endNs <= Number.MAX_SAFE_INTEGER)) return;
    this.out.span(this.ns, endNs, this.sink.defineRegion(FLUSH));
  }

  private instant(reading: number, value: number): void {
    if (this.cursor.overrun) return;
    this.values[0] = value;
    this.out.read(this.ns, reading, this.values, 1);
  }

  private report(fault: Fault, detail?: string): void {
    const { laneName, file, offset } = this.part;
    this.sink.report(fault, { lane: laneName, file, byte: offset + this.recordAt, detail });
  }
}

export function readEvents(context: Otf2Context, part: EventPart, bytes: Uint8Array, sink: Sink): void {
  new EventDecoder(context, part, bytes, sink).decode();
}
