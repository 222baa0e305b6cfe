/**
 * Steps through JSON as bytes. The text is `padded`, so no loop has to watch for its end. A function that fails gives
 * `~position`, which is negative; a position at or past the end of the text means that more of it is needed.
 */
import { code } from '../linux/scan';

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const BACKSLASH = 0x5c;
export const OPEN_LIST = 0x5b;
export const CLOSE_LIST = 0x5d;
export const OPEN = 0x7b;
export const CLOSE = 0x7d;

/** Quotes end any string, and zeros anything else. */
const PADDING = Uint8Array.from('\0\0"\0"\0"\0\0\0\0\0\0\0\0\0', code);
export const MOST_DEPTH = 1000;

/** A copy of `text` with the padding after it, in `room` if that is large enough. */
export function padded(text: Uint8Array, room?: Uint8Array): Uint8Array {
  const length = text.length + PADDING.length;
  const bytes = room && room.length >= length ? room : new Uint8Array(length);
  bytes.set(text);
  bytes.set(PADDING, text.length);
  return bytes;
}

export const isSpace = (byte: number): boolean =>
  byte <= 32 && (byte === 32 || byte === 10 || byte === 13 || byte === 9);

export function skipSpace(bytes: Uint8Array, at: number): number {
  while (isSpace(bytes[at])) at++;
  return at;
}

/** The place of the quote that closes the string whose text starts at `at`. */
export function endOfString(bytes: Uint8Array, at: number): number {
  for (let byte = bytes[at]; byte !== QUOTE; byte = bytes[at]) at += byte === BACKSLASH ? 2 : 1;
  return at;
}

/** As `endOfString`, four bytes at a time. */
export function endOfLongString(view: DataView, at: number): number {
  for (;;) {
    const word = view.getInt32(at, true);
    const quotes = word ^ 0x22222222;
    const slashes = word ^ 0x5c5c5c5c;
    // The top bit is set in the first byte that is 0 in either, and in none before it.
    const found = (((quotes - 0x01010101) & ~quotes) | ((slashes - 0x01010101) & ~slashes)) & 0x80808080;
    if (found === 0) at = (at + 4) | 0;
    else {
      const shift = 24 - Math.clz32(found & -found);
      at = (at + (shift >> 3)) | 0;
      if (((quotes >> shift) & 0xff) === 0) return at;
      at = (at + 2) | 0;
    }
  }
}

/** What `ValueSkipper.flags` may hold. */
export const HAS_SPACE = 1;
/** A string has an escape, a control character or a byte above ASCII, any of which may be unsound. */
export const HAS_ODD_TEXT = 2;

const PLAIN = 0;
const STRING = 1;
const OPENER = 2;
const CLOSER = 3;
const SPACE = 4;
const SEPARATOR = 5;
const FORBIDDEN = 6;

const CLASSES = Uint8Array.from({ length: 256 }, (_, byte) => {
  if (byte === QUOTE) return STRING;
  if (byte === OPEN || byte === OPEN_LIST) return OPENER;
  if (byte === CLOSE || byte === CLOSE_LIST) return CLOSER;
  if (byte === COMMA || byte === COLON) return SEPARATOR;
  return isSpace(byte) ? SPACE : byte < 32 || byte > 126 || byte === BACKSLASH ? FORBIDDEN : PLAIN;
});

const ENDS_PLAIN_TEXT = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte === QUOTE || byte === BACKSLASH || byte < 32 || byte > 126),
);

export class ValueSkipper {
  /** Of the last object or list that was skipped. */
  flags = 0;

  constructor(readonly bytes: Uint8Array) {}

  /** The place just after the value that starts at `at`. */
  skip(at: number): number {
    const { bytes } = this;
    const kind = CLASSES[bytes[at]];
    if (kind === STRING) return endOfString(bytes, at + 1) + 1;
    if (kind === OPENER) return this.skipNested(at);
    if (kind !== PLAIN) return ~at;
    while (CLASSES[bytes[at]] === PLAIN) at++;
    return at;
  }

  skipNested(at: number): number {
    const { bytes } = this;
    let flags = 0;
    for (let depth = 0; ; ) {
      const kind = CLASSES[bytes[at++]];
      if (kind === PLAIN || kind === SEPARATOR) continue;
      if (kind === STRING) {
        while (ENDS_PLAIN_TEXT[bytes[at]] === 0) at++;
        if (bytes[at] !== QUOTE) {
          flags |= HAS_ODD_TEXT;
          at = endOfString(bytes, at);
        }
        // After a stray quote, all that follows would be inside out.
        const next = CLASSES[bytes[++at]];
        if (next < CLOSER || (next === SPACE && CLASSES[bytes[skipSpace(bytes, at)]] < CLOSER)) return ~at;
      } else if (kind === CLOSER) {
        if (--depth > 0) continue;
        this.flags = flags;
        return at;
      } else if (kind === SPACE) flags |= HAS_SPACE;
      else if (kind === FORBIDDEN || ++depth > MOST_DEPTH) return ~(at - 1);
    }
  }
}

/** Takes the white space between tokens out of a value, in place, and returns its new end. */
export function compact(bytes: Uint8Array, from: number, to: number): number {
  let end = from;
  for (let at = from; at < to; ) {
    let byte = bytes[at++];
    if (byte <= 32) continue;
    bytes[end++] = byte;
    if (byte !== QUOTE) continue;
    do {
      byte = bytes[at++];
      bytes[end++] = byte;
      if (byte === BACKSLASH) bytes[end++] = bytes[at++];
    } while (byte !== QUOTE);
  }
  return end;
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what JSON forbids
const ESCAPE_OR_CONTROL = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})?|[\0-\x1f]/g;

/** An unknown escape is kept as it was written, and so is a control character. */
const mend = (json: string): string =>
  json.replace(ESCAPE_OR_CONTROL, (found) => (found.length > 1 ? found : JSON.stringify(found).slice(1, -1)));

/** The text between two quotes, or of a value that stands in for one, and whether it broke JSON's rules. */
export function decodeString(bytes: Uint8Array, from: number, to: number): { text: string; isMended: boolean } {
  const raw = decoder.decode(bytes.subarray(from, to));
  const text = raw.replace(ESCAPE_OR_CONTROL, (found) => (found.length > 1 ? JSON.parse(`"${found}"`) : found));
  return { text, isMended: mend(raw) !== raw };
}

/** A compact value with its strings made sound. */
export const mendedValue = (bytes: Uint8Array, from: number, to: number): Uint8Array =>
  encoder.encode(mend(decoder.decode(bytes.subarray(from, to))));

/** Undefined if it is past mending. */
export function parseValue(bytes: Uint8Array, from: number, to: number): unknown {
  const copy = bytes.slice(from, to);
  try {
    return JSON.parse(mend(decoder.decode(copy.subarray(0, compact(copy, 0, copy.length)))));
  } catch {
    return undefined;
  }
}
