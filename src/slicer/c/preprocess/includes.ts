import type { SourceFile, SourceLine } from '../../../model/prediction';
import { builtInHeader, isLibraryHeader } from '../../libc/headers';
import { Refused } from '../../refusal';
import { quote, type Token, tokenize } from './tokens';

function segments(path: string): string[] {
  const kept: string[] = [];
  for (const segment of path.split('/')) {
    if (segment === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (segment !== '.' && segment !== '') kept.push(segment);
  }
  return kept;
}

function sharedLength(first: string[], second: string[]): number {
  const differs = first.findIndex((segment, index) => segment !== second[index]);
  return differs < 0 ? first.length : differs;
}

/** Finds includes among the given files and the built-in headers, and nowhere else. */
export class Includes {
  /** The given files that were read. */
  readonly used = new Set<SourceFile>();
  /** Those that another file includes. */
  readonly included = new Set<string>();
  private readonly byPath = new Map<string, SourceFile>();
  private readonly byBaseName = new Map<string | undefined, SourceFile[]>();
  private readonly tokens = new Map<SourceFile, Token[]>();

  constructor(
    files: SourceFile[],
    private readonly folders: string[],
  ) {
    for (const file of files) {
      const path = segments(file.path);
      this.byPath.set(path.join('/'), file);
      const namesakes = this.byBaseName.get(path.at(-1));
      if (namesakes) namesakes.push(file);
      else this.byBaseName.set(path.at(-1), [file]);
    }
  }

  read(file: SourceFile): Token[] {
    if (file.path !== '') this.used.add(file);
    const tokens = this.tokens.get(file) ?? tokenize(file);
    this.tokens.set(file, tokens);
    return tokens;
  }

  find(name: string, isQuoted: boolean, from: SourceLine): SourceFile | undefined {
    const builtIn = builtInHeader(name);
    // A copy of a real or dummy mpi.h would bring another library's handles.
    if (builtIn && (from.file === '' || segments(name).at(-1) === 'mpi.h')) return builtIn;
    for (const folder of isQuoted ? [`${from.file}/..`, ...this.folders] : this.folders) {
      const file = this.byPath.get(segments(`${folder}/${name}`).join('/'));
      if (file && (isQuoted || file.path !== from.file)) return file;
    }
    return builtIn && !isQuoted ? builtIn : (this.nearestNamesake(name, isQuoted, from) ?? builtIn);
  }

  /** Gives nothing for a header of the system or of a well-known library. */
  require(name: string, isQuoted: boolean, from: SourceLine): SourceFile | undefined {
    const file = this.find(name, isQuoted, from);
    if (file && file.path !== from.file) this.included.add(file.path);
    if (file || !isQuoted || isLibraryHeader(name)) return file;
    throw new Refused('source', `The included file ${quote(name)} is not among the files given.`, from);
  }

  /** Dropped files may have lost their folders. */
  private nearestNamesake(name: string, isQuoted: boolean, from: SourceLine): SourceFile | undefined {
    const wanted = segments(name).reverse();
    const ranked = (this.byBaseName.get(wanted[0]) ?? [])
      .map((file) => ({
        file,
        tail: sharedLength(wanted, segments(file.path).reverse()),
        head: sharedLength(segments(from.file), segments(file.path)),
      }))
      .filter(({ file, tail }) => file.path !== from.file && (isQuoted || tail === wanted.length))
      .sort((first, second) => second.tail - first.tail || second.head - first.head);
    const [best] = ranked;
    const rival = ranked.find(
      ({ file, tail, head }) => tail === best.tail && head === best.head && file.text !== best.file.text,
    );
    if (!rival) return best?.file;
    const choice = `${quote(best.file.path)} or ${quote(rival.file.path)}`;
    throw new Refused('source', `The include may mean ${choice}: name its folder as an include folder.`, from);
  }
}
