/** What a step costs at both sizes, and whether that is too much. */

export interface Growth {
  step: string;
  /** Small, then large. */
  cpuMs: [number, number];
  peakBytes: [number, number];
}

export interface TenfoldReport {
  /** Of the large trace. */
  scanMs: number;
  /** Reading comes first. */
  steps: Growth[];
}

export const MOST_GROWTH = 12;

/** A step that stays below these at the large size is lost in the clock's and the collector's noise. */
const LEAST = { cpuMs: 30, peakBytes: 16e6 };

export type Resource = keyof typeof LEAST;

export function factor(growth: Growth, resource: Resource): number | undefined {
  const [small, large] = growth[resource];
  return large < LEAST[resource] ? undefined : large / small;
}
