import { NONE } from '../../model/trace';

export const EMPTY_LIST = 0;

const CACHE_BITS = 11;

const slotOf = (list: number, low: number, high: number): number =>
  (Math.imul(Math.imul(low, 0x2c1b3c6d) + Math.imul(high ^ list, 0x297a2d39), 0x9e3779b1) >>> (32 - CACHE_BITS)) << 2;

/**
 * Numbers the lists of types that event lines have. A trace has millions of lines but few such lists, so what a line
 * means is worked out once for its list, and its types need not even be converted: their characters find the list.
 */
export class TypeLists {
  private readonly shorter = [NONE];
  private readonly lastType = [0];
  private readonly known = new Map<string, number>();
  /** Slots of a list, two words that spell a type, and the list that the two make. */
  private readonly recent = new Int32Array(4 << CACHE_BITS).fill(NONE);

  /** The list that was last remembered under these, or `NONE`. */
  recall(list: number, low: number, high: number): number {
    const { recent } = this;
    const slot = slotOf(list, low, high);
    return recent[slot] === list && recent[slot + 1] === low && recent[slot + 2] === high ? recent[slot + 3] : NONE;
  }

  remember(list: number, low: number, high: number, longer: number): void {
    const { recent } = this;
    const slot = slotOf(list, low, high);
    recent[slot] = list;
    recent[slot + 1] = low;
    recent[slot + 2] = high;
    recent[slot + 3] = longer;
  }

  /** `list` with `type` at its end. */
  extend(list: number, type: number): number {
    // No characters spell a word of zero, so small types can share the cache by their value.
    const isSmall = (type | 0) === type;
    const recalled = isSmall ? this.recall(list, type | 0, 0) : NONE;
    if (recalled !== NONE) return recalled;
    const key = `${list}:${type}`;
    const longer = this.known.get(key) ?? this.shorter.push(list) - 1;
    this.lastType[longer] = type;
    this.known.set(key, longer);
    if (isSmall) this.remember(list, type | 0, 0, longer);
    return longer;
  }

  typesOf(list: number): number[] {
    const types: number[] = [];
    for (let at = list; at !== EMPTY_LIST; at = this.shorter[at]) types.push(this.lastType[at]);
    return types.reverse();
  }
}
