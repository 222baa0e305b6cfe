/** Reads lines of text as bytes, without a string for any of them. */
import { CHUNK_BYTES } from '../../io/bytes';
import { cutLines } from '../../io/pieces';
import type { Source } from '../../io/source';
import type { Place } from '../../model/diagnostics';
import { NONE } from '../../model/trace';

const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const DOT = 46;
const ZERO = 48;
const COLON = 58;
const EQUALS = 61;
const NS_DIGITS = 9;
const SHOWN_BYTES = 80;

const lower = (byte: number): number => ((byte - 65) >>> 0 < 26 ? byte | 32 : byte);
const DIGITS = new Int8Array(256).map((_, byte) => '0123456789abcdef'.indexOf(String.fromCharCode(lower(byte))));
const decoder = new TextDecoder();

/** Numbers the distinct words of a file. Words that differ only in letter case are one, spelt as it first was. */
export class Words {
  readonly texts: string[] = [];
  private readonly spellings: Uint8Array[] = [];
  private readonly byHash = new Map<number, number>();

  number(bytes: Uint8Array, start: number, end: number): number {
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ lower(bytes[at]), 0x01000193);
    for (hash >>>= 2; ; hash++) {
      const word = this.byHash.get(hash);
      if (word === undefined) break;
      const spelling = this.spellings[word];
      let same = 0;
      while (same < spelling.length && spelling[same] === lower(bytes[start + same])) same++;
      if (same === spelling.length && same === end - start) return word;
    }
    this.byHash.set(hash, this.texts.length);
    this.spellings.push(Uint8Array.from(bytes.subarray(start, end), lower));
    return this.texts.push(decoder.decode(bytes.subarray(start, end))) - 1;
  }
}

/** A place in one line. What it takes, it takes after any blanks; what is not there leaves a NaN, `NONE` or false. */
export class Scanner {
  line = 0;
  /** The line's byte offset in its file. */
  position = 0;
  /** The line is the file's last and has no line end, so it may have been cut short. */
  isOpenEnded = false;
  /** The halves of the last hexadecimal number. */
  high = 0;
  low = 0;
  private bytes: Uint8Array = new Uint8Array();
  private start = 0;
  private at = 0;
  private end = 0;
  private valueStart = 0;

  constructor(readonly file: string) {}

  /** Calls `visit` for each line of `source` that is not blank. One piece of the file is in memory at a time. */
  async eachLine(source: Source, visit: () => void): Promise<void> {
    const { head, slices } = source;
    const lineEnd = head.includes(NEWLINE) || !head.includes(RETURN) ? NEWLINE : RETURN;
    const bomBytes = head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf ? 3 : 0;
    for await (const { content, offset } of cutLines(source, CHUNK_BYTES)) {
      const bytes = content instanceof Uint8Array ? content : ((await slices?.read(content)) as Uint8Array);
      this.bytes = bytes;
      for (let start = offset === 0 ? bomBytes : 0; start < bytes.length; start = this.end + 1) {
        let end = start;
        while (end < bytes.length && bytes[end] !== lineEnd) end++;
        this.line++;
        this.position = offset + start;
        this.isOpenEnded = end === bytes.length;
        this.start = start;
        this.at = start;
        this.end = end;
        if (!this.isAtEnd()) visit();
      }
    }
  }

  place(): Place {
    const shown = this.bytes.subarray(this.start, Math.min(this.end, this.start + SHOWN_BYTES));
    return { file: this.file, line: this.line, detail: `“${decoder.decode(shown).trim()}”` };
  }

  /** What is left of the line. */
  rest(): string {
    return decoder.decode(this.bytes.subarray(this.at, this.end)).trim();
  }

  isAtEnd(): boolean {
    this.skipBlanks();
    return this.at === this.end;
  }

  /** Whether a blank or the line's end comes next. */
  isAtBreak(): boolean {
    return this.at === this.end || this.bytes[this.at] <= SPACE;
  }

  /** `text` is ASCII in lower case. */
  take(text: string): boolean {
    this.skipBlanks();
    if (!this.has(text, this.at)) return false;
    this.at += text.length;
    return true;
  }

  /** Goes back to the number just before `text`, if the rest of the line has both. */
  seekNumberBefore(text: string): boolean {
    let at = this.at;
    while (at < this.end && !this.has(text, at)) at++;
    if (at === this.end) return false;
    while (at > this.start && ((this.bytes[at - 1] - ZERO) >>> 0 <= 9 || this.bytes[at - 1] === DOT)) at--;
    this.at = at;
    return true;
  }

  /** A word ends at a blank, `=` or `:`. */
  word(words: Words): number {
    this.skipBlanks();
    const { bytes, end, at: start } = this;
    let at = start;
    while (at < end && bytes[at] > SPACE && bytes[at] !== EQUALS && bytes[at] !== COLON) at++;
    this.at = at;
    return at > start ? words.number(bytes, start, at) : NONE;
  }

  decimal(): number {
    this.skipBlanks();
    return this.digits();
  }

  /** Up to 64 bits, with or without `0x`. The result is rounded above 2^53, but `high` and `low` are exact. */
  hex(): number {
    this.take('0x');
    const { bytes, end, at: start } = this;
    let at = start;
    let high = 0;
    let low = 0;
    for (; at < end && DIGITS[bytes[at]] >= 0; at++) {
      if (high >>> 28 !== 0) return Number.NaN;
      high = (high << 4) | (low >>> 28);
      low = (low << 4) | DIGITS[bytes[at]];
    }
    this.at = at;
    this.high = high >>> 0;
    this.low = low >>> 0;
    return at > start ? this.high * 2 ** 32 + this.low : Number.NaN;
  }

  /** Decimal, perhaps negative, or `0x` hexadecimal. */
  value(): number {
    this.skipBlanks();
    this.valueStart = this.at;
    if (this.has('0x', this.at)) return this.hex();
    return this.take('-') ? 0 - this.digits() : this.digits();
  }

  /** The last `value` as it was written, for one that a float64 cannot hold. */
  valueText(): string {
    return decoder.decode(this.bytes.subarray(this.valueStart, this.at)).toLowerCase();
  }

  /** The nanoseconds of a fraction of a second, from its dot on. */
  fractionNs(): number {
    if (this.bytes[this.at] !== DOT) return Number.NaN;
    const start = ++this.at;
    const fraction = this.digits();
    return Math.round(fraction * 10 ** (NS_DIGITS - (this.at - start)));
  }

  private digits(): number {
    const { bytes, end, at: start } = this;
    let at = start;
    let value = 0;
    for (; at < end && (bytes[at] - ZERO) >>> 0 <= 9; at++) value = value * 10 + (bytes[at] - ZERO);
    this.at = at;
    return at > start ? value : Number.NaN;
  }

  private has(text: string, at: number): boolean {
    if (at + text.length > this.end) return false;
    for (let i = 0; i < text.length; i++) if (lower(this.bytes[at + i]) !== text.charCodeAt(i)) return false;
    return true;
  }

  private skipBlanks(): void {
    while (this.at < this.end && this.bytes[this.at] <= SPACE) this.at++;
  }
}
