import { type TableFormat, tableFileName } from '../../model/tables/files';
import { TABLE_ROWS } from '../../model/tables/rows';
import { TABLE_NAMES, type TableChoice, type TableName } from '../../model/tables/schema';
import type { Trace } from '../../model/trace';
import type { Writing } from '../writing';
import { arrowTable } from './arrowTable';
import { csvTable } from './csvTable';
import { parquetTable } from './parquetTable';

const WRITERS = { arrow: arrowTable, parquet: parquetTable, csv: csvTable };

/** Every share of a trace has all of these. */
const OF_THE_RUN: TableName[] = ['lanes', 'iterations'];

export interface TablesRequest {
  format: 'tables';
  as: TableFormat;
  choice: TableChoice;
  /** Which part of a Parquet data set or of the CSV files this is. The first has a file even for a table without rows. */
  part?: number;
}

export function* writeTables(trace: Trace, { as, choice, part = 0 }: TablesRequest): Writing {
  for (const [done, table] of TABLE_NAMES.entries()) {
    if (part > 0 && (OF_THE_RUN.includes(table) || TABLE_ROWS[table](trace, choice).next().done)) continue;
    const fileName = tableFileName(table, as, part);
    for (const bytes of WRITERS[as](trace, table, choice, part)) {
      yield { fileName, bytes };
      yield done / TABLE_NAMES.length;
    }
  }
}
