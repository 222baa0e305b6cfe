/** A sparse square matrix, arranged for drawing any part of it at any scale. */
import { firstAtLeast } from '../../model/search';

/** Each pair at most once, in any order. */
export interface SparseMatrix {
  size: number;
  source: Int32Array;
  target: Int32Array;
  value: Float64Array;
}

/** The square on screen, in cells. */
export type Square = [row: number, column: number, side: number];

const LEAST_SIDE = 4;

export function confine([row, column, side]: Square, size: number): Square {
  const kept = Math.min(size, Math.max(LEAST_SIDE, side));
  const inside = (first: number) => Math.max(0, Math.min(size - kept, first));
  return [inside(row), inside(column), kept];
}

/** Magnifies by `factor`, keeping still the point at `down` and `across`, which are fractions of the side. */
export function zoomed(square: Square, size: number, factor: number, down: number, across: number): Square {
  const [row, column, side] = square;
  const [, , next] = confine([0, 0, side / factor], size);
  return confine([row + down * (side - next), column + across * (side - next), next], size);
}

/** The least value above 0, and the greatest. Both are 0 if there is none. */
export function valueRange(values: Float64Array): [least: number, most: number] {
  let [least, most] = [Number.POSITIVE_INFINITY, 0];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value > 0 && value < least) least = value;
    if (value > most) most = value;
  }
  return [Math.min(least, most), most];
}

/** Where each key's run starts once they are sorted, and then the end. */
function startsOf(keys: Int32Array, size: number): Int32Array {
  const starts = new Int32Array(size + 1);
  for (let i = 0; i < keys.length; i++) starts[keys[i] + 1]++;
  for (let key = 0; key < size; key++) starts[key + 1] += starts[key];
  return starts;
}

function sortedBy(keys: Int32Array, size: number, earlier?: Int32Array): Int32Array {
  const next = startsOf(keys, size);
  const order = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) {
    const entry = earlier ? earlier[i] : i;
    order[next[keys[entry]]++] = entry;
  }
  return order;
}

/** Fills `into` with `values` at `places`. A typed array's own `map` is several times slower. */
function gather<Column extends Int32Array | Float64Array>(
  values: ArrayLike<number>,
  places: Int32Array,
  into: Column,
): Column {
  for (let i = 0; i < places.length; i++) into[i] = values[places[i]];
  return into;
}

function isSorted(rows: Int32Array, columns: Int32Array): boolean {
  for (let i = 1; i < rows.length; i++) if ((rows[i] - rows[i - 1] || columns[i] - columns[i - 1]) < 0) return false;
  return true;
}

export class MatrixCells {
  readonly size: number;
  /** By row or column: the index that it shows. */
  readonly indexAt: Int32Array;
  private readonly rowStarts: Int32Array;
  private readonly columns: Int32Array;
  private readonly values: Float64Array;
  /** By cell in drawing order: its entry in the matrix. Absent if they came in that order. */
  private readonly entries?: Int32Array;

  /** `placeOf` gives each index its row and column. */
  constructor({ size, source, target, value }: SparseMatrix, placeOf?: ArrayLike<number>) {
    this.size = size;
    this.indexAt = new Int32Array(size);
    for (let index = 0; index < size; index++) this.indexAt[placeOf?.[index] ?? index] = index;
    const [rows, columns] = [source, target].map((ends) =>
      placeOf ? gather(placeOf, ends, new Int32Array(ends.length)) : ends,
    );
    const entries = isSorted(rows, columns) ? undefined : sortedBy(rows, size, sortedBy(columns, size));
    this.entries = entries;
    this.rowStarts = startsOf(rows, size);
    this.columns = entries ? gather(columns, entries, new Int32Array(entries.length)) : columns;
    this.values = entries ? gather(value, entries, new Float64Array(entries.length)) : value;
  }

  /**
   * The greatest value in each of `count` × `count` blocks of 2^`shift` cells a side, from the block at `firstRow` and
   * `firstColumn`; -1 where a block has no entry. The greatest, so that one scale holds at every zoom and no lone pair fades.
   */
  blocks(firstRow: number, firstColumn: number, count: number, shift: number): Float32Array {
    const { rowStarts, columns, values } = this;
    const greatest = new Float32Array(count * count).fill(-1);
    const endColumn = (firstColumn + count) << shift;
    for (let row = firstRow << shift; row < Math.min(this.size, (firstRow + count) << shift); row++) {
      const base = ((row >> shift) - firstRow) * count - firstColumn;
      const end = rowStarts[row + 1];
      let i = firstAtLeast(columns, firstColumn << shift, rowStarts[row], end);
      for (; i < end && columns[i] < endColumn; i++) {
        const block = base + (columns[i] >> shift);
        if (values[i] > greatest[block]) greatest[block] = values[i];
      }
    }
    return greatest;
  }

  /** The cell that colours the block around a cell, with its entry in the matrix. An empty block gives the cell itself. */
  greatestNear(row: number, column: number, shift: number): { row: number; column: number; entry?: number } {
    const { rowStarts, columns, values } = this;
    const [top, left] = [(row >> shift) << shift, (column >> shift) << shift];
    let [best, bestRow] = [-1, row];
    for (let each = top; each < Math.min(this.size, top + (1 << shift)); each++) {
      const end = rowStarts[each + 1];
      for (
        let i = firstAtLeast(columns, left, rowStarts[each], end);
        i < end && columns[i] < left + (1 << shift);
        i++
      ) {
        if (best < 0 || values[i] > values[best]) [best, bestRow] = [i, each];
      }
    }
    return best < 0 ? { row, column } : { row: bestRow, column: columns[best], entry: this.entries?.[best] ?? best };
  }
}
