import { PACKET_MAGIC } from '../magic';
import { type StreamDecoders, TimeScale, type TraceDecoders } from './decoders';
import * as runtime from './runtime';
import { Texts } from './texts';

const NO_FIELDS = new Float64Array(1);
/** Positions stay within int32, with room for any alignment. */
export const MOST_BITS = 2 ** 31 - 2 ** 24;

export type HeadState = 'whole' | 'cut' | 'bad';

/** Reads the header and the context of one packet after another. What a packet does not say is NaN. */
export class PacketHead {
  readonly registers: Float64Array;
  /** These hold once `read` has given `whole`. */
  stream!: StreamDecoders;
  scale!: TimeScale;
  /** The bit after the context. */
  end = 0;
  private readonly texts: Texts;

  constructor(
    readonly trace: TraceDecoders,
    private readonly baseNs: bigint,
  ) {
    this.registers = new Float64Array(trace.registerCount);
    this.texts = new Texts(trace.kit.tokens);
  }

  /** `view` starts with the packet. The clock goes on from the packet before. */
  read(view: DataView): HeadState {
    const { registers, trace, texts } = this;
    const bits = Math.min(8 * view.byteLength, MOST_BITS);
    registers.fill(Number.NaN, runtime.END_CLOCK, runtime.TOO_WIDE);
    const afterHeader = trace.packetHeader.decode(view, 0, bits, registers, NO_FIELDS, texts);
    if (afterHeader < 0) return afterHeader === runtime.PAST_END ? 'cut' : 'bad';
    if (trace.packetHeader.roles.has('magic') && registers[runtime.MAGIC] !== PACKET_MAGIC) return 'bad';
    const id = registers[runtime.STREAM_CLASS];
    const stream = trace.streams.get(Number.isNaN(id) ? trace.kit.schema.streams[0].id : id);
    if (!stream) return 'bad';
    if (stream !== this.stream) [this.stream, this.scale] = [stream, new TimeScale(stream.type, this.baseNs)];
    if (stream.packetsStandAlone) registers.fill(0, runtime.CLOCK, runtime.CLOCK + 2);
    this.end = stream.context.decode(view, afterHeader, bits, registers, NO_FIELDS, texts);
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
    return this.stream.packetsStandAlone ? this.scale.ns(this.registers, runtime.CLOCK) : Number.NaN;
  }

  /** A packet that was never closed has 0 there. */
  get endNs(): number {
    const { registers, stream } = this;
    const isSet = stream.packetsStandAlone && registers[runtime.END_CLOCK] + registers[runtime.END_CLOCK + 1] > 0;
    return isSet ? this.scale.ns(registers, runtime.END_CLOCK) : Number.NaN;
  }
}
