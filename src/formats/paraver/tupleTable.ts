import { grown } from '../../model/columns';
import { NONE } from '../../model/trace';

/** A map from lists of numbers, which are built in place: looking one up allocates nothing. */
export class TupleTable {
  /** The list being built. */
  items = new Float64Array(64);
  length = 0;
  private hash = 0;
  private slots = new Int32Array(256);
  /** Entry after entry: its hash, its value, its length and its items. Place 0 is unused, so 0 marks a free slot. */
  private entries = new Float64Array(1024);
  private entriesEnd = 1;
  private count = 0;

  clear(): void {
    this.length = 0;
    this.hash = 0;
  }

  push(item: number): void {
    if (this.length === this.items.length) this.items = grown(this.items, 0);
    this.items[this.length++] = item;
    this.hash = Math.imul(this.hash ^ (this.hash >>> 15) ^ item, 0x2c1b3c6d) >> 2;
  }

  /** The value of the list being built, or `NONE`. */
  get(): number {
    const { slots, entries, items, length } = this;
    const mask = slots.length - 1;
    for (let slot = (this.hash >> 6) & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      if (entries[entry] !== this.hash || entries[entry + 2] !== length) continue;
      let same = 0;
      while (same < length && entries[entry + 3 + same] === items[same]) same++;
      if (same === length) return entries[entry + 1] | 0;
    }
    return NONE;
  }

  set(value: number): number {
    const entry = this.entriesEnd;
    this.entriesEnd += 3 + this.length;
    if (this.entriesEnd > this.entries.length) this.entries = grown(this.entries, this.entriesEnd);
    this.entries.set([this.hash, value, this.length], entry);
    this.entries.set(this.items.subarray(0, this.length), entry + 3);
    if (++this.count * 2 > this.slots.length) {
      const old = this.slots;
      this.slots = new Int32Array(4 * old.length);
      for (const earlier of old) if (earlier !== 0) this.insert(earlier);
    }
    this.insert(entry);
    return value;
  }

  private insert(entry: number): void {
    const mask = this.slots.length - 1;
    let slot = (this.entries[entry] >> 6) & mask;
    while (this.slots[slot] !== 0) slot = (slot + 1) & mask;
    this.slots[slot] = entry;
  }
}
