import { appendFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import type { InputFile } from '../../../io/source';

interface Output {
  path: string;
  draft: string;
  bytes: number;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The same for every name and link that leads to one file. */
function identity(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

function explained<T>(path: string, act: () => T): T {
  try {
    return act();
  } catch (cause) {
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot write ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`, { cause });
  }
}

/** A trace that only lies beside the input, as an earlier `run.strobe` beside `run.prv`, is not read. */
const mayBeRead = ({ companion, path }: InputFile): boolean =>
  !companion || !['.strobe', '.prv'].includes(extname(path));

/** Files that are written under other names, and take their own only when all are whole. */
export class OutputFiles {
  private readonly outputs = new Map<string, Output>();

  /** It throws at once if a file cannot be written, or would replace one of `inputs`. */
  constructor(folder: string, fileNames: string[], inputs: InputFile[]) {
    for (const signal of SIGNALS) process.on(signal, this.interrupt);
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

  keep(): { path: string; bytes: number }[] {
    return [...this.outputs.values()].map(({ path, draft, bytes }) => {
      explained(path, () => renameSync(draft, path));
      return { path, bytes };
    });
  }

  /** Removes what has not been kept. */
  discard(): void {
    for (const signal of SIGNALS) process.off(signal, this.interrupt);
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
    const draft = join(folder, `.${crypto.randomUUID()}.part`);
    explained(path, () => appendFileSync(draft, '', { flag: 'wx' }));
    this.outputs.set(fileName, { path, draft, bytes: 0 });
  }

  private readonly interrupt = (signal: NodeJS.Signals): void => {
    this.discard();
    process.kill(process.pid, signal);
  };
}
