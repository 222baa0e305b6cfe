import type { Trace } from './trace';

/** From `startNs` up to, but without, `endNs`. */
export interface TimeRange {
  startNs: number;
  endNs: number;
}

/** The part of a trace that a question is about. What is left out is not restricted, but for lanes that repeat others. */
export interface Scope {
  /** In order, and not overlapping. */
  ranges?: TimeRange[];
  lanes?: number[];
  communicator?: number;
}

/** The scope's ranges, cut to the trace, or to what an excerpt covers. */
export function scopeRanges(trace: Pick<Trace, 'durationNs' | 'excerpt'>, { ranges }: Scope): TimeRange[] {
  const { startNs: fromNs = 0, endNs: toNs = trace.durationNs } = trace.excerpt ?? {};
  if (!ranges) return [{ startNs: fromNs, endNs: toNs }];
  return ranges
    .map(({ startNs, endNs }) => ({ startNs: Math.max(fromNs, startNs), endNs: Math.min(toNs, endNs) }))
    .filter(({ startNs, endNs }) => startNs < endNs);
}

export function scopeLanes({ lanes }: Pick<Trace, 'lanes'>, scope: Scope): number[] {
  return scope.lanes ?? [...lanes.keys()].filter((lane) => !lanes[lane].repeats);
}

export const totalNs = (ranges: TimeRange[]): number => ranges.reduce((sum, r) => sum + r.endNs - r.startNs, 0);

/** The bound below which an instant belongs to `range`. The trace's last instant belongs to a range that ends there. */
export function instantLimit({ durationNs }: Pick<Trace, 'durationNs'>, range: TimeRange): number {
  return range.endNs >= durationNs ? Number.POSITIVE_INFINITY : range.endNs;
}

/** In order, with those that touch or overlap as one. */
export function joinRanges(ranges: TimeRange[]): TimeRange[] {
  const joined: TimeRange[] = [];
  for (const { startNs, endNs } of ranges.toSorted((a, b) => a.startNs - b.startNs)) {
    const last = joined.at(-1);
    if (last && startNs <= last.endNs) last.endNs = Math.max(last.endNs, endNs);
    else joined.push({ startNs, endNs });
  }
  return joined;
}
