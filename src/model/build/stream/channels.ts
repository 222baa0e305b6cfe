/** A slot is sender + 1 (0 if free), receiver, communicator and tag, and then five counts. */
const SLOT = 9;
/** Sends less receives, before the records that are kept. */
export const IN_FLIGHT = 4;
export const KEPT_SENDS = 5;
export const KEPT_RECEIVES = 6;
export const LATER_SENDS = 7;
export const LATER_RECEIVES = 8;

const FEWEST_SLOTS = 64;
const BYTES_PER_LIST = 64;

export interface Channel {
  sender: number;
  receiver: number;
  communicator: number;
  tag: number;
  inFlight: number;
  keptSends: number;
  keptReceives: number;
  laterSends: number;
  /** The times of the last few receives before those that are kept, and of the first few after them. */
  earlierNs: number[];
  laterNs: number[];
}

/**
 * The n-th send of a channel meets its n-th receive, so counts tell which have no partner, and which of a window have
 * theirs outside it. A channel that has evened out is forgotten, so a program may use a new tag in every step.
 */
export class Channels {
  private slots = new Int32Array(FEWEST_SLOTS * SLOT);
  /** For each slot, `earlierNs` and `laterNs`. */
  private times = new Array<number[] | undefined>(2 * FEWEST_SLOTS);
  private timeBytes = 0;
  private used = 0;

  constructor(private readonly timesKept = 0) {}

  get bytes(): number {
    return this.slots.byteLength + 8 * this.times.length + this.timeBytes;
  }

  /** Returns the channel's place, which holds until the next call. */
  add(sender: number, receiver: number, communicator: number, tag: number, count: number, step: number): number {
    if (this.used * 2 * SLOT >= this.slots.length) this.renew();
    const at = this.find(sender, receiver, communicator, tag);
    const { slots } = this;
    slots[at + count] += step;
    if (slots[at] !== 0) return at;
    slots[at] = sender + 1;
    slots[at + 1] = receiver;
    slots[at + 2] = communicator;
    slots[at + 3] = tag;
    this.used++;
    return at;
  }

  noteEarlier(at: number, ns: number): void {
    const times = this.listAt((2 * at) / SLOT);
    this.timeBytes += 8;
    if (times.push(ns) < 2 * this.timesKept) return;
    times.copyWithin(0, this.timesKept).length = this.timesKept;
    this.timeBytes -= 8 * this.timesKept;
  }

  noteLater(at: number, ns: number): void {
    if (this.slots[at + LATER_RECEIVES] > this.timesKept) return;
    this.listAt((2 * at) / SLOT + 1).push(ns);
    this.timeBytes += 8;
  }

  /** Those whose kept sends and receives do not simply meet each other. */
  *uneven(): Generator<Channel> {
    const { slots, times } = this;
    for (let at = 0; at < slots.length; at += SLOT) {
      if (slots[at + IN_FLIGHT] === 0 && slots[at + KEPT_SENDS] === slots[at + KEPT_RECEIVES]) continue;
      const [sender, receiver, communicator, tag, inFlight, keptSends, keptReceives, laterSends] = slots.subarray(at);
      const [earlierNs = [], laterNs = []] = times.slice((2 * at) / SLOT, (2 * at) / SLOT + 2);
      const counts = { inFlight, keptSends, keptReceives, laterSends };
      yield { sender: sender - 1, receiver, communicator, tag, ...counts, earlierNs, laterNs };
    }
  }

  private listAt(index: number): number[] {
    if (!this.times[index]) this.timeBytes += BYTES_PER_LIST;
    this.times[index] ??= [];
    return this.times[index];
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

  /** Moves the channels that still matter to a table with room for half as many again, at least. */
  private renew(): void {
    const { slots: old, times: oldTimes } = this;
    const matters = (at: number) =>
      (old[at + IN_FLIGHT] | old[at + KEPT_SENDS] | old[at + KEPT_RECEIVES]) !== 0 ||
      old[at + LATER_SENDS] !== old[at + LATER_RECEIVES];
    [this.used, this.timeBytes] = [0, 0];
    for (let at = 0; at < old.length; at += SLOT) if (matters(at)) this.used++;
    const size = Math.max(FEWEST_SLOTS, 2 ** Math.ceil(Math.log2(3 * this.used)));
    [this.slots, this.times] = [new Int32Array(size * SLOT), new Array(2 * size)];
    for (let from = 0; from < old.length; from += SLOT) {
      if (!matters(from)) continue;
      const to = this.find(old[from] - 1, old[from + 1], old[from + 2], old[from + 3]);
      for (let i = 0; i < SLOT; i++) this.slots[to + i] = old[from + i];
      for (let side = 0; side < 2; side++) {
        const list = oldTimes[(2 * from) / SLOT + side];
        this.times[(2 * to) / SLOT + side] = list;
        if (list) this.timeBytes += BYTES_PER_LIST + 8 * list.length;
      }
    }
  }
}
