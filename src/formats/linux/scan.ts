/** Steps through text as bytes. Every line ends with a newline, which stops each of these. */

export const TAB = 9;
export const NEWLINE = 10;
export const SPACE = 32;
export const HASH = 35;
export const OPEN = 40;
export const CLOSE = 41;
export const COMMA = 44;
export const MINUS = 45;
export const DOT = 46;
export const ZERO = 48;
export const COLON = 58;
export const OPEN_SQUARE = 91;
export const CLOSE_SQUARE = 93;

export const code = (character: string): number => character.charCodeAt(0);

export const byteSet = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));

export const IS_WORD = byteSet(/\w/);

/** -1 for a byte that is no hexadecimal digit. */
export const HEX_VALUE = Int8Array.from({ length: 256 }, (_, byte) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(byte).toLowerCase()),
);

export const isDigit = (byte: number): boolean => (byte - ZERO) >>> 0 <= 9;

export function skipSpaces(bytes: Uint8Array, from: number): number {
  let at = from;
  for (let byte = bytes[at]; byte === SPACE || byte === TAB; byte = bytes[at]) at = (at + 1) | 0;
  return at;
}

export function skipDigits(bytes: Uint8Array, from: number): number {
  let at = from;
  while (isDigit(bytes[at])) at++;
  return at;
}

export function skipToken(bytes: Uint8Array, from: number): number {
  let at = from;
  while (bytes[at] > SPACE) at++;
  return at;
}

export function trimEnd(bytes: Uint8Array, from: number, to: number): number {
  let at = to;
  while (at > from && bytes[at - 1] <= SPACE) at--;
  return at;
}

/** `to` if the byte is not there. Unlike `indexOf`, it looks no further. */
export function find(bytes: Uint8Array, byte: number, from: number, to: number): number {
  let at = from;
  while (at < to && bytes[at] !== byte) at++;
  return at;
}

/** The same as `find`, four bytes at a time. Over a line it is three times as fast as `indexOf`. */
export function findFar(view: DataView, byte: number, from: number, to: number): number {
  const repeated = Math.imul(byte, 0x01010101);
  let at = from;
  for (const last = (to - 4) | 0; at <= last; at = (at + 4) | 0) {
    const word = view.getInt32(at, true) ^ repeated;
    const zeros = ((word - 0x01010101) | 0) & ~word & 0x80808080;
    if (zeros !== 0) return (at + ((31 - Math.clz32(zeros & -zeros)) >> 3)) | 0;
  }
  while (at < to && view.getUint8(at) !== byte) at++;
  return at;
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** `from - 1` if the byte is not there. */
export function findLast(bytes: Uint8Array, byte: number, from: number, to: number): number {
  let at = to - 1;
  while (at >= from && bytes[at] !== byte) at--;
  return at;
}

export function decimal(bytes: Uint8Array, from: number, to: number): number {
  let value = 0;
  for (let at = from; at < to; at++) value = value * 10 + (bytes[at] - ZERO);
  return value;
}

export function hasAt(bytes: Uint8Array, at: number, ascii: string): boolean {
  for (let i = 0; i < ascii.length; i++) if (bytes[at + i] !== ascii.charCodeAt(i)) return false;
  return true;
}

const decoder = new TextDecoder();

export const decode = (bytes: Uint8Array, from = 0, to = bytes.length): string =>
  decoder.decode(bytes.subarray(from, to));

export const firstLineStart = (bytes: Uint8Array): number => (hasAt(bytes, 0, '\xef\xbb\xbf') ? 3 : 0);

export function withFinalNewline(bytes: Uint8Array): Uint8Array {
  if (bytes.at(-1) === NEWLINE) return bytes;
  const ended = new Uint8Array(bytes.length + 1).fill(NEWLINE, -1);
  ended.set(bytes);
  return ended;
}

export function countNewlines(bytes: Uint8Array): number {
  let count = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) count++;
  return count;
}
