/** Looks through all the values of a span's arguments as they are stored, without parsing them. */
import { parseArguments, type SpanArguments, wholeNumber } from '../../model/spanArguments';
import { type Meter, MOST_CHARACTERS_TRIED, type TextTest } from './patterns';

export type ArgumentsTest = (args: SpanArguments, span: number) => boolean;

const [QUOTE, BACKSLASH, COLON] = [...'"\\:'].map((sign) => sign.charCodeAt(0));
const LOWER = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte));

function nextQuote(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}

/** No writer of JSON escapes such a text, so its bytes can be sought as they are. It is short, which bounds the cost. */
export const isStoredAsWritten = (text: string): boolean => /^[\w[-][\w .,:[\]-]{0,63}$/.test(text);

/** Horspool's search, in any letter case. It also finds numbers and lists, but not keys. */
export function holdsText(text: string, meter: Meter): ArgumentsTest {
  const needle = new TextEncoder().encode(text.toLowerCase());
  const last = needle.length - 1;
  const skips = Int32Array.from(LOWER, (byte) => (last === 0 ? 1 : last - needle.lastIndexOf(byte, last - 1)));
  return ({ bytes, offsets }, span) => {
    const end = offsets[span + 1];
    let work = end - offsets[span];
    let isFound = false;
    for (let at = offsets[span] + last; at < end && !isFound; at += skips[bytes[at]]) {
      let same = 0;
      while (same <= last && LOWER[bytes[at - same]] === needle[last - same]) same++;
      work += same;
      if (same <= last) continue;
      const quote = nextQuote(bytes, at + 1, end);
      isFound = quote >= end || bytes[quote + 1] !== COLON;
      at = quote;
    }
    meter.add(work);
    return isFound;
  };
}

const MOST_NEEDLE_BYTES = 32;
const isDigit = (byte: number): boolean => byte >= 0x30 && byte <= 0x39;
const [COMMA, CLOSE] = [...',}'].map((sign) => sign.charCodeAt(0));

/**
 * False only if no value of the flat key can pass: wherever its last word ends a key, a whole number follows that fails.
 * Horspool's search skips most bytes, which following the object's structure cannot.
 */
export function mayHaveValue(key: string, passes: (number: number) => boolean, meter: Meter): ArgumentsTest {
  const word = new TextEncoder().encode(`${JSON.stringify(key.slice(key.lastIndexOf('.') + 1)).slice(1)}:`);
  const needle = word.slice(-MOST_NEEDLE_BYTES);
  const last = needle.length - 1;
  const skips = Int32Array.from(LOWER, (_, byte) => last - needle.lastIndexOf(byte, last - 1));
  return ({ bytes, offsets }, span) => {
    const end = offsets[span + 1];
    meter.add(end - offsets[span]);
    for (let at = offsets[span] + last; at < end; at += skips[bytes[at]]) {
      let same = 0;
      while (same <= last && bytes[at - same] === needle[last - same]) same++;
      if (same <= last) continue;
      let to = at + 1;
      while (to < end && isDigit(bytes[to])) to++;
      const number = bytes[to] === COMMA || bytes[to] === CLOSE ? wholeNumber(bytes, at + 1, to) : Number.NaN;
      if (Number.isNaN(number) || passes(number)) return true;
    }
    return false;
  };
}

const SLOTS = 1 << 16;
const decoder = new TextDecoder();

/** Tries each value that is a text. Most recur from span to span, so a verdict is kept under 64 bits of their hash. */
export function hasText(passes: TextTest, meter: Meter): ArgumentsTest {
  const hashes = new Int32Array(2 * SLOTS);
  const verdicts = new Int8Array(SLOTS);
  const judge = (bytes: Uint8Array, from: number, to: number): boolean => {
    let [low, high] = [0x811c9dc5 | 0, to - from];
    for (let at = from; at < to; at++) {
      low = Math.imul(low ^ bytes[at], 0x01000193);
      high = Math.imul((high << 5) | (high >>> 27), 0x9e3779b1) ^ bytes[at];
    }
    const slot = (low ^ (low >>> 16)) & (SLOTS - 1);
    if (verdicts[slot] === 0 || hashes[2 * slot] !== low || hashes[2 * slot + 1] !== high) {
      const written = decoder.decode(bytes.slice(from, to));
      const text = written.includes('\\') ? (parseArguments(`{"value":"${written}"}`).value ?? written) : written;
      verdicts[slot] = passes(String(text)) ? 1 : -1;
      hashes[2 * slot] = low;
      hashes[2 * slot + 1] = high;
    }
    return verdicts[slot] > 0;
  };
  return ({ bytes, offsets }, span) => {
    const end = Math.min(offsets[span + 1], offsets[span] + MOST_CHARACTERS_TRIED);
    meter.add(end - offsets[span]);
    for (let at = offsets[span]; at < end; at++) {
      if (bytes[at] !== QUOTE) continue;
      const from = at + 1;
      at = Math.min(end, nextQuote(bytes, from, end));
      if (bytes[at + 1] !== COLON && judge(bytes, from, at)) return true;
    }
    return false;
  };
}
