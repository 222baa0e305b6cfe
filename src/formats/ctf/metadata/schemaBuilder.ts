import { pushTo } from '../../../model/lists';
import {
  type Bits,
  type Clock,
  type EventType,
  type FieldType,
  type IntegerType,
  type Member,
  MOST_ALIGN,
  type Reference,
  type Schema,
  type StreamType,
  type TypeId,
} from '../schema';

/** No packet that Strobe reads has room for a longer field. */
const MOST_LENGTH = 2 ** 33;
export const MOST_STREAMS = 1024;

/** What the two languages share: the checks on sizes, and the rules of alignment. Errors are phrases. */
export class SchemaBuilder {
  readonly types: FieldType[] = [];
  readonly env: Schema['env'] = new Map();
  readonly streams = new Map<number, Omit<StreamType, 'events'>>();
  readonly events = new Map<number, EventType[]>();
  /** The places at which declarations were skipped. */
  readonly damage: string[] = [];
  packetHeader?: TypeId;
  uuid?: string;

  add(type: FieldType): TypeId {
    const { align } = type;
    if (!(align >= 1 && align <= MOST_ALIGN && Number.isInteger(Math.log2(align))))
      throw new Error(`an alignment of ${align} bits is not a power of two up to ${MOST_ALIGN}`);
    if ('length' in type && typeof type.length === 'number') checkLength(type.length);
    return this.types.push(type) - 1;
  }

  /** One of over 64 bits is shown as its bytes, or its bits. */
  integer(type: IntegerType): TypeId {
    const { bits, align, bigEndian } = type;
    if (checkLength(bits) === 0) throw new Error('a field has a size of 0 bits');
    if (bits <= 64) return this.add(type);
    if (bits % 8 === 0 && align >= 8) return this.add({ kind: 'blob', align, length: bits / 8 });
    return this.array(this.add({ kind: 'integer', bits: 1, align: 1, signed: false, bigEndian }), bits, align);
  }

  /** One of another size than C's `float` and `double` is shown as its bits. */
  float(layout: Bits): TypeId {
    return layout.bits === 32 || layout.bits === 64
      ? this.add({ kind: 'float', ...layout })
      : this.integer({ kind: 'integer', ...layout, signed: false, base: 16 });
  }

  array(element: TypeId, length: number | Reference, leastAlign = 1): TypeId {
    return this.add({ kind: 'array', align: Math.max(leastAlign, this.types[element].align), element, length });
  }

  struct(members: Member[], leastAlign: number): TypeId {
    let align = leastAlign;
    for (const member of members) align = Math.max(align, this.types[member[1]].align);
    return this.add({ kind: 'struct', align, members });
  }

  addStream(stream: Omit<StreamType, 'events'>): void {
    if (this.streams.size === MOST_STREAMS)
      throw new Error(`it has more than the limit of ${MOST_STREAMS} classes of stream`);
    this.streams.set(stream.id, stream);
  }

  addEvent(stream: number, event: EventType): void {
    pushTo(this.events, stream, event);
  }

  finish(version: Schema['version'], bigEndian: boolean): Schema {
    if (this.streams.size === 0) throw new Error('it declares no stream and no event, so it may be cut off');
    const { env, uuid, packetHeader } = this;
    const streams = [...this.streams.values()].map((stream) => ({
      ...stream,
      events: JSON.stringify(this.events.get(stream.id) ?? []),
    }));
    const types = this.types.map((type) => JSON.stringify(type)).join('\n');
    return { version, bigEndian, uuid, env, types, packetHeader, streams };
  }
}

function checkLength(length: number): number {
  if (!Number.isInteger(length) || length < 0 || length > MOST_LENGTH)
    throw new Error(`a length of ${length} is out of range`);
  return length;
}

export function makeClock(hertz: bigint, seconds: bigint, cycles: bigint, uuid?: string): Clock {
  if (hertz <= 0n) throw new Error(`a clock has a frequency of ${hertz} Hz`);
  return { hertz, offset: seconds * hertz + cycles, uuid };
}
