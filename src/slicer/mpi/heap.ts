/** Gives the item with the least key first, and of equal ones the oldest. */
export class Heap<Item> {
  private readonly entries: { item: Item; key: number; age: number }[] = [];
  private pushed = 0;

  peek(): Item | undefined {
    return this.entries[0]?.item;
  }

  push(item: Item, key: number): void {
    const { entries } = this;
    const entry = { item, key, age: this.pushed++ };
    let at = entries.length;
    for (; at > 0 && key < entries[(at - 1) >> 1].key; at = (at - 1) >> 1) entries[at] = entries[(at - 1) >> 1];
    entries[at] = entry;
  }

  pop(): Item | undefined {
    const { entries } = this;
    const first = entries[0];
    const last = entries.pop();
    if (!last || last === first) return last?.item;
    const precedes = (a: typeof last, b: typeof last) => a.key < b.key || (a.key === b.key && a.age < b.age);
    let at = 0;
    for (let child = 1; child < entries.length; child = 2 * at + 1) {
      if (child + 1 < entries.length && precedes(entries[child + 1], entries[child])) child++;
      if (!precedes(entries[child], last)) break;
      entries[at] = entries[child];
      at = child;
    }
    entries[at] = last;
    return first.item;
  }
}
