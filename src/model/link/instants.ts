/** Times that follow one another, many of which are those of something coded before. Frozen. */
import { firstAtLeast } from '../search';
import type { Coder } from './coder';

/** Sorted, and each once. */
export function distinct(columns: ArrayLike<number>[]): Float64Array {
  const all = new Float64Array(columns.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const column of columns) {
    all.set(column, at);
    at += column.length;
  }
  return all.sort().filter((tick, i) => i === 0 || tick !== all[i - 1]);
}

/** A tick from `previous` on: as a count of `known` instants if it is one of them, and otherwise as a distance. */
export function codeInstant(
  coder: Coder,
  name: string,
  tick: number,
  previous: number,
  known: Float64Array,
  contexts: number[],
): number {
  const from = firstAtLeast(known, previous);
  if (from < known.length) {
    const place = firstAtLeast(known, tick, from);
    if (coder.flag(`${name} is known`, known[place] === tick, ...contexts)) {
      return known[from + coder.index(`${name} place`, place - from, known.length - from, ...contexts)];
    }
  }
  return previous + coder.index(name, tick - previous, Number.POSITIVE_INFINITY, ...contexts);
}
