/** Set operations on time ranges. Lists are in order and do not overlap, unless a function says otherwise. */
import type { TimeRange } from '../../model/scope';

export const lengthNs = ({ startNs, endNs }: TimeRange): number => endNs - startNs;

export const overlap = (a: TimeRange, b: TimeRange): boolean => a.startNs < b.endNs && b.startNs < a.endNs;

export function hull(ranges: TimeRange[]): TimeRange {
  return { startNs: ranges[0]?.startNs ?? 0, endNs: ranges.at(-1)?.endNs ?? 0 };
}

/** The morphological closing: joins ranges at most `gapNs` apart. They must be sorted by start, and may overlap. */
export function closeGaps(ranges: TimeRange[], gapNs: number): TimeRange[] {
  const closed: TimeRange[] = [];
  for (const { startNs, endNs } of ranges) {
    const last = closed.at(-1);
    if (last && startNs - last.endNs <= gapNs) last.endNs = Math.max(last.endNs, endNs);
    else closed.push({ startNs, endNs });
  }
  return closed;
}

export function within(ranges: TimeRange[], { startNs, endNs }: TimeRange): TimeRange[] {
  return ranges
    .filter((range) => range.endNs > startNs && range.startNs < endNs)
    .map((range) => ({ startNs: Math.max(startNs, range.startNs), endNs: Math.min(endNs, range.endNs) }));
}

export function without(range: TimeRange, holes: TimeRange[]): TimeRange[] {
  const pieces: TimeRange[] = [];
  let startNs = range.startNs;
  for (const hole of within(holes, range)) {
    if (startNs < hole.startNs) pieces.push({ startNs, endNs: hole.startNs });
    startNs = hole.endNs;
  }
  if (startNs < range.endNs) pieces.push({ startNs, endNs: range.endNs });
  return pieces;
}

export function longest(ranges: TimeRange[]): TimeRange | undefined {
  let best: TimeRange | undefined;
  for (const range of ranges) if (!best || lengthNs(range) > lengthNs(best)) best = range;
  return best;
}

/** 0 if they do not overlap. */
export const overlapNs = (a: TimeRange, b: TimeRange): number =>
  Math.max(0, Math.min(a.endNs, b.endNs) - Math.max(a.startNs, b.startNs));
