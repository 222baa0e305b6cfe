import type { Comparison, Scaling } from '../../engine/api';

export interface Verdict {
  /** By how much the run's iteration is slower than the baseline's, as a share of that. */
  slowdown: number;
  passed: boolean;
}

/** What `strobe diff` has found. */
export interface Outcome {
  runs: { path: string; name: string }[];
  /** Each sets a run, by its place in `runs`, against the first. */
  comparisons: (Comparison & { run: number; verdict?: Verdict })[];
  scaling?: Scaling;
  limit?: number;
  warnings: string[];
}
