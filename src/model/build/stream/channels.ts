/** A slot is sender + 1 (0 if free), receiver, communicator and tag, and then three counts. */
const SLOT = 7;
export const IN_FLIGHT = 4;
export const KEPT_SENDS = 5;
export const KEPT_RECEIVES = 6;

export interface Channel {
  sender: number;
  receiver: number;
  communicator: number;
  tag: number;
  /** How many of the kept receives meet sends that were not kept; if negative, how many kept sends meet such receives. */
  strays: number;
}

/** The n-th send of a channel meets its n-th receive, so a window must know how many of each came before it. */
export class Channels {
  private slots = new Int32Array(64 * SLOT);
  private used = 0;

  get bytes(): number {
    return this.slots.byteLength;
  }

  add(sender: number, receiver: number, communicator: number, tag: number, count: number, step: number): void {
    const at = this.find(sender, receiver, communicator, tag);
    const { slots } = this;
    slots[at + count] += step;
    if (slots[at] !== 0) return;
    slots[at] = sender + 1;
    slots[at + 1] = receiver;
    slots[at + 2] = communicator;
    slots[at + 3] = tag;
    if (++this.used * 2 * SLOT > slots.length) this.grow();
  }

  *uneven(): Generator<Channel> {
    const { slots } = this;
    for (let at = 0; at < slots.length; at += SLOT) {
      const strays = Math.max(-slots[at + KEPT_SENDS], Math.min(slots[at + KEPT_RECEIVES], slots[at + IN_FLIGHT]));
      if (strays === 0) continue;
      yield { sender: slots[at] - 1, receiver: slots[at + 1], communicator: slots[at + 2], tag: slots[at + 3], strays };
    }
  }

  private find(sender: number, receiver: number, communicator: number, tag: number): number {
    const { slots } = this;
    const mask = ((slots.length / SLOT) | 0) - 1;
    const ends = Math.imul(sender, 0x9e3779b1) ^ Math.imul(receiver, 0x27d4eb2f);
    const hash = Math.imul(ends ^ Math.imul(communicator, 0x85ebca6b) ^ tag, 0xc2b2ae35);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const at = slot * SLOT;
      if (slots[at] === 0) return at;
      const joins = slots[at] === sender + 1 && slots[at + 1] === receiver;
      if (joins && slots[at + 2] === communicator && slots[at + 3] === tag) return at;
    }
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from] === 0) continue;
      this.slots.set(
        old.subarray(from, from + SLOT),
        this.find(old[from] - 1, old[from + 1], old[from + 2], old[from + 3]),
      );
    }
  }
}
