import { CHUNK_BYTES } from './bytes';
import type { Chunk, Source } from './source';

export type Slices = NonNullable<Source['slices']>;

/** Gives bytes from `offset` on: at most `size` of them, and none only at the end of the content. */
export type ReadAt = (offset: number, size: number) => Promise<Uint8Array>;

export function readAtSlices({ extent, read }: Slices): ReadAt {
  return async (offset, wanted) => {
    const size = Math.min(wanted, extent.size - offset);
    return offset >= 0 && size > 0 ? read({ ...extent, offset: extent.offset + offset, size }) : new Uint8Array();
  };
}

export function readAtMemory(bytes: Uint8Array): ReadAt {
  return async (offset, size) => bytes.subarray(offset, offset + size);
}

export function narrow({ extent, read }: Slices, offset: number, size: number): Slices {
  return { extent: { ...extent, offset: extent.offset + offset, size }, read };
}

export async function* streamRange(
  readAt: ReadAt,
  offset: number,
  size: number,
  chunkBytes = CHUNK_BYTES,
): AsyncIterable<Chunk> {
  for (let done = 0; done < size; ) {
    const bytes = await readAt(offset + done, Math.min(chunkBytes, size - done));
    if (bytes.length === 0) return;
    done += bytes.length;
    yield { bytes, storedBytes: bytes.length };
  }
}
