import { KEPT_BLOB_BYTES } from './limits';
import type { Opening } from './opening';
import { readAtMemory, readAtSlices, streamRange } from './ranges';
import { HEAD_BYTES, type InputFile, type ReadExtent, type Source } from './source';

/**
 * A file's bytes as they are stored. Every later read of them goes through here, so every failure names the file.
 * Given an `opening`, a small file is kept in its memory and never read again.
 */
export async function openPlainFile(input: InputFile, readExtent: ReadExtent, opening?: Opening): Promise<Source> {
  const { path, file, size, version, companion = false } = input;
  const read: ReadExtent = async (extent) => {
    try {
      const bytes = await readExtent(extent);
      if (bytes.length < extent.size) throw new Error('it has become shorter since it was chosen.');
      return bytes;
    } catch (cause) {
      const why = cause instanceof Error ? cause.message : String(cause);
      // A host that names the file itself has said it all.
      const isNamed = why.includes(`${path} `);
      throw new Error(isNamed ? why : `Cannot read ${path}: ${why}`, { cause });
    }
  };
  const slices = { extent: { file, offset: 0, size, version }, read };
  // A log that grows beside the trace does no harm, since only its head is ever read.
  const readFirst = readAtSlices({ extent: { file, offset: 0, size }, read });
  const readAt = readAtSlices(slices);
  if (
    opening &&
    (size <= HEAD_BYTES || (typeof file !== 'string' && size <= KEPT_BLOB_BYTES && opening.reserve(size)))
  ) {
    const whole = await readFirst(0, size);
    return {
      path,
      companion,
      head: whole.subarray(0, HEAD_BYTES),
      storedSize: size,
      stream: () => streamRange(readAtMemory(whole), 0, size),
    };
  }
  const head = await readFirst(0, HEAD_BYTES);
  return { path, companion, head, storedSize: size, slices, stream: () => streamRange(readAt, 0, size) };
}
