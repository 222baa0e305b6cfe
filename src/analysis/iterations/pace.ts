/** How long each iteration takes, how long its neighbours do, and which stand out. */
import type { Task } from '../../model/task';
import { median, robustDeviation, robustLine } from './robust';
import { spreadIndexes } from './sampling';

/** Neighbours on each side. A spell of up to this many slow iterations stands out; a longer one is a new pace. */
const REACH = 10;
/** With fewer iterations nothing can be called typical. */
const FEWEST_ITERATIONS = 5;
/** Deviations by which an iteration must differ: normal jitter does so once in 500 million iterations. */
const LEAST_DEVIATIONS = 6;
/** The deviation of few iterations is itself uncertain: with this many, the limit is doubled. */
const UNCERTAIN_ITERATIONS = 3;
/** However steady a loop is, a difference below a tenth is not worth a look. */
const LEAST_RATIO = 1.1;
/** Enough to know the jitter within a few percent. */
const JITTER_SAMPLE = 1 << 13;
const ITERATIONS_PER_SLICE = 1 << 14;

export interface Pace {
  /** By iteration: its duration, and that of its neighbours. */
  durationNs: Float64Array;
  typicalNs: Float64Array;
  /** The standard deviation of the logarithm of the one over the other, outliers aside. */
  jitter: number;
  /** By iteration: 1 if it is unusually long, -1 if unusually short, else 0. */
  unusual: Int8Array;
}

/** Takes `old` out of `sorted` and puts `value` in. */
function replaceSorted(sorted: Float64Array, old: number, value: number): void {
  let at = 0;
  while (sorted[at] < old) at++;
  for (; at > 0 && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
  for (; at + 1 < sorted.length && sorted[at + 1] < value; at++) sorted[at] = sorted[at + 1];
  sorted[at] = value;
}

/** Near an end the neighbours are all on one side, so their median lags behind a drift: their trend stands in for it. */
function fillFromTrend(durationNs: Float64Array, typicalNs: Float64Array, from: number, to: number): void {
  const first = Math.max(0, Math.min(from, durationNs.length - 2 * REACH - 1));
  const window = durationNs.subarray(first, first + 2 * REACH + 1);
  const { intercept, slope } = robustLine(window);
  const shortestNs = Math.min(...window);
  const middleNs = median(window);
  for (let i = from; i < to; i++) {
    const trendNs = Math.max(shortestNs, intercept + slope * (i - first));
    const isSteady = Math.abs(durationNs[i] - middleNs) < Math.abs(durationNs[i] - trendNs);
    typicalNs[i] = isSteady ? middleNs : trendNs;
  }
}

function* neighbourDurations(durationNs: Float64Array): Task<Float64Array> {
  const { length } = durationNs;
  const typicalNs = new Float64Array(length);
  const window = durationNs.slice(0, 2 * REACH + 1).sort();
  for (let i = REACH; i < length - REACH; i++) {
    if (i > REACH) replaceSorted(window, durationNs[i - REACH - 1], durationNs[i + REACH]);
    typicalNs[i] = window[REACH];
    if (i % ITERATIONS_PER_SLICE === 0) yield i / length;
  }
  fillFromTrend(durationNs, typicalNs, 0, Math.min(REACH, length));
  fillFromTrend(durationNs, typicalNs, Math.max(0, length - REACH), length);
  return typicalNs;
}

/** An iteration is among its own neighbours, which hides some jitter; the steps from one to the next show that part. */
function jitterOf(durationNs: Float64Array, typicalNs: Float64Array): number {
  const spread = spreadIndexes(Math.max(0, durationNs.length - 1), JITTER_SAMPLE);
  const sample = spread.filter((i) => durationNs[i] * durationNs[i + 1] * typicalNs[i] > 0);
  const residuals = Float64Array.from(sample, (i) => Math.log(durationNs[i] / typicalNs[i]));
  const steps = Float64Array.from(sample, (i) => Math.log(durationNs[i + 1] / durationNs[i]));
  return Math.max(robustDeviation(residuals), robustDeviation(steps) / Math.SQRT2) || 0;
}

export function* loopPace(boundariesNs: Float64Array): Task<Pace> {
  const count = Math.max(0, boundariesNs.length - 1);
  const durationNs = new Float64Array(count);
  for (let i = 0; i < count; i++) durationNs[i] = boundariesNs[i + 1] - boundariesNs[i];
  const typicalNs = yield* neighbourDurations(durationNs);
  const jitter = jitterOf(durationNs, typicalNs);
  const unusual = new Int8Array(count);
  const limit = Math.max(LEAST_RATIO, Math.exp(LEAST_DEVIATIONS * (1 + UNCERTAIN_ITERATIONS / count) * jitter));
  yield 1;
  for (let i = 0; i < count && count >= FEWEST_ITERATIONS; i++) {
    if (durationNs[i] > typicalNs[i] * limit) unusual[i] = 1;
    else if (durationNs[i] * limit < typicalNs[i]) unusual[i] = -1;
  }
  return { durationNs, typicalNs, jitter, unusual };
}
