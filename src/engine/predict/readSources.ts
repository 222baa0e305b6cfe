import { concat } from '../../io/bytes';
import { mapConcurrently } from '../../io/mapConcurrently';
import { type Damage, openSources } from '../../io/openSources';
import type { ReadExtent, Source } from '../../io/source';
import type { SourceFile } from '../../model/prediction';
import { isSourceName } from '../../model/sourceNames';
import { decodeSource } from '../../model/sourceText';
import { download } from '../download';
import type { SourceInput } from './results';

export const MOST_FILE_BYTES = 16e6;
export const MOST_BYTES = 128e6;

/** What version control and archivers leave in a folder. */
const isLitter = (path: string): boolean => /(^|\/)(\.git|\.svn|\.hg|__MACOSX)\/|(^|\/)\._[^/]*$/.test(path);

export interface ReadSources {
  files: SourceFile[];
  /** The paths of files that are binary or too large. */
  ignored: string[];
}

async function bytesOf(source: Source): Promise<Uint8Array | undefined> {
  if (source.head.includes(0) || source.storedSize > MOST_FILE_BYTES) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const { bytes } of source.stream()) {
    size += bytes.length;
    if (size > MOST_FILE_BYTES) return undefined;
    chunks.push(bytes);
  }
  return concat(chunks);
}

/** The text files among the inputs, with archives opened. */
export async function readSources(inputs: SourceInput[], read: ReadExtent): Promise<ReadSources> {
  const { signal } = new AbortController();
  const stored = await Promise.all(
    inputs.flatMap((input) => ('text' in input ? [] : 'url' in input ? download(input.url, signal, () => {}) : input)),
  );
  const damages: Damage[] = [];
  const wanted = stored.filter(({ path }) => !isLitter(path));
  const sources = await openSources(wanted, { read, onDamage: (damage) => void damages.push(damage) });
  const ignored: string[] = [];
  let totalBytes = 0;
  const texts = await mapConcurrently(sources, async (source): Promise<SourceFile[]> => {
    const { path } = source;
    if (isLitter(path)) return [];
    const bytes = await bytesOf(source);
    if (!bytes && isSourceName(path)) throw new Error(`${path} is not text of at most ${MOST_FILE_BYTES / 1e6} MB.`);
    if (!bytes) ignored.push(path);
    totalBytes += bytes?.length ?? 0;
    if (totalBytes > MOST_BYTES)
      throw new Error(`The files hold over ${MOST_BYTES / 1e6} MB of text. Give only the program's.`);
    return bytes ? [{ path, text: decodeSource(bytes) }] : [];
  });
  if (damages.length > 0) throw new Error(`${damages[0].path} cannot be read whole: ${damages[0].cause}.`);
  return { files: [...inputs.filter((input) => 'text' in input), ...texts.flat()], ignored: ignored.sort() };
}
