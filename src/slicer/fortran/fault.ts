/** A statement that cannot be parsed or lowered. It refuses the program only if the slice needs that statement. */
export class Fault extends Error {}

export function fail(sentence: string): never {
  throw new Fault(sentence);
}

export function unsupported(what: string): never {
  return fail(`${what} is not supported.`);
}

/** Runs `work`, and gives a fault's sentence to `recover`. */
export function attempt<Result>(work: () => Result, recover: (reason: string) => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof Fault) return recover(error.message);
    throw error;
  }
}
