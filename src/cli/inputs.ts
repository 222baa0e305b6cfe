import { existsSync } from 'node:fs';
import type { Input, InputFile } from '../engine/api';
import { findFiles } from '../engine/host/node/index';
import { type DataLink, readDataLink } from '../share/link';

/** The link that is given in place of a path, if one is. */
export function linkAmong(paths: string[]): DataLink | undefined {
  const absent = paths.filter((path) => !existsSync(path));
  const link = absent.map(readDataLink).find(Boolean);
  if (link && paths.length > 1) throw new Error('A link that carries data must be given alone.');
  // The shell ends an unquoted link at its first &.
  if (!link && absent.some((path) => /#v=\d+$/.test(path))) {
    throw new Error("That link has no data. Put it in quotes: '…#v=1&data=…'.");
  }
  return link;
}

/** A link is decoded here: nothing is asked of its address. */
export function findInputs(paths: string[]): { inputs: Input[]; files: InputFile[] } {
  const link = linkAmong(paths);
  const files = link ? [] : findFiles(paths);
  return { inputs: link ? [{ link: link.payload }] : files, files };
}
