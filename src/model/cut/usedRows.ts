import { NONE } from '../trace';

/** The rows of a dictionary that a cut uses, numbered in the order of first use. */
export class UsedRows<Item> {
  readonly items: Item[] = [];
  private readonly numbers: Int32Array;

  constructor(private readonly all: readonly Item[]) {
    this.numbers = new Int32Array(all.length).fill(NONE);
  }

  use(row: number): number {
    if (row === NONE) return NONE;
    if (this.numbers[row] === NONE) this.numbers[row] = this.items.push(this.all[row]) - 1;
    return this.numbers[row];
  }
}
