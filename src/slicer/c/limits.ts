import type { SourceLine } from '../../model/prediction';
import { Refused } from '../refusal';

/** Of brackets, blocks, types, includes and macro calls. */
export const MAX_NESTING = 200;

/** Of operators in a row, and of `else if`. */
export const MAX_CHAIN = 800;

export function tooDeep(what: string, limit: number, where: SourceLine): Refused {
  return new Refused('limit', `${what} nested more deeply than the limit of ${limit}.`, where);
}

/** A fault in the source, which need not end the prediction. A limit always does. */
export function isFault(error: unknown): error is Refused {
  return error instanceof Refused && error.refusal.kind !== 'limit';
}

/** Bounds work that a short source could multiply. */
export class Budget {
  private spent = 0;

  constructor(
    private readonly limit: number,
    private readonly unit: string,
  ) {}

  spend(amount: number, where: SourceLine): void {
    this.spent += amount;
    if (this.spent <= this.limit) return;
    const limit = this.limit.toLocaleString('en-US');
    throw new Refused('limit', `The source expands to more than the limit of ${limit} ${this.unit}.`, where);
  }
}
