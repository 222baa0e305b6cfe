import { concat } from './bytes';
import type { ReadAt } from './ranges';
import type { Chunk, Source } from './source';

/** A place in a stream that only moves forward. It serves one caller at a time. */
export class Cursor {
  readonly #chunks: AsyncIterator<Chunk>;
  #chunk: Uint8Array = new Uint8Array();
  #start = 0;

  constructor(chunks: AsyncIterable<Chunk>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** The earliest offset that can still be read. */
  get start(): number {
    return this.#start;
  }

  /** How far the stream has been read: its length, once a read has come up short. */
  get end(): number {
    return this.#start + this.#chunk.length;
  }

  /** A `ReadAt` for offsets from `start` on. It gives a view of one chunk. */
  async readAt(offset: number, size: number): Promise<Uint8Array> {
    while (offset >= this.end) {
      const next = await this.#chunks.next();
      if (next.done) return new Uint8Array();
      this.#start = this.end;
      this.#chunk = next.value.bytes;
    }
    return this.#chunk.subarray(offset - this.#start, offset - this.#start + size);
  }

  /** A copy of `size` bytes, or of fewer if the stream ends first. */
  async copy(offset: number, size: number): Promise<Uint8Array> {
    const parts: Uint8Array[] = [];
    for (let done = 0; done < size; ) {
      const part = await this.readAt(offset + done, size - done);
      if (part.length === 0) break;
      parts.push(part);
      done += part.length;
    }
    return concat(parts);
  }
}

/** Each holds a chunk or two. */
const IDLE_CURSORS = 8;

/**
 * Reads a sequential source at any offset. Reads in rising order share one pass, and only a read behind every cursor
 * starts another. Cursors that were passed over stay, so that readers which take turns do not restart each other.
 */
export function readAtSequential(source: Source): ReadAt {
  const idle: Cursor[] = [];
  return async (offset, size) => {
    const [nearest] = idle.filter((cursor) => cursor.start <= offset).sort((a, b) => b.start - a.start);
    if (nearest) idle.splice(idle.indexOf(nearest), 1);
    const cursor = nearest ?? new Cursor(source.stream());
    const bytes = await cursor.readAt(offset, size);
    if (idle.push(cursor) > IDLE_CURSORS) idle.shift();
    return bytes;
  };
}
