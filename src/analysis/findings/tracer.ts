/** Time that the program stood still because the tracer was writing its buffers. */
import { laneActivity, Sweep } from '../../model/activity';
import { formatCount } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { formatDuration } from '../../model/time';
import { NONE, type Trace } from '../../model/trace';
import type { LaneFlush } from '../iterations/flushed';
import { median } from '../iterations/robust';
import { consecutiveRuns, nearest } from '../iterations/sampling';
import { type Inquiry, LEAST_SHARE, timeWithin } from './finder';
import type { Finding } from './finding';
import { iterationRange, type LoopStudy } from './loopStudy';
import { laneNames } from './wording';

/** Less of the run than this, after a flush, is the program exiting, whatever it does. */
const EXIT_SHARE = 0.005;
/** Flushed iterations are set against this many ordinary ones on each side. */
const REFERENCE_REACH = 3;

/**
 * Where a lane's flushes at exit begin: those after which it does next to nothing, or only computes, in no new call and
 * for less time than the flush took, as the tracer does when it cleans up. It yields 0.
 */
function* exitStartNs(trace: Trace, lane: number, flushes: LaneFlush[]): Task<number> {
  const surface = laneActivity(trace, lane);
  const isCallSpan = (span: number) => surface.stack.some(({ first, end }) => first <= span && span < end);
  let workNs = 0;
  let hasCalled = false;
  let toNs = trace.durationNs;
  for (const { startNs, endNs } of flushes.toSorted((a, b) => b.startNs - a.startNs)) {
    const sweep = new Sweep(surface, endNs, toNs);
    for (let segments = 0; sweep.next(); segments++) {
      if (segments % SPANS_PER_SLICE === 0) yield 0;
      const category = sweep.name === NONE ? 'idle' : trace.names[sweep.name].category;
      if (category === 'idle' || category === 'overhead') continue;
      workNs += sweep.endNs - sweep.startNs;
      hasCalled ||= category !== 'compute' || (isCallSpan(sweep.span) && surface.spans.startNs[sweep.span] >= endNs);
      if (workNs > EXIT_SHARE * trace.durationNs && (hasCalled || workNs > endNs - startNs)) return toNs;
    }
    toNs = startNs;
  }
  return toNs;
}

/** Those in the scope, in time order, but for each lane's flushes at exit. */
function* disturbingFlushes({ trace, flushes, ranges }: Inquiry): Task<LaneFlush[]> {
  const byLane = new Map<number, LaneFlush[]>();
  for (const flush of flushes) {
    if (!byLane.has(flush.lane)) byLane.set(flush.lane, []);
    byLane.get(flush.lane)?.push(flush);
  }
  const disturbing: LaneFlush[][] = [];
  for (const [lane, own] of byLane) {
    const exitNs = yield* exitStartNs(trace, lane, own);
    disturbing.push(own.filter((flush) => flush.startNs < exitNs && timeWithin(ranges, flush) > 0));
  }
  return disturbing.flat().sort((a, b) => a.startNs - b.startNs);
}

/** Gives the time within a range in which any of `flushes`, which are in time order, goes on. */
function flushTimer(flushes: TimeRange[]): (range: TimeRange) => number {
  const merged: TimeRange[] = [];
  for (const { startNs, endNs } of flushes) {
    const last = merged.at(-1);
    if (last && startNs <= last.endNs) last.endNs = Math.max(last.endNs, endNs);
    else merged.push({ startNs, endNs });
  }
  const starts = merged.map(({ startNs }) => startNs);
  return (range) => {
    const near = merged.slice(Math.max(0, firstAbove(starts, range.startNs) - 1), firstAbove(starts, range.endNs));
    return timeWithin(near, range);
  };
}

/** The flush time that made no iteration longer, as when a rank flushes while it would have waited. */
function hiddenNs({ loop, flushed, ordinary, pace }: LoopStudy, flushNs: (range: TimeRange) => number): number {
  if (ordinary.length === 0) return 0;
  return consecutiveRuns(flushed).reduce((sum, { first, end }) => {
    const range = iterationRange(loop, first, end - 1);
    const usualNs = median(Float64Array.from(nearest(ordinary, first, REFERENCE_REACH), (i) => pace.durationNs[i]));
    const delayNs = Math.max(0, range.endNs - range.startNs - (end - first) * usualNs);
    return sum + Math.max(0, flushNs(range) - delayNs);
  }, 0);
}

export function* findTracerLoss(inquiry: Inquiry): Task<Finding[]> {
  const { trace, ranges, runNs, loops } = inquiry;
  const flushes = yield* disturbingFlushes(inquiry);
  if (flushes.length === 0) return [];
  const flushNs = flushTimer(flushes);
  const lostNs =
    ranges.reduce((sum, range) => sum + flushNs(range), 0) -
    loops.reduce((sum, study) => sum + hiddenNs(study, flushNs), 0);
  if (lostNs < LEAST_SHARE * runNs) return [];
  const { lane, startNs, endNs } = flushes.reduce((a, b) => (b.endNs - b.startNs > a.endNs - a.startNs ? b : a));
  const longestNs = endNs - startNs;
  const where = laneNames(trace, [lane]);
  const evidence =
    flushes.length === 1
      ? `One flush of its buffer, on ${where}, delays the program by ${formatDuration(lostNs)}.`
      : `${formatCount(flushes.length)} flushes of its buffers delay the program by ${formatDuration(lostNs)}; the longest takes ${formatDuration(longestNs)}, on ${where}.`;
  return [
    {
      id: 'tracer',
      title: 'The tracer stalls the run',
      share: lostNs / runNs,
      evidence,
      advice: 'An untraced run does not lose this time. Record again with a larger trace buffer, or with fewer events.',
      view: {
        label: flushes.length === 1 ? 'Show the flush' : 'Show the longest flush',
        window: { startNs: Math.max(0, startNs - longestNs), endNs: Math.min(trace.durationNs, endNs + longestNs) },
        range: { startNs, endNs },
        lanes: [lane],
      },
    },
  ];
}
