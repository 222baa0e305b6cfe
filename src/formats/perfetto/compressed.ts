import { Decompress } from 'fzstd';
import { Inflate } from 'pako';
import { concat } from '../../io/bytes';

/** Perfetto compresses about half a megabyte at a time. */
export const MOST_UNPACKED_BYTES = 2 ** 28;
const MOST_WINDOW_BYTES = 2 ** 27;
const TOO_LARGE = `A compressed packet unpacks to more than the limit of ${MOST_UNPACKED_BYTES / 2 ** 20} MiB.`;

const ZSTD_MAGIC = [0x28, 0xb5, 0x2f, 0xfd];

/** The library allocates whatever window a frame asks for. */
function asksTooMuch(packed: Uint8Array): boolean {
  for (let at = packed.indexOf(ZSTD_MAGIC[0]); at >= 0; at = packed.indexOf(ZSTD_MAGIC[0], at + 1)) {
    if (!ZSTD_MAGIC.every((byte, i) => packed[at + i] === byte)) continue;
    const flags = packed[at + 4];
    const sizeAt = at + 5 + [0, 1, 2, 4][flags & 3];
    const size = packed.subarray(sizeAt, sizeAt + (1 << (flags >> 6)));
    const isOneSegment = (flags & 0x20) !== 0;
    const window = isOneSegment
      ? size.reduceRight((sum, byte) => 256 * sum + byte, 0)
      : 1024 * 2 ** (packed[at + 5] >> 3);
    if (window > MOST_WINDOW_BYTES) return true;
  }
  return false;
}

function inflate(packed: Uint8Array, take: (chunk: Uint8Array) => void): boolean {
  const inflater = new Inflate();
  inflater.onData = take;
  inflater.push(packed, true);
  return inflater.ended && !inflater.err;
}

function decompress(packed: Uint8Array, take: (chunk: Uint8Array) => void): boolean {
  if (asksTooMuch(packed)) return false;
  try {
    new Decompress(take).push(packed, true);
    return true;
  } catch (error) {
    if ((error as Error).message === TOO_LARGE) throw error;
    return false;
  }
}

/** The packets inside a compressed one, as far as they can be unpacked. */
export function unpack(packed: Uint8Array, isZstd: boolean): { bytes: Uint8Array; isWhole: boolean } {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const isWhole = (isZstd ? decompress : inflate)(packed, (chunk) => {
    size += chunk.length;
    if (size > MOST_UNPACKED_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  });
  return { bytes: concat(chunks), isWhole };
}
