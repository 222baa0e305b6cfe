import { grown } from '../../../model/columns';

/** Numbers lists of int32 in the order in which they are first seen. Looking one up allocates nothing. */
export class WordTable {
  count = 0;
  private slots = new Int32Array(256);
  /** Entry after entry: its hash, its number, its length and its words. Place 0 is unused, so 0 marks a free slot. */
  private entries = new Int32Array(1024);
  private end = 1;

  /** The number of the first `length` words: the old `count` if they are new. */
  numberOf(words: Int32Array, length: number): number {
    let hash = length;
    for (let i = 0; i < length; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ words[i], 0x2c1b3c6d);
    hash = Math.imul(hash ^ (hash >>> 15), 0x297a2d39) >>> 6;
    const { slots, entries } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      if (entries[entry] !== hash || entries[entry + 2] !== length) continue;
      let same = 0;
      while (same < length && entries[entry + 3 + same] === words[same]) same++;
      if (same === length) return entries[entry + 1];
    }
    return this.add(hash, words.subarray(0, length));
  }

  private add(hash: number, words: Int32Array): number {
    const entry = this.end;
    this.end += 3 + words.length;
    if (this.end > this.entries.length) this.entries = grown(this.entries, this.end);
    this.entries.set([hash, this.count, words.length], entry);
    this.entries.set(words, entry + 3);
    if (2 * this.count >= this.slots.length) {
      const old = this.slots;
      this.slots = new Int32Array(4 * old.length);
      for (const earlier of old) if (earlier !== 0) this.insert(earlier);
    }
    this.insert(entry);
    return this.count++;
  }

  private insert(entry: number): void {
    const mask = this.slots.length - 1;
    let slot = this.entries[entry] & mask;
    while (this.slots[slot] !== 0) slot = (slot + 1) & mask;
    this.slots[slot] = entry;
  }
}
