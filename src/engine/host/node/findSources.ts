import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { InputFile } from '../../../io/source';
import { decodeText } from '../../../io/utf16';
import { isSourceName } from '../../../model/sourceNames';
import { findFiles } from './findFiles';

const INCLUDE = /^[ \t]*(?:#[ \t]*)?include[ \t]*["'<]([^"'>\n]+)["'>]/gim;
const MOST_SCANNED_BYTES = 16e6;

export interface FoundSources {
  files: InputFile[];
  /** The name under which the slicer knows a file or a folder. */
  nameOf(path: string): string;
}

const statsOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/** A path that starts with a dot is outside the folder, or hidden in it. */
const liesIn = (folder: string, file: string): boolean =>
  !relative(folder, file)
    .split(sep)
    .some((part) => part.startsWith('.'));

function commonFolder([first, ...others]: string[]): string {
  let folder = first;
  const holds = (other: string) => relative(folder, other).split(sep)[0] !== '..';
  while (!others.every(holds)) folder = dirname(folder);
  return folder;
}

/** Source is not trusted, so it can only ask for files that lie in the `allowed` folders. */
function includedBy(file: string, searched: string[], allowed: string[]): string[] {
  if ((statsOf(file)?.size ?? Infinity) > MOST_SCANNED_BYTES) return [];
  const names = new Set(Array.from(decodeText(readFileSync(file)).matchAll(INCLUDE), ([, name]) => name));
  const isAllowed = (path: string) => {
    try {
      return statSync(path).isFile() && allowed.some((folder) => liesIn(folder, realpathSync(path)));
    } catch {
      return false;
    }
  };
  return [...names].flatMap(
    (name) => [dirname(file), ...searched].map((folder) => resolve(folder, name)).find(isAllowed) ?? [],
  );
}

/**
 * The files that `paths` name, those in the `includeFolders` that are not compiled, and what the named ones include.
 * Their names start from the folder that holds them all, so a saved trace does not say where that is.
 */
export function findSources(paths: string[], includeFolders: string[]): FoundSources {
  const named = findFiles(paths).flatMap(({ file, companion }) => (companion ? [] : String(file)));
  const searched = includeFolders.map((folder) => {
    if (!statsOf(folder)?.isDirectory()) throw new Error(`${folder} is not a folder.`);
    return resolve(folder);
  });
  const homes = paths.map((path) => (statsOf(path)?.isDirectory() ? resolve(path) : dirname(resolve(path))));
  const allowed = [...new Set([...homes, ...searched])].map((folder) => realpathSync(folder));
  const scanned = new Set(named.filter(isSourceName));
  for (const file of scanned) for (const included of includedBy(file, searched, allowed)) scanned.add(included);
  const headers = searched.flatMap((folder) =>
    readdirSync(folder)
      .map((name) => join(folder, name))
      .filter((file) => !isSourceName(file) && liesIn(folder, file) && statsOf(file)?.isFile()),
  );
  const root = commonFolder([...homes, ...searched]);
  const nameOf = (path: string) => relative(root, path).split(sep).join('/');
  const files = [...new Set([...named, ...scanned, ...headers])].map((file) => ({
    path: nameOf(file),
    file,
    size: statSync(file).size,
  }));
  return { files, nameOf };
}
