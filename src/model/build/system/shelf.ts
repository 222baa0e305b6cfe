/** One worker's blocks, packed into a few buffers: every worker is told of all blocks, and that costs by the buffer. */
import type { Block } from './steps';

export interface Shelf {
  buffers: ArrayBufferLike[];
  /** For each block in turn: its chunk's place in the input, its buffer, its offset there, its steps and its lanes. */
  index: number[];
}

const ENTRY = 5;
const LARGEST_BUFFER = 1 << 25;

const bytesOf = (steps: number, lanes: number): number => 8 * Math.ceil((20 * steps + 8 * lanes + 4) / 8);

function blockAt(buffer: ArrayBufferLike, offset: number, steps: number, lanes: number): Block {
  return {
    timeNs: new Float64Array(buffer, offset, steps),
    value: new Float64Array(buffer, offset + 8 * steps, steps),
    code: new Int32Array(buffer, offset + 16 * steps, steps),
    lanes: new Int32Array(buffer, offset + 20 * steps, lanes),
    starts: new Int32Array(buffer, offset + 20 * steps + 4 * lanes, lanes + 1),
  };
}

export class ShelfPacker {
  readonly shelf: Shelf = { buffers: [], index: [] };
  private used = 0;

  constructor(private readonly shared: boolean) {}

  /** `blocksToCome`, this one included, says how much room to take. */
  add(chunk: number, steps: number, lanes: number, blocksToCome: number): Block {
    const { buffers, index } = this.shelf;
    const bytes = bytesOf(steps, lanes);
    if (this.used + bytes > (buffers.at(-1)?.byteLength ?? 0)) {
      const size = Math.max(bytes, Math.min(LARGEST_BUFFER, bytes * blocksToCome));
      buffers.push(this.shared ? new SharedArrayBuffer(size) : new ArrayBuffer(size));
      this.used = 0;
    }
    index.push(chunk, buffers.length - 1, this.used, steps, lanes);
    this.used += bytes;
    return blockAt(buffers[buffers.length - 1], this.used - bytes, steps, lanes);
  }
}

/** In the order of the input. */
export function blocksOf(shelves: Shelf[]): Block[] {
  const blocks: Block[] = [];
  for (const { buffers, index } of shelves) {
    for (let at = 0; at < index.length; at += ENTRY) {
      blocks[index[at]] = blockAt(buffers[index[at + 1]], index[at + 2], index[at + 3], index[at + 4]);
    }
  }
  return blocks;
}
