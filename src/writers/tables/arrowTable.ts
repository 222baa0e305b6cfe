import { AsyncByteQueue, RecordBatchFileWriter } from 'apache-arrow';
import { concat } from '../../io/bytes';
import { arrowParts } from '../../model/arrow';
import type { TableChoice, TableName } from '../../model/tables/schema';
import type { Trace } from '../../model/trace';

const CHUNK_ROWS = 1 << 15;

/** Arrow's own queue gives its bytes only to those who await them. */
class Collector extends AsyncByteQueue {
  private readonly written: Uint8Array[] = [];

  override write(bytes: Uint8Array): void {
    this.written.push(bytes);
  }

  take(): Uint8Array {
    return concat(this.written.splice(0));
  }
}

/** In Arrow's IPC file format, which is also Feather's. */
export function* arrowTable(trace: Trace, table: TableName, choice: TableChoice): Generator<Uint8Array> {
  const sink = new Collector();
  let writer: RecordBatchFileWriter | undefined;
  for (const { schema, batches } of arrowParts(trace, table, choice, CHUNK_ROWS)) {
    writer ??= new RecordBatchFileWriter().reset(sink, schema);
    for (const batch of batches) writer.write(batch);
    yield sink.take();
  }
  writer?.finish();
  yield sink.take();
}
