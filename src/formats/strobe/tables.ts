import { type Arena, type Batch, type Column, UINT8 } from '../../model/columns';
import {
  ARGUMENT_TEXT,
  BATCH_ROWS,
  columnGroups,
  FLOAT_BITS,
  planeName,
  STORED_TABLES,
  type StoredTable,
  type StoredTableName,
} from '../../model/strobeFile';
import { type ArrowBatch, readArrowBatch } from './arrowBatch';
import { decodeFloats, decodeIntegers } from './planes';
import { ensure } from './section';

type Rows<Name extends StoredTableName> = Batch<(typeof STORED_TABLES)[Name]['schema']>;

interface Decoded {
  columns: Record<string, Column>;
  length: number;
  taken: number;
}

const MOST_PLANES = 8;
/** For columns that are not float64, by their place in a chain. */
const SCRATCH = [new Float64Array(BATCH_ROWS), new Float64Array(BATCH_ROWS)];

function planesOf(batch: ArrowBatch, key: string): Uint8Array[] {
  const planes: Uint8Array[] = [];
  while (planes.length < MOST_PLANES) {
    const plane = batch.planes.get(planeName(key, planes.length));
    if (!plane) break;
    planes.push(plane);
  }
  ensure(planes.length > 0, `a batch lacks the column ${key}`);
  return planes;
}

function decodeTable(table: StoredTable, batches: ArrowBatch[], arena: Arena): Decoded {
  const groups = columnGroups(table);
  // All planes are found first: only rows whose bytes are there get memory.
  const planes = batches.map((batch) => groups.map(({ keys }) => keys.map((key) => planesOf(batch, key))));
  const length = batches.reduce((sum, { rows }) => sum + rows, 0);
  const columns = arena.batch(table.schema, length);
  let first = 0;
  for (const [batch, { rows, metadata }] of batches.entries()) {
    for (const [group, { keys, isChain }] of groups.entries()) {
      const targets = keys.map((key) => columns[key].subarray(first, first + rows));
      const out = targets.map((target, i) => (target instanceof Float64Array ? target : SCRATCH[i].subarray(0, rows)));
      const coding = metadata.get(keys.join());
      ensure(coding === FLOAT_BITS || /^-?\d{1,16}$/.test(coding ?? ''), `a batch does not say how ${keys} is stored`);
      if (coding === FLOAT_BITS) decodeFloats(planes[batch][group], out, isChain);
      else decodeIntegers(planes[batch][group], out, isChain, Number(coding));
      for (const [i, target] of targets.entries()) if (target !== out[i]) target.set(out[i]);
    }
    first += rows;
  }
  return { columns, length, taken: 0 };
}

function joinText(batches: ArrowBatch[], arena: Arena): Decoded {
  const pieces = batches.map((batch) => planesOf(batch, 'text')[0]);
  const text = arena.column(
    UINT8,
    pieces.reduce((sum, { length }) => sum + length, 0),
  );
  let length = 0;
  for (const piece of pieces) {
    text.set(piece, length);
    length += piece.length;
  }
  return { columns: { text }, length, taken: 0 };
}

/** The tables of one section, which its lanes take their rows from in turn. */
export class SectionTables {
  private readonly tables = new Map<string, Decoded>();

  constructor(records: Iterable<Uint8Array>, arena: Arena) {
    const batches = Array.from(records, readArrowBatch);
    const of = (name: string) => batches.filter(({ metadata }) => metadata.get('table') === name);
    for (const [name, table] of Object.entries(STORED_TABLES))
      this.tables.set(name, decodeTable(table, of(name), arena));
    this.tables.set(ARGUMENT_TEXT, joinText(of(ARGUMENT_TEXT), arena));
  }

  get isUsedUp(): boolean {
    return [...this.tables.values()].every(({ length, taken }) => taken === length);
  }

  take<Name extends StoredTableName>(name: Name, count: number): Rows<Name> {
    return this.takeColumns(name, count) as Rows<Name>;
  }

  takeText(length: number): Uint8Array {
    return this.takeColumns(ARGUMENT_TEXT, length).text as Uint8Array;
  }

  private takeColumns(name: string, count: number): Record<string, Column> {
    const table = this.tables.get(name) as Decoded;
    const first = table.taken;
    table.taken += count;
    ensure(table.taken <= table.length, `its table of ${name} is shorter than it says`);
    const rows: Record<string, Column> = {};
    for (const key in table.columns) rows[key] = table.columns[key].subarray(first, table.taken);
    return rows;
  }
}
