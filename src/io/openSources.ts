import { gunzip } from './gzip';
import { checkDepth, KEPT_BYTES } from './limits';
import { mapConcurrently } from './mapConcurrently';
import { type Damage, Opening } from './opening';
import { archiveKind, isGzip } from './packing';
import { openPlainFile } from './plainFile';
import type { InputFile, ReadExtent, Source } from './source';
import { listTar } from './tar';
import { asUtf8 } from './utf16';
import { listZip } from './zip';

export type { Damage } from './opening';
export { unsupportedPacking } from './packing';

export interface OpenOptions {
  read: ReadExtent;
  /** Called once for each damaged place, now or when a stream reaches it. */
  onDamage(damage: Damage): void;
  onProgress?(fraction: number): void;
  /** Cancels the opening. It has no effect on the sources afterwards. */
  signal?: AbortSignal;
  /** How much of tar archives' contents to keep in memory; `KEPT_BYTES` by default. */
  keptBytes?: number;
}

const MANY_FILES = 64;

/** A source, and how many layers of packing were taken off to reach it. */
interface Nested {
  source: Source;
  depth: number;
}

/** Takes compression, archives and UTF-16 off the files, which are told by their content. The order is kept. */
export async function openSources(files: InputFile[], options: OpenOptions): Promise<Source[]> {
  const opening = new Opening(options.onDamage, options.keptBytes ?? KEPT_BYTES, options.signal);
  const totalBytes = files.reduce((sum, file) => sum + file.size, 0);
  let doneBytes = 0;
  function advance(bytes: number): void {
    doneBytes += bytes;
    if (bytes > 0 && doneBytes < totalBytes) options.onProgress?.(doneBytes / totalBytes);
  }

  const opened = await mapConcurrently(files, async (file) => {
    await opening.checkpoint();
    const nested = await openFile(file, options.read, opening, files.length >= MANY_FILES);
    const isArchive = nested !== undefined && archiveKind(nested.source.head) !== undefined;
    if (!isArchive || file.companion) advance(file.size);
    return isArchive && file.companion ? undefined : nested;
  });

  // One archive at a time, so that what the budget keeps does not depend on timing.
  const sources: Source[] = [];
  for (const [index, nested] of opened.entries()) {
    if (!nested) continue;
    let left = archiveKind(nested.source.head) ? files[index].size : 0;
    await expand(nested, sources, opening, (storedBytes) => {
      // The bytes of a nested archive are counted again, and must not run into the next file's share.
      const bytes = Math.min(storedBytes, left);
      left -= bytes;
      advance(bytes);
    });
    advance(left);
  }
  await opening.checkpoint();
  options.onProgress?.(1);
  return sources;
}

async function openFile(
  file: InputFile,
  read: ReadExtent,
  opening: Opening,
  isOfMany: boolean,
): Promise<Nested | undefined> {
  try {
    return await decompress(
      { source: await openPlainFile(file, read, isOfMany ? opening : undefined), depth: 0 },
      opening,
    );
  } catch (error) {
    if (file.companion) return undefined;
    throw error;
  }
}

async function decompress({ source, depth }: Nested, opening: Opening): Promise<Nested> {
  if (!isGzip(source.head)) return { source, depth };
  checkDepth(source.path, depth + 1);
  return decompress({ source: await gunzip(source, (damage) => opening.report(damage)), depth: depth + 1 }, opening);
}

/** Adds a decompressed source to `sources`, or its files if it is an archive. */
async function expand(
  { source, depth }: Nested,
  sources: Source[],
  opening: Opening,
  onRead: (storedBytes: number) => void,
): Promise<void> {
  const kind = archiveKind(source.head);
  if (!kind) {
    sources.push(await asUtf8(source));
    return;
  }
  checkDepth(source.path, depth + 1);
  const entries = kind === 'tar' ? await listTar(source, opening, onRead) : await listZip(source, opening);
  for (const entry of entries) {
    await opening.checkpoint();
    await expand(await decompress({ source: entry, depth: depth + 1 }, opening), sources, opening, onRead);
  }
}
