/** A table as plain values, a group of rows at a time, for the formats that cannot take typed arrays. */
import type { ColumnValues } from '../../model/tables/pieces';
import { TABLE_ROWS } from '../../model/tables/rows';
import {
  type ColumnType,
  TABLE_SCHEMAS,
  type TableChoice,
  type TableName,
  type TableSchema,
} from '../../model/tables/schema';
import type { Trace } from '../../model/trace';

/** `undefined` is null. */
export type Cell = string | number | undefined;

export const columnsOf = (table: TableName): { name: string; type: ColumnType }[] =>
  Object.entries((TABLE_SCHEMAS[table] as TableSchema).columns).map(([name, [type]]) => ({ name, type }));

const decoder = new TextDecoder();

const APPEND: { [Type in ColumnType]: (cells: Cell[], values: ColumnValues[Type]) => void } = {
  integer(cells, values) {
    for (let row = 0; row < values.length; row++) cells.push(values[row] < 0 ? undefined : values[row]);
  },
  real(cells, values) {
    for (let row = 0; row < values.length; row++) cells.push(Number.isNaN(values[row]) ? undefined : values[row]);
  },
  label(cells, { texts, rows }) {
    for (let row = 0; row < rows.length; row++) cells.push(rows[row] < 0 ? undefined : texts[rows[row]]);
  },
  json(cells, { offsets, bytes }) {
    // A copy, since browsers do not decode shared memory.
    const own = bytes.slice();
    for (let row = 1; row < offsets.length; row++) {
      const isEmpty = offsets[row - 1] === offsets[row];
      cells.push(isEmpty ? undefined : decoder.decode(own.subarray(offsets[row - 1], offsets[row])));
    }
  },
};

/** Each group is by column, and has `leastRows` or more unless it is the last. None is empty. */
export function* cellGroups(
  trace: Trace,
  table: TableName,
  choice: TableChoice,
  leastRows: number,
): Generator<Cell[][]> {
  const columns = columnsOf(table);
  let group = columns.map((): Cell[] => []);
  for (const piece of TABLE_ROWS[table](trace, choice) as Iterable<Record<string, never>>) {
    for (const [i, { name, type }] of columns.entries()) APPEND[type](group[i], piece[name]);
    if (group[0].length < leastRows) continue;
    yield group;
    group = columns.map(() => []);
  }
  if (group[0].length > 0) yield group;
}
