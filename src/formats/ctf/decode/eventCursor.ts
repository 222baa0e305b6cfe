import { amount } from '../faults';
import type { EventType } from '../schema';
import type { StreamDecoders } from './decoders';
import { MOST_BITS, type PacketHead } from './packetHead';
import { BAD_NUMBER, CLOCK, type Decode, EVENT_CLASS, NO_OPTION, PAST_END } from './runtime';
import type { Texts } from './texts';

/** From here on in a packet, the view is moved, to keep bit positions within int32. */
const SLIDE_BITS = 2 ** 30;
/** So many zeros at the end of a file without packet sizes are padding, even if 0 is the id of an event. */
const LEAST_PADDING_BYTES = 64;
const DENSE_IDS = 1 << 14;

export interface Decoder {
  decode: Decode;
  values: Float64Array;
}

/** The decoders of one stream's classes of event, each made on first use. In place of one there may be a phrase. */
export class DecoderCache<Compiled extends Decoder> {
  readonly dense: (Compiled | undefined)[] = [];
  private readonly all = new Map<number, Compiled | string>();

  constructor(
    private readonly stream: StreamDecoders,
    private readonly compile: (event: EventType) => Compiled,
  ) {}

  /** `id` is NaN if the header has none. */
  find(id: number): Compiled | string {
    const known = this.all.get(id);
    if (known) return known;
    const { events } = this.stream;
    const event = Number.isNaN(id) && events.size === 1 ? [...events.values()][0] : events.get(id);
    if (!event) return Number.isNaN(id) ? 'its header has no id' : `no class of event has the id ${id}`;
    try {
      const compiled = this.compile(event);
      while (id < DENSE_IDS && this.dense.length <= id) this.dense.push(undefined);
      if (id >= 0 && id < DENSE_IDS) this.dense[id] = compiled;
      this.all.set(id, compiled);
    } catch (error) {
      this.all.set(id, `the class ${event.name.slice(0, 80)} is unusable: ${(error as Error).message.slice(0, 200)}`);
    }
    return this.find(id);
  }
}

/** Why a packet's events stopped early. `byte` counts from the packet's start. */
export interface Stop {
  kind: 'cut' | 'zeros' | 'damage';
  byte: number;
  detail: string;
}

const CAUSES = new Map([
  [PAST_END, 'it runs past the end of its packet'],
  [NO_OPTION, 'a variant has no option for its selector'],
  [BAD_NUMBER, 'a length or an integer is out of range'],
]);

/** Steps through the events of one packet after another. */
export class EventCursor<Compiled extends Decoder> {
  /** Of the last event. It never decreases within a packet, or within a stream whose packets do not stand alone. */
  ns = Number.NEGATIVE_INFINITY;
  /** What is added to the clock to that end. */
  shiftNs = 0;
  /** How often the shift has grown in this packet, and at which byte it first did. */
  falls = 0;
  fallByte = 0;
  stop?: Stop;
  private view: DataView = new DataView(new ArrayBuffer(0));
  /** Bytes of the packet before the view. */
  private slid = 0;
  /** Bits in the view: of the event, of what follows its header, and of the next event. */
  private start = 0;
  private body = 0;
  private position = 0;
  /** Bits in the view: where content ends, and from where `advance` must look before an event is read. */
  private end = 0;
  private safeEnd = 0;
  /** Bits in the packet: where content ends, and from where no event starts. */
  private contentBits = 0;
  private lastBits = 0;
  private isCut = false;

  constructor(
    private readonly head: PacketHead,
    private readonly decoders: DecoderCache<Compiled>,
    private readonly texts: Texts,
  ) {}

  /** Of the last event, from its packet's start. */
  get byte(): number {
    return this.slid + (this.start >> 3);
  }

  /** `view` has all there is of the packet whose head was just read. */
  open(view: DataView): void {
    const { head } = this;
    const hasSize = head.contentBits < Infinity;
    this.isCut = head.contentBits > 8 * view.byteLength;
    this.contentBits = Math.min(head.contentBits, 8 * view.byteLength);
    // Fewer bits than a byte at the end of a file only fill it up.
    this.lastBits = hasSize ? this.contentBits : this.contentBits - 7;
    if (!hasSize && head.stream.header.roles.has('time')) {
      let used = view.byteLength;
      while (used > 0 && view.getUint8(used - 1) === 0) used--;
      if (view.byteLength - used >= LEAST_PADDING_BYTES) this.lastBits = 8 * used;
    }
    if (head.stream.packetsStandAlone) this.ns = Number.NEGATIVE_INFINITY;
    this.stop = undefined;
    this.falls = 0;
    this.slid = 0;
    this.look(view, head.end);
  }

  /** Decodes an event, and gives its class. */
  next(): Compiled | undefined {
    const { head, texts } = this;
    const { stream, registers } = head;
    this.start = (this.position + stream.eventAlign - 1) & -stream.eventAlign;
    if (this.start >= this.safeEnd && !this.advance()) return undefined;
    const { view, start, end } = this;
    const body = stream.header.decode(view, start, end, registers, registers, texts);
    if (body < 0) return this.fail(body);
    const id = registers[EVENT_CLASS];
    const { dense } = this.decoders;
    const decoder = (id >= 0 && id < dense.length && dense[id | 0]) || this.decoders.find(id);
    if (typeof decoder === 'string') return this.fail(decoder);
    const after = decoder.decode(view, body, end, registers, decoder.values, texts);
    if (after <= start) return this.fail(after < 0 ? after : 'it takes no room');
    let ns = stream.hasTimes ? head.scale.ns(registers, CLOCK) + this.shiftNs : Math.max(0, this.ns + 1);
    if (!(Math.abs(ns) < 2 ** 53)) return this.fail('its time lies over 104 days from the rest of the trace');
    if (ns < this.ns) {
      if (this.falls++ === 0) this.fallByte = this.byte;
      this.shiftNs += this.ns - ns;
      ns = this.ns;
    }
    this.ns = ns;
    this.body = body;
    this.position = after;
    return decoder;
  }

  /** Decodes the last event once more. */
  again({ decode, values }: Decoder): void {
    decode(this.view, this.body, this.end, this.head.registers, values, this.texts);
  }

  private look(view: DataView, position: number): void {
    this.view = view;
    this.position = position;
    this.end = Math.min(this.contentBits - 8 * this.slid, MOST_BITS);
    this.safeEnd = Math.min(this.lastBits - 8 * this.slid, SLIDE_BITS);
  }

  private advance(): boolean {
    const at = 8 * this.slid + this.start;
    if (at >= this.lastBits) {
      if (at + 8 <= this.contentBits) this.fail('');
      return false;
    }
    const { buffer, byteOffset, byteLength } = this.view;
    this.slid += SLIDE_BITS / 8;
    this.start -= SLIDE_BITS;
    this.look(new DataView(buffer, byteOffset + SLIDE_BITS / 8, byteLength - SLIDE_BITS / 8), this.start);
    return true;
  }

  private fail(cause: number | string): undefined {
    const { view, byte } = this;
    const size = Math.ceil(this.contentBits / 8) - byte;
    const rest = new Uint8Array(view.buffer, view.byteOffset + (this.start >> 3), size);
    const bytes = amount(size, 'byte');
    if (cause === PAST_END && this.isCut && this.head.contentBits < Infinity)
      this.stop = { kind: 'cut', byte, detail: bytes };
    else if (!rest.some(Boolean)) this.stop = { kind: 'zeros', byte, detail: bytes };
    else if (cause === PAST_END && this.isCut) this.stop = { kind: 'cut', byte, detail: bytes };
    else this.stop = { kind: 'damage', byte, detail: `${bytes} dropped, as ${CAUSES.get(cause as number) ?? cause}` };
    return undefined;
  }
}
