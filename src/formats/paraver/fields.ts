import { grown } from '../../model/columns';

const NEWLINE = 10;
const RETURN = 13;
const MINUS = 45;
const ZERO = 48;
const COLON = 58;

const isBlank = (byte: number): boolean => byte === 32 || byte === 9 || byte === RETURN;

/** The numbers of one record line. */
export class Fields {
  values = new Float64Array(256);
  /** 0 if the line is not numbers between colons. */
  count = 0;
  private lineStart = 0;

  /** `bytes` must end with a newline, which saves a test for the end at every digit. */
  constructor(private readonly bytes: Uint8Array) {}

  /** Reads the line at `start`, and returns where the next one starts. Most of a trace's time is spent here. */
  scan(start: number): number {
    const { bytes } = this;
    let { values } = this;
    let count = 0;
    let at = start;
    this.lineStart = start;
    for (;;) {
      let digit = bytes[at++] - ZERO;
      if (digit >>> 0 > 9) return this.scanUntidy(start);
      // Integer arithmetic is the faster, and nine digits cannot overflow it.
      let small = digit;
      const ninth = at + 8;
      for (digit = bytes[at++] - ZERO; digit >>> 0 <= 9 && at <= ninth; digit = bytes[at++] - ZERO) {
        small = (Math.imul(small, 10) + digit) | 0;
      }
      if (count === values.length) values = this.values = grown(values, 0);
      if (digit >>> 0 <= 9) {
        let large = small;
        for (; digit >>> 0 <= 9; digit = bytes[at++] - ZERO) large = large * 10 + digit;
        values[count++] = large;
      } else values[count++] = small;
      if (digit === COLON - ZERO) continue;
      this.count = count;
      if (digit === NEWLINE - ZERO) return at;
      return digit === RETURN - ZERO && bytes[at] === NEWLINE ? at + 1 : this.scanUntidy(start);
    }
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

  /** The same for a line with minus signs or blanks, or one that is damaged. */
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
