/** What the iterations of one loop are like, side by side and laid over one another. */
import type { TimeRange } from '../../model/scope';

export interface IterationsRequest {
  /** A loop's `boundariesNs`. */
  boundariesNs: Float64Array;
  /** By default all that have any activity. */
  lanes?: number[];
}

/** Time computing, time in MPI, or a counter (`IPC` among them): its increase, or its mean if it is a level. */
export type IterationMeasure = 'compute' | 'mpi' | { counter: number };

/** Lanes down, iterations across. Where there are too many of either, neighbours are averaged. */
export interface IterationMap {
  /** By row, the lanes that it stands for. */
  rows: number[][];
  /** By column its first iteration, with one more entry for the end. */
  columnStarts: Int32Array;
  /** Row after row, for one lane and one iteration; NaN where there is no value. */
  values: Float32Array;
}

/** All iterations laid over one. Each is stretched to the same width, and the first column is where each starts. */
export interface Fold {
  /** By row, the lanes that it stands for. */
  rows: number[][];
  columns: number;
  /** How many iterations were laid over one another: all, or an even spread of them. */
  iterations: number;
  /** The places in `CATEGORIES` of those that occur. */
  categories: number[];
  /** By row, column and entry of `categories`: the share of the iterations that are in it at that point. */
  shares: Float32Array;
  /** By row and column: the name that most iterations are in at that point (or `NONE`), and the share that are. */
  typicalName: Int32Array;
  agreement: Float32Array;
}

export interface Difference {
  name: number;
  /** More (or, if negative, less) time on top than in a typical iteration, as a mean over `lanes`. */
  extraNs: number;
  /** Calls more or fewer, likewise. */
  extraCalls: number;
  /** The lanes that account for most of it, worst first, and how many there are in all if the list is cut short. */
  lanes: number[];
  laneCount: number;
}

export interface UnusualIteration extends TimeRange {
  /** From 0. */
  iteration: number;
  /** The duration of its neighbours, so that drift makes nothing unusual. */
  typicalNs: number;
  hasFlush: boolean;
  /** Largest first. A cause (more computation, I/O) comes before the waiting that it leads to. */
  differences: Difference[];
}

export interface UnusualIterations {
  total: number;
  /** The most unusual, most first. */
  listed: UnusualIteration[];
}
