/** OTF2's primitive types and its chunks of records. */

/** The value of a compressed field that is all ones. */
export const UNDEFINED = -1;

export const CHUNK_HEADER_BYTES = 18;
export const END_OF_CHUNK = 0;
export const END_OF_FILE = 2;

const CHUNK_MARK = 3;
const LITTLE_ENDIAN = 0x42;
const BIG_ENDIAN = 0x23;

export const isChunkStart = (bytes: Uint8Array, at = 0): boolean =>
  bytes[at] === CHUNK_MARK && (bytes[at + 1] === LITTLE_ENDIAN || bytes[at + 1] === BIG_ENDIAN);

const utf8 = new TextDecoder();

/**
 * Reads the fields of a record. Reading past its `end` is harmless: it gives `UNDEFINED` and sets `overrun`, so a
 * decoder checks once per record.
 */
export class Cursor {
  at = 0;
  end: number;
  overrun = false;
  littleEndian = true;
  readonly view: DataView;
  private readonly bits = new DataView(new ArrayBuffer(8));

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.end = bytes.length;
  }

  /** Takes the byte order from the chunk or anchor that starts at `start`. */
  takeByteOrder(start: number): void {
    this.littleEndian = this.bytes[start + 1] === LITTLE_ENDIAN;
  }

  /** Newer versions append fields, so a trailing one is there only if bytes remain. */
  get hasMore(): boolean {
    return this.at < this.end;
  }

  u8(): number {
    return this.skip(1) ? this.bytes[this.at - 1] : UNDEFINED;
  }

  u64(): bigint {
    return this.skip(8) ? this.view.getBigUint64(this.at - 8, this.littleEndian) : 0n;
  }

  /** A compressed unsigned number, rounded if it is above 2^53. */
  compressed(): number {
    const { bytes, at } = this;
    if (at >= this.end) return this.fail();
    const size = bytes[at];
    if (size === 0xff) {
      this.at = at + 1;
      return UNDEFINED;
    }
    if (size > 8 || at + size >= this.end) return this.fail();
    this.at = at + 1 + size;
    if (size === 1) return bytes[at + 1];
    let value = 0;
    if (this.littleEndian) for (let i = at + size; i > at; i--) value = value * 256 + bytes[i];
    else for (let i = at + 1; i <= at + size; i++) value = value * 256 + bytes[i];
    return value;
  }

  /** A compressed unsigned number with all its 64 bits. */
  compressedBig(): bigint {
    this.compressedBits();
    return this.bits.getBigUint64(0, true);
  }

  compressedSigned(): bigint {
    return BigInt.asIntN(64, this.compressedBig());
  }

  /** The 64 bits of a compressed field, little-endian, in a view that the next call reuses. */
  compressedBits(): DataView {
    const { bits, bytes, at } = this;
    const size = this.u8();
    const fill = size === 0xff ? -1 : 0;
    bits.setInt32(0, fill);
    bits.setInt32(4, fill);
    if (size > 8 && size !== 0xff) this.fail();
    else if (size > 0 && size <= 8 && this.skip(size)) {
      for (let i = 0; i < size; i++) bits.setUint8(i, bytes[this.littleEndian ? at + 1 + i : at + size - i]);
    }
    return bits;
  }

  text(): string {
    const rest = this.bytes.subarray(this.at, this.end);
    const length = rest.indexOf(0);
    if (length < 0) this.fail();
    else this.at += length + 1;
    return length < 0 ? '' : utf8.decode(rest.subarray(0, length));
  }

  /** Reads a record's length, and narrows `end` to the record. False if it does not fit. */
  enterRecord(): boolean {
    let length = this.u8();
    if (length === 0xff) length = Number(this.u64());
    if (this.overrun || this.at + length > this.end) return false;
    this.end = this.at + length;
    return true;
  }

  private skip(bytes: number): boolean {
    if (this.at + bytes > this.end) {
      this.fail();
      return false;
    }
    this.at += bytes;
    return true;
  }

  private fail(): number {
    this.overrun = true;
    this.at = this.end;
    return UNDEFINED;
  }
}

/**
 * Passes each record of a definitions file to `visit`. Returns where the first damage is, if there is any; the chunks
 * after it are still read.
 */
export function readDefinitionRecords(
  bytes: Uint8Array,
  chunkBytes: number,
  visit: (id: number, record: Cursor) => void,
): number | undefined {
  const cursor = new Cursor(bytes);
  let damageAt: number | undefined;
  for (let chunk = 0; chunk < bytes.length; chunk += chunkBytes) {
    const chunkEnd = Math.min(bytes.length, chunk + chunkBytes);
    cursor.takeByteOrder(chunk);
    for (
      let at = chunk + CHUNK_HEADER_BYTES;
      bytes[at] !== END_OF_CHUNK || !isChunkStart(bytes, chunk);
      at = cursor.end
    ) {
      if (bytes[at] === END_OF_FILE) return damageAt;
      Object.assign(cursor, { at: at + 1, end: chunkEnd, overrun: false });
      if (!isChunkStart(bytes, chunk) || !cursor.enterRecord()) {
        damageAt ??= isChunkStart(bytes, chunk) ? Math.min(at, chunkEnd) : chunk;
        break;
      }
      visit(bytes[at], cursor);
      if (cursor.overrun) damageAt ??= at;
    }
  }
  return damageAt ?? bytes.length;
}
