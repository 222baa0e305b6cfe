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
    const { bytes, values } = this;
    let count = 0;
    let at = start;
    this.lineStart = start;
    this.hasLarge = false;
    for (let most = values.length; count < most; at = (at + 1) | 0) {
      const first = at;
      let small = 0;
      let byte = bytes[at];
      for (; (byte - ZERO) >>> 0 <= 9; byte = bytes[at]) {
        small = (Math.imul(small, 10) + byte - ZERO) | 0;
        at = (at + 1) | 0;
      }
      values[count] = small;
      if ((at - first - 1) >>> 0 >= 9) {
        if (at === first) return this.scanUntidy(start);
        this.widen(count, first, at);
      }
      count = (count + 1) | 0;
      if (byte !== COLON) return this.endLine(count, at);
      if (count === 1 && small === EVENT) most = FIRST_PAIR;
    }
    return count === FIRST_PAIR ? this.scanPairs(at) : this.scanUntidy(start);
  }

  private scanPairs(from: number): number {
    const { bytes, values, view, typeLists } = this;
    let list = EMPTY_LIST;
    for (let count = FIRST_PAIR + 1, at = from; count < values.length; count = (count + 2) | 0, at = (at + 1) | 0) {
      const known =
        bytes[at + 8] === COLON ? typeLists.recall(list, view.getInt32(at, true), view.getInt32(at + 4, true)) : NONE;
      if (known === NONE) {
        const end = this.endOfType(at);
        if (end === NONE) break;
        list = this.learnType(list, at, end);
        at = (end + 1) | 0;
      } else {
        list = known;
        at = (at + 9) | 0;
      }
      // The same loop as above: as a function it would have to pass two results through memory.
      const first = at;
      let small = 0;
      let byte = bytes[at];
      for (; (byte - ZERO) >>> 0 <= 9; byte = bytes[at]) {
        small = (Math.imul(small, 10) + byte - ZERO) | 0;
        at = (at + 1) | 0;
      }
      values[count] = small;
      if ((at - first - 1) >>> 0 >= 9) {
        if (at === first) break;
        this.widen(count, first, at);
      }
      if (byte === COLON) continue;
      this.typeList = list;
      return this.endLine(count + 1, at);
    }
    return this.scanUntidy(this.lineStart);
  }

  /** `at` is just after the line's last digit. */
  private endLine(count: number, at: number): number {
    const { bytes } = this;
    this.count = count;
    if (bytes[at] === NEWLINE) return at + 1;
    return bytes[at] === RETURN && bytes[at + 1] === NEWLINE ? at + 2 : this.scanUntidy(this.lineStart);
  }

  /** Where the colon is, if up to nine digits and a colon are at `first`. */
  private endOfType(first: number): number {
    let at = first;
    while ((this.bytes[at] - ZERO) >>> 0 <= 9) at++;
    return at > first && at - first <= 9 && this.bytes[at] === COLON ? at : NONE;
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

  private learnType(list: number, first: number, end: number): number {
    const { view, typeLists } = this;
    let type = 0;
    for (let at = first; at < end; at++) type = type * 10 + (this.bytes[at] - ZERO);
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
