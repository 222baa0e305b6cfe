import { NO_DATA } from '../ir/routine';
import { Items } from './buffer';
import type { Datatype } from './datatype';
import type { Process } from './process';

/** One side of a collective call: a block of items for each of some ranks. */
export interface Blocks {
  length: number;
  hasData: boolean;
  totalBytes: number;
  /** If all blocks have one size and follow each other. */
  evenBytes?: number;
  whole?: Items;
  bytesOf(block: number): number;
  itemsOf(block: number): Items;
}

export function evenBlocks(process: Process, buffer: number, count: number, handle: number, length: number): Blocks {
  const type = process.type(handle);
  const whole = new Items(buffer, process.checkCount(count) * length, type);
  const evenBytes = count * type.size;
  return {
    length,
    hasData: whole.hasData,
    totalBytes: whole.bytes,
    evenBytes,
    whole,
    bytesOf: () => evenBytes,
    itemsOf: (block) => new Items(buffer, count, type, block * count * type.extent),
  };
}

export function unevenBlocks(
  process: Process,
  buffer: number,
  counts: Int32Array,
  typeOf: (block: number) => Datatype,
  offsetOf: ((block: number) => number) | undefined,
): Blocks {
  const bytesOf = (block: number) => (counts[block] === 0 ? 0 : counts[block] * typeOf(block).size);
  const itemsOf = (block: number) => new Items(buffer, counts[block], typeOf(block), offsetOf?.(block));
  let totalBytes = 0;
  let hasData = buffer !== NO_DATA && offsetOf !== undefined;
  for (let block = 0; block < counts.length; block++) {
    if (process.checkCount(counts[block]) === 0) continue;
    if (totalBytes === 0) hasData &&= itemsOf(block).hasData;
    totalBytes += bytesOf(block);
  }
  return { length: counts.length, hasData, totalBytes, bytesOf, itemsOf };
}

/** One of the blocks, as a side of its own. */
export function oneBlock(blocks: Blocks, block: number): Blocks {
  const bytes = blocks.bytesOf(block);
  const { hasData } = blocks;
  return {
    length: 1,
    hasData,
    totalBytes: bytes,
    evenBytes: bytes,
    bytesOf: () => bytes,
    itemsOf: () => blocks.itemsOf(block),
  };
}

/** What a rank hands to a collective, as it was at the call. */
export class Offer {
  readonly data: Uint8Array | undefined;
  readonly heldBytes: number;
  private readonly starts: Float64Array | undefined;

  constructor(
    process: Process,
    readonly blocks: Blocks,
  ) {
    const { length, hasData, totalBytes, evenBytes, whole } = blocks;
    this.heldBytes = (hasData ? totalBytes : 0) + (evenBytes === undefined ? 4 * length : 0);
    process.world.budgets.heldBytes.take(this.heldBytes);
    if (!hasData) return;
    this.data = new Uint8Array(totalBytes);
    if (whole) {
      whole.readInto(process, this.data);
      return;
    }
    this.starts = new Float64Array(length + 1);
    for (let block = 0; block < length; block++) {
      const bytes = blocks.bytesOf(block);
      this.starts[block + 1] = this.starts[block] + bytes;
      if (bytes > 0)
        blocks.itemsOf(block).readInto(process, this.data.subarray(this.starts[block], this.starts[block + 1]));
    }
  }

  dataOf(block: number): Uint8Array | undefined {
    const bytes = this.blocks.bytesOf(block);
    const start = this.starts ? this.starts[block] : block * bytes;
    return this.data?.subarray(start, start + bytes);
  }
}
