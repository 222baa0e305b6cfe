/**
 * How processes that share only a file system agree on a draft. Each leaves a random word in a folder beside the output,
 * and the first answers every word with the draft's name. So what a killed job left there misleads nobody.
 */
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAnyEnd, explained } from './drafts';

/** For a process to start, and for a sign of life from one that works. */
export const PATIENCE_MS = 5 * 60_000;
const LONGEST_PAUSE_MS = 500;

/** Looks less and less often, to spare the file server. */
export async function pollFor<Found>(look: () => Found | undefined): Promise<Found> {
  for (let pauseMs = 5; ; pauseMs = Math.min(LONGEST_PAUSE_MS, 1.5 * pauseMs)) {
    const found = look();
    if (found !== undefined) return found;
    await sleep(pauseMs);
  }
}

export const neverCame = (index: number, size: number): Error =>
  new Error(
    `Process ${index} of ${size} did not join. All must run this command at once, with an output on a file system that they share. Add --alone if only this one runs it.`,
  );

export const meetingAt = (place: string): string => join(dirname(place), `.${basename(place)}.meeting`);

export class Meeting {
  private readonly folder: string;
  private readonly stopWatching: () => void;

  /** `place` is where the output will be. */
  constructor(
    private readonly path: string,
    place: string,
  ) {
    this.folder = meetingAt(place);
    // Without it, the folders above a mistyped output would be made.
    explained(path, () => readdirSync(dirname(place)));
    explained(path, () => mkdirSync(this.folder, { recursive: true }));
    this.stopWatching = beforeAnyEnd(() => this.end());
  }

  /** Returns the name of the draft. */
  ask(size: number, patienceMs: number): Promise<string> {
    const [word, sinceMs] = [crypto.randomUUID(), performance.now()];
    this.note(word);
    return pollFor(() => {
      const answer = this.notes().find((name) => name.startsWith(`${word}=`));
      if (!answer && performance.now() - sinceMs > patienceMs) throw neverCame(0, size);
      return answer?.slice(word.length + 1);
    });
  }

  answer(draft: string): void {
    const notes = new Set(this.notes());
    for (const word of notes) if (!word.includes('=') && !notes.has(`${word}=${draft}`)) this.note(`${word}=${draft}`);
  }

  end(): void {
    this.stopWatching();
    try {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // It holds only empty files, and the next job can use it.
    }
  }

  private notes(): string[] {
    return explained(this.path, () => readdirSync(this.folder));
  }

  private note(name: string): void {
    explained(this.path, () => writeFileSync(join(this.folder, name), ''));
  }
}
