import type { Inflate } from '../formats/strobe/section';
import { concat } from '../io/bytes';

/** Most sections fit in one buffer of this size, and then nothing is copied. */
const CHUNK_BYTES = 1 << 22;
const AMPLE_RATIO = 16;

export const inflateByStream: Inflate = async (packed, mostBytes) => {
  const reader = new Blob([packed as BlobPart]).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0; size <= mostBytes; ) {
    const { done, value } = await reader.read();
    if (done) return concat(chunks);
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new RangeError('the stream is longer than its limit');
};

/** Node's web streams are slow to load in each thread, and pass every 16 KiB through another one. */
export const inflate: Inflate = async (packed, mostBytes) => {
  const zlib = globalThis.process?.getBuiltinModule?.('node:zlib');
  if (!zlib) return inflateByStream(packed, mostBytes);
  const chunkSize = Math.min(CHUNK_BYTES, 1024 + AMPLE_RATIO * packed.length);
  return zlib.inflateSync(packed, { chunkSize, maxOutputLength: mostBytes });
};
