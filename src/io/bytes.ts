import type { Chunk } from './source';

/** Large enough that the cost of an `await` per chunk vanishes. */
export const CHUNK_BYTES = 2 ** 20;

/** Always a copy, in a buffer of the exact size. */
export function concat(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Reads no further than it must. Memory grows with the bytes that come, not with `maxBytes`. */
export async function firstBytes(chunks: AsyncIterable<Chunk>, maxBytes: number): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let missing = maxBytes;
  for await (const { bytes } of chunks) {
    parts.push(bytes.subarray(0, missing));
    missing -= bytes.length;
    if (missing <= 0) break;
  }
  return concat(parts);
}

/** The whole-numbered part of a chunk's `storedBytes` that falls to a range of it. Adjacent ranges add up exactly. */
export function storedShare({ bytes, storedBytes }: Chunk, from: number, to: number): number {
  return Math.round((storedBytes * to) / bytes.length) - Math.round((storedBytes * from) / bytes.length);
}
