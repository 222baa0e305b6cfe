/** What the rows of all tables are made with. */
import { instantLimit, scopeRanges, type TimeRange } from '../scope';
import { firstAbove, firstAtLeast } from '../search';
import type { SpanArguments } from '../spanArguments';
import { NONE, type Trace } from '../trace';
import type { TABLE_SCHEMAS, TableChoice, TableName } from './schema';

/** `texts` is the same array in all pieces of a table. */
export interface Labels {
  texts: readonly string[];
  rows: Int32Array;
}

export interface ColumnValues {
  integer: Int32Array;
  real: Float64Array;
  label: Labels;
  json: SpanArguments;
}

type Columns<Name extends TableName> = (typeof TABLE_SCHEMAS)[Name]['columns'];

/** Some rows of a table. Columns that the trace stores are views of them. */
export type Piece<Name extends TableName> = {
  [Key in keyof Columns<Name>]: Columns<Name>[Key] extends readonly [infer Type extends keyof ColumnValues, string]
    ? ColumnValues[Type]
    : never;
};

export type Run = [first: number, end: number];

const MOST_PIECE_ROWS = 1 << 16;

export const repeated = (value: number, length: number): Int32Array => new Int32Array(length).fill(value);

export function counting(first: number, length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let row = 0; row < length; row++) numbers[row] = first + row;
  return numbers;
}

export function lengthsOf(startNs: Float64Array, endNs: Float64Array): Float64Array {
  const lengthNs = new Float64Array(endNs.length);
  for (let row = 0; row < lengthNs.length; row++) lengthNs[row] = endNs[row] - startNs[row];
  return lengthNs;
}

export const laneColumns = ({ lanes }: Trace, lane: number, length: number): Record<'lane' | 'rank', Int32Array> => ({
  lane: repeated(lane, length),
  rank: repeated(lanes[lane].rank, length),
});

export function intervalColumns(
  startNs: Float64Array,
  endNs: Float64Array,
): Record<'start_ns' | 'end_ns' | 'dur_ns', Float64Array> {
  return { start_ns: startNs, end_ns: endNs, dur_ns: lengthsOf(startNs, endNs) };
}

export function iterationColumns(
  { boundariesNs = [] }: TableChoice,
  timesNs: Float64Array,
): Record<'loop' | 'iteration', Int32Array> {
  const [loop, iteration] = [repeated(NONE, timesNs.length), repeated(NONE, timesNs.length)];
  const loopStartsNs = boundariesNs.map(([startNs]) => startNs);
  for (let row = 0; row < timesNs.length; row++) {
    const loopsBegun = firstAbove(loopStartsNs, timesNs[row]);
    if (loopsBegun === 0) continue;
    const boundaries = boundariesNs[loopsBegun - 1];
    if (!(timesNs[row] < boundaries[boundaries.length - 1])) continue;
    loop[row] = loopsBegun;
    // Rows mostly come in time order, so it is the iteration of the row before, or the next.
    const near = row > 0 && loop[row - 1] === loopsBegun ? iteration[row - 1] : 0;
    const isNear = near > 0 && boundaries[near - 1] <= timesNs[row] && timesNs[row] < boundaries[near + 1];
    iteration[row] = isNear ? near + Number(boundaries[near] <= timesNs[row]) : firstAbove(boundaries, timesNs[row]);
  }
  return { loop, iteration };
}

/** Each text once, as other programs expect of a dictionary; and a way from rows of `texts` to labels. */
export function labelling(texts: readonly string[]): (rows: ArrayLike<number>) => Labels {
  const distinct = new Map<string, number>();
  const places = Int32Array.from(texts, (text) => distinct.get(text) ?? distinct.set(text, distinct.size).size - 1);
  const unique = [...distinct.keys()];
  return (rows) => {
    const labels = new Int32Array(rows.length);
    for (let row = 0; row < rows.length; row++) labels[row] = rows[row] < 0 ? NONE : places[rows[row]];
    return { texts: unique, rows: labels };
  };
}

const EVERYTHING = [{ startNs: Number.NEGATIVE_INFINITY, endNs: Number.POSITIVE_INFINITY }];

/** The last instant of the trace is in a range that ends there. */
export function rangesOf(trace: Trace, { scope }: TableChoice): TimeRange[] {
  if (!scope?.ranges) return EVERYTHING;
  return scopeRanges(trace, scope).map((range) => ({ ...range, endNs: instantLimit(trace, range) }));
}

export const reaches = (ranges: TimeRange[], startNs: number, endNs: number): boolean =>
  ranges.some((range) => startNs < range.endNs && (endNs > range.startNs || startNs >= range.startNs));

export function* inPieces(first: number, end: number): Generator<Run> {
  for (; first < end; first += MOST_PIECE_ROWS) yield [first, Math.min(end, first + MOST_PIECE_ROWS)];
}

/** Of sorted intervals that do not overlap, those that reach into the ranges, each once. */
export function* sortedRuns(
  ranges: TimeRange[],
  startNs: Float64Array,
  endNs: Float64Array,
  first = 0,
  end = startNs.length,
): Generator<Run> {
  for (const range of ranges) {
    const from = Math.min(
      firstAbove(endNs, range.startNs, first, end),
      firstAtLeast(startNs, range.startNs, first, end),
    );
    first = firstAtLeast(startNs, range.endNs, from, end);
    yield* inPieces(from, first);
  }
}

/** The rows that are kept, in pieces. Each piece is a way to take them from a column. */
export function* keptRows(
  count: number,
  keeps: (row: number) => boolean,
): Generator<<Column extends Int32Array | Float64Array | Uint8Array>(column: Column) => Column> {
  for (const [first, end] of inPieces(0, count)) {
    const kept = counting(first, end - first).filter(keeps);
    if (kept.length === 0) continue;
    const isAll = kept.length === end - first;
    yield (column) =>
      (isAll
        ? column.subarray(first, end)
        : column.subarray(0, kept.length).map((_, row) => column[kept[row]])) as typeof column;
  }
}
