/**
 * Turns columns into small codes, and those into a column for each byte. Bytes of one rank are alike, so they compress
 * well and unpack fast, and the ranks that are zero throughout are left out.
 */
import { FLOAT_BITS } from '../../model/strobeFile';

const WORD = 2 ** 32;
/** The code of a step between two such integers is still exact in a float64. */
const LARGEST_INTEGER = 2 ** 51;

function areIntegers(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!(Math.floor(value) === value && Math.abs(value) < LARGEST_INTEGER) || Object.is(value, -0)) return false;
  }
  return true;
}

const wordsOf = ({ buffer, length }: Float64Array): Int32Array => new Int32Array(buffer, 0, 2 * length);

function takeSteps(chain: Float64Array[], start: number): void {
  for (let row = 0, last = start; row < chain[0].length; row++) {
    for (let i = 0; i < chain.length; i++) {
      const value = chain[i][row];
      chain[i][row] = value - last;
      last = value;
    }
  }
}

function takeChangedBits(chain: Int32Array[], half: number): void {
  for (let at = half, last = 0; at < chain[0].length; at += 2) {
    for (let i = 0; i < chain.length; i++) {
      const word = chain[i][at];
      chain[i][at] = word ^ last;
      last = word;
    }
  }
}

/** 0, -1, 1, -2, … become the 64-bit integers 0, 1, 2, 3, … */
function zigzag(values: Float64Array): void {
  const words = wordsOf(values);
  for (let i = 0; i < values.length; i++) {
    const code = values[i] < 0 ? -2 * values[i] - 1 : 2 * values[i];
    words[2 * i] = code;
    words[2 * i + 1] = code / WORD;
  }
}

function planesOf(words: Int32Array): Uint8Array[] {
  let [low, high] = [0, 0];
  for (let at = 0; at < words.length; at += 2) {
    low |= words[at];
    high |= words[at + 1];
  }
  const bits = high === 0 ? 32 - Math.clz32(low) : 64 - Math.clz32(high);
  // With a byte for every row, a reader need not take the number of rows on trust.
  return Array.from({ length: Math.max(1, Math.ceil(bits / 8)) }, (_, byte) => {
    const plane = new Uint8Array(words.length / 2);
    for (let row = 0; row < plane.length; row++) plane[row] = words[2 * row + (byte >> 2)] >> (8 * (byte & 3));
    return plane;
  });
}

/** The planes of each column of a group. It overwrites the columns, each of which must start its own buffer. */
export function encodeGroup(columns: Float64Array[], isChain: boolean): { coding: string; planes: Uint8Array[][] } {
  const words = columns.map(wordsOf);
  if (!columns.every(areIntegers)) {
    if (isChain) for (const half of [0, 1]) takeChangedBits(words, half);
    return { coding: FLOAT_BITS, planes: words.map(planesOf) };
  }
  const start = isChain ? columns[0][0] : 0;
  if (isChain) takeSteps(columns, start);
  columns.forEach(zigzag);
  return { coding: String(start), planes: words.map(planesOf) };
}
