import { NONE } from '../../model/trace';
import { viewOf } from './scan';

/** A slot holds a hash, where its stretch starts, one more than its length (0 if the slot is free), and its value. */
const SLOT = 4;

/** A map from stretches of one buffer to numbers. Looking one up allocates nothing. */
export class ByteTable {
  private slots = new Int32Array(256 * SLOT);
  private count = 0;
  private readonly view: DataView;

  /** `learn` gives the value of a stretch that is met for the first time. It may not use this table. */
  constructor(
    private readonly bytes: Uint8Array,
    private readonly learn: (from: number, to: number) => number,
  ) {
    this.view = viewOf(bytes);
  }

  get(from: number, to: number): number {
    const { slots, view, bytes } = this;
    const length = to - from;
    let hash = length;
    if (length < 4) for (let at = from; at < to; at++) hash = (hash << 8) | bytes[at];
    else {
      for (let at = from; at < to - 4; at += 4) {
        hash = Math.imul(hash ^ view.getInt32(at, true), 0x2c1b3c6d);
        hash ^= hash >>> 15;
      }
      hash ^= view.getInt32(to - 4, true);
    }
    hash = Math.imul(hash ^ (hash >>> 16), 0x297a2d39);
    hash ^= hash >>> 15;
    const mask = slots.length - 1;
    for (let slot = (hash << 2) & mask; slots[slot + 2] !== 0; slot = (slot + SLOT) & mask) {
      if (slots[slot] !== hash || slots[slot + 2] !== length + 1) continue;
      // Each step of the hash can be undone, so if all words but the last are equal, the last is too.
      const shift = slots[slot + 1] - from;
      let at = from;
      while (at < to - 4 && view.getInt32(at, true) === view.getInt32(at + shift, true)) at += 4;
      if (at >= to - 4) return slots[slot + 3];
    }
    return this.add(hash, from, to);
  }

  private add(hash: number, from: number, to: number): number {
    const value = this.learn(from, to);
    if (value === NONE) return value;
    if (++this.count * 2 * SLOT > this.slots.length) {
      const old = this.slots;
      this.slots = new Int32Array(2 * old.length);
      for (let at = 0; at < old.length; at += SLOT) {
        if (old[at + 2] !== 0) this.insert(old[at], old[at + 1], old[at + 2], old[at + 3]);
      }
    }
    this.insert(hash, from, to - from + 1, value);
    return value;
  }

  private insert(hash: number, from: number, lengthAndOne: number, value: number): void {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = (hash << 2) & mask;
    while (slots[slot + 2] !== 0) slot = (slot + SLOT) & mask;
    slots[slot] = hash;
    slots[slot + 1] = from;
    slots[slot + 2] = lengthAndOne;
    slots[slot + 3] = value;
  }
}
