/** From byte planes back to values. Each loop sees one kind of array, so that it is compiled once and early. */
import { BATCH_ROWS } from '../../model/strobeFile';

const WORD = 2 ** 32;
const ZEROS = new Uint8Array(BATCH_ROWS);

/** Four planes from `first` on, to every second word from `at` on. */
function joinWords(planes: Uint8Array[], first: number, words: Int32Array, at: number): void {
  const [a = ZEROS, b = ZEROS, c = ZEROS, d = ZEROS] = planes.slice(first);
  const rows = words.length >> 1;
  for (let row = 0; row < rows; row++) words[2 * row + at] = a[row] | (b[row] << 8) | (c[row] << 16) | (d[row] << 24);
}

function smallIntegers([a, b = ZEROS, c = ZEROS, d = ZEROS]: Uint8Array[], out: Float64Array): void {
  for (let row = 0; row < out.length; row++) {
    const code = a[row] | (b[row] << 8) | (c[row] << 16) | (d[row] << 24);
    out[row] = (code >>> 1) ^ -(code & 1);
  }
}

function largeIntegers([a, b, c, d, e, f = ZEROS, g = ZEROS]: Uint8Array[], out: Float64Array): void {
  for (let row = 0; row < out.length; row++) {
    const low = a[row] | (b[row] << 8) | (c[row] << 16) | (d[row] << 24);
    const half = (low >>> 1) + (e[row] | (f[row] << 8) | (g[row] << 16)) * (WORD / 2);
    out[row] = low & 1 ? -half - 1 : half;
  }
}

function sumSteps(values: Float64Array, start: number): void {
  for (let row = 0, sum = start; row < values.length; row++) {
    sum += values[row];
    values[row] = sum;
  }
}

function sumStepsInTurn(first: Float64Array, second: Float64Array, start: number): void {
  for (let row = 0, sum = start; row < first.length; row++) {
    sum += first[row];
    first[row] = sum;
    sum += second[row];
    second[row] = sum;
  }
}

function applyChangedBits(chain: Int32Array[]): void {
  for (let at = 0, low = 0, high = 0; at < chain[0].length; at += 2) {
    for (let i = 0; i < chain.length; i++) {
      const words = chain[i];
      low ^= words[at];
      high ^= words[at + 1];
      words[at] = low;
      words[at + 1] = high;
    }
  }
}

/** `planes` are by column of `out`. A chain has one or two. */
export function decodeIntegers(planes: Uint8Array[][], out: Float64Array[], isChain: boolean, start: number): void {
  for (const [i, column] of out.entries()) (planes[i].length > 4 ? largeIntegers : smallIntegers)(planes[i], column);
  if (out.length === 2) sumStepsInTurn(out[0], out[1], start);
  else if (isChain) sumSteps(out[0], start);
}

export function decodeFloats(planes: Uint8Array[][], out: Float64Array[], isChain: boolean): void {
  const chain = out.map(({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, 2 * length));
  for (const [i, words] of chain.entries()) {
    joinWords(planes[i], 0, words, 0);
    joinWords(planes[i], 4, words, 1);
  }
  if (isChain) applyChangedBits(chain);
}
