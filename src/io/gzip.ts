import { CHUNK_BYTES, firstBytes, storedShare } from './bytes';
import { checkUnpackedSize } from './limits';
import type { Damage } from './opening';
import { type Chunk, HEAD_BYTES, type Source } from './source';

/** zlib's code for a 32 KiB window inside a gzip wrapper. */
const GZIP_WINDOW_BITS = 15 + 16;
const CHECKSUM_MESSAGES = ['incorrect data check', 'incorrect length check'];

let library: Promise<typeof import('pako')> | undefined;

/**
 * Inflates gzip members, with any zeros between and after them. It drives pako's zlib interface, which stops when the
 * output buffer is full, so memory is bounded at any ratio, and which leaves the bytes before a fault in that buffer.
 */
export async function* inflate(
  input: AsyncIterable<Chunk>,
  path: string,
  report: (damage: Damage) => void,
  firstChunkBytes: number,
): AsyncIterable<Chunk> {
  library ??= import('pako');
  const pako = await library;
  const zlib = new pako.ZStream();
  pako.zlibInflateInit2(zlib, GZIP_WINDOW_BITS);
  zlib.output = new Uint8Array(firstChunkBytes);
  zlib.avail_out = firstChunkBytes;
  let offset = 0;
  let storedBytes = 0;
  let betweenMembers = false;
  let cause: string | undefined;

  reading: for await (const chunk of input) {
    const { bytes } = chunk;
    // A call that fills the output may have more to give, even with no input left.
    for (let at = 0, filled = false; at < bytes.length || filled; ) {
      const from = at;
      if (betweenMembers) {
        while (at < bytes.length && bytes[at] === 0) at++;
        betweenMembers = at === bytes.length;
      }
      if (!betweenMembers) {
        zlib.input = bytes;
        zlib.next_in = at;
        zlib.avail_in = bytes.length - at;
        const status = pako.zlibInflate(zlib, pako.Z_NO_FLUSH);
        at = zlib.next_in;
        if (status === pako.Z_STREAM_END) {
          betweenMembers = true;
          pako.zlibInflateReset(zlib);
        } else if (status !== pako.Z_OK && status !== pako.Z_BUF_ERROR) {
          cause = causeOf(zlib.msg);
          storedBytes += storedShare(chunk, from, bytes.length);
          break reading;
        }
      }
      storedBytes += storedShare(chunk, from, at);
      filled = zlib.avail_out === 0;
      if (filled) {
        offset += zlib.next_out;
        checkUnpackedSize(path, offset);
        yield { bytes: zlib.output, storedBytes };
        storedBytes = 0;
        zlib.output = new Uint8Array(CHUNK_BYTES);
        zlib.next_out = 0;
        zlib.avail_out = CHUNK_BYTES;
      }
    }
  }

  if (!betweenMembers) {
    report({ path, offset: offset + zlib.next_out, cause: cause ?? 'the compressed data ends early' });
  }
  if (zlib.next_out > 0) yield { bytes: zlib.output.subarray(0, zlib.next_out), storedBytes };
}

function causeOf(zlibMessage: string): string {
  if (CHECKSUM_MESSAGES.includes(zlibMessage)) return 'the unpacked data does not match its checksum';
  if (zlibMessage === 'incorrect header check') return 'other bytes follow the compressed data';
  return 'the compressed data is corrupt';
}

/** A first buffer that holds most small files whole, so that thousands of them do not take a full chunk each. */
export function firstChunkBytesFor(compressedSize: number): number {
  return Math.min(CHUNK_BYTES, HEAD_BYTES + 32 * compressedSize);
}

export async function gunzip(packed: Source, report: (damage: Damage) => void): Promise<Source> {
  const { companion, storedSize } = packed;
  const path = packed.path.replace(/(?<=[^/])\.gz$/i, '');
  // A companion may turn out to belong to no trace, so its damage matters only once it is streamed.
  const headChunks = inflate(streamHeadFirst(packed), path, companion ? () => {} : report, HEAD_BYTES);
  return {
    path,
    companion,
    storedSize,
    head: await firstBytes(headChunks, HEAD_BYTES),
    stream: () => inflate(packed.stream(), path, report, firstChunkBytesFor(storedSize)),
  };
}

/** The packed head nearly always yields the unpacked one, and then nothing more is read. */
async function* streamHeadFirst(source: Source): AsyncIterable<Chunk> {
  yield { bytes: source.head, storedBytes: 0 };
  if (source.head.length < HEAD_BYTES) return;
  let given = source.head.length;
  for await (const { bytes } of source.stream()) {
    if (bytes.length > given) yield { bytes: bytes.subarray(given), storedBytes: 0 };
    given = Math.max(0, given - bytes.length);
  }
}
