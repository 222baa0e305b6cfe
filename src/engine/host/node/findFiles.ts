import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { MAX_ARCHIVE_ENTRIES } from '../../../io/limits';
import type { InputFile } from '../../../io/source';
import { naturalOrder } from '../../../model/lanes';
import { versionOf } from './readFile';

/** Files by their absolute paths, each once. */
class FileList {
  readonly files = new Map<string, InputFile>();
  private readonly foldersSeen = new Set<string>();

  add(file: string, stats: Stats | undefined, companion: boolean): void {
    if (stats?.isFile() && !this.files.has(file)) {
      const fromHere = relative('.', file);
      const path = (fromHere.startsWith('..') ? file : fromHere).split(sep).join('/');
      this.files.set(file, { path, file, size: stats.size, version: versionOf(stats), companion });
      if (this.files.size > MAX_ARCHIVE_ENTRIES)
        throw new Error(`There are over ${MAX_ARCHIVE_ENTRIES.toLocaleString('en')} files, Strobe's limit.`);
    } else if (stats?.isDirectory() && !this.foldersSeen.has(realpathSync(file))) {
      this.foldersSeen.add(realpathSync(file));
      for (const name of namesIn(file)) this.add(join(file, name), statIfPossible(join(file, name)), companion);
    }
  }
}

/** What lies beside a trace and cannot be looked at, such as a broken link, is not part of it. */
function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const statIfPossible = (path: string): Stats | undefined => orNothing(() => statSync(path));
const namesIn = (folder: string): string[] => (orNothing(() => readdirSync(folder)) ?? []).sort(naturalOrder);

const stemOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/\.gz$/, '')
    .replace(/(?<=.)\.[^.]*$/, '');

/**
 * The files that `paths` name, folders opened. A named file brings along, as companions, the files and folders beside
 * it that share its name: `run.prv` its `run.pcf`, and `traces.otf2` its `traces.def` and `traces/`. Where a file
 * named `metadata` makes the folder a CTF trace, it brings all the files there, and `index/`.
 */
export function findFiles(paths: string[]): InputFile[] {
  const list = new FileList();
  const namedFiles: string[] = [];
  for (const path of paths) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error(`${path} does not exist.`);
    if (stats.isFile()) namedFiles.push(resolve(path));
    else if (!stats.isDirectory())
      throw new Error(`${path} is not a file or a folder. Save a pipe's output to a file first.`);
    list.add(resolve(path), stats, false);
  }
  const siblings = new Map([...new Set(namedFiles.map(dirname))].map((folder) => [folder, namesIn(folder)]));
  const stems = new Set(namedFiles.map((file) => join(dirname(file), stemOf(basename(file)))));
  for (const [folder, names] of siblings) {
    for (const name of names) {
      const isNamesake = stems.has(join(folder, name.toLowerCase()));
      if (!isNamesake && !stems.has(join(folder, stemOf(name)))) continue;
      const stats = statIfPossible(join(folder, name));
      if (stats?.isFile() || isNamesake) list.add(join(folder, name), stats, true);
    }
  }
  for (const [folder, names] of siblings) {
    if (!names.some((name) => /^metadata(\.gz)?$/i.test(name))) continue;
    for (const name of names) {
      const stats = statIfPossible(join(folder, name));
      if (stats?.isFile() || name === 'index') list.add(join(folder, name), stats, true);
    }
  }
  return [...list.files.values()];
}
