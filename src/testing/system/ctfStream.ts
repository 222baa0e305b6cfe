/** One CPU's file of one channel, and its index. */
import { CLOCK_START_NS, TRACE_UUID } from './ctfMetadata';
import { type KernelEvent, TEXTS, UPPER_HALF } from './kernelEvents';

/** Adds to the end of a file. The bytes are valid only during the call. */
export type Append = (path: string, bytes: Uint8Array) => void;

export interface StreamOptions {
  header: 'compact' | 'large';
  /** A packet holds at least one event, and grows if that needs more. */
  packetBytes: number;
  index: boolean;
}

const PREAMBLE_BYTES = 84;
const LARGEST_EVENT_BYTES = 4096;
const PAGE_BYTES = 4096;
const COMM_BYTES = 16;

const encodedTexts: Uint8Array[] = [];
const encodedComms: Uint8Array[] = [];

function encodeComm(id: number): Uint8Array {
  const bytes = new Uint8Array(COMM_BYTES);
  new TextEncoder().encodeInto(TEXTS[id], bytes.subarray(0, -1));
  return bytes;
}

function bigEndian(size: 4 | 8, values: number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(size * values.length));
  values.forEach((value, i) => {
    if (size === 4) view.setUint32(4 * i, value);
    else view.setBigUint64(8 * i, BigInt(value));
  });
  return new Uint8Array(view.buffer);
}

export class CtfStream {
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly name: string;
  private at = PREAMBLE_BYTES;
  private beginNs = CLOCK_START_NS;
  private clockNs = CLOCK_START_NS;
  private packets = 0;
  private fileBytes = 0;
  private discarded = 0;
  private isFull = false;

  constructor(
    private readonly channel: number,
    private readonly cpu: number,
    private readonly options: StreamOptions,
    private readonly append: Append,
  ) {
    this.bytes = new Uint8Array(options.packetBytes + LARGEST_EVENT_BYTES);
    this.view = new DataView(this.bytes.buffer);
    this.name = `channel${channel}_${cpu}`;
    if (options.index) append(`index/${this.name}.idx`, bigEndian(4, [0xc1f1dcc1, 1, 1, 72]));
  }

  write(id: number, event: KernelEvent): void {
    const ns = CLOCK_START_NS + event.ns;
    // The count goes into a packet of its own, whose bounds say just when the buffer was full.
    if (this.isFull) this.endPacket(ns);
    let end = this.encode(id, ns, event);
    if (end > this.options.packetBytes && this.at > PREAMBLE_BYTES) {
      this.endPacket(ns);
      end = this.encode(id, ns, event);
    }
    this.at = end;
    this.clockNs = ns;
  }

  discard(event: KernelEvent): void {
    if (!this.isFull) this.endPacket(CLOCK_START_NS + event.ns);
    this.isFull = true;
    this.discarded++;
  }

  /** The last packet is padded only to a page. */
  close(lastNs: number): void {
    this.endPacket(CLOCK_START_NS + lastNs, Math.ceil(this.at / PAGE_BYTES) * PAGE_BYTES);
  }

  private set64(at: number, value: number): void {
    this.view.setUint32(at, value >>> 0, true);
    this.view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
  }

  private encodeHeader(id: number, ns: number): number {
    const { view, at } = this;
    const isCompact = this.options.header === 'compact';
    if (isCompact && id < 31 && ns - this.clockNs < 2 ** 27) {
      view.setUint32(at, id | ((ns >>> 0) << 5), true);
      return at + 4;
    }
    if (!isCompact && ns - this.clockNs < 2 ** 32) {
      view.setUint16(at, id, true);
      view.setUint32(at + 2, ns >>> 0, true);
      return at + 6;
    }
    view.setUint16(at, isCompact ? 31 : 0xffff, true);
    const idAt = at + (isCompact ? 1 : 2);
    view.setUint32(idAt, id, true);
    this.set64(idAt + 4, ns);
    return idAt + 12;
  }

  /** Writes an event after those of the packet, and gives its end. */
  private encode(id: number, ns: number, { type: { fields }, values }: KernelEvent): number {
    const { view, bytes } = this;
    let at = this.encodeHeader(id, ns);
    for (let i = 0; i < fields.length; i++) {
      const { kind } = fields[i];
      const value = values[i];
      if (kind === 'u32' || kind === 's32') {
        view.setUint32(at, value, true);
        at += 4;
      } else if (kind === 'u64' || kind === 's64' || kind === 'hex') {
        this.set64(at, value);
        at += 8;
      } else if (kind === 'heap' || kind === 'code') {
        view.setUint32(at, value, true);
        view.setUint32(at + 4, kind === 'heap' ? UPPER_HALF.heap : UPPER_HALF.code, true);
        at += 8;
      } else if (kind === 'comm') {
        encodedComms[value] ??= encodeComm(value);
        bytes.set(encodedComms[value], at);
        at += COMM_BYTES;
      } else if (kind === 'string') {
        encodedTexts[value] ??= new TextEncoder().encode(`${TEXTS[value]}\0`);
        bytes.set(encodedTexts[value], at);
        at += encodedTexts[value].length;
      } else if (kind === 'u16') {
        view.setUint16(at, value, true);
        at += 2;
      } else {
        bytes[at] = 1;
        view.setUint32(at + 1, value, true);
        at += 5;
      }
    }
    return at;
  }

  private endPacket(endNs: number, paddedBytes = this.options.packetBytes): void {
    const { view, bytes, at, beginNs, channel, cpu, packets, discarded } = this;
    const size = Math.max(at, Math.min(paddedBytes, this.options.packetBytes));
    view.setUint32(0, 0xc1fc1fc1, true);
    bytes.set(TRACE_UUID, 4);
    view.setUint32(20, channel, true);
    for (const [i, value] of [cpu, beginNs, endNs, 8 * at, 8 * size, packets, discarded].entries()) {
      this.set64(24 + 8 * i, value);
    }
    view.setUint32(80, cpu, true);
    this.append(this.name, bytes.fill(0, at, size).subarray(0, size));
    if (this.options.index) {
      const entry = [this.fileBytes, 8 * size, 8 * at, beginNs, endNs, discarded, channel, cpu, packets];
      this.append(`index/${this.name}.idx`, bigEndian(8, entry));
    }
    this.packets++;
    this.fileBytes += size;
    this.at = PREAMBLE_BYTES;
    this.beginNs = this.clockNs = endNs;
    this.isFull = false;
  }
}
