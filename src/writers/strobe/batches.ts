import { makeTable, tableToIPC } from 'apache-arrow';
import { concat } from '../../io/bytes';
import type { Column } from '../../model/columns';
import {
  ARGUMENT_TEXT,
  BATCH_ROWS,
  columnGroups,
  planeName,
  STORED_TABLES,
  type StoredTableName,
} from '../../model/strobeFile';
import { encodeGroup } from './planes';

/** Some rows of a table. */
export type Stretch = Record<string, Column>;

function arrowBatch(name: StoredTableName, columns: Record<string, Float64Array>): Uint8Array {
  const metadata = new Map<string, string>([['table', name]]);
  const fields: Record<string, Uint8Array> = {};
  for (const { keys, isChain } of columnGroups(STORED_TABLES[name])) {
    const group = keys.map((key) => columns[key]);
    const { coding, planes } = encodeGroup(group, isChain);
    metadata.set(keys.join(), coding);
    for (const [i, key] of keys.entries()) {
      for (const [byte, plane] of planes[i].entries()) fields[planeName(key, byte)] = plane;
    }
  }
  const table = makeTable(fields);
  for (const [key, value] of metadata) table.schema.metadata.set(key, value);
  return tableToIPC(table, 'stream');
}

export function* textBatches(texts: Uint8Array[]): Generator<Uint8Array> {
  const text = texts.length === 1 ? texts[0] : concat(texts);
  for (let at = 0; at < text.length; at += BATCH_ROWS) {
    const table = makeTable({ [planeName('text', 0)]: text.slice(at, at + BATCH_ROWS) });
    table.schema.metadata.set('table', ARGUMENT_TEXT);
    yield tableToIPC(table, 'stream');
  }
}

/** The stretches joined, and cut into batches. Each is an Arrow stream of its own, since its planes are its own. */
export function* arrowBatches(name: StoredTableName, stretches: Stretch[]): Generator<Uint8Array> {
  const keys = Object.keys(STORED_TABLES[name].schema);
  const lengthOf = (stretch: Stretch) => stretch[keys[0]].length;
  let [index, used] = [0, 0];
  for (let left = stretches.reduce((sum, stretch) => sum + lengthOf(stretch), 0); left > 0; left -= BATCH_ROWS) {
    const rows = Math.min(left, BATCH_ROWS);
    const columns = Object.fromEntries(keys.map((key) => [key, new Float64Array(rows)]));
    for (let filled = 0; filled < rows; ) {
      const stretch = stretches[index];
      const count = Math.min(rows - filled, lengthOf(stretch) - used);
      for (const key of keys) columns[key].set(stretch[key].subarray(used, used + count), filled);
      filled += count;
      used += count;
      if (used === lengthOf(stretch)) [index, used] = [index + 1, 0];
    }
    yield arrowBatch(name, columns);
  }
}
