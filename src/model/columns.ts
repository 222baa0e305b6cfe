export type Column = Float64Array | Float32Array | Int32Array | Uint32Array | Uint8Array;

export interface ColumnType<T extends Column = Column> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** A table's columns by name. Arrow's schema and the TypeScript type of a batch both follow from it. */
export type Schema = Record<string, ColumnType>;

export type Batch<S extends Schema> = { [K in keyof S]: S[K] extends ColumnType<infer T> ? T : never };

export const FLOAT64: ColumnType<Float64Array> = Float64Array;
export const INT32: ColumnType<Int32Array> = Int32Array;
export const UINT32: ColumnType<Uint32Array> = Uint32Array;
export const UINT8: ColumnType<Uint8Array> = Uint8Array;

const FIRST_SLAB_BYTES = 4096;
const LARGEST_SLAB_BYTES = 1 << 18;

/**
 * Allocates zeroed columns. Small ones are cut from common slabs, because posting a trace to a worker costs by the
 * buffer, and thousands of ranks have a few rows each.
 */
export class Arena {
  private slab: ArrayBufferLike;
  private used = 0;
  /** Each column is an object on every thread that sees it, so all empty columns of a type are one, as are batches. */
  private readonly emptyColumns = new Map<ColumnType<Column>, Column>();
  private readonly emptyBatches = new Map<Schema, object>();

  /** With `shared`, other threads can read the columns without a copy. */
  constructor(private readonly shared: boolean) {
    this.slab = this.buffer(FIRST_SLAB_BYTES);
  }

  column<T extends Column>(Type: ColumnType<T>, length: number): T {
    if (length === 0) {
      if (!this.emptyColumns.has(Type)) this.emptyColumns.set(Type, new Type(this.slab, 0, 0));
      return this.emptyColumns.get(Type) as T;
    }
    const bytes = Math.ceil((length * Type.BYTES_PER_ELEMENT) / 8) * 8;
    if (bytes > LARGEST_SLAB_BYTES / 8) return new Type(this.buffer(bytes), 0, length);
    if (this.used + bytes > this.slab.byteLength) {
      this.slab = this.buffer(Math.min(LARGEST_SLAB_BYTES, Math.max(2 * this.slab.byteLength, 4 * bytes)));
      this.used = 0;
    }
    this.used += bytes;
    return new Type(this.slab, this.used - bytes, length);
  }

  batch<S extends Schema>(schema: S, length: number): Batch<S> {
    if (length === 0 && this.emptyBatches.has(schema)) return this.emptyBatches.get(schema) as Batch<S>;
    const batch: Record<string, Column> = {};
    for (const key in schema) batch[key] = this.column(schema[key], length);
    if (length === 0) this.emptyBatches.set(schema, batch);
    return batch as Batch<S>;
  }

  private buffer(bytes: number): ArrayBufferLike {
    return this.shared ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
  }
}

/** A copy with room for at least `length` items. */
export function grown<T extends Column>(column: T, length: number): T {
  const Type = column.constructor as new (length: number) => T;
  const larger = new Type(Math.max(length, 2 * column.length));
  larger.set(column);
  return larger;
}

/**
 * Gives back at once the memory of columns that have their buffers to themselves, where the platform can. A thread that
 * falls idle would otherwise keep them, beside the largest traces.
 */
export function discard(...columns: Column[]): void {
  for (const { buffer } of columns) (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}

/** Every buffer under `value`, once: for transferring it to another thread, or for counting its memory. */
export function buffersOf(value: unknown, found = new Set<ArrayBufferLike>()): Set<ArrayBufferLike> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer);
  else if (typeof value === 'object' && value !== null) for (const item of Object.values(value)) buffersOf(item, found);
  return found;
}

export function concatenate(columns: Float64Array[]): Float64Array {
  const all = new Float64Array(columns.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const column of columns) {
    all.set(column, offset);
    offset += column.length;
  }
  return all;
}
