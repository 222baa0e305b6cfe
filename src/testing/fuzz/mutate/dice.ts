import { seededRandom } from '../../random';

/** The choices that make one input. */
export class Dice {
  private readonly random: () => number;

  /** `words` are put in place of those of the input, as its own are. */
  constructor(
    seeds: number[],
    readonly words: string[] = [],
  ) {
    this.random = seededRandom(...seeds);
  }

  below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)];
  }

  /** Often near the start, where headers are. */
  place(length: number): number {
    return this.below(this.oneIn(4) ? Math.min(length, 100) : length);
  }
}

/** The edges of the types and tables that a count, a length or an id may be kept in. */
export const EDGES = [0n, 1n, 2n, 3n, -1n, -2n, 100n, 10n ** 6n, 10n ** 15n].concat(
  [7n, 8n, 16n, 22n, 31n, 32n, 53n, 63n, 64n].flatMap((bits) => [2n ** bits - 1n, 2n ** bits, -(2n ** bits)]),
);

/** Loses, repeats, moves or exchanges some of the items. */
export function reorder<Item>(items: Item[], dice: Dice): Item[] {
  const [at, to] = [dice.place(items.length), dice.below(items.length)];
  const run = items.slice(at, at + (dice.oneIn(3) ? 1 + dice.below(items.length) : 1));
  const without = items.toSpliced(at, run.length);
  const insert = (list: Item[], place: number, more: Item[]) => list.slice(0, place).concat(more, list.slice(place));
  return dice.pick([
    () => without,
    () => insert(items, dice.oneIn(2) ? at : to, run),
    () => insert(without, to, run),
    () => insert(without, at, run.toReversed()),
    () => (items.length > 0 ? items.with(at, items[to]).with(to, items[at]) : items),
  ])();
}
