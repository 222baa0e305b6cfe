/** From byte planes back to values. Each loop sees one kind of array, so that it is compiled once and early. */
import { BATCH_ROWS } from '../../model/strobeFile';

const ZEROS = new Uint8Array(BATCH_ROWS);

/** Writes every second word, from `half` on. */
function joinWords(a: Uint8Array, b: Uint8Array, c: Uint8Array, d: Uint8Array, words: Int32Array, half: number): void {
  for (let row = 0, at = half; at < words.length; row++, at += 2) {
    words[at] = a[row] | (b[row] << 8) | (c[row] << 16) | (d[row] << 24);
  }
}

function fromOnePlane(a: Uint8Array, out: Float64Array): void {
  for (let row = 0; row < out.length; row++) {
    const code = a[row];
    out[row] = (code >> 1) ^ -(code & 1);
  }
}

function fromTwoPlanes(a: Uint8Array, b: Uint8Array, out: Float64Array): void {
  for (let row = 0; row < out.length; row++) {
    const code = a[row] | (b[row] << 8);
    out[row] = (code >> 1) ^ -(code & 1);
  }
}

function fromFourPlanes(a: Uint8Array, b: Uint8Array, c: Uint8Array, d: Uint8Array, out: Float64Array): void {
  for (let row = 0; row < out.length; row++) {
    const code = a[row] | (b[row] << 8) | (c[row] << 16) | (d[row] << 24);
    out[row] = (code >>> 1) ^ -(code & 1);
  }
}

/** Planes past the fourth are nearly all zeros: in times, they are there for the step back to a row's start. */
function addPlane(plane: Uint8Array, weight: number, out: Float64Array): void {
  for (let row = 0; row < out.length; row++) {
    if (plane[row] !== 0) out[row] += (out[row] < 0 ? -weight : weight) * plane[row];
  }
}

function fromPlanes(planes: Uint8Array[], out: Float64Array): void {
  if (planes.length === 1) fromOnePlane(planes[0], out);
  else if (planes.length === 2) fromTwoPlanes(planes[0], planes[1], out);
  else fromFourPlanes(planes[0], planes[1], planes[2], planes[3] ?? ZEROS, out);
  for (let byte = 4; byte < planes.length; byte++) addPlane(planes[byte], 256 ** byte / 2, out);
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

function applyChangedBits(words: Int32Array): void {
  for (let at = 2; at < words.length; at++) words[at] ^= words[at - 2];
}

function applyChangedBitsInTurn(first: Int32Array, second: Int32Array): void {
  for (let at = 0; at < first.length; at++) {
    if (at >= 2) first[at] ^= second[at - 2];
    second[at] ^= first[at];
  }
}

/** `planes` are by column of `out`. A chain has one or two. */
export function decodeIntegers(planes: Uint8Array[][], out: Float64Array[], isChain: boolean, start: number): void {
  for (const [i, column] of out.entries()) fromPlanes(planes[i], column);
  if (out.length === 2) sumStepsInTurn(out[0], out[1], start);
  else if (isChain) sumSteps(out[0], start);
}

export function decodeFloats(planes: Uint8Array[][], out: Float64Array[], isChain: boolean): void {
  const chain = out.map(({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, 2 * length));
  for (const [i, words] of chain.entries()) {
    const plane = (byte: number) => planes[i][byte] ?? ZEROS;
    joinWords(plane(0), plane(1), plane(2), plane(3), words, 0);
    joinWords(plane(4), plane(5), plane(6), plane(7), words, 1);
  }
  if (chain.length === 2) applyChangedBitsInTurn(chain[0], chain[1]);
  else if (isChain) applyChangedBits(chain[0]);
}
