import { Refused } from '../refusal';

/** A standard send of up to this size is buffered. A larger one waits for its receive. */
export const EAGER_BYTES = 65536;

export const LIMITS = {
  records: [20e6, 'The trace would have more than # calls and messages. Try fewer ranks or iterations.'],
  pending: [4e6, 'More than # messages, requests and collective calls are pending at once.'],
  heldBytes: [1e9, 'Pending messages and collectives hold more than # bytes.'],
  pairs: [8e6, 'More than # pairs of ranks exchange messages. Try fewer ranks.'],
  alltoallPairs: [70e6, 'The all-to-all calls have counts for more than # pairs of ranks. Try fewer ranks.'],
  communicators: [1e6, 'The program makes more than # communicators.'],
  members: [50e6, 'The groups and communicators of the program have more than # members in all.'],
  typePieces: [3e6, 'The datatypes of the program have more than # blocks in all.'],
} as const;

export type Limits = Record<keyof typeof LIMITS, number>;

/** How much a job uses of something that could exhaust the memory. */
export class Budget {
  private used = 0;

  constructor(
    private readonly most: number,
    private readonly sentence: string,
  ) {}

  take(amount: number): void {
    this.used += amount;
    if (this.used > this.most) throw new Refused('limit', this.sentence.replace('#', this.most.toLocaleString('en')));
  }

  give(amount: number): void {
    this.used -= amount;
  }
}

export type Budgets = Record<keyof Limits, Budget>;

export function makeBudgets(limits: Partial<Limits> = {}): Budgets {
  const budgets = Object.entries(LIMITS).map(([name, [most, sentence]]) => [
    name,
    new Budget(limits[name as keyof Limits] ?? most, sentence),
  ]);
  return Object.fromEntries(budgets);
}
