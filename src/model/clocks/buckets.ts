import { stableOrder } from '../search';

/** The rows with key k are `rows[first[k]]` up to `rows[first[k + 1]]`. */
export interface Buckets {
  first: Int32Array;
  rows: Int32Array;
}

/** A counting sort of rows by their keys, which are below `keyCount`. Rows of one key keep their order. */
export function buckets(keys: ArrayLike<number>, keyCount: number): Buckets {
  const first = new Int32Array(keyCount + 1);
  for (let row = 0; row < keys.length; row++) first[keys[row]]++;
  for (let key = 0; key < keyCount; key++) first[key + 1] += first[key];
  const rows = new Int32Array(keys.length);
  for (let row = keys.length - 1; row >= 0; row--) rows[--first[keys[row]]] = row;
  return { first, rows };
}

/** Sorts `rows` in place by their `values`, ties as they came. */
export function sortBy(rows: Int32Array, values: ArrayLike<number>): Int32Array {
  let sorted = 1;
  while (sorted < rows.length && values[rows[sorted - 1]] <= values[rows[sorted]]) sorted++;
  if (sorted >= rows.length) return rows;
  const keys = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) keys[i] = values[rows[i]];
  const order = stableOrder(keys);
  for (let i = 0; i < rows.length; i++) order[i] = rows[order[i]];
  rows.set(order);
  return rows;
}
