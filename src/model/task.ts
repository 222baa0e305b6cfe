/**
 * Long work, as a generator that yields the fraction done every few milliseconds. Whoever runs it can pause or drop it
 * at a yield, so it needs to know nothing of threads.
 */
export type Task<Result> = Generator<number, Result, void>;

export function runToEnd<Result>(task: Task<Result>): Result {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
  }
}

/** Runs `task` as the stretch from `from` to `to` of a longer one. */
export function* stage<Result>(task: Task<Result>, from: number, to: number): Task<Result> {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
    yield from + step.value * (to - from);
  }
}

/** How many spans a task may handle between two yields. */
export const SPANS_PER_SLICE = 1 << 17;
