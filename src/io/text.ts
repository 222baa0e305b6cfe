import { checkTextSize } from './limits';
import { readWhole } from './pieces';
import type { Source } from './source';

/** The content as UTF-8, less a byte order mark. */
export async function readText(source: Source): Promise<string> {
  return new TextDecoder().decode(await readWhole(source, checkTextSize));
}

/** The lines that are not blank, trimmed. One at a time, since a list of them can take many times the text's memory. */
export function* linesOf(text: string): Iterable<string> {
  for (const [line] of text.matchAll(/\S[^\r\n]*/g)) yield line.trimEnd();
}

/** `a/b.c.prv` has the folder `a`, the stem `b.c` and the extension `.prv`. A name's leading dot starts no extension. */
export function splitPath(path: string): { folder: string; name: string; stem: string; extension: string } {
  const slash = path.lastIndexOf('/');
  const name = path.slice(slash + 1);
  const dot = name.lastIndexOf('.');
  const stem = dot > 0 ? name.slice(0, dot) : name;
  return { folder: path.slice(0, Math.max(slash, 0)), name, stem, extension: name.slice(stem.length) };
}

/** A trace may have thousands of binary files, which need not be decoded to see that they are of no text format. */
export const mayBeText = (head: Uint8Array): boolean => head[0] >= 9 && !head.subarray(0, 32).includes(0);
