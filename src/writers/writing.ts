import type { Task } from '../model/task';

export interface FileChunk {
  fileName: string;
  /** In a buffer of their own, which may be transferred. */
  bytes: Uint8Array;
}

/** A `Task` that also yields the chunks of its files, one file after the other. */
export type Writing = Generator<number | FileChunk, void, void>;

/** Works up to the next chunk, and leaves the rest for another call. */
export function* untilChunk(writing: Writing): Task<FileChunk | undefined> {
  for (let step = writing.next(); !step.done; step = writing.next()) {
    if (typeof step.value !== 'number') return step.value;
    yield step.value;
  }
  return undefined;
}
