/** Compute bursts: the stretches in which a thread computes, between two calls of MPI or of the threads' runtime. */
import type { Scope, TimeRange } from '../../model/scope';
import type { CellRange } from '../lod/cells';

/** A burst's duration, a counter's row, or `IPC`. */
export type BurstMeasure = 'duration' | number;

/** Both ends belong to it. */
export interface ValueRange {
  low: number;
  high: number;
}

/** Chooses bursts by their value and, if it names any, their lanes. */
export interface BurstBrush extends ValueRange {
  lanes?: number[];
}

export interface BurstAxis extends ValueRange {
  log: boolean;
}

export interface BurstsRequest {
  scope: Scope;
  measure: BurstMeasure;
  weight: 'time' | 'count';
  /** By default the axis spans nearly all the weight, and its end bins hold the rest. With this, the rest is left out. */
  zoom?: ValueRange;
  brush?: BurstBrush;
}

export interface BurstTotal {
  count: number;
  ns: number;
}

export interface Bursts {
  axis: BurstAxis;
  /** The axis, widened to the values that its end bins hold. */
  extent: ValueRange;
  /** The lanes of each row. */
  rows: number[][];
  /** Row after row, `BURST_BINS` each. The time is that within the scope. */
  counts: Uint32Array;
  timeNs: Float64Array;
  all: BurstTotal;
  /** Those for which the counter was not read. */
  unmeasured: BurstTotal;
  /** Those that the brush chooses. `mean` is weighted by time. */
  lit?: BurstTotal & { mean: number; longest?: TimeRange & { lane: number } };
}

export const BURST_BINS = 128;

/** From 0 at the axis's low end to 1 at its high end. */
export function fractionOn({ low, high, log }: BurstAxis): (value: number) => number {
  const perUnit = 1 / (log ? Math.log(high / low) : high - low);
  return log ? (value) => (value > 0 ? Math.log(value / low) * perUnit : -1) : (value) => (value - low) * perUnit;
}

export const valueOn = ({ low, high, log }: BurstAxis, fraction: number): number =>
  log ? low * (high / low) ** fraction : low + (high - low) * fraction;

export interface BurstCellsRequest extends CellRange {
  /** The lanes of each row of the screen. */
  strips: number[][];
  measure: BurstMeasure;
  brush?: BurstBrush;
}

/** Strip after strip. A cell shows the burst that fills most of it; any that the brush chooses comes before the others. */
export interface BurstCells {
  /** NaN if the burst has none. */
  values: Float32Array;
  /** 0 for a cell without a burst. */
  flags: Uint8Array;
}

export const HAS_BURST = 1;
export const IS_LIT = 2;
/** Bursts fill little of the cell. */
export const IS_SPARSE = 4;
/** The burst shown is long enough to be told from the one before, and this is its first cell. */
export const IS_FIRST = 8;
