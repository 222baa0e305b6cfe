/** Writes OTF2's primitive types and its chunks of records. It shares no code with the reader that it tests. */

export interface Encoding {
  bigEndian?: boolean;
  /** Of event and definition files. The OTF2 library reads 256 KiB to 16 MiB. */
  chunkBytes?: number;
}

export const DEFAULT_CHUNK_BYTES = 1 << 20;
/** Written as all ones. */
export const UNDEFINED = -1;

const WORD = 2 ** 32;
const CHUNK_HEADER_BYTES = 18;
/** Every chunk keeps room for the two bytes that end a file. */
const END_BYTES = 2;

export class Bytes {
  length = 0;
  private bytes = new Uint8Array(256);
  private view = new DataView(this.bytes.buffer);

  constructor(private readonly bigEndian = false) {}

  u8(...values: number[]): this {
    for (const value of values) this.byte(value);
    return this;
  }

  byteOrderMark(): this {
    return this.u8(3, this.bigEndian ? 0x23 : 0x42);
  }

  u32(value: number): this {
    const at = this.reserve(4);
    this.view.setUint32(at, value, !this.bigEndian);
    return this;
  }

  u64(value: number | bigint): this {
    this.setU64(this.reserve(8), value);
    return this;
  }

  setU64(at: number, value: number | bigint): void {
    const { view, bigEndian } = this;
    if (typeof value === 'bigint') view.setBigUint64(at, value, !bigEndian);
    else {
      view.setUint32(at + (bigEndian ? 0 : 4), Math.floor(value / WORD), !bigEndian);
      view.setUint32(at + (bigEndian ? 4 : 0), value >>> 0, !bigEndian);
    }
  }

  /** Compressed numbers. A negative bigint is a signed 64-bit field, which takes its full width. */
  c(...values: (number | bigint)[]): this {
    for (const value of values) {
      if (value === UNDEFINED) this.byte(0xff);
      else if (value < 0 || value > Number.MAX_SAFE_INTEGER) this.u8(8).u64(BigInt(value));
      else this.compressed(Number(value));
    }
    return this;
  }

  z(text: string): this {
    return this.append(new TextEncoder().encode(text)).u8(0);
  }

  append(bytes: Uint8Array): this {
    const at = this.reserve(bytes.length);
    this.bytes.set(bytes, at);
    return this;
  }

  /** For a few bytes, which a loop copies faster than a view can be made. */
  appendShort({ bytes, length }: Bytes): void {
    const at = this.reserve(length);
    for (let i = 0; i < length; i++) this.bytes[at + i] = bytes[i];
  }

  /** A view, which holds until the next write. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  private compressed(value: number): void {
    let size = 0;
    for (let limit = 1; value >= limit; limit *= 256) size++;
    this.byte(size);
    const at = this.reserve(size);
    for (let i = 0, rest = value; i < size; i++, rest = Math.floor(rest / 256)) {
      this.bytes[at + (this.bigEndian ? size - 1 - i : i)] = rest & 0xff;
    }
  }

  byte(value: number): this {
    const at = this.reserve(1);
    this.bytes[at] = value;
    return this;
  }

  private reserve(size: number): number {
    if (this.length + size > this.bytes.length) {
      const larger = new Uint8Array(2 * (this.length + size));
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    this.length += size;
    return this.length - size;
  }
}

/** One `.def` or `.evt` file. */
export class ChunkedFile {
  /** Events or definitions so far. */
  count = 0;
  private readonly file: Bytes;
  private readonly scratch: Bytes;
  private readonly chunkBytes: number;
  private chunkStart = 0;
  private lastTicks: number | bigint | undefined;

  constructor({ bigEndian, chunkBytes = DEFAULT_CHUNK_BYTES }: Encoding) {
    this.file = new Bytes(bigEndian);
    this.scratch = new Bytes(bigEndian);
    this.chunkBytes = chunkBytes;
    this.startChunk();
  }

  /** Starts the fields of the next record. */
  fields(): Bytes {
    this.scratch.length = 0;
    return this.scratch;
  }

  /** An event has `ticks`, which are written if they have changed or a chunk starts. */
  record(id: number, fields: Bytes, ticks?: number | bigint, hasLength = true): void {
    const { file } = this;
    const isLong = fields.length >= 0xff;
    const size = (ticks === undefined ? 0 : 9) + 1 + (hasLength ? (isLong ? 9 : 1) : 0) + fields.length + END_BYTES;
    if (CHUNK_HEADER_BYTES + size > this.chunkBytes) throw new RangeError(`record ${id} does not fit in a chunk`);
    if (file.length + size > this.chunkStart + this.chunkBytes) {
      file.setU64(this.chunkStart + 10, this.count);
      file.append(new Uint8Array(this.chunkStart + this.chunkBytes - file.length));
      this.startChunk();
    }
    if (ticks !== undefined && ticks !== this.lastTicks) file.byte(5).u64(ticks);
    this.lastTicks = ticks;
    file.byte(id);
    if (hasLength && isLong) file.u8(0xff).u64(fields.length);
    else if (hasLength) file.byte(fields.length);
    file.appendShort(fields);
    this.count++;
  }

  finish(): Uint8Array {
    this.file.setU64(this.chunkStart + 10, this.count);
    return this.file.u8(2, 1).written().slice();
  }

  private startChunk(): void {
    this.chunkStart = this.file.length;
    this.lastTicks = undefined;
    this.file
      .byteOrderMark()
      .u64(this.count + 1)
      .u64(0);
  }
}
