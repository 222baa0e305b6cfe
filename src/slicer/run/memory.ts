import type { ScalarType, Value } from '../ir/program';
import { Refused } from '../refusal';
import { narrow } from './arithmetic';

/** The address of the buffer's first byte. Lower ones are null or stand for something, and any access to them fails. */
export const FIRST_ADDRESS = 4096;

/** Arrays that lost their storage have addresses from here on, so that pointers into them can still be compared. */
export const FIRST_DROPPED = 2 ** 40;

const LAST_DROPPED = 2 ** 52;
const HEADER_BYTES = 16;
const IN_USE = 0x5ab0be;
const TWO_32 = 2 ** 32;

/** Sizes go up by at most an eighth, so that freed blocks fit later requests. */
function roundedSize(bytes: number): number {
  const step = Math.max(16, 2 ** (Math.floor(Math.log2(bytes || 1)) - 3));
  return Math.ceil((bytes || 1) / step) * step;
}

/**
 * One address space for all ranks. The system gives the buffer's pages only as they are touched. A pointer is stored as
 * a float64. Reading outside the buffer throws a `RangeError`; writing to a dropped array does nothing.
 */
export class Memory {
  readonly view: DataView;
  peakBytes = 0;
  private readonly data: Uint8Array;
  private readonly freeBlocks = new Map<number, number[]>();
  /** Rising. A freed block is reused whole, so its start stays one. */
  private readonly starts: number[] = [];
  private top = 0;
  private usedBytes = 0;
  private nextDropped = FIRST_DROPPED;

  constructor(readonly capacityBytes: number) {
    this.data = new Uint8Array(capacityBytes);
    this.view = new DataView(this.data.buffer);
  }

  /** Zeroed, and aligned to 16 bytes. */
  allocate(bytes: number): number {
    if (!(bytes >= 0)) throw new Refused('fault', `An array of ${bytes} bytes is asked for.`);
    const size = bytes <= 128 ? (bytes + 15) & ~15 || 16 : roundedSize(bytes);
    let start = this.freeBlocks.get(size)?.pop();
    if (start === undefined) {
      start = this.top + HEADER_BYTES;
      if (start + size > this.capacityBytes) throw this.exhausted();
      this.top = start + size;
      this.starts.push(start + FIRST_ADDRESS);
    } else this.data.fill(0, start, start + size);
    this.view.setFloat64(start - HEADER_BYTES, size, true);
    this.view.setInt32(start - 8, IN_USE, true);
    this.usedBytes += size;
    if (this.usedBytes > this.peakBytes) this.peakBytes = this.usedBytes;
    return start + FIRST_ADDRESS;
  }

  /** The start of the block that an address lies in, or NaN. */
  blockAround(address: number): number {
    const { starts } = this;
    if (!(address >= starts[0] && address < FIRST_ADDRESS + this.top)) return Number.NaN;
    let low = 0;
    for (let high = starts.length; high - low > 1; ) {
      const middle = (low + high) >>> 1;
      if (starts[middle] <= address) low = middle;
      else high = middle;
    }
    return starts[low];
  }

  /** An address for an array without storage. */
  pretend(bytes: number): number {
    if (!(this.nextDropped + bytes < LAST_DROPPED)) this.nextDropped = FIRST_DROPPED;
    const address = this.nextDropped;
    if (bytes > 0 && bytes < LAST_DROPPED) this.nextDropped += Math.ceil(bytes / 16) * 16;
    this.nextDropped += 16;
    return address;
  }

  free(address: number): void {
    if (address === 0 || address >= FIRST_DROPPED) return;
    const start = address - FIRST_ADDRESS;
    const size = this.sizeOf(address);
    this.view.setInt32(start - 8, 0, true);
    this.usedBytes -= size;
    const blocks = this.freeBlocks.get(size);
    if (blocks) blocks.push(start);
    else this.freeBlocks.set(size, [start]);
  }

  resize(address: number, bytes: number): number {
    if (address === 0 || address >= FIRST_DROPPED) return this.allocate(bytes);
    const size = this.sizeOf(address);
    if (bytes <= size) return address;
    const moved = this.allocate(bytes);
    this.copy(moved, address, size);
    this.free(address);
    return moved;
  }

  /** The bytes themselves, not a copy. */
  bytes(address: number, length: number): Uint8Array {
    if (length === 0) return this.data.subarray(0, 0);
    const start = address - FIRST_ADDRESS;
    if (!(start >= 0 && length > 0 && start + length <= this.top)) throw new RangeError('outside the memory');
    return this.data.subarray(start, start + length);
  }

  write(address: number, bytes: Uint8Array): void {
    if (address < FIRST_DROPPED) this.bytes(address, bytes.length).set(bytes);
  }

  copy(to: number, from: number, length: number): void {
    if (to < FIRST_DROPPED) this.write(to, this.bytes(from, length));
  }

  fill(to: number, byte: number, length: number): void {
    if (to < FIRST_DROPPED) this.bytes(to, length).fill(byte);
  }

  int(address: number): number {
    return this.view.getInt32(address - FIRST_ADDRESS, true);
  }

  setInt(address: number, value: number): void {
    if (address < FIRST_DROPPED) this.view.setInt32(address - FIRST_ADDRESS, value, true);
  }

  long(address: number, signed = true): Value {
    const { view } = this;
    const at = address - FIRST_ADDRESS;
    const high = signed ? view.getInt32(at + 4, true) : view.getUint32(at + 4, true);
    if (high > -0x200000 && high < 0x200000) return high * TWO_32 + view.getUint32(at, true);
    return narrow(signed ? view.getBigInt64(at, true) : view.getBigUint64(at, true));
  }

  setLong(address: number, value: Value): void {
    if (address >= FIRST_DROPPED) return;
    const at = address - FIRST_ADDRESS;
    if (typeof value === 'bigint') this.view.setBigInt64(at, value, true);
    else {
      this.view.setInt32(at + 4, Math.floor(value / TWO_32), true);
      this.view.setInt32(at, value, true);
    }
  }

  load(type: ScalarType, address: number): Value {
    if (type === 'i64' || type === 'u64') return this.long(address, type === 'i64');
    return this.view[`get${ACCESSORS[type]}`](address - FIRST_ADDRESS, true);
  }

  store(type: ScalarType, address: number, value: Value): void {
    if (type === 'i64' || type === 'u64') this.setLong(address, value);
    else if (address < FIRST_DROPPED) this.view[`set${ACCESSORS[type]}`](address - FIRST_ADDRESS, Number(value), true);
  }

  private sizeOf(address: number): number {
    const start = address - FIRST_ADDRESS;
    if (start < HEADER_BYTES || start > this.top || this.view.getInt32(start - 8, true) !== IN_USE) {
      throw new Refused('fault', 'Memory is freed that is not allocated.');
    }
    return this.view.getFloat64(start - HEADER_BYTES, true);
  }

  private exhausted(): Refused {
    const megabytes = Math.round(this.capacityBytes / 2 ** 20);
    return new Refused(
      'limit',
      `The arrays that decide the communication need more than the limit of ${megabytes} MB.`,
    );
  }
}

/** The `DataView` methods for each type. */
export const ACCESSORS = {
  i8: 'Int8',
  u8: 'Uint8',
  i16: 'Int16',
  u16: 'Uint16',
  i32: 'Int32',
  u32: 'Uint32',
  f32: 'Float32',
  f64: 'Float64',
  ptr: 'Float64',
} as const;
