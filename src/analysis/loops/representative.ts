/** Chooses the few iterations that stand for a loop, and measures how well they do. */
import { CATEGORIES, COMPUTE } from '../../model/category';
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { inSlices } from './slices';
import type { Representative } from './structure';
import { spansWithin, Tally } from './tally';

/** A part is at most this share of a loop, unless that is less than two iterations. */
const LARGEST_SHARE = 0.1;
/** From this many iterations on, that share limits its time as well as its count. */
const LONG_LOOP = 50;
/** A part is lengthened until its share of compute time and its duration are this close to the loop's. */
const SHARE_TOLERANCE = 0.02;
const DURATION_TOLERANCE = 0.1;
/** Beyond this error in the share, a single iteration that does better is preferred to several. */
const WORST_SHARE_ERROR = 0.03;
/** Lengths grow by this factor, so that trying them all stays cheap. */
const GROWTH = 1.1;

/** Shares are exact up to this many spans. Beyond, a sample of this size gives them to about half a point. */
const MOST_SPANS = 1 << 18;
/** The part of a larger loop is first looked for in this many blocks of iterations, spread over it. */
const BLOCKS = 8;

/** Marks the iterations that hold a flush and, if enough are left, the next ones, in which other ranks wait for it. */
function disturbedIterations(boundariesNs: Float64Array, flushes: TimeRange[]): Uint8Array {
  const count = boundariesNs.length - 1;
  for (const after of [1, 0]) {
    const disturbed = new Uint8Array(count);
    for (const { startNs, endNs } of flushes) {
      if (endNs <= boundariesNs[0] || startNs >= boundariesNs[count]) continue;
      disturbed.fill(1, Math.max(0, firstAbove(boundariesNs, startNs) - 1), firstAtLeast(boundariesNs, endNs) + after);
    }
    if (disturbed.some((flag, i) => flag === 0 && (after === 0 || disturbed[i + 1] === 0))) return disturbed;
  }
  return new Uint8Array(count);
}

interface Part {
  first: number;
  iterations: number;
  /** Below 1 if it is within both tolerances, and below 2 if its share of compute time is. */
  error: number;
}

/** What a part should be like, and how long it may be. */
interface Target {
  computeShare: number;
  meanNs: number;
  longestNs: number;
}

function errorOf(shareOff: number, durationOff: number): number {
  const [share, duration] = [shareOff / SHARE_TOLERANCE, durationOff / DURATION_TOLERANCE];
  if (share > 1) return 1 + share;
  return duration > 1 ? 2 - 1 / duration : Math.max(share, duration);
}

const isAccurate = ({ error }: Part): boolean => error <= 1 + WORST_SHARE_ERROR / SHARE_TOLERANCE;

function* bestPart(
  { boundariesNs, leftOut, computeNs, activeNs }: Tally,
  target: Target,
  iterations: number,
): Task<Part> {
  const best: Part = { first: 0, iterations, error: Number.POSITIVE_INFINITY };
  const sums = { compute: 0, active: 0, flushed: 0 };
  yield* inSlices(0, leftOut.length, (from, to) => {
    for (let last = from; last < to; last++) {
      const first = last - iterations + 1;
      sums.compute += computeNs[last] - (first > 0 ? computeNs[first - 1] : 0);
      sums.active += activeNs[last] - (first > 0 ? activeNs[first - 1] : 0);
      sums.flushed += leftOut[last] - (first > 0 ? leftOut[first - 1] : 0);
      if (first < 0 || sums.flushed > 0) continue;
      const durationNs = boundariesNs[last + 1] - boundariesNs[first];
      if (durationNs > target.longestNs && iterations > 1) continue;
      const shareOff = Math.abs(sums.compute / (sums.active || 1) - target.computeShare);
      const error = errorOf(shareOff, Math.abs(durationNs / iterations / target.meanNs - 1));
      if (error >= best.error) continue;
      best.first = first;
      best.error = error;
    }
  });
  return best;
}

/** Two iterations; more if that helps; one if the loop has no two in a row, or if only one alone is accurate. */
function* choosePart(times: Tally, target: Target, longest = Number.POSITIVE_INFINITY): Task<Part> {
  const count = times.leftOut.length;
  let part = yield* bestPart(times, target, Math.min(2, count - 1) || 1);
  for (
    let length = 3;
    part.error > 1 && length <= Math.min(longest, LARGEST_SHARE * count);
    length = Math.ceil(length * GROWTH)
  ) {
    const longer = yield* bestPart(times, target, length);
    if (longer.error <= 1 || (part.error > 2 && longer.error < part.error)) part = longer;
  }
  if (isAccurate(part)) return part;
  const single = yield* bestPart(times, target, 1);
  return isAccurate(single) || !Number.isFinite(part.error) ? single : part;
}

/** Reads a few blocks of a large loop, and all of it only if they hold no accurate part. */
function* choosePartOfLarge(trace: Trace, lanes: number[], sampled: Tally, target: Target, spans: number): Task<Part> {
  const { boundariesNs, leftOut } = sampled;
  const count = leftOut.length;
  const size = Math.min(count, Math.max(2, Math.floor((count * MOST_SPANS) / BLOCKS / spans)));
  const blocks = Math.min(BLOCKS, Math.floor(count / size));
  const inBlocks = new Tally(trace, lanes, boundariesNs, new Uint8Array(count).fill(1));
  for (let block = 0; block < blocks; block++) {
    const from = Math.floor(((block + 0.5) * count) / blocks - size / 2);
    inBlocks.leftOut.set(leftOut.subarray(from, from + size), from);
    yield* stage(inBlocks.add(from, from + size, MOST_SPANS / BLOCKS), 0, 0);
  }
  const part = yield* choosePart(inBlocks, target, size);
  if (isAccurate(part) || (count < LONG_LOOP && Number.isFinite(part.error))) return part;
  const whole = new Tally(trace, lanes, boundariesNs, leftOut);
  yield* whole.add(0, count, Number.POSITIVE_INFINITY);
  return yield* stage(choosePart(whole, target), 1, 1);
}

/** The whole iterations nearest to a part that a method chose itself. */
function nearestPart(boundariesNs: Float64Array, meanNs: number, { startNs, endNs }: TimeRange): Part {
  const count = boundariesNs.length - 1;
  const iterations = Math.min(count, Math.max(1, Math.round((endNs - startNs) / meanNs)));
  const first = Math.min(count - iterations, Math.max(0, firstAbove(boundariesNs, startNs) - 1));
  return { first, iterations, error: 0 };
}

function meanDuration(boundariesNs: Float64Array, disturbed: Uint8Array): number {
  let [calmNs, calm] = [0, 0];
  for (let i = 0; i < disturbed.length; i++) {
    if (disturbed[i] === 1) continue;
    calmNs += boundariesNs[i + 1] - boundariesNs[i];
    calm++;
  }
  return calmNs / calm || 1;
}

export function* chooseRepresentative(
  trace: Trace,
  lanes: number[],
  boundariesNs: Float64Array,
  flushes: TimeRange[],
  given?: TimeRange,
): Task<Representative> {
  const count = boundariesNs.length - 1;
  const disturbed = disturbedIterations(boundariesNs, flushes);
  const loopSpans = spansWithin(trace, lanes, { startNs: boundariesNs[0], endNs: boundariesNs[count] });
  const times = new Tally(trace, lanes, boundariesNs, disturbed);
  const isExact = yield* stage(times.add(0, count, MOST_SPANS), 0, 0.5);
  const loopShares = times.shares();
  const meanNs = meanDuration(boundariesNs, disturbed);
  const longestNs = (count >= LONG_LOOP ? LARGEST_SHARE : 1) * (boundariesNs[count] - boundariesNs[0]);
  const target = { computeShare: loopShares[COMPUTE], meanNs, longestNs };
  const choice = isExact ? choosePart(times, target) : choosePartOfLarge(trace, lanes, times, target, loopSpans);
  const { first, iterations } = given ? nearestPart(boundariesNs, meanNs, given) : yield* stage(choice, 0.5, 0.9);
  const range = { startNs: boundariesNs[first], endNs: boundariesNs[first + iterations] };
  const inPart = new Tally(trace, lanes, Float64Array.of(range.startNs, range.endNs), new Uint8Array(1));
  yield* stage(inPart.add(0, 1, MOST_SPANS), 0.9, 1);
  const partShares = inPart.shares();
  const spans = spansWithin(trace, lanes, range);
  return {
    ...range,
    firstIteration: first,
    iterations,
    durationError: (range.endNs - range.startNs) / iterations / meanNs - 1,
    shares: CATEGORIES.map((category, i) => ({ category, part: partShares[i], loop: loopShares[i] })).filter(
      ({ part, loop }) => part > 0 || loop > 0,
    ),
    spans,
    shareOfSpans: spans / (loopSpans || 1),
  };
}
