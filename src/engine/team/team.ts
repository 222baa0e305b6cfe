/** Processes that a launcher started together, as one of them sees them. All must make the same calls in the same order. */
export interface Team {
  /** From 0. */
  index: number;
  size: number;
  /** Gives each process its items, and returns by sender those that this one was given. */
  swap<Item>(byReceiver: Item[][]): Promise<Item[][]>;
  /** Returns what each process told. */
  tellAll<Item>(item: Item): Promise<Item[]>;
}

/** Who takes the stretch of `weight` that follows `before`, if `size` processes share `total` evenly. */
export const takerOf = (before: number, weight: number, total: number, size: number): number =>
  Math.min(size - 1, Math.floor(((before + weight / 2) * size) / Math.max(1, total)));
