/**
 * An excerpt is a part of a run that keeps the run's time axis, title and lanes, so that a view or a finding means the
 * same in both. Outside its range it has only a margin: the rest of the spans that cross an edge, and the calls at the
 * other ends of their messages and collectives. `scopeRanges` keeps every question inside the range.
 */
import type { TimeRange } from './scope';

/**
 * What an excerpt knows of its whole run. It is stored as JSON in links and files, so it is frozen: fields may be added
 * if a reader can do without them, and words (categories, methods, panels) are text that a reader may not know.
 * `docs/excerpts.md` describes it.
 */
export interface Digest {
  v: 1;
  counts: [spans: number, messages: number, collectives: number, counterSamples: number, events: number];
  /** By category: one digit of base 36 for each column of the run. A `z` stands for `peak` lanes. */
  overview: Record<string, string>;
  peak: number;
  loops: DigestLoop[];
  /** Where loops and findings were looked for, if not in the whole run. */
  within?: DigestRange;
  /** Why there is no loop. */
  reason?: string;
  findings: DigestFinding[];
  /** How many findings were left out, to save room. */
  more?: number;
  /** The lane on which the run's critical path leaves the range. It depends on all that follows. */
  path?: number;
  /** The tracer counts a collective's bytes once for each rank. A few calls may not show that. */
  eachRank?: boolean;
  /** The run was too large to hold, so no findings were looked for. */
  streamed?: boolean;
}

export type DigestRange = [startNs: number, lengthNs: number];

export interface DigestLoop {
  iterations: number;
  period: number;
  /** The first boundary. */
  start: number;
  /** From it to every `every`-th boundary and to the last, each from the one before, in units of `unit` nanoseconds. */
  steps: number[];
  unit: number;
  every?: number;
  /** The number of the first boundary in the excerpt's range, and the true times from that one on. */
  exact?: number[];
  method: string;
  confidence: number;
  evidence: string;
  rhythms?: number[];
  /** The representative iterations. */
  part: [first: number, iterations: number, durationError: number, spans: number, shareOfSpans: number];
  /** Their times, if they do not start and end on boundaries. */
  partAt?: DigestRange;
  /** By category: its share of them, and of the loop. */
  shares: Record<string, [part: number, loop: number]>;
  inner?: DigestLoop[];
}

export interface DigestFinding {
  id: string;
  title: string;
  share?: number;
  evidence: string;
  advice?: string;
  label: string;
  window: DigestRange;
  range?: DigestRange;
  cut?: DigestRange;
  lanes?: number[];
  panel?: string;
  system?: string;
  latency?: string;
  loop?: number;
  settings?: Record<string, string[]>;
}

/** What can be left out and change a figure. `lanes` are those of no rank that was left out, and `times` are rounded. */
export type Lack = 'ranks' | 'lanes' | 'depth' | 'times' | 'events';

export interface Excerpt extends TimeRange {
  /** Phrases for the user: "ranks 8 to 63". Lanes that were left out keep their place, and have no record. */
  leftOut: string[];
  /** The same for programs: each is a `Lack`, or a word of a later version. */
  lacks?: string[];
  /** The engine checks it as a trace opens, so a reader need not. */
  digest: Digest;
}

/** The time that a trace has all the records of. */
export const coveredRange = ({ durationNs, excerpt }: { durationNs: number; excerpt?: TimeRange }): TimeRange => ({
  startNs: excerpt?.startNs ?? 0,
  endNs: excerpt?.endNs ?? durationNs,
});

/** Rounded times may move an edge by a little, and the stretch is still taken to be there. */
const SLACK = 0.02;

/** How much of a stretch of the run a trace has. */
export function coverage({ excerpt }: { excerpt?: TimeRange }, { startNs, endNs }: TimeRange): 'all' | 'some' | 'none' {
  if (!excerpt) return 'all';
  const insideNs = Math.min(endNs, excerpt.endNs) - Math.max(startNs, excerpt.startNs);
  if (insideNs >= (1 - SLACK) * (endNs - startNs)) return 'all';
  return insideNs > SLACK * Math.min(endNs - startNs, excerpt.endNs - excerpt.startNs) ? 'some' : 'none';
}

/** The iterations, from `first` up to `end`, that a trace has whole. */
export function coveredIterations(
  trace: { excerpt?: TimeRange },
  boundariesNs: ArrayLike<number>,
): { first: number; end: number } {
  const count = boundariesNs.length - 1;
  if (!trace.excerpt) return { first: 0, end: count };
  const has = (at: number) => coverage(trace, { startNs: boundariesNs[at], endNs: boundariesNs[at + 1] }) === 'all';
  let first = 0;
  while (first < count && !has(first)) first++;
  let end = first;
  while (end < count && has(end)) end++;
  return { first, end };
}
