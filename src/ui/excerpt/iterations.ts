import { useMemo } from 'react';
import type { Loop, TraceInfo } from '../../engine/api';
import { coverage, coveredIterations } from '../../model/excerpt';
import { formatCount } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import { useTrace } from '../state/store';
import { formatDuration } from '../state/times';

export interface HeldIterations {
  /** From 0. */
  first: number;
  /** Absent if there is none. */
  boundariesNs?: Float64Array;
}

/** The iterations of a loop that the trace has the records of: all, unless it is an excerpt. */
export function useHeldIterations({ boundariesNs }: Loop): HeldIterations {
  const { info } = useTrace();
  return useMemo(() => {
    if (!info.excerpt) return { first: 0, boundariesNs };
    const { first, end } = coveredIterations(info, boundariesNs);
    return { first, boundariesNs: first < end ? boundariesNs.slice(first, end + 1) : undefined };
  }, [info, boundariesNs]);
}

/** Over how many iterations the digest has averaged a loop's durations. */
export const useAveragedOver = (loop: number): number => useTrace().info.excerpt?.digest.loops[loop]?.every ?? 1;

export function describeIterationTime(info: TraceInfo, loop: number, range: TimeRange): string {
  const every = coverage(info, range) === 'all' ? undefined : info.excerpt?.digest.loops[loop]?.every;
  return formatDuration(range.endNs - range.startNs) + (every ? `, as the mean of ${formatCount(every)}` : '');
}

export const NO_WHOLE_ITERATION = 'This excerpt holds no whole iteration of the loop.';
