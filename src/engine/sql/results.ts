import { formatCount } from '../../model/quantities';
import type { TableChoice, TableName } from '../../model/tables/schema';

/** A number that a float64 cannot hold, a date, a list and a record are text. Null is `undefined`. */
export type SqlValue = string | number | undefined;

export interface SqlResult {
  columns: { name: string; isNumeric: boolean }[];
  rows: SqlValue[][];
  /** There were more than `MOST_RESULT_CELLS` or `MOST_RESULT_ROWS` allow. */
  isCut: boolean;
  /** Of the query alone. */
  elapsedMs: number;
}

export type SqlProgress = { stage: 'starting' | 'running' } | { stage: 'loading'; table: string; rows: number };

export const MOST_RESULT_ROWS = 100_000;
export const MOST_RESULT_CELLS = 2_000_000;

/** DuckDB copies the rows into a memory of 4 GB. */
export const MOST_TABLE_ROWS = 20_000_000;

export interface TableRequest extends TableChoice {
  /** Spans past `MOST_TABLE_ROWS` are then refused before any is copied. */
  isForSql?: boolean;
}

export const tooManyRows = (name: TableName): Error =>
  new Error(
    `The scope has more than ${formatCount(MOST_TABLE_ROWS)} ${name}, the limit for SQL. Choose a smaller scope.`,
  );
