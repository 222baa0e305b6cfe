/** Protobuf's wire format, read in place. */

export const VARINT = 0;
export const FIXED64 = 1;
export const BYTES = 2;
const FIXED32 = 5;

/** Made once, since a damaged file may need it for every packet. */
export const MALFORMED = new Error('A message is malformed.');

export const WORD = 2 ** 32;

const words = new Uint32Array(2);
const doubles = new Float64Array(words.buffer);

/** Walks the fields of one message. A field of another type than its reader expects is 0, or empty. */
export class Wire {
  bytes: Uint8Array = new Uint8Array();
  at = 0;
  end = 0;
  field = 0;
  type = 0;
  /** A number's two halves, as int32. `low` is also the whole of an int32, a flag or an enum. */
  low = 0;
  high = 0;
  /** The content of a string, a message or a packed list. */
  from = 0;
  to = 0;

  open(bytes: Uint8Array, from: number, to: number): this {
    this.bytes = bytes;
    this.at = from;
    this.end = to;
    return this;
  }

  /** Opens the current field of `outer`. */
  enter(outer: Wire): this {
    return this.open(outer.bytes, outer.from, outer.to);
  }

  /** Keeps the place of another's current field, so that it can be entered later. */
  copyField({ bytes, field, from, to }: Wire): void {
    this.bytes = bytes;
    this.field = field;
    this.from = from;
    this.to = to;
  }

  /** A small number stays an integer: as a float it would slow each map and change each field that it is put in. */
  get unsigned(): number {
    if (this.high === 0 && this.low >= 0) return this.low;
    return (this.high >>> 0) * WORD + (this.low >>> 0);
  }

  get signed(): number {
    return this.high * WORD + (this.low >>> 0);
  }

  get double(): number {
    words[0] = this.low;
    words[1] = this.high;
    return doubles[0];
  }

  next(): boolean {
    if (this.at >= this.end) return false;
    if (!this.tryNext()) throw MALFORMED;
    return true;
  }

  /** If it fails with `at` past `end`, the field is only cut off. */
  tryNext(): boolean {
    const { bytes, at } = this;
    const tag = bytes[at];
    // Most fields are numbers or messages with a tag of one byte. This much is small enough to be inlined.
    if ((tag & 0x85) !== 0 || tag < 8 || at + 1 >= this.end) return this.tryAnyField();
    const byte = bytes[at + 1];
    const isNumber = (tag & BYTES) === 0;
    if (byte >= 0x80) return this.tryAnyField();
    const to = (at + 2 + (isNumber ? 0 : byte)) | 0;
    this.field = tag >>> 3;
    this.type = tag & 7;
    this.low = isNumber ? byte : 0;
    this.high = 0;
    this.from = (at + (isNumber ? 1 : 2)) | 0;
    this.to = isNumber ? this.from : to;
    this.at = to;
    return to <= this.end;
  }

  private tryAnyField(): boolean {
    this.varint();
    const type = this.low & 7;
    this.field = this.low >>> 3;
    this.type = type;
    if (this.field === 0 || this.high !== 0) return false;
    if (type === BYTES) {
      this.varint();
      if (this.high !== 0 || this.low >>> 30 !== 0) return false;
      this.from = this.at;
      this.at += this.low;
      this.to = this.at;
      this.low = 0;
    } else {
      this.from = this.to = this.at;
      if (type === VARINT) this.varint();
      else if (type === FIXED64) this.fixed(true);
      else if (type === FIXED32) this.fixed(false);
      else return false;
    }
    return this.at <= this.end;
  }

  /** Opens the current field of `outer` as a list of numbers. One that is not packed is a list of one. */
  enterList(outer: Wire, packedType: number): this {
    const isPacked = outer.type === BYTES;
    this.type = isPacked ? packedType : outer.type;
    return this.open(outer.bytes, outer.from, isPacked ? outer.to : outer.at);
  }

  nextItem(): boolean {
    if (this.at >= this.end) return false;
    if (this.type === VARINT) this.varint();
    else this.fixed(this.type === FIXED64);
    if (this.at > this.end) throw MALFORMED;
    return true;
  }

  varint(): void {
    const byte = this.bytes[this.at++];
    this.low = byte & 0x7f;
    this.high = 0;
    if (byte >= 0x80) this.continueVarint();
  }

  private continueVarint(): void {
    const { bytes } = this;
    let { at, low } = this;
    let high = 0;
    for (let shift = 7, byte = 0x80; byte >= 0x80 && shift < 70; shift += 7) {
      byte = bytes[at++];
      const bits = byte & 0x7f;
      if (shift < 32) low |= bits << shift;
      if (shift > 32) high |= bits << (shift - 32);
      else if (shift === 28) high = bits >> 4;
    }
    this.at = at;
    this.low = low;
    this.high = high;
  }

  private fixed(isLong: boolean): void {
    this.low = this.word();
    this.high = isLong ? this.word() : 0;
  }

  private word(): number {
    const { bytes, at } = this;
    this.at += 4;
    return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  }
}

/** The fields of the message that is the current field of `outer`. It allocates, so it is for rare messages. */
export function* fieldsOf(outer: Wire): Generator<Wire> {
  for (const wire = new Wire().enter(outer); wire.next(); ) yield wire;
}

const decoder = new TextDecoder();

export const textOf = ({ bytes, from, to }: Wire): string => decoder.decode(bytes.subarray(from, to));

export const exactly = ({ high, low }: Wire): bigint => (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
