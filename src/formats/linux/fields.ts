import { NONE } from '../../model/trace';
import { ByteTable } from './byteTable';
import {
  CLOSE_SQUARE,
  COMMA,
  code,
  decode,
  findFar,
  HEX_VALUE,
  hasAt,
  IS_WORD,
  isDigit,
  MINUS,
  OPEN_SQUARE,
  SPACE,
  trimEnd,
  viewOf,
  ZERO,
} from './scan';

const KNOWN_KEYS = [
  ...['message', 'comm', 'pid', 'prio', 'target_cpu', 'child_comm', 'child_pid', 'newcomm'],
  ...['prev_comm', 'prev_pid', 'prev_prio', 'prev_state', 'next_comm', 'next_pid', 'next_prio'],
  ...['irq', 'name', 'vec', 'id', 'args', 'ret', 'function', 'parent', 'period'],
  ...['dev', 'major', 'minor', 'rwbs', 'sector', 'nr_sector', 'error'],
] as const;

/** The numbers of the keys that the readers name themselves. */
export const KEY = Object.fromEntries(KNOWN_KEYS.map((key, i) => [key, i])) as Record<
  (typeof KNOWN_KEYS)[number],
  number
>;

/** How a value is written. `BARE_HEX` needs no `0x`, and `ANY` may turn out to be `DECIMAL`, `HEX` or `TEXT`. */
export const TEXT = 0;
export const DECIMAL = 1;
export const HEX = 2;
export const BARE_HEX = 3;
export const ANY = 4;

export const MOST_FIELDS = 48;
const MOST_KEY_BYTES = 48;
const EQUALS = code('=');
const GREATER = code('>');
const X = code('x');

/** A thread or a file may be called `123`. */
const isTextKey = (key: string): boolean => /(comm|name|^message|^rwbs)$/.test(key);

/** The fields of one event, as stretches of the part's bytes. Values are converted only when they are asked for. */
export class Fields {
  count = 0;
  readonly key = new Int32Array(MOST_FIELDS);
  readonly from = new Int32Array(MOST_FIELDS);
  readonly to = new Int32Array(MOST_FIELDS);
  readonly form = new Uint8Array(MOST_FIELDS);
  readonly keyNames: string[] = [...KNOWN_KEYS];
  private readonly formOfKey = this.keyNames.map((key): number => (isTextKey(key) ? TEXT : ANY));
  private readonly keys: ByteTable;
  readonly view: DataView;

  constructor(readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
    this.keys = new ByteTable(bytes, (from, to) => {
      const name = decode(bytes, from, to);
      const known = (KNOWN_KEYS as readonly string[]).indexOf(name);
      if (known >= 0) return known;
      this.formOfKey.push(isTextKey(name) ? TEXT : ANY);
      return this.keyNames.push(name) - 1;
    });
  }

  keyAt(from: number, to: number): number {
    return this.keys.get(from, to);
  }

  add(key: number, from: number, to: number, form = this.formOfKey[key]): void {
    const field = this.count++;
    this.key[field] = key;
    this.from[field] = from;
    this.to[field] = to;
    this.form[field] = form;
  }

  setMessage(from: number, to: number): void {
    this.count = 0;
    if (to > from) this.add(KEY.message, from, to, TEXT);
  }

  /** Splits `a=1 b=two words [c=3]`. It fails on a text that does not start with a key. */
  splitPairs(from: number, to: number): boolean {
    const { bytes, view } = this;
    this.count = 0;
    for (let at = findFar(view, EQUALS, from, to); at < to; at = findFar(view, EQUALS, at + 1, to)) {
      let start = at;
      while (start > from && IS_WORD[bytes[start - 1]] === 1) start--;
      const isKey = start < at && at - start <= MOST_KEY_BYTES && !isDigit(bytes[start]);
      if (this.count === 0) {
        if (!isKey || start > from) return false;
      } else {
        const before = bytes[start - 1];
        const isBracketed = before === OPEN_SQUARE && bytes[start - 2] === SPACE;
        if (!isKey || (before !== SPACE && before !== COMMA && !isBracketed)) continue;
        if (this.count === MOST_FIELDS) return false;
        this.endValue(isBracketed ? start - 1 : start);
      }
      this.add(this.keys.get(start, at), at + 1, to);
    }
    if (this.count > 0) this.endValue(to);
    return this.count > 0;
  }

  /** Leaves out what stands between a value and the next key: a comma, an arrow, a unit, a closing bracket. */
  private endValue(next: number): void {
    const { bytes } = this;
    const field = this.count - 1;
    const from = this.from[field];
    let to = trimEnd(bytes, from, next);
    const last = bytes[to - 1];
    if (last === COMMA) to--;
    else if (last === GREATER && to - 4 >= from && hasAt(bytes, to - 4, ' ==>')) to -= 4;
    else if (last === CLOSE_SQUARE) {
      if (to - 5 > from && hasAt(bytes, to - 5, ' [ns]')) to -= 5;
      else if (field > 0 && bytes[from - 2 - this.keyNames[this.key[field]].length] === OPEN_SQUARE) to--;
    }
    this.to[field] = to;
  }

  /** The field with a key, or `NONE`. */
  find(key: number): number {
    for (let field = 0; field < this.count; field++) if (this.key[field] === key) return field;
    return NONE;
  }

  numberOf(key: number): number {
    const field = this.find(key);
    return field === NONE ? Number.NaN : this.number(field);
  }

  /** NaN if the field is not a number that a float64 keeps. Afterwards its `form` is `TEXT`, `DECIMAL` or `HEX`. */
  number(field: number): number {
    const form = this.form[field];
    if (form === TEXT) return Number.NaN;
    const { bytes } = this;
    const from = this.from[field];
    const to = this.to[field];
    const hasPrefix = bytes[from] === ZERO && bytes[from + 1] === X;
    const isHex = hasPrefix || form === BARE_HEX || form === HEX;
    const value = isHex ? hexadecimal(bytes, hasPrefix ? from + 2 : from, to) : signedDecimal(bytes, from, to);
    this.form[field] = Number.isNaN(value) ? TEXT : isHex ? HEX : DECIMAL;
    return value;
  }
}

/** As a signed 64-bit integer. */
function hexadecimal(bytes: Uint8Array, from: number, to: number): number {
  if (to <= from || to - from > 16) return Number.NaN;
  let high = 0;
  let low = 0;
  for (let at = from; at < to; at++) {
    const digit = HEX_VALUE[bytes[at]];
    if (digit < 0) return Number.NaN;
    high = (high << 4) | (low >>> 28);
    low = (low << 4) | digit;
  }
  return high >= -(2 ** 21) && high < 2 ** 21 ? high * 2 ** 32 + (low >>> 0) : Number.NaN;
}

/** It may have a fraction. Eight digits or more that start with 0 are an address which happens to have no letter. */
export function signedDecimal(bytes: Uint8Array, from: number, to: number): number {
  const first = bytes[from] === MINUS ? from + 1 : from;
  let value = 0;
  let at = first;
  for (; at < to && isDigit(bytes[at]); at++) value = value * 10 + (bytes[at] - ZERO);
  if (at === first || (at - first >= 8 && bytes[first] === ZERO) || value > Number.MAX_SAFE_INTEGER) return Number.NaN;
  if (at < to) {
    if (bytes[at] !== code('.') || at + 1 === to || to - first > 16) return Number.NaN;
    let scale = 1;
    for (at++; at < to && isDigit(bytes[at]); at++, scale *= 10) value = value * 10 + (bytes[at] - ZERO);
    if (at < to) return Number.NaN;
    value /= scale;
  }
  return first > from ? 0 - value : value;
}
