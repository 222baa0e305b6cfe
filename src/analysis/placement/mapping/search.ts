/** Work that pauses every few milliseconds. `mapRanks` adds the progress. */
export type Steps<Result> = Generator<void, Result, void>;

const WORK_PER_SLICE = 300_000;

/** What the steps of one search share. Effort is counted in arcs visited and not in time, so results repeat. */
export class Search {
  work = 0;
  /** A guess at the work in all. */
  expected = Infinity;
  /** All zero between uses. */
  readonly scratch: Int32Array;
  private pausedAt = 0;
  private state = 0x2545f491;

  constructor(vertices: number) {
    this.scratch = new Int32Array(vertices);
  }

  /** Rises towards 1 however far off the guess is. */
  progress(): number {
    return Math.tanh((1.5 * this.work) / this.expected);
  }

  /** Whether it is time to yield. */
  due(): boolean {
    if (this.work - this.pausedAt < WORK_PER_SLICE) return false;
    this.pausedAt = this.work;
    return true;
  }

  /** A whole number from 0 up to `limit` (xorshift32). */
  below(limit: number): number {
    let x = this.state;
    x ^= x << 13;
    x ^= x >>> 17;
    x ^= x << 5;
    this.state = x;
    return (x >>> 2) % limit;
  }

  shuffled(length: number): Int32Array {
    const order = new Int32Array(length);
    for (let i = 0; i < length; i++) {
      const other = this.below(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
    return order;
  }
}
