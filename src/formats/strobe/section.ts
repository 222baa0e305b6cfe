import { MOST_SECTION_BYTES, WORD_BYTES } from '../../model/strobeFile';

/** Throws what is wrong with a part of the file, as the end of a sentence. */
export function ensure(condition: boolean, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

export const wordAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

/** The platform's zlib. It fails if the checksum is wrong, and with a `RangeError` past `mostBytes`. */
export type Inflate = (packed: Uint8Array, mostBytes: number) => Promise<Uint8Array>;

/** A section's first record, which is JSON, and the others. */
export async function unpackSection(
  packed: Uint8Array,
  inflate: Inflate,
): Promise<{ json: unknown; records: Iterable<Uint8Array> }> {
  const { buffer, byteOffset, length } = await inflate(packed, MOST_SECTION_BYTES).catch((cause) => {
    const isTooLong = cause instanceof RangeError;
    throw new Error(isTooLong ? 'it unpacks to more than there is room for' : 'the compressed data is corrupt', {
      cause,
    });
  });
  const records = splitRecords(new Uint8Array(buffer, byteOffset, length));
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
