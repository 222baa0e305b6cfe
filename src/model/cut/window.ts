import { instantLimit, scopeRanges, type TimeRange } from '../scope';
import { formatDuration, formatInstant } from '../time';
import type { Trace } from '../trace';
import { NO_TIME_AXIS } from '../traffic';

export interface CutWindow extends TimeRange {
  /** Instants from here on are outside. */
  limitNs: number;
}

/**
 * What a cut of `range` covers. The origin is a whole nanosecond, so the start is rounded down; and the end with it, so
 * that a call which starts at a boundary stays on its side.
 */
export function cutWindow(trace: Pick<Trace, 'durationNs' | 'timeAxis' | 'excerpt'>, range: TimeRange): CutWindow {
  const { durationNs } = trace;
  if (trace.timeAxis === 'none' && (range.startNs > 0 || range.endNs > 0)) {
    throw new Error(`${NO_TIME_AXIS}, so it can only be saved whole.`);
  }
  const rounded = {
    startNs: Math.floor(range.startNs),
    endNs: range.endNs >= durationNs ? durationNs : Math.floor(range.endNs),
  };
  const isWhole = rounded.startNs <= 0 && rounded.endNs === durationNs;
  const [inside] = scopeRanges(trace, isWhole ? {} : { ranges: [rounded] });
  if (!inside) throw holdsNothing(trace);
  return { ...inside, startNs: Math.floor(inside.startNs), limitNs: instantLimit(trace, inside) };
}

export function holdsNothing({ durationNs, excerpt }: Pick<Trace, 'durationNs' | 'excerpt'>): Error {
  if (!excerpt) return new Error(`The window holds none of the trace, which lasts ${formatDuration(durationNs)}.`);
  const [from, to] = [excerpt.startNs, excerpt.endNs].map((ns) => formatInstant(ns));
  return new Error(`The window holds none of this excerpt, which goes from ${from} to ${to} of its run.`);
}
