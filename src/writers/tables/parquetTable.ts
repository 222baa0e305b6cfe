import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { ColumnType, TableChoice, TableName } from '../../model/tables/schema';
import type { Trace } from '../../model/trace';
import { cellGroups, columnsOf } from './cells';

const GROUP_ROWS = 1 << 16;

const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;

const STORED_AS: Record<ColumnType, Partial<SchemaElement>> = {
  integer: { type: 'INT32' },
  real: { type: 'DOUBLE' },
  label: TEXT,
  json: TEXT,
};

/** A chunk for each group of rows, and last the footer. */
export function* parquetTable(trace: Trace, table: TableName, choice: TableChoice): Generator<Uint8Array> {
  const columns = columnsOf(table);
  const schema: SchemaElement[] = [
    { name: table, num_children: columns.length },
    ...columns.map(({ name, type }) => ({ name, repetition_type: 'OPTIONAL' as const, ...STORED_AS[type] })),
  ];
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema });
  function take(): Uint8Array {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  }
  for (const group of cellGroups(trace, table, choice, GROUP_ROWS)) {
    const columnData = columns.map(({ name }, i) => ({ name, data: group[i] }));
    parquet.write({ columnData, rowGroupSize: group[0].length });
    yield take();
  }
  parquet.finish();
  yield take();
}
