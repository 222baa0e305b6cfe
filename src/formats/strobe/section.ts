import { concat } from '../../io/bytes';
import { MOST_SECTION_BYTES, WORD_BYTES } from '../../model/strobeFile';

/** Throws what is wrong with a part of the file, as the end of a sentence. */
export function ensure(condition: boolean, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

export const wordAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

/** Memory grows with the bytes that come out. The stream's checksum finds damage. */
async function inflate(packed: Uint8Array): Promise<Uint8Array> {
  const { readable, writable } = new DecompressionStream('deflate');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  // A failure also reaches the reading side.
  Promise.all([writer.write(packed as Uint8Array<ArrayBuffer>), writer.close()]).catch(() => {});
  const chunks: Uint8Array[] = [];
  for (let size = 0; size <= MOST_SECTION_BYTES; ) {
    const { done, value } = await reader.read().catch((cause) => {
      throw new Error('the compressed data is corrupt', { cause });
    });
    if (done) return concat(chunks);
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new Error('it unpacks to more than the limit of 2 GiB');
}

/** A section's first record, which is JSON, and the others. */
export async function unpackSection(packed: Uint8Array): Promise<{ json: unknown; records: Iterable<Uint8Array> }> {
  const records = splitRecords(await inflate(packed));
  const text = new TextDecoder().decode(records.next().value ?? undefined);
  try {
    return { json: JSON.parse(text), records };
  } catch (cause) {
    throw new Error('it does not start with JSON', { cause });
  }
}

function* splitRecords(bytes: Uint8Array): Generator<Uint8Array, void> {
  for (let at = 0; at < bytes.length; ) {
    const end = at + WORD_BYTES + wordAt(bytes, at);
    ensure(end <= bytes.length, 'a record is longer than its section');
    yield bytes.subarray(at + WORD_BYTES, end);
    at = end;
  }
}
