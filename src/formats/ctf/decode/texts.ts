import { NONE } from '../../../model/trace';
import { hex } from '../magic';
import { ENCODINGS } from '../schema';
import type { Tokens } from './tokens';
import { WordTable } from './wordTable';

/** Longer values are shown up to here, and then with an ellipsis. */
export const MOST_STRING_BYTES = 1 << 16;
export const MOST_BLOB_BYTES = 256;
export const MOST_TOKENS = 1024;
const MOST_LIST_CHARACTERS = 1 << 16;

/** The size of a Linux thread's name. */
export const NAME_BYTES = 16;
const RECENT_BITS = 9;

/** The first word of a key is one of these, or a row of `ENCODINGS`. */
const BLOB = ENCODINGS.length;
const LIST = BLOB + 1;
const SHORTENED = 8;

export const unitOf = (encoding: number): number => (encoding === 0 ? 1 : encoding < 3 ? 2 : 4);

const UTF8 = new TextDecoder();
const key = new Int32Array(3 + MOST_STRING_BYTES / 2);
const list = new Int32Array(1 + 3 * MOST_TOKENS);

/** The last bytes of a field as a little-endian word. */
function tail(view: DataView, at: number, end: number): number {
  let word = 0;
  for (let i = end - 1; i >= at; i--) word = (word << 8) | view.getUint8(i);
  return word;
}

/** The texts of one part. They are looked up by their bytes, and each is decoded once. Methods give rows of `strings`. */
export class Texts {
  readonly strings: string[] = [];
  private readonly table = new WordTable();
  private listLength = 0;
  /** Four words and their row, by hash. */
  private readonly recent = new Int32Array(5 << RECENT_BITS).fill(NONE);
  private readonly defined: number[] = [];

  constructor(
    private readonly tokens: Tokens,
    private readonly define: (text: string) => number = () => NONE,
  ) {}

  /** The row's number in the sink. */
  field(row: number): number {
    const { defined } = this;
    while (defined.length <= row) defined.push(NONE);
    if (defined[row] === NONE) defined[row] = this.define(this.strings[row]);
    return defined[row];
  }

  /** Up to the first NUL, four bytes at a time. */
  utf8(view: DataView, start: number, size: number): number {
    const end = start + Math.min(size, MOST_STRING_BYTES);
    let length = 1;
    let zeros = 0;
    for (let at = start; at < end && zeros === 0; at += 4) {
      const word = at + 4 <= end ? view.getInt32(at, true) : tail(view, at, end);
      // The lowest bit that is set is the top one of the first NUL.
      zeros = (word - 0x01010101) & ~word & 0x80808080;
      key[length++] = zeros === 0 ? word : word & (((zeros & -zeros) >>> 7) - 1);
    }
    key[0] = zeros === 0 && size > MOST_STRING_BYTES ? SHORTENED : 0;
    const row = this.table.numberOf(key, length);
    if (row < this.strings.length) return row;
    const bytes = new Uint8Array(view.buffer, view.byteOffset + start, end - start);
    const nul = bytes.indexOf(0);
    return this.add(UTF8.decode(bytes.subarray(0, nul < 0 ? undefined : nul)), key[0]);
  }

  /** `utf8` of `NAME_BYTES`. Every event of the scheduler has such a name, so the last few are kept where no loop is needed. */
  name(view: DataView, start: number): number {
    const a = view.getInt32(start, true);
    const b = view.getInt32(start + 4, true);
    const c = view.getInt32(start + 8, true);
    const d = view.getInt32(start + 12, true);
    const hash = Math.imul(a, 0x2c1b3c6d) + Math.imul(b ^ (d << 7), 0x297a2d39) + Math.imul(c, 0x1b873593);
    const at = 5 * (hash >>> (32 - RECENT_BITS));
    const { recent } = this;
    const differences = (recent[at] ^ a) | (recent[at + 1] ^ b) | (recent[at + 2] ^ c) | (recent[at + 3] ^ d);
    if (differences !== 0 || recent[at + 4] === NONE) {
      recent[at] = a;
      recent[at + 1] = b;
      recent[at + 2] = c;
      recent[at + 3] = d;
      recent[at + 4] = this.utf8(view, start, NAME_BYTES);
    }
    return recent[at + 4];
  }

  /** UTF-16 or UTF-32, up to the first NUL. */
  wide(view: DataView, start: number, size: number, encoding: number): number {
    const [unit, isLittle] = [unitOf(encoding), encoding % 2 === 1];
    let length = 1;
    let code = 1;
    for (let at = 0; at + unit <= Math.min(size, MOST_STRING_BYTES) && code !== 0; at += unit) {
      code = unit === 2 ? view.getUint16(start + at, isLittle) : view.getUint32(start + at, isLittle);
      if (code !== 0) key[length++] = code > 0x10ffff ? 0xfffd : code;
    }
    key[0] = encoding | (code !== 0 && size > MOST_STRING_BYTES ? SHORTENED : 0);
    const row = this.table.numberOf(key, length);
    if (row < this.strings.length) return row;
    return this.add(Array.from(key.subarray(1, length), (point) => String.fromCodePoint(point)).join(''), key[0]);
  }

  blob(view: DataView, start: number, size: number): number {
    const shown = Math.min(size, MOST_BLOB_BYTES);
    key[0] = BLOB | (size > shown ? SHORTENED : 0);
    for (let i = 0; i < shown; i++) key[1 + i] = view.getUint8(start + i);
    const row = this.table.numberOf(key, 1 + shown);
    if (row < this.strings.length) return row;
    return this.add(hex(key.subarray(1, 1 + shown), ' '), key[0]);
  }

  begin(): void {
    list[0] = LIST;
    this.listLength = 1;
  }

  push(token: number, high: number, low: number): void {
    if (this.listLength === list.length) list[0] = LIST | SHORTENED;
    else {
      list[this.listLength++] = token;
      list[this.listLength++] = high;
      list[this.listLength++] = low;
    }
  }

  /** The tokens since `begin`. */
  end(): number {
    const row = this.table.numberOf(list, this.listLength);
    if (row < this.strings.length) return row;
    let text = '';
    let at = 1;
    for (; at < this.listLength && text.length < MOST_LIST_CHARACTERS; at += 3)
      text += this.tokens.spell(list[at], list[at + 1], list[at + 2], this.strings);
    return this.add(text, at < this.listLength ? SHORTENED : list[0]);
  }

  /** A list of one token. */
  single(token: number, high: number, low: number): number {
    this.begin();
    this.push(token, high, low);
    return this.end();
  }

  private add(text: string, kind: number): number {
    return this.strings.push(kind & SHORTENED ? `${text}…` : text) - 1;
  }
}
