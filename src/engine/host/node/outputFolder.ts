import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { InputFile } from '../../../io/source';
import { isTableFile } from '../../../model/tables/files';
import { beforeAnyEnd, draftName, explained, type WrittenFile } from './drafts';
import { startJanitor } from './janitor';
import { meetingAt } from './meeting';

/** The first entry that no export writes. */
function strangerIn(folder: string, prefix = ''): string | undefined {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${prefix}${entry.name}${entry.isDirectory() ? '/' : ''}`;
    const stranger = isTableFile(path) ? entry.isDirectory() && strangerIn(join(folder, entry.name), path) : path;
    if (stranger) return stranger;
  }
  return undefined;
}

/** Where the folder will really be. It throws unless that place is free, or holds only tables that are no input. */
export function placeOfFolder(path: string, inputs: InputFile[]): string {
  const stats = explained(path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return resolve(path);
  if (!stats.isDirectory()) throw new Error(`Cannot write ${path}: the tables need a folder, and it is a file.`);
  const place = realpathSync(path);
  if (inputs.some(({ file }) => realpathSync(String(file)).startsWith(place + sep))) {
    throw new Error(`${path} holds some of the input. Choose another name or folder.`);
  }
  const stranger = explained(path, () => strangerIn(place));
  if (stranger) throw new Error(`Cannot replace ${path}: it holds ${stranger}, which is not one of Strobe's tables.`);
  return place;
}

/** A folder of tables that is written under another name, and takes the place of an earlier one only when it is whole. */
export class OutputFolder {
  /** The tables are in a folder within it, so there is room for other things, which go with it. */
  readonly draft: string;
  private readonly place: string;
  private readonly sizes = new Map<string, number>();
  private readonly dismissJanitor?: () => void;
  /** Leaves the draft to another process. */
  readonly leave: () => void;

  /** It throws at once if the folder cannot be written. Given `joined`, it writes to the draft of that name. */
  constructor(
    readonly path: string,
    private readonly inputs: InputFile[],
    joined?: string,
  ) {
    this.place = placeOfFolder(path, inputs);
    this.draft = join(dirname(this.place), joined ?? draftName());
    if (!joined) explained(path, () => mkdirSync(this.draft));
    this.leave = beforeAnyEnd(() => this.discard());
    if (!joined)
      this.dismissJanitor = startJanitor(this.draft, this.discarded, join(this.draft, 'old'), meetingAt(this.place));
  }

  /** What the draft is called while it is being removed. */
  get discarded(): string {
    return `${this.draft}.gone`;
  }

  get files(): WrittenFile[] {
    return [...this.sizes].map(([fileName, bytes]) => ({ path: join(this.path, fileName), bytes }));
  }

  append(fileName: string, bytes: Uint8Array): void {
    explained(join(this.path, fileName), () => {
      if (!this.sizes.has(fileName)) for (const folder of ['new', join('new', dirname(fileName))]) this.make(folder);
      appendFileSync(join(this.draft, 'new', fileName), bytes);
    });
    this.sizes.set(fileName, (this.sizes.get(fileName) ?? 0) + bytes.length);
  }

  keep(): void {
    // Again, since something may have been put there meanwhile.
    placeOfFolder(this.path, this.inputs);
    const [fresh, old] = ['new', 'old'].map((name) => join(this.draft, name));
    explained(this.path, () => {
      if (existsSync(this.place)) renameSync(this.place, old);
      try {
        renameSync(fresh, this.place);
      } catch (error) {
        if (existsSync(old)) renameSync(old, this.place);
        throw error;
      }
    });
  }

  /** Removes what has not been kept. */
  discard(): void {
    this.leave();
    try {
      // At one stroke, or other processes would go on adding to it.
      renameSync(this.draft, this.discarded);
      rmSync(this.discarded, { recursive: true, force: true, maxRetries: 3 });
      this.dismissJanitor?.();
    } catch {
      // Another process was first, and the janitor finishes what that one may not; and what went wrong before is the better thing to report.
    }
  }

  /** Not recursively, which would bring back a draft that another process has discarded. */
  private make(folder: string): void {
    try {
      mkdirSync(join(this.draft, folder));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}
