import { grown } from '../../model/columns';
import { NONE } from '../../model/trace';
import { EMPTY_LIST, type TypeLists } from './typeLists';

const NEWLINE = 10;
const RETURN = 13;
const MINUS = 45;
const ZERO = 48;
const COLON = 58;

const isBlank = (byte: number): boolean => byte === 32 || byte === 9 || byte === RETURN;

/** The scanner reads a type as two words and a colon, so it may look this far past a line's end. */
export const PADDING_BYTES = 9;

const EVENT = 2;
/** Where an event line's first type is. */
export const FIRST_PAIR = 6;

/** The numbers of one record line. */
export class Fields {
  /** An event line's types are not in here, but in `typeList`. */
  values = new Float64Array(256);
  /** 0 if the line is not numbers between colons. */
  count = 0;
  typeList = EMPTY_LIST;
  /** Whether any value may be above 2^53, and so rounded. */
  hasLarge = false;
  private lineStart = 0;
  private readonly view: DataView;

  /** Every line of `bytes` that is scanned must end with a newline, and have `PADDING_BYTES` after it. */
  constructor(
    private readonly bytes: Uint8Array,
    private readonly typeLists: TypeLists,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Reads the line at `start`, and returns where the next one starts. Most of a trace's time is spent here. */
  scan(start: number): number {
    const { bytes, values, view, typeLists } = this;
    let count = 0;
    let at = start;
    let list = EMPTY_LIST;
    let nextType = -1;
    this.lineStart = start;
    this.hasLarge = false;
    for (;;) {
      if (count === nextType && bytes[at + 8] === COLON) {
        const longer = typeLists.recall(list, view.getInt32(at, true), view.getInt32(at + 4, true));
        if (longer !== NONE) {
          list = longer;
          at += 9;
          count++;
          nextType += 2;
        }
      }
      const first = at;
      let small = 0;
      let digit = bytes[at] - ZERO;
      for (; digit >>> 0 <= 9; digit = bytes[++at] - ZERO) small = (Math.imul(small, 10) + digit) | 0;
      if (count >= values.length || at === first) return this.scanUntidy(start);
      values[count] = small;
      if (at - first > 9) this.widen(count, first, at);
      if (count === nextType) {
        list = this.learnType(list, values[count], first, at);
        nextType += 2;
      } else if (count === 0 && small === EVENT) nextType = FIRST_PAIR;
      count++;
      at++;
      if (digit === COLON - ZERO) continue;
      this.count = count;
      this.typeList = list;
      if (digit === NEWLINE - ZERO) return at;
      return digit === RETURN - ZERO && bytes[at] === NEWLINE ? at + 1 : this.scanUntidy(start);
    }
  }

  /**
   * Digits are summed in 32 bits, which is the faster. That sum is right modulo 2^32, so the last nine digits follow
   * from it and only those before them are read again.
   */
  private widen(index: number, first: number, end: number): void {
    let high = 0;
    for (let at = first; at < end - 9; at++) high = high * 10 + (this.bytes[at] - ZERO);
    this.values[index] = high * 1e9 + ((this.values[index] - Math.imul(high, 1e9)) >>> 0);
    if (end - first > 15) this.hasLarge = true;
  }

  private learnType(list: number, type: number, first: number, end: number): number {
    const { view, typeLists } = this;
    const longer = typeLists.extend(list, type);
    if (end - first === 8) typeLists.remember(list, view.getInt32(first, true), view.getInt32(first + 4, true), longer);
    return longer;
  }

  /** Field `index` with every digit, which a float64 above 2^53 has lost. */
  exact(index: number): bigint {
    const { bytes } = this;
    let start = this.lineStart;
    for (let skipped = 0; skipped < index; skipped++) start = bytes.indexOf(COLON, start) + 1;
    let end = start;
    while (bytes[end] !== COLON && bytes[end] !== NEWLINE) end++;
    return BigInt(new TextDecoder().decode(bytes.subarray(start, end)));
  }

  /** Field `index` in decimal. */
  text(index: number): string {
    const value = this.values[index];
    return String(Math.abs(value) > Number.MAX_SAFE_INTEGER ? this.exact(index) : value);
  }

  /** The same for a line with minus signs or blanks, one that is damaged, or one that needs more room. */
  private scanUntidy(start: number): number {
    const { bytes } = this;
    const next = bytes.indexOf(NEWLINE, start) + 1;
    this.count = 0;
    let count = 0;
    for (let at = start; at < next; at++) {
      while (isBlank(bytes[at])) at++;
      const sign = bytes[at] === MINUS ? -1 : 1;
      if (sign < 0) at++;
      const first = at;
      let value = 0;
      for (; (bytes[at] - ZERO) >>> 0 <= 9; at++) value = value * 10 + (bytes[at] - ZERO);
      if (at === first) return next;
      while (isBlank(bytes[at])) at++;
      if (bytes[at] !== COLON && bytes[at] !== NEWLINE) return next;
      if (count === this.values.length) this.values = grown(this.values, 0);
      this.values[count++] = value === 0 ? 0 : sign * value;
    }
    this.count = count;
    this.hasLarge = true;
    this.typeList = EMPTY_LIST;
    for (let i = FIRST_PAIR; this.values[0] === EVENT && i < count; i += 2) {
      this.typeList = this.typeLists.extend(this.typeList, this.values[i]);
    }
    return next;
  }
}
