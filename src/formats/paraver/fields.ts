import { grown } from '../../model/columns';

const NEWLINE = 10;
const RETURN = 13;
const MINUS = 45;
const ZERO = 48;
const COLON = 58;

const isBlank = (byte: number): boolean => byte === 32 || byte === 9 || byte === RETURN;

/** The scanner reads whole words, so it may look this far past a line's end. */
export const PADDING_BYTES = 4;

const ZEROS = 0x30303030;
const POWERS_OF_TEN = Float64Array.of(1, 10, 100, 1000);

/** For four characters less their zeros: the high bit of the first byte that is no digit, and perhaps of later ones. */
function nonDigits(word: number): number {
  return ((word + 0x76767676) | 0 | word) & 0x80808080;
}

/** The first digit is in the lowest byte. */
function fourDigits(word: number): number {
  return Math.imul((Math.imul(word, 10) + (word >>> 8)) & 0x00ff00ff, 0x00640001) >>> 16;
}

/** The numbers of one record line. */
export class Fields {
  values = new Float64Array(256);
  /** 0 if the line is not numbers between colons. */
  count = 0;
  private lineStart = 0;

  private readonly view: DataView;

  /** Every line of `bytes` that is scanned must end with a newline, and have `PADDING_BYTES` after it. */
  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /**
   * Reads the line at `start`, and returns where the next one starts. Most of a trace's time is spent here, so digits
   * are taken four at a time: a loop over bytes mispredicts the end of nearly every number.
   */
  scan(start: number): number {
    const { view, values } = this;
    let count = 0;
    let at = start;
    this.lineStart = start;
    while (count < values.length) {
      let word = view.getInt32(at, true) ^ ZEROS;
      let others = nonDigits(word);
      let value = 0;
      if ((others & 0x80) !== 0) break;
      for (; others === 0; others = nonDigits(word)) {
        value = value * 10_000 + fourDigits(word);
        at += 4;
        word = view.getInt32(at, true) ^ ZEROS;
      }
      const bits = 24 - Math.clz32(others & -others);
      values[count++] = value * POWERS_OF_TEN[bits >> 3] + fourDigits((word << (24 - bits)) << 8);
      at += (bits >> 3) + 1;
      const after = ((word >>> bits) & 0xff) ^ ZERO;
      if (after === COLON) continue;
      this.count = count;
      if (after === NEWLINE) return at;
      if (after === RETURN && this.bytes[at] === NEWLINE) return at + 1;
      break;
    }
    return this.scanUntidy(start);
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
    return next;
  }
}
