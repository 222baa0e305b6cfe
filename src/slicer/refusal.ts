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
