/** How the tables are laid out in a folder. */
import { TABLE_NAMES, type TableName } from './schema';

export const TABLE_FORMATS = ['arrow', 'parquet', 'csv'] as const;

export type TableFormat = (typeof TABLE_FORMATS)[number];

/** A Parquet table is a folder of parts, so that a query need not know how many processes wrote it. */
export const tableFileName = (table: TableName, format: TableFormat, part = 0): string =>
  format === 'parquet' ? `${table}/part-${String(part).padStart(5, '0')}.parquet` : `${table}.${format}`;

const TABLE_FILE = new RegExp(`^(${TABLE_NAMES.join('|')})(\\.arrow|\\.csv|/|/part-\\d+\\.parquet)$`);

/** `path` is from the folder of tables. That of a folder ends in a slash. */
export const isTableFile = (path: string): boolean => TABLE_FILE.test(path);
