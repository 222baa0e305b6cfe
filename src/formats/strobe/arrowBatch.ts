/**
 * Finds the columns of an Arrow stream of one batch of bytes. It uses only Arrow's generated accessors: the whole
 * library takes longer to load, in every thread, than a large section takes to read.
 */
import { Message } from 'apache-arrow/fb/message';
import { RecordBatch } from 'apache-arrow/fb/record-batch';
import { Schema } from 'apache-arrow/fb/schema';
import { ByteBuffer } from 'flatbuffers';
import { BATCH_ROWS } from '../../model/strobeFile';
import { ensure, wordAt } from './section';

export interface ArrowBatch {
  rows: number;
  metadata: Map<string, string>;
  /** Each is `rows` long, and no two overlap. */
  planes: Map<string, Uint8Array>;
}

/** A continuation mark and a length. */
const PREFIX_BYTES = 8;
const MOST_FIELDS = 256;
const NOT_ARROW = 'a batch is not valid Arrow';

function messageAt(bytes: Uint8Array, at: number): { message: Message; end: number } {
  const end = at + PREFIX_BYTES + wordAt(bytes, at + 4);
  ensure(end <= bytes.length, NOT_ARROW);
  return { message: Message.getRootAsMessage(new ByteBuffer(bytes.subarray(at + PREFIX_BYTES, end))), end };
}

export function readArrowBatch(bytes: Uint8Array): ArrowBatch {
  const first = messageAt(bytes, 0);
  const second = messageAt(bytes, first.end);
  const schema: Schema | null = first.message.header(new Schema());
  const batch: RecordBatch | null = second.message.header(new RecordBatch());
  ensure(schema !== null && batch !== null, NOT_ARROW);
  ensure(Math.max(schema.fieldsLength(), schema.customMetadataLength()) <= MOST_FIELDS, NOT_ARROW);
  const rows = Number(batch.length());
  ensure(rows > 0 && rows <= BATCH_ROWS, 'a batch has an impossible length');

  const metadata = new Map<string, string>();
  for (let i = 0; i < schema.customMetadataLength(); i++) {
    const entry = schema.customMetadata(i);
    metadata.set(entry?.key() ?? '', entry?.value() ?? '');
  }
  const planes = new Map<string, Uint8Array>();
  for (let field = 0, free = second.end; field < schema.fieldsLength(); field++) {
    // A column's first buffer is its validity, which is not used.
    const start = second.end + Number(batch.buffers(2 * field + 1)?.offset());
    ensure(start >= free && start + rows <= bytes.length, 'a batch is shorter than it says');
    free = start + rows;
    planes.set(schema.fields(field)?.name() ?? '', bytes.subarray(start, free));
  }
  return { rows, metadata, planes };
}
