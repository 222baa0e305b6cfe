import { Deflate } from 'pako';
import { concat } from '../../io/bytes';
import { MOST_SECTION_BYTES, WORD_BYTES } from '../../model/strobeFile';
import type { Task } from '../../model/task';

/** A few milliseconds of compression. */
const SLICE_BYTES = 1 << 16;
/** Higher levels search at length for repeats that the noise in times does not have. */
const LEVEL = 3;
/** Below the default, blocks are shorter, and fewer of them mix the statistics of two planes. */
const MEMORY_LEVEL = 6;

export function word(value: number): Uint8Array {
  const bytes = new Uint8Array(WORD_BYTES);
  new DataView(bytes.buffer).setUint32(0, value, true);
  return bytes;
}

/** The records, each after its length, as one zlib stream after its own. */
export function* packSection(records: Iterable<Uint8Array>): Task<Uint8Array> {
  const deflate = new Deflate({ level: LEVEL, memLevel: MEMORY_LEVEL });
  const chunks: Uint8Array[] = [];
  deflate.onData = (chunk) => void chunks.push(chunk);
  let size = 0;
  for (const record of records) {
    size += WORD_BYTES + record.length;
    if (size > MOST_SECTION_BYTES) throw new Error('A lane is larger than the 2 GiB that a .strobe file has for one.');
    deflate.push(word(record.length), false);
    for (let at = 0; at < record.length; at += SLICE_BYTES) {
      deflate.push(record.subarray(at, at + SLICE_BYTES), false);
      yield 0;
    }
  }
  deflate.push(new Uint8Array(0), true);
  return concat([word(chunks.reduce((sum, { length }) => sum + length, 0)), ...chunks]);
}
