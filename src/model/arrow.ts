/** The trace's tables (`tables/schema.ts`) as Apache Arrow. Stored columns of numbers are wrapped without a copy. */
import {
  type Data,
  type DataType,
  Dictionary,
  Field,
  Float64,
  Int32,
  makeData,
  RecordBatch,
  Schema,
  Struct,
  Table,
  tableToIPC,
  Utf8,
  type Vector,
  vectorFromArray,
} from 'apache-arrow';
import type { ColumnValues, Labels } from './tables/pieces';
import { TABLE_ROWS } from './tables/rows';
import { type ColumnType, TABLE_SCHEMAS, type TableChoice, type TableName, type TableSchema } from './tables/schema';
import type { Trace } from './trace';

function countAtLeast(values: Int32Array | Float64Array, least: number): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (values[row] >= least) count++;
  return count;
}

/** Values below `least`, and NaN, are null. Most columns have none, or nothing else. */
function validFrom(values: Int32Array | Float64Array, least: number) {
  const { length } = values;
  const count = countAtLeast(values, least);
  if (count === length) return { length, nullCount: 0 };
  if (count === 0) return { length, nullCount: length, nullBitmap: new Uint8Array(Math.ceil(length / 64) * 8) };
  return validity(length, (row) => values[row] >= least);
}

function validity(length: number, isValid: (row: number) => boolean) {
  const nullBitmap = new Uint8Array(Math.ceil(length / 64) * 8);
  let nullCount = length;
  for (let row = 0; row < length; row++) {
    if (!isValid(row)) continue;
    nullBitmap[row >> 3] |= 1 << (row & 7);
    nullCount--;
  }
  return nullCount > 0 ? { length, nullCount, nullBitmap } : { length, nullCount };
}

interface Wrapper<Values> {
  type: DataType;
  wrap(values: Values): Data;
}

const WRAPPERS: { [Type in ColumnType]: () => Wrapper<ColumnValues[Type]> } = {
  integer() {
    const type = new Int32();
    return { type, wrap: (data) => makeData({ type, data, ...validFrom(data, 0) }) };
  },
  real() {
    const type = new Float64();
    return {
      type,
      wrap: (data) => makeData({ type, data, ...validFrom(data, -Infinity) }),
    };
  },
  label() {
    const type = new Dictionary(new Utf8(), new Int32());
    // One vector for all batches, so that a stream has it once.
    let dictionary: Vector<Utf8> | undefined;
    function wrap({ texts, rows }: Labels): Data {
      dictionary ??= vectorFromArray(texts.length > 0 ? texts : [''], new Utf8());
      const valid = validFrom(rows, 0);
      // Some readers look a null's index up all the same.
      return makeData({
        type,
        dictionary,
        data: valid.nullCount > 0 ? rows.map((row) => Math.max(0, row)) : rows,
        ...valid,
      });
    }
    return { type, wrap };
  },
  json() {
    const type = new Utf8();
    return {
      type,
      wrap: ({ offsets, bytes }) =>
        makeData({
          type,
          valueOffsets: offsets,
          data: bytes,
          ...validity(offsets.length - 1, (row) => offsets[row] < offsets[row + 1]),
        }),
    };
  },
};

/** A table in parts of about `rowsPerPart` rows. There is always one. */
export function* arrowParts(trace: Trace, name: TableName, choice: TableChoice, rowsPerPart: number): Generator<Table> {
  const { columns }: TableSchema = TABLE_SCHEMAS[name];
  const wrappers = Object.entries(columns)
    .filter(([key]) => choice.columns?.includes(key) ?? true)
    .map(([key, [type]]) => ({ key, ...(WRAPPERS[type]() as Wrapper<unknown>) }));
  const schema = new Schema(wrappers.map(({ key, type }) => new Field(key, type, true)));
  const type = new Struct(schema.fields);
  let batches: RecordBatch[] = [];
  let rows = 0;
  for (const piece of TABLE_ROWS[name](trace, choice) as Iterable<Record<string, unknown>>) {
    if (rows >= rowsPerPart) {
      yield new Table(schema, batches);
      [batches, rows] = [[], 0];
    }
    const children = wrappers.map(({ key, wrap }) => wrap(piece[key]));
    batches.push(new RecordBatch(schema, makeData({ type, children, length: children[0].length, nullCount: 0 })));
    rows += children[0].length;
  }
  yield new Table(schema, batches);
}

export function arrowTable(trace: Trace, name: TableName, choice: TableChoice = {}): Table {
  const [whole] = arrowParts(trace, name, choice, Number.POSITIVE_INFINITY);
  return whole;
}

const ROWS_PER_STREAM = 1 << 17;

/** The table in parts, each a whole stream in Arrow's IPC format. */
export function* arrowStreams(trace: Trace, name: TableName, choice: TableChoice = {}): Generator<Uint8Array> {
  for (const part of arrowParts(trace, name, choice, ROWS_PER_STREAM)) yield tableToIPC(part, 'stream');
}
