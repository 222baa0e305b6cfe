import type { Task } from '../../model/task';

/** How many calls a pass handles between two yields. */
export const CALLS_PER_SLICE = 1 << 16;

/** Runs a pass in pieces. A search cannot know how far it has come, so the fraction it yields is always 0. */
export function* inSlices(from: number, to: number, pass: (from: number, to: number) => void): Task<void> {
  for (let first = from; first < to; first += CALLS_PER_SLICE) {
    pass(first, Math.min(to, first + CALLS_PER_SLICE));
    yield 0;
  }
}
