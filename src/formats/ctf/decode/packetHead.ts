import { PACKET_MAGIC } from '../magic';
import { type StreamDecoders, TimeScale, type TraceDecoders } from './decoders';
import * as runtime from './runtime';
import { Texts } from './texts';
import { Tokens } from './tokens';

/** For decoders that keep no field. */
export const NO_FIELDS = new Float64Array(1);
export const NO_TEXTS = new Texts(new Tokens());
/** Positions stay within int32, with room for any alignment. */
export const MOST_BITS = 2 ** 31 - 2 ** 24;

export type HeadState = 'whole' | 'cut' | 'bad';

/** Reads the header and the context of one packet after another. What a packet does not say is NaN. */
export class PacketHead {
  /** All readers of a trace share these, so they must take turns by whole packets. */
  readonly registers: Float64Array;
  readonly words: Uint32Array;
  /** These hold once `read` has given `whole`. */
  stream!: StreamDecoders;
  scale!: TimeScale;
  /** The bit after the context. */
  end = 0;

  constructor(
    readonly trace: TraceDecoders,
    private readonly baseNs: bigint,
  ) {
    this.registers = trace.kit.linker.registers;
    this.words = trace.kit.linker.words.fill(0);
  }

  /** `view` starts with the packet. The clock goes on from the packet before. */
  read(view: DataView): HeadState {
    const { registers, words, trace } = this;
    const bits = Math.min(8 * view.byteLength, MOST_BITS);
    registers.fill(Number.NaN, 0, runtime.WANTED);
    words.fill(0, runtime.END_CLOCK);
    words[runtime.SMALL_ID] = runtime.SMALL_IDS;
    const afterHeader = trace.packetHeader.decode(view, 0, bits, NO_FIELDS, NO_TEXTS);
    if (afterHeader < 0) return afterHeader === runtime.PAST_END ? 'cut' : 'bad';
    if (trace.packetHeader.roles.has('magic') && registers[runtime.MAGIC] !== PACKET_MAGIC) return 'bad';
    const id = registers[runtime.STREAM_CLASS];
    const stream = trace.streams.get(Number.isNaN(id) ? trace.kit.schema.streams[0].id : id);
    if (!stream) return 'bad';
    if (stream !== this.stream) [this.stream, this.scale] = [stream, new TimeScale(stream.type, this.baseNs)];
    if (stream.packetsStandAlone) words.fill(0, runtime.CLOCK, runtime.CLOCK + 2);
    this.end = stream.context.decode(view, afterHeader, bits, NO_FIELDS, NO_TEXTS);
    if (this.end < 0) return this.end === runtime.PAST_END ? 'cut' : 'bad';
    const [size, content] = [registers[runtime.PACKET_BITS], registers[runtime.CONTENT_BITS]];
    return size < this.end || size <= 0 || size % 8 > 0 || content < this.end || content > size ? 'bad' : 'whole';
  }

  /** Infinity if the packet is the whole file. */
  get bytes(): number {
    const { registers } = this;
    return registers[runtime.PACKET_BITS] / 8 || Math.ceil(registers[runtime.CONTENT_BITS] / 8) || Infinity;
  }

  get contentBits(): number {
    return this.registers[runtime.CONTENT_BITS] || 8 * this.bytes;
  }

  /** Only until an event's header is read. */
  get beginNs(): number {
    return this.stream.packetsStandAlone ? this.scale.ns(this.words, runtime.CLOCK) : Number.NaN;
  }

  /** A packet that was never closed has 0 there. */
  get endNs(): number {
    const { words, stream } = this;
    const isSet = stream.packetsStandAlone && words[runtime.END_CLOCK] + words[runtime.END_CLOCK + 1] > 0;
    return isSet ? this.scale.ns(words, runtime.END_CLOCK) : Number.NaN;
  }
}
