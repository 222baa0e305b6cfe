/** Adds to sets and maps in a way that can be taken back. */
export class Journal {
  private undoing?: (() => void)[];
  private sinceMark?: (() => void)[][];

  /** False if it was there already. */
  add<Item>(set: Set<Item>, item: Item): boolean {
    if (set.has(item)) return false;
    set.add(item);
    this.undoing?.push(() => set.delete(item));
    return true;
  }

  /** False, and no change, if the key was there already. */
  put<Key, Item>(map: Map<Key, Item>, key: Key, item: Item): boolean {
    if (map.has(key)) return false;
    map.set(key, item);
    this.undoing?.push(() => map.delete(key));
    return true;
  }

  /** Takes back all that `attempt` adds, unless it gives true. */
  tentatively(attempt: () => boolean): boolean {
    const undoing: (() => void)[] = [];
    this.undoing = undoing;
    const succeeded = attempt();
    this.undoing = undefined;
    if (!succeeded) for (const undo of undoing) undo();
    else this.sinceMark?.push(undoing);
    return succeeded;
  }

  mark(): void {
    this.sinceMark = [];
  }

  /** Takes back the attempts since the mark, and the mark. */
  rewind(): void {
    for (const undo of this.sinceMark?.flat() ?? []) undo();
    this.sinceMark = undefined;
  }
}
