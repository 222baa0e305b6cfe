/** Reads a folder of tables back, by other code than wrote it. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { csvParse } from 'd3';
import { parquetReadObjects } from 'hyparquet';
import { arrowTable } from '../model/arrow';
import { TABLE_NAMES, type TableChoice, type TableName } from '../model/tables/schema';
import type { Trace } from '../model/trace';

export type Row = Record<string, unknown>;

const plain = (rows: Iterable<{ toJSON(): Row }>): Row[] => Array.from(rows, (row) => row.toJSON());

export const rowsOfTrace = (trace: Trace, table: TableName, choice?: TableChoice): Row[] =>
  plain(arrowTable(trace, table, choice));

export const rowsOfArrow = (bytes: Uint8Array): Row[] => plain(tableFromIPC(bytes));

export const rowsOfCsv = (bytes: Uint8Array): Row[] => [...csvParse(new TextDecoder().decode(bytes))];

export const rowsOfParquet = (bytes: Uint8Array): Promise<Row[]> =>
  parquetReadObjects({ file: Uint8Array.from(bytes).buffer });

/** Rows in no order, in a form that is quick to compare. */
export const asSet = (rows: Row[]): string[] => rows.map((row) => JSON.stringify(row)).sort();

export async function rowsOfDataSet(folder: string, table: TableName): Promise<Row[]> {
  const parts = readdirSync(join(folder, table)).map((part) => rowsOfParquet(readFileSync(join(folder, table, part))));
  return (await Promise.all(parts)).flat();
}

export async function readDataSet(folder: string): Promise<Record<string, string[]>> {
  const tables = TABLE_NAMES.map(async (table) => [table, asSet(await rowsOfDataSet(folder, table))]);
  return Object.fromEntries(await Promise.all(tables));
}

export const dataSetOf = (trace: Trace, choice?: TableChoice): Record<string, string[]> =>
  Object.fromEntries(TABLE_NAMES.map((table) => [table, asSet(rowsOfTrace(trace, table, choice))]));
