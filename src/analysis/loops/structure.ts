/** The loops of a run: what the Structure row, the iteration views, the findings and the cutter all start from. */
import type { Category } from '../../model/category';
import type { Scope, TimeRange } from '../../model/scope';
import type { SignalKind } from '../phases/phaseResult';

export const LOOP_METHODS = ['auto', 'sequence', 'signal', 'published'] as const;

/** `auto` takes the steps that the program marked, or else boundaries from the call sequence, or else the signal. */
export type LoopMethod = (typeof LOOP_METHODS)[number];

/** The user's word on what an iteration is. */
export type LoopOverride =
  /** Each span of this name on the lane starts one; with `site`, only those called from there. */
  | { kind: 'span'; lane: number; name: number; site?: number }
  /** Each event of this name on the lane starts one. */
  | { kind: 'event'; lane: number; name: string }
  /** The period is about this long. */
  | { kind: 'period'; periodNs: number };

export interface StructureRequest {
  scope: Scope;
  method?: LoopMethod;
  /** For the published method. */
  signal?: SignalKind;
  override?: LoopOverride;
}

/** Whole iterations, free of flushes, that stand for their loop. */
export interface Representative extends TimeRange {
  /** From 0. */
  firstIteration: number;
  iterations: number;
  /** Their mean duration over the loop's, less one. Flushes are left out of the loop's. */
  durationError: number;
  /** Each category's share of the lanes' time, here and in the whole loop. */
  shares: { category: Category; part: number; loop: number }[];
  /** The spans that start in it, and their share of the loop's. */
  spans: number;
  shareOfSpans: number;
}

export interface Loop extends TimeRange {
  iterations: number;
  /** The median iteration. */
  periodNs: number;
  /** Where each iteration starts, and where the last one ends: from `startNs` to `endNs`. */
  boundariesNs: Float64Array;
  method: Exclude<LoopMethod, 'auto'> | 'user' | 'steps';
  /** From 0 to 1. */
  confidence: number;
  /** One sentence on how the boundaries were found. */
  evidence: string;
  /** Slower rhythms, in iterations: a checkpoint every 50. */
  rhythms: number[];
  representative: Representative;
  /** The loops within the first representative iteration. */
  inner: Loop[];
}

/** A stretch outside every loop. */
export interface Phase extends TimeRange {
  kind: 'start-up' | 'between' | 'wind-down';
}

export interface Structure {
  /** Outermost loops in time order, not overlapping. None means that there is no periodic structure. */
  loops: Loop[];
  /** Empty if there is no loop. */
  phases: Phase[];
  /** The tracer's flushes, merged over all lanes. */
  flushes: TimeRange[];
  /** If there is no loop, one sentence on what was tried. */
  reason?: string;
}
