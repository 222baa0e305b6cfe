import type { Arena, Batch, Column, Schema } from '../columns';

export function takeRows<S extends Schema>(
  schema: S,
  table: Batch<S>,
  rows: ArrayLike<number>,
  arena: Arena,
): Batch<S> {
  const taken = arena.batch(schema, rows.length);
  for (const key in schema) {
    const [from, to]: Column[] = [table[key], taken[key]];
    for (let i = 0; i < rows.length; i++) to[i] = from[rows[i]];
  }
  return taken;
}
