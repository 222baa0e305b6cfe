import { amount } from '../faults';
import type { EventType } from '../schema';
import type { StreamDecoders, TimeScale } from './decoders';
import { MOST_BITS, NO_FIELDS, type PacketHead } from './packetHead';
import { BAD_NUMBER, CLOCK, type Decode, EVENT_CLASS, NO_OPTION, PAST_END, SMALL_ID, SMALL_IDS } from './runtime';
import type { Texts } from './texts';

/** From here on in a packet, the view is moved, to keep bit positions within int32. */
const SLIDE_BITS = 1 << 29;
/** So many zeros at the end of a file without packet sizes are padding, even if 0 is the id of an event. */
const LEAST_PADDING_BYTES = 64;
const MOST_NS = 2 ** 53;

export interface Decoder {
  decode: Decode;
  skippedBits: number;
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
      while (id < SMALL_IDS && this.dense.length <= id) this.dense.push(undefined);
      if (id >= 0 && id < SMALL_IDS) this.dense[id] = compiled;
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
  /** What each event needs, one load away. */
  private readonly header: Decode;
  private readonly align: number;
  private readonly hasTimes: boolean;
  private readonly scale: TimeScale;
  private readonly words: Uint32Array;
  private readonly dense: (Compiled | undefined)[];

  /** It serves the class of stream whose packet `head` has just read. */
  constructor(
    private readonly head: PacketHead,
    private readonly decoders: DecoderCache<Compiled>,
    private readonly texts: Texts,
  ) {
    this.header = head.stream.header.decode;
    this.align = head.stream.eventAlign;
    this.hasTimes = head.stream.hasTimes;
    this.scale = head.scale;
    this.words = head.words;
    this.dense = decoders.dense;
  }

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
    const { align, words, dense, texts } = this;
    this.start = (this.position + align - 1) & -align;
    if (this.start >= this.safeEnd && !this.advance()) return undefined;
    const { view, start, end } = this;
    const body = this.header(view, start, end, NO_FIELDS, texts);
    if (body < 0) return this.fail(body);
    const id = words[SMALL_ID] | 0;
    const decoder = (id < dense.length ? dense[id] : undefined) ?? this.find();
    if (decoder === undefined) return undefined;
    let after = body + decoder.skippedBits;
    if (after < body || after > end) after = decoder.decode(view, body, end, decoder.values, texts);
    if (after <= start) return this.fail(after < 0 ? after : 'it takes no room');
    const ns = this.scale.ns(words, CLOCK) + this.shiftNs;
    if (ns >= this.ns && Math.abs(ns) < MOST_NS && this.hasTimes) this.ns = ns;
    else if (!this.repair(ns)) return undefined;
    this.body = body;
    this.position = after;
    return decoder;
  }

  /** Decodes the last event once more. */
  again({ decode, values }: Decoder): void {
    decode(this.view, this.body, this.end, values, this.texts);
  }

  private find(): Compiled | undefined {
    const found = this.decoders.find(this.head.registers[EVENT_CLASS]);
    return typeof found === 'string' ? this.fail(found) : found;
  }

  /** Takes a time that is missing, wild, or earlier than the last. */
  private repair(ns: number): boolean {
    if (!this.hasTimes) this.ns = Math.max(0, this.ns + 1);
    else if (Math.abs(ns) < MOST_NS) {
      if (this.falls++ === 0) this.fallByte = this.byte;
      this.shiftNs += this.ns - ns;
    } else this.fail('its time lies over 104 days from the rest of the trace');
    return this.stop === undefined;
  }

  private look(view: DataView, position: number): void {
    this.view = view;
    this.position = position;
    this.end = Math.min(this.contentBits - 8 * this.slid, MOST_BITS) | 0;
    this.safeEnd = Math.min(this.lastBits - 8 * this.slid, SLIDE_BITS) | 0;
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
