import { grown } from '../../model/columns';
import { copyBytes } from '../../model/spanArguments';

const [MINUS, DOT, ZERO] = [0x2d, 0x2e, 0x30];
const NUMBER_BYTES = 32;
const encoder = new TextEncoder();

export const encode = (text: string): Uint8Array => encoder.encode(text);

/** The start of a record, up to a comma: every record but the first follows another. */
export const opening = (fields: object): Uint8Array => encode(`,\n${JSON.stringify(fields).slice(0, -1)},`);

/** Prints JSON as bytes. */
export class Records {
  length = 0;
  private bytes = new Uint8Array(1 << 16);

  add(bytes: Uint8Array, from = 0, to = bytes.length): this {
    this.reserve(to - from);
    copyBytes(bytes, from, to, this.bytes, this.length);
    this.length += to - from;
    return this;
  }

  ascii(text: string): this {
    this.reserve(text.length);
    for (let i = 0; i < text.length; i++) this.bytes[this.length++] = text.charCodeAt(i);
    return this;
  }

  number(value: number): this {
    if (!Number.isSafeInteger(value)) return this.ascii(JSON.stringify(value));
    this.reserve(NUMBER_BYTES);
    if (value < 0) this.bytes[this.length++] = MINUS;
    this.digits(Math.abs(value), 1);
    return this;
  }

  /** Whole nanoseconds as exact microseconds. */
  time(ns: number): this {
    const fraction = Math.abs(ns) % 1000;
    this.reserve(NUMBER_BYTES);
    if (ns < 0) this.bytes[this.length++] = MINUS;
    this.digits((Math.abs(ns) - fraction) / 1000, 1);
    if (fraction === 0) return this;
    this.bytes[this.length++] = DOT;
    this.digits(fraction, 3);
    return this;
  }

  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

  private digits(value: number, leastCount: number): void {
    let count = 1;
    for (let power = 10; power <= value; power *= 10) count++;
    count = Math.max(count, leastCount);
    for (let at = this.length + count - 1, rest = value; at >= this.length; at--) {
      const tenth = Math.floor(rest / 10);
      this.bytes[at] = ZERO + rest - 10 * tenth;
      rest = tenth;
    }
    this.length += count;
  }

  private reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.bytes = grown(this.bytes, this.length + count);
  }
}
