import { appendFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { InputFile } from '../../../io/source';
import { beforeAnyEnd, draftName, explained, type WrittenFile } from './drafts';

interface Output {
  path: string;
  draft: string;
  bytes: number;
}

/** The same for every name and link that leads to one file. */
function identity(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

/** A trace that only lies beside the input, as an earlier `run.strobe` beside `run.prv`, is not read. */
const mayBeRead = ({ companion, path }: InputFile): boolean =>
  !companion || !['.strobe', '.prv'].includes(extname(path));

/** Files that are written under other names, and take their own only when all are whole. */
export class OutputFiles {
  private readonly outputs = new Map<string, Output>();
  private readonly stopWatching = beforeAnyEnd(() => this.discard());

  /** It throws at once if a file cannot be written, or would replace one of `inputs`. */
  constructor(folder: string, fileNames: string[], inputs: InputFile[]) {
    try {
      for (const fileName of fileNames) this.add(folder, fileName, inputs);
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  append(fileName: string, bytes: Uint8Array): void {
    const output = this.outputs.get(fileName);
    if (!output) throw new RangeError(`${fileName} was not announced`);
    explained(output.path, () => appendFileSync(output.draft, bytes));
    output.bytes += bytes.length;
  }

  keep(): WrittenFile[] {
    return [...this.outputs.values()].map(({ path, draft, bytes }) => {
      explained(path, () => renameSync(draft, path));
      return { path, bytes };
    });
  }

  /** Removes what has not been kept. */
  discard(): void {
    this.stopWatching();
    for (const { draft } of this.outputs.values()) rmSync(draft, { force: true });
  }

  private add(folder: string, fileName: string, inputs: InputFile[]): void {
    const path = join(folder, fileName);
    const stats = explained(path, () => statSync(path, { throwIfNoEntry: false }));
    if (stats && !stats.isFile()) throw new Error(`Cannot write ${path}: it exists, and is not a file.`);
    const alike = inputs.filter((input) => input.size === stats?.size && mayBeRead(input));
    if (alike.some(({ file }) => identity(String(file)) === identity(path))) {
      throw new Error(`${path} is an input, or lies beside one and shares its name. Choose another name or folder.`);
    }
    const draft = join(folder, draftName());
    explained(path, () => appendFileSync(draft, '', { flag: 'wx' }));
    this.outputs.set(fileName, { path, draft, bytes: 0 });
  }
}
