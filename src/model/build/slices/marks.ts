/** Joins the marks of all parts by their keys, in time order: into async slices, and into the two ends of flows. */
import { stableOrder } from '../../search';
import { ASYNC_BEGIN, ASYNC_END, FLOW_IN, FLOW_START, FLOW_STEP } from '../../sliceSink';
import { NONE } from '../../trace';
import { KEY_HIGH, KEY_LOW, KIND, MARK_WORDS, type Marks, TEXT_END } from './recorder';

/** All of a trace's, with its own numbers for lanes and regions. */
export class MarkTable {
  readonly words: Int32Array;
  readonly timeNs: Float64Array;
  /** For an async begin, its end; for an async end, its begin; for a flow's point, the one before. Else `NONE`. */
  readonly partner: Int32Array;
  private readonly partOf: Int32Array;

  constructor(private readonly parts: Marks[]) {
    const count = parts.reduce((sum, { timeNs }) => sum + timeNs.length, 0);
    this.words = new Int32Array(count * MARK_WORDS);
    this.timeNs = new Float64Array(count);
    this.partOf = new Int32Array(count);
    let first = 0;
    parts.forEach(({ words, timeNs }, part) => {
      this.words.set(words, first * MARK_WORDS);
      this.timeNs.set(timeNs, first);
      this.partOf.fill(part, first, first + timeNs.length);
      first += timeNs.length;
    });
    this.partner = new Int32Array(count).fill(NONE);
    this.join();
  }

  get(mark: number, word: number): number {
    return this.words[mark * MARK_WORDS + word];
  }

  textOf(mark: number): Uint8Array {
    return this.parts[this.partOf[mark]].text;
  }

  textStart(mark: number): number {
    return mark > 0 && this.partOf[mark - 1] === this.partOf[mark] ? this.get(mark - 1, TEXT_END) : 0;
  }

  /** By time. A flow of no length may have its end written first, so a start with no end yet goes before it. */
  private join(): void {
    const { words, timeNs, partner } = this;
    /** Open addressing. A slot is one more than a mark that has its key, and the key's open mark. */
    const slots = new Int32Array(2 * 2 ** Math.ceil(Math.log2(1.5 * partner.length + 2)));
    const mask = slots.length - 1;
    // A product's upper bits, since its lower ones are all alike for keys that are aligned addresses.
    const shift = Math.clz32(mask);
    const below = new Int32Array(partner.length);
    const order = stableOrder(timeNs);
    for (let place = 0; place < order.length; place++) {
      const mark = order[place];
      const at = mark * MARK_WORDS;
      const kind = words[at + KIND];
      let slot =
        (Math.imul(words[at + KEY_LOW] ^ Math.imul(words[at + KEY_HIGH], 0x2c1b3c6d), 0x9e3779b1) >>> shift) & ~1;
      for (; slots[slot] !== 0; slot = (slot + 2) & mask) {
        const other = (slots[slot] - 1) * MARK_WORDS;
        const isSameKey =
          words[other + KEY_LOW] === words[at + KEY_LOW] && words[other + KEY_HIGH] === words[at + KEY_HIGH];
        if (isSameKey && words[other + KIND] <= ASYNC_END === kind <= ASYNC_END) break;
      }
      const last = slots[slot] - 1;
      const open = last === NONE ? NONE : slots[slot + 1];
      let next = mark;
      if (kind === ASYNC_BEGIN) below[mark] = open;
      else if (kind === ASYNC_END) {
        partner[mark] = open;
        if (open !== NONE) partner[open] = mark;
        next = open === NONE ? NONE : below[open];
      } else if (kind !== FLOW_START) {
        partner[mark] = open;
        if (kind !== FLOW_STEP) next = kind === FLOW_IN ? open : NONE;
      } else if (last !== NONE && open === NONE && partner[last] === NONE && timeNs[last] === timeNs[mark]) {
        partner[last] = mark;
        next = NONE;
      }
      slots[slot] = mark + 1;
      slots[slot + 1] = next;
    }
  }
}
