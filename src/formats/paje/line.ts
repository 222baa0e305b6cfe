/** Splits the lines of a stretch of bytes into fields, with no string or object for any of them. */
import { grown } from '../../model/columns';

const [NEWLINE, SPACE, QUOTE, HASH, PERCENT, DOT, ZERO] = [10, 32, 34, 35, 37, 46, 48];
const MOST_FIELDS = 256;
const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Turns a file's times into nanoseconds. */
export interface TimeScale {
  /** A unit is ten to this power nanoseconds. */
  digits: number;
  /** Whole units that are taken off first, so that a date keeps all its decimals. */
  base: number;
}

export class Line {
  /** From 1, counted from the start of the bytes. */
  number = 0;
  /** Of the fields split so far. Field 0 is the event's id. */
  count = 0;
  from = new Int32Array(16);
  to = new Int32Array(16);
  private at: number;
  private lastTimeFrom = 0;
  private lastTimeLength = 0;
  private lastNs = Number.NaN;
  private readonly view: DataView;
  private readonly decoder = new TextDecoder();

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    // Before the first line, as if at the end of another.
    this.at = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 2 : -1;
  }

  get isComment(): boolean {
    return this.bytes[this.from[0]] === HASH;
  }

  get isHeader(): boolean {
    return this.bytes[this.from[0]] === PERCENT;
  }

  /** Moves to the next line that is not blank, and finds its first field. */
  next(): boolean {
    const { bytes } = this;
    const { length } = bytes;
    let { at } = this;
    if (this.number > 0 && at < length && bytes[at] !== NEWLINE) at = this.endOfLine(at);
    while (++at < length) {
      this.number++;
      while (at < length && bytes[at] <= SPACE && bytes[at] !== NEWLINE) at++;
      if (at === length || bytes[at] === NEWLINE) continue;
      this.from[0] = at;
      while (at < length && bytes[at] > SPACE) at++;
      this.to[0] = at;
      this.at = at;
      this.count = 1;
      return true;
    }
    this.at = length;
    return false;
  }

  /** Finds the other fields. */
  split(): void {
    const { bytes } = this;
    const { length } = bytes;
    let { at, count } = this;
    while (count < MOST_FIELDS) {
      while (at < length && bytes[at] <= SPACE && bytes[at] !== NEWLINE) at++;
      if (at === length || bytes[at] === NEWLINE) break;
      if (count === this.from.length) [this.from, this.to] = [grown(this.from, 0), grown(this.to, 0)];
      if (bytes[at] === QUOTE) {
        this.from[count] = ++at;
        while (at < length && bytes[at] !== QUOTE && bytes[at] !== NEWLINE) at++;
        this.to[count++] = at;
        if (bytes[at] === QUOTE) at++;
      } else {
        this.from[count] = at;
        at = this.endOfField(at);
        this.to[count++] = at;
      }
    }
    this.at = at;
    this.count = count;
  }

  /** These two test four bytes at once: the lowest marked byte of a word is the first that is below the bound. */
  private endOfField(from: number): number {
    const { bytes, view } = this;
    let at = from;
    for (const last = bytes.length - 4; at <= last; at += 4) {
      const word = view.getInt32(at, true);
      const marks = (word - 0x21212121) & ~word & 0x80808080;
      if (marks !== 0) return at + ((31 - Math.clz32(marks & -marks)) >> 3);
    }
    while (at < bytes.length && bytes[at] > SPACE) at++;
    return at;
  }

  private endOfLine(from: number): number {
    const { bytes, view } = this;
    let at = from;
    for (const last = bytes.length - 4; at <= last; at += 4) {
      const word = view.getInt32(at, true) ^ 0x0a0a0a0a;
      const marks = (word - 0x01010101) & ~word & 0x80808080;
      if (marks !== 0) return at + ((31 - Math.clz32(marks & -marks)) >> 3);
    }
    while (at < bytes.length && bytes[at] !== NEWLINE) at++;
    return at;
  }

  decode(from: number, to: number): string {
    return this.decoder.decode(this.bytes.subarray(from, to));
  }

  /** Empty for a field that the event or this line lacks. */
  text(field: number): string {
    return field >= 0 && field < this.count ? this.decode(this.from[field], this.to[field]) : '';
  }

  /** From its first field to its end. */
  whole(): string {
    const end = this.bytes.indexOf(NEWLINE, this.from[0]);
    return this.decode(this.from[0], end < 0 ? this.bytes.length : end).trim();
  }

  /** NaN if the field is absent or no number. */
  value(field: number): number {
    if (field < 0 || field >= this.count) return Number.NaN;
    const { bytes } = this;
    const [from, to] = [this.from[field], this.to[field]];
    let [digits, dot, at] = [0, -1, from];
    for (; at < to; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
      else if (bytes[at] === DOT && dot < 0 && at > from) dot = at;
      else break;
    }
    // Both numbers are exact, so their quotient is correctly rounded.
    if (at === to && to > from && to - from <= 15) return dot < 0 ? digits : digits / POWERS_OF_TEN[to - dot - 1];
    const text = this.text(field);
    return NUMBER.test(text) ? Number(text) : Number.NaN;
  }

  /** In whole nanoseconds. Lines often have the time of the one before, which is quicker to compare than to read. */
  time(field: number, scale: TimeScale): number {
    const { view, lastTimeFrom } = this;
    const from = this.from[field];
    const length = this.to[field] - from;
    let isSame = length === this.lastTimeLength && length >= 4;
    for (let at = length - 4; isSame && at > -4; at -= 4) {
      const offset = at > 0 ? at : 0;
      isSame = view.getInt32(from + offset, true) === view.getInt32(lastTimeFrom + offset, true);
    }
    if (isSame) return this.lastNs;
    this.lastTimeFrom = from;
    this.lastTimeLength = length;
    this.lastNs = this.readTime(field, scale);
    return this.lastNs;
  }

  /** The decimals are taken as an integer, so none is lost to rounding. */
  private readTime(field: number, { digits, base }: TimeScale): number {
    const { bytes } = this;
    const from = this.from[field];
    const to = this.to[field];
    let at = from;
    let units = 0;
    for (; at < to && bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++) units = 10 * units + (bytes[at] - ZERO);
    const hasUnits = at > from;
    let ns = 0;
    let left = digits;
    if (at < to && bytes[at] === DOT) {
      for (at++; at < to && bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++, left--) {
        if (left > 0) ns = 10 * ns + (bytes[at] - ZERO);
        else if (left === 0 && bytes[at] >= ZERO + 5) ns++;
      }
    }
    if (at < to || !hasUnits) return Math.round((this.value(field) - base) * POWERS_OF_TEN[digits]);
    return (units - base) * POWERS_OF_TEN[digits] + (left > 0 ? ns * POWERS_OF_TEN[left] : ns);
  }
}
