import { grown } from '../../model/columns';

const NEWLINE = 10;
const MINUS = 45;
const ZERO = 48;
const COLON = 58;
const BILLION = 1e9;
/** Room for a colon, a sign and 20 digits, and for the ends of lines around them. */
const FIELD_BYTES = 32;
const [LEAST_VALUE, LARGEST_VALUE] = [-(2n ** 63n), 2n ** 64n - 1n];

export const STATE = 1;
export const EVENT = 2;
export const MESSAGE = 3;

const encoder = new TextEncoder();

/** Bytes to `append`: fields, each after a colon. */
export const encodeFields = (fields: (number | string)[]): Uint8Array =>
  encoder.encode(fields.map((field) => `:${field}`).join(''));

/** Prints records as bytes. */
export class Lines {
  length = 0;
  private bytes = new Uint8Array(1 << 16);
  private address: Uint8Array = new Uint8Array(0);
  private ns = 0;
  private inEvent = false;

  /** Sets the thread and the time of the records that follow. */
  moveTo(address: Uint8Array, ns: number): void {
    this.end();
    this.address = address;
    this.ns = ns;
  }

  /** A record's fields up to its time. */
  begin(kind: number): void {
    this.end();
    this.reserve(FIELD_BYTES);
    this.bytes[this.length++] = ZERO + kind;
    this.append(this.address);
    this.field(this.ns);
  }

  /** Makes sure that an event record is open for pairs. */
  event(): void {
    if (this.inEvent) return;
    this.begin(EVENT);
    this.inEvent = true;
  }

  pair(type: number, value: number): void {
    this.event();
    this.field(type);
    this.field(value);
  }

  /** Ends the record that is open, if one is. */
  end(): void {
    this.inEvent = false;
    if (this.length > 0 && this.bytes[this.length - 1] !== NEWLINE) this.bytes[this.length++] = NEWLINE;
  }

  append(fields: Uint8Array): void {
    this.reserve(fields.length + FIELD_BYTES);
    const { bytes, length } = this;
    for (let i = 0; i < fields.length; i++) bytes[length + i] = fields[i];
    this.length += fields.length;
  }

  /** Rounds a finite number, and holds it within 64 bits. */
  field(value: number): void {
    const whole = Math.round(value);
    const size = Math.abs(whole);
    if (size > Number.MAX_SAFE_INTEGER) {
      const exact = BigInt(whole);
      this.append(
        encodeFields([String(exact < LEAST_VALUE ? LEAST_VALUE : exact > LARGEST_VALUE ? LARGEST_VALUE : exact)]),
      );
      return;
    }
    this.reserve(FIELD_BYTES);
    this.bytes[this.length++] = COLON;
    if (whole < 0) this.bytes[this.length++] = MINUS;
    if (size < BILLION) this.digits(size | 0, 1);
    else {
      const low = size % BILLION;
      this.digits(((size - low) / BILLION) | 0, 1);
      this.digits(low | 0, 9);
    }
  }

  /** The whole lines so far. */
  take(): Uint8Array {
    this.end();
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

  private digits(value: number, leastCount: number): void {
    const { bytes, length } = this;
    let count = leastCount;
    if (count === 1) for (let power = 10; power <= value; power *= 10) count++;
    for (let at = length + count - 1, rest = value; at >= length; at--) {
      const tenth = (rest / 10) | 0;
      bytes[at] = ZERO + rest - 10 * tenth;
      rest = tenth;
    }
    this.length += count;
  }

  private reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.bytes = grown(this.bytes, this.length + count);
  }
}

/** One kind of record of one lane, in time order. */
export interface Cursor {
  /** The whole nanosecond of the next record, or `NEVER`. */
  ns: number;
  /** Writes it and moves on. */
  write(out: Lines): void;
}

export const NEVER = Number.POSITIVE_INFINITY;

export const timeAt = (timeNs: Float64Array, row: number): number =>
  row < timeNs.length ? Math.round(timeNs[row]) : NEVER;
