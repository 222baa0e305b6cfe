import type { LoopMethod, Structure } from '../../analysis/loops/structure';
import type { Matrix } from '../../analysis/matrix/matrix';
import type { ProfileRow } from '../../analysis/profile/profile';
import type { Summary } from '../../analysis/summary/summary';
import type { Surveyed } from '../../analysis/survey/survey';
import type { Plan } from '../../formats/reader';
import type { Diagnostic } from '../../model/diagnostics';
import type { TimeRange } from '../../model/scope';

/** All but the first two apply only to a trace that is streamed. */
export interface StreamOptions {
  /** A trace that would take more is streamed, or refused if its format cannot be. Without it, any is loaded whole. */
  memoryBytes?: number;
  /** Refuse a trace that could be streamed, with these sentences on why and what to do. */
  whyWhole?: string;
  /** Stream it even if it is within the budget. */
  mustStream?: boolean;
  /** What to open; by default the representative iterations. With `none` the input is read only once. */
  window?: TimeRange | 'none';
  /** Whose representative iterations, from 1; by default the loop that covers most time. */
  loop?: number;
  loopMethod?: LoopMethod;
  /** Where to look for loops, if not in the whole run. */
  loopsIn?: TimeRange;
  /** How far past the window's edges messages and collectives are followed. By default it suits the budget. */
  marginNs?: number;
}

/** What is known of the whole of a streamed trace. */
export interface Streamed {
  memoryBytes: number;
  /** An estimate of what loading it whole would take. */
  neededBytes: number;
  summary: Summary;
  profile: ProfileRow[];
  matrix: Matrix;
  structure: Structure;
  /** As in a digest. */
  eachRank: boolean;
  /** The lanes that loops were found on. */
  sampledLanes: number[];
  /** Where they were looked for, if not in the whole run. */
  loopsIn?: TimeRange;
  /** They were not looked for as far as was asked, since even one lane was too long to keep. */
  isLoopSearchCut: boolean;
  /** About the longest window that fits the budget. */
  longestWindowNs: number;
}

/** What the store keeps of a streamed trace, to open any window of it. */
export interface Stream {
  plan: Plan<unknown, unknown>;
  surveyed: Surveyed;
  /** Its profile has the dictionary's names. */
  whole: Streamed;
  diagnostics: Diagnostic[];
}
