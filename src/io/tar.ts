import { concat } from './bytes';
import { Cursor, readAtSequential } from './cursor';
import { entryPath } from './entryPath';
import { checkUnpackedSize, KEPT_ENTRY_BYTES } from './limits';
import type { Opening } from './opening';
import { narrow, readAtMemory, readAtSlices, streamRange } from './ranges';
import { type Chunk, HEAD_BYTES, type Source } from './source';
import { tarHeaders } from './tarHeaders';

/** Lists a tar's files in one pass. Their contents are kept as the budget allows, and otherwise read again on demand. */
export async function listTar(
  archive: Source,
  opening: Opening,
  onRead: (storedBytes: number) => void,
): Promise<Source[]> {
  async function* watched(): AsyncIterable<Chunk> {
    for await (const chunk of archive.stream()) {
      onRead(chunk.storedBytes);
      await opening.checkpoint();
      yield chunk;
    }
  }
  const cursor = new Cursor(watched());
  const readAgain = archive.slices ? readAtSlices(archive.slices) : readAtSequential(archive);

  async function readEntry(path: string, offset: number, declaredSize: number): Promise<Source> {
    const keep = declaredSize <= HEAD_BYTES || (declaredSize <= KEPT_ENTRY_BYTES && opening.reserve(declaredSize));
    const start = await cursor.copy(offset, keep ? declaredSize : HEAD_BYTES);
    const head = start.length > HEAD_BYTES ? concat([start.subarray(0, HEAD_BYTES)]) : start;
    // Reaching the last byte shows how much of the entry a cut archive holds.
    if (!keep) await cursor.readAt(offset + declaredSize - 1, 1);
    const size = Math.min(declaredSize, cursor.end - offset);
    const entry = { path, companion: false, head, storedSize: size };
    if (keep) return { ...entry, stream: () => streamRange(readAtMemory(start), 0, size) };
    return {
      ...entry,
      slices: archive.slices && narrow(archive.slices, offset, size),
      stream: () => streamRange(readAgain, offset, size),
    };
  }

  const entries = new Map<string, Source>();
  const records = tarHeaders(cursor, (offset, cause) => opening.report({ path: archive.path, offset, cause }));
  for await (const { header, offset, sparse } of records) {
    opening.countEntry(archive.path);
    checkUnpackedSize(archive.path, offset + header.size);
    const path = entryPath(archive.path, header.name);
    if (path === undefined) continue;
    let entry: Source | undefined;
    if (sparse) {
      opening.report({ path, offset: 0, cause: 'it was archived as a sparse file, which cannot be read' });
    } else if (header.type === 'file') {
      entry = await readEntry(path, offset, header.size);
    } else if (header.type === 'link') {
      const target = entries.get(entryPath(archive.path, header.linkname ?? '') ?? '');
      entry = target && { ...target, path };
    }
    if (!entry) continue;
    // A later entry replaces one of the same name, and takes the later place so that the order stays the archive's.
    entries.delete(path);
    entries.set(path, entry);
  }
  // A gzip's checksum lies beyond the end of the tar inside it.
  await cursor.readAt(Number.POSITIVE_INFINITY, 0);
  return [...entries.values()];
}
