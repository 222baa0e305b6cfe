/**
 * The controlled logical clock, for clocks that no line corrects. It moves clocks and not lanes, so that lanes which share
 * one keep their order among themselves.
 */
import { stage, type Task } from '../task';
import { buckets, sortBy } from './buckets';
import { Correction, corrected, type Knots } from './correction';
import { earliestEffect, latestCause, type Pair } from './orders';
import type { Problem } from './problem';
import { Replay } from './replay';

/** A jump is spread over the time before it, which it stretches by at most this share where no cause is in the way. */
const STRETCH = 0.01;

export interface LogicalClock {
  corrections: Correction[];
  /** By clock: the furthest that a time moved from its line. */
  largestShiftNs: Float64Array;
  /** They are marked as dropped in the problem. */
  wrong: Pair[];
}

/** By end, how late it may become: a cause must not pass its effects, which themselves only move later. */
function limitsOf({ orders, dropped }: Problem, newNs: Float64Array): Float64Array {
  const limitNs = new Float64Array(newNs.length).fill(Infinity);
  for (let order = 0; order < orders.count; order++) {
    if (dropped[order]) continue;
    const ns = newNs[earliestEffect(orders, newNs, order)];
    for (let end = orders.first[order]; end < orders.firstEffect[order]; end++) limitNs[end] = ns;
  }
  return limitNs;
}

/** The backward pass over one clock's ends, which are sorted by time. */
function smooth(
  ends: Int32Array,
  recordedNs: Float64Array,
  lineNs: Float64Array,
  newNs: Float64Array,
  limitNs: Float64Array,
): Knots {
  const [fromNs, toNs] = [new Float64Array(ends.length), new Float64Array(ends.length)];
  let knot = ends.length;
  for (let at = ends.length - 1, later = -1; at >= 0; ) {
    const end = ends[at];
    let mostNs = later < 0 ? -Infinity : toNs[knot] - (1 + STRETCH) * (lineNs[later] - lineNs[end]);
    for (; at >= 0 && recordedNs[ends[at]] === recordedNs[end]; at--) mostNs = Math.min(mostNs, limitNs[ends[at]]);
    fromNs[--knot] = recordedNs[end];
    toNs[knot] = Math.max(newNs[end], mostNs);
    later = end;
  }
  return { fromNs: fromNs.subarray(knot), toNs: toNs.subarray(knot) };
}

function largestShift({ fromNs, toNs }: Knots, line: Correction): number {
  let most = 0;
  for (let knot = 0; knot < toNs.length; knot++) most = Math.max(most, toNs[knot] - line.onLine(fromNs[knot]));
  return most;
}

/** Causes that went ahead within one instant may have been moved again since. */
function dropViolated({ orders, dropped }: Problem, newNs: Float64Array, wrong: Pair[]): void {
  for (let order = 0; order < orders.count; order++) {
    const cause = latestCause(orders, newNs, order);
    const effect = earliestEffect(orders, newNs, order);
    if (dropped[order] || newNs[cause] <= newNs[effect]) continue;
    dropped[order] = 1;
    wrong.push({ order, cause, effect });
  }
}

/** `lines` are by clock: the best that offsets and drift can do. */
export function* logicalClock(problem: Problem, lines: Correction[]): Task<LogicalClock> {
  const { orders, clock, clockCount } = problem;
  const lineNs = corrected(lines, clock, orders.ns);
  const byClock = buckets(clock, clockCount);
  const endsOf = (each: number) => byClock.rows.subarray(byClock.first[each], byClock.first[each + 1]);
  for (let each = 0; each < clockCount; each++) {
    sortBy(endsOf(each), orders.ns);
    yield (0.3 * each) / clockCount;
  }
  const replay = new Replay(problem, byClock, lineNs);
  yield* stage(replay.run(), 0.3, 0.8);
  const { newNs, wrong } = replay;
  dropViolated(problem, newNs, wrong);

  const limitNs = limitsOf(problem, newNs);
  const result: LogicalClock = { corrections: [...lines], largestShiftNs: new Float64Array(clockCount), wrong };
  for (const [each, line] of lines.entries()) {
    const knots = smooth(endsOf(each), orders.ns, lineNs, newNs, limitNs);
    const shiftNs = largestShift(knots, line);
    result.largestShiftNs[each] = shiftNs;
    if (shiftNs > 0) result.corrections[each] = new Correction(line.offsetNs, line.rate, knots);
    yield 0.8 + (0.2 * each) / clockCount;
  }
  return result;
}
