import type { FileEntry, Reader } from '@zip.js/zip.js/lib/zip-core-reader.js';
import { CHUNK_BYTES, concat, firstBytes } from './bytes';
import { entryPath } from './entryPath';
import { firstChunkBytesFor, inflate } from './gzip';
import { checkUnpackedSize } from './limits';
import { mapConcurrently } from './mapConcurrently';
import type { Damage, Opening } from './opening';
import { narrow, type ReadAt, readAtMemory, readAtSlices, streamRange } from './ranges';
import { type Chunk, HEAD_BYTES, type Source } from './source';

const STORED = 0;
const DEFLATED = 8;
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0);

/** Lists a zip's files. zip.js reads the directory and finds each entry's data, which is then read by its range. */
export async function listZip(archive: Source, opening: Opening): Promise<Source[]> {
  const { ZipReader, ERR_ENCRYPTED_CENTRAL_DIRECTORY } = await import('@zip.js/zip.js/lib/zip-core-reader.js');
  const { readAt, size } = await randomAccess(archive, opening);
  const report = (damage: Damage) => opening.report(damage);
  function skip(path: string, cause: string): Source[] {
    report({ path, offset: 0, cause });
    return [];
  }

  // Whatever zip.js throws is damage, unless it comes from a read that failed.
  let failedRead: unknown;
  async function attempt<T>(call: Promise<T>): Promise<T | Error> {
    const result = await call.catch((error: Error) => error);
    if (failedRead) throw failedRead;
    return result;
  }
  const readUint8Array: ReadAt = (offset, length) =>
    readAt(offset, length).catch((error: unknown) => {
      failedRead = error;
      throw error;
    });

  // The reader-only entry point has no `Reader` class to extend. Nothing is extracted to disk, so any name will do.
  const zip = new ZipReader({ size, readUint8Array } as Reader<unknown>, { strictness: 'tolerant' });
  const files: { path: string; entry: FileEntry }[] = [];
  let unpackedBytes = 0;
  for (const directory = zip.getEntriesGenerator(); ; ) {
    await opening.checkpoint();
    const next = await attempt(directory.next());
    if (next instanceof Error && next.message !== ERR_ENCRYPTED_CENTRAL_DIRECTORY) {
      return skip(archive.path, 'the zip archive has no readable directory, so it may be cut off');
    }
    if (next instanceof Error || (!next.done && next.value.encrypted)) {
      return skip(archive.path, 'the zip archive is encrypted');
    }
    if (next.done) break;
    const entry = next.value;
    opening.countEntry(archive.path);
    unpackedBytes += entry.uncompressedSize;
    checkUnpackedSize(archive.path, unpackedBytes);
    const path = entryPath(archive.path, entry.filename);
    if (path !== undefined && !entry.directory && !entry.symlink) files.push({ path, entry });
  }

  const unusedOutput = new WritableStream();
  const sources = await mapConcurrently(files, async ({ path, entry }) => {
    await opening.checkpoint();
    const { compressionMethod, compressedSize } = entry;
    if (compressionMethod !== STORED && compressionMethod !== DEFLATED) {
      return skip(path, `it is compressed with zip method ${compressionMethod}, and only deflate can be read`);
    }
    // This reads the local header and no data. It refuses entries that share their data, as those of a zip bomb do.
    const checked = await attempt(entry.getData(unusedOutput, { checkOverlappingEntryOnly: true }));
    const offset = entry.localDirectory?.dataOffset;
    if (checked instanceof Error || offset === undefined) return skip(path, 'the header of the entry is corrupt');
    // Some writers call an empty file deflated, and store nothing for it.
    if (compressionMethod === DEFLATED && compressedSize > 0) {
      return [await deflatedSource(path, entry, readAt, offset, report)];
    }
    const stream = () => streamRange(readAt, offset, compressedSize);
    const head = concat([await readAt(offset, Math.min(compressedSize, HEAD_BYTES))]);
    const slices = archive.slices && narrow(archive.slices, offset, compressedSize);
    return [{ path, companion: false, head, storedSize: compressedSize, slices, stream }];
  });
  return sources.flat();
}

/** A zip is read from its end, so one that comes as a stream has to be held in memory. */
async function randomAccess(archive: Source, opening: Opening): Promise<{ readAt: ReadAt; size: number }> {
  if (archive.slices) return { readAt: readAtSlices(archive.slices), size: archive.slices.extent.size };
  const parts: Uint8Array[] = [];
  for await (const { bytes } of archive.stream()) {
    await opening.checkpoint();
    opening.countHeldZip(archive.path, bytes.length);
    parts.push(bytes);
  }
  const whole = concat(parts);
  return { readAt: readAtMemory(whole), size: whole.length };
}

/** Framed as a gzip member, an entry gets the inflater that checks the CRC and gives every byte before a fault. */
async function deflatedSource(
  path: string,
  { compressedSize, uncompressedSize, crc32 }: FileEntry,
  readAt: ReadAt,
  offset: number,
  report: (damage: Damage) => void,
): Promise<Source> {
  async function* member(chunkBytes: number): AsyncIterable<Chunk> {
    yield { bytes: GZIP_HEADER, storedBytes: 0 };
    yield* streamRange(readAt, offset, compressedSize, chunkBytes);
    const trailer = new DataView(new ArrayBuffer(8));
    trailer.setUint32(0, crc32 ?? 0, true);
    trailer.setUint32(4, uncompressedSize, true);
    yield { bytes: new Uint8Array(trailer.buffer), storedBytes: 0 };
  }
  const head = await firstBytes(inflate(member(2 * HEAD_BYTES), path, report, HEAD_BYTES), HEAD_BYTES);
  async function* stream(): AsyncIterable<Chunk> {
    let left = uncompressedSize;
    const chunks =
      head.length < HEAD_BYTES
        ? streamRange(readAtMemory(head), 0, head.length)
        : inflate(member(CHUNK_BYTES), path, report, firstChunkBytesFor(compressedSize));
    for await (const { bytes } of chunks) {
      const storedBytes = Math.min(left, bytes.length);
      left -= storedBytes;
      yield { bytes, storedBytes };
    }
  }
  return { path, companion: false, head, storedSize: uncompressedSize, stream };
}
