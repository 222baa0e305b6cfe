/** What the wake path gives. The page imports this file, so it must stay free of the analysis itself. */
import type { TimeRange } from '../../model/scope';

/**
 * What a thread on the path is doing. From `timer` to `blocked` it sleeps, and the path ends in what woke it: with
 * `blocked`, the trace does not show that.
 */
export const STEP_KINDS = [
  'running',
  'runnable',
  'timer',
  'disk',
  'network',
  'interrupt',
  'blocked',
  'exited',
  'unknown',
] as const;

export type StepKind = (typeof STEP_KINDS)[number];

export interface Step {
  lane: number;
  kind: StepKind;
  /** With `interrupt`, its name; else `NONE`. */
  interrupt: number;
  /** The name of the system call that the thread sleeps in, or `NONE`. */
  call: number;
}

export interface StepTotal extends Step {
  ns: number;
  count: number;
  longest: TimeRange;
}

/** In time order. Piece `i` lasts from `edgesNs[i]` to `edgesNs[i + 1]`, so they leave no gap. */
export interface Pieces {
  edgesNs: Float64Array;
  /** A row of `steps`. */
  step: Int32Array;
  /** Above 1, it stands for so many short pieces, and its step is the one that fills most of it. */
  joined: Int32Array;
}

export interface WakePath extends TimeRange {
  lane: number;
  /** Every distinct step with its exact total, the largest first. */
  steps: StepTotal[];
  pieces: Pieces;
  /** Before any were joined. */
  pieceCount: number;
  /** Stretches in which the host lost records that the path may rest on. */
  losses: number;
  firstLoss?: TimeRange;
}

export interface ThreadWaits {
  lane: number;
  /** From its first known state to its exit, within the scope. */
  life: TimeRange;
  runningNs: number;
  /** Blocked or runnable, in waits that ended. */
  waitingNs: number;
  /** The longest first. `call` is as in a `Step`. */
  longest: (TimeRange & { call: number })[];
}

export interface PathRequest extends TimeRange {
  lane: number;
  mostPieces?: number;
}
