/**
 * A cell is one pixel's worth of one row: 2^level nanoseconds, aligned to time 0 so that cells stay put while the view
 * pans. It packs the name and the category that fill most of it, which need not belong together. 0 is an empty cell.
 */

/** One span covers the whole cell. */
export const SOLID = 1;
/** And that span starts exactly where the cell does. */
export const STARTS = 2;
export const FULL_COVERAGE = 3;

/** What a search marks a cell with, beside it. In a row of events, 1 is any other event. */
export const MATCHING_SPAN = 1;
export const MATCHING_EVENT = 2;

/** `coverage` is the quarter, 0 to 3, in which the share of the cell that holds any span falls. */
export const packCell = (name: number, category: number, coverage: number): number =>
  ((name + 1) << 8) | (category << 4) | (coverage << 2);

export const cellName = (cell: number): number => (cell >>> 8) - 1;
export const cellCategory = (cell: number): number => (cell >>> 4) & 15;
export const cellCoverage = (cell: number): number => (cell >>> 2) & 3;

/** Cells `firstCell` to `firstCell + cellCount` of one level. */
export interface CellRange {
  level: number;
  firstCell: number;
  cellCount: number;
}

/** The level whose cells come closest to a pixel, short of cells too fine for a float64 to number. */
export function levelFor(nsPerPixel: number, endNs: number): number {
  return Math.max(Math.round(Math.log2(nsPerPixel)), Math.ceil(Math.log2(endNs + 1)) - 51);
}
