import { type EventType, type Schema, type StreamType, typeReader } from '../schema';
import { Linker } from './code';
import { compileHeader, type Header } from './headers';
import { Tokens } from './tokens';
import type { Toolkit } from './walker';

const NS_PER_SECOND = 1_000_000_000n;

/** Turns a clock's value into nanoseconds from a base, without a BigInt. */
export class TimeScale {
  private readonly zeroHigh: number;
  private readonly zeroLow: number;
  private readonly hertz: number;

  /** `baseNs` is a whole number of seconds, and so a whole number of cycles. */
  constructor({ clock }: StreamType, baseNs: bigint) {
    const zero = (baseNs / NS_PER_SECOND) * clock.hertz - clock.offset;
    this.zeroHigh = Number(zero >> 32n);
    this.zeroLow = Number(BigInt.asUintN(32, zero));
    this.hertz = Number(clock.hertz);
  }

  /** Of the value that is in words `at` and `at + 1`. */
  ns(words: Uint32Array, at: number): number {
    const cycles = (words[at] - this.zeroHigh) * 2 ** 32 + (words[at + 1] - this.zeroLow);
    const { hertz } = this;
    if (hertz === 1e9) return cycles;
    const seconds = Math.floor(cycles / hertz);
    return seconds * 1e9 + Math.floor(((cycles - seconds * hertz) * 1e9) / hertz);
  }
}

export class StreamDecoders {
  readonly context: Header;
  readonly header: Header;
  readonly eventAlign: number;
  /** Each packet gives the whole of the clock's value, so it can be decoded without those before it. */
  readonly packetsStandAlone: boolean;
  readonly hasTimes: boolean;
  private eventsById?: Map<number, EventType>;

  constructor(
    readonly kit: Toolkit,
    readonly type: StreamType,
    packetHeader: Header,
  ) {
    this.context = compileHeader(kit, 'packetContext', type.packetContext, packetHeader);
    this.header = compileHeader(kit, 'header', type.header, this.context);
    this.eventAlign = type.header === undefined ? 1 : kit.typeOf(type.header).align;
    const begin = this.context.roles.get('time');
    this.packetsStandAlone = begin !== undefined && begin.bits > 53 && !begin.variable;
    this.hasTimes = begin !== undefined || this.header.roles.has('time');
  }

  get events(): Map<number, EventType> {
    this.eventsById ??= new Map((JSON.parse(this.type.events) as EventType[]).map((event) => [event.id, event]));
    return this.eventsById;
  }
}

/** The decoders of a trace's headers. It throws a phrase if one cannot be compiled. */
export class TraceDecoders {
  readonly kit: Toolkit;
  readonly packetHeader: Header;
  readonly streams: Map<number, StreamDecoders>;

  constructor(schema: Schema) {
    const kit = { schema, typeOf: typeReader(schema), tokens: new Tokens(), linker: new Linker() };
    const packetHeader = compileHeader(kit, 'packetHeader', schema.packetHeader);
    const streams = schema.streams.map((type) => new StreamDecoders(kit, type, packetHeader));
    this.kit = kit;
    this.packetHeader = packetHeader;
    this.streams = new Map(streams.map((stream) => [stream.type.id, stream]));
  }
}
