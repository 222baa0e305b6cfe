import type { Blame, Refusal, SourceLine } from '../model/prediction';

/** Ends a prediction, with a cause that the user can act on. */
export class Refused extends Error {
  readonly refusal: Refusal;

  /** Thrown without a place while the slice runs, it gets that of the running statement. */
  constructor(kind: Refusal['kind'], message: string, where: SourceLine | Blame[] = []) {
    super(message);
    const places = Array.isArray(where) ? where : [{ file: where.file, line: where.line, message: '' }];
    this.refusal = { kind, message, places };
  }
}

/**
 * Engines differ in its class, and V8 uses that of an access outside the memory. A regular expression will not do: V8
 * aborts if it compiles one on a full stack.
 */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && (error.message.includes('call stack') || error.message.includes('recursion'));
}

/** Throws again what is a fault of Strobe's own. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof Refused) return error.refusal;
  if (!isStackOverflow(error)) throw error;
  return { kind: 'limit', message: 'The source is nested too deeply.', places: [] };
}
