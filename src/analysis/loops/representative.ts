/** Chooses the few iterations that stand for a loop, and measures how well they do. */
import { laneActivity, Sweep, traceCategories } from '../../model/activity';
import { CATEGORIES } from '../../model/category';
import type { TimeRange } from '../../model/scope';
import { firstAbove, firstAtLeast } from '../../model/search';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { countSpans } from './sequence';
import { inSlices } from './slices';
import type { Representative } from './structure';

const COMPUTE = CATEGORIES.indexOf('compute');
/** A part is at most this share of a loop, unless that is less than two iterations. */
const LARGEST_SHARE = 0.1;
/** A part is lengthened until its share of compute time and its duration are this close to the loop's. */
const SHARE_TOLERANCE = 0.02;
const DURATION_TOLERANCE = 0.1;
/** Lengths grow by this factor, so that trying them all stays cheap. */
const GROWTH = 1.2;
/** Parts are looked for among this many iterations in the middle of a loop, or as many as a longer part needs. */
const MOST_TRIED = 1 << 14;

/** Time by category in the undisturbed iterations, and compute and all time in each iteration. */
class Tally {
  readonly categoryNs = new Float64Array(CATEGORIES.length);
  readonly computeNs: Float64Array;
  readonly activeNs: Float64Array;
  iteration = 0;

  constructor(
    private readonly categories: Uint8Array,
    private readonly boundariesNs: Float64Array,
    private readonly disturbed: Uint8Array,
  ) {
    this.computeNs = new Float64Array(disturbed.length);
    this.activeNs = new Float64Array(disturbed.length);
  }

  /** Returns false once the sweep has ended. */
  addSlice(sweep: Sweep): boolean {
    const { categories, boundariesNs, disturbed, categoryNs, computeNs, activeNs } = this;
    let at = this.iteration;
    for (let left = SPANS_PER_SLICE; left > 0; left--) {
      if (!sweep.next()) return false;
      if (sweep.name === NONE) continue;
      const category = categories[sweep.name];
      for (let ns = sweep.startNs; ns < sweep.endNs; ) {
        while (boundariesNs[at + 1] <= ns) at++;
        const untilNs = boundariesNs[at + 1] < sweep.endNs ? boundariesNs[at + 1] : sweep.endNs;
        activeNs[at] += untilNs - ns;
        if (category === COMPUTE) computeNs[at] += untilNs - ns;
        if (disturbed[at] === 0) categoryNs[category] += untilNs - ns;
        ns = untilNs;
      }
    }
    this.iteration = at;
    return true;
  }
}

function* tally(trace: Trace, lanes: number[], boundariesNs: Float64Array, disturbed: Uint8Array): Task<Tally> {
  const times = new Tally(traceCategories(trace), boundariesNs, disturbed);
  for (const [done, lane] of lanes.entries()) {
    const sweep = new Sweep(laneActivity(trace, lane), boundariesNs[0], boundariesNs[disturbed.length]);
    times.iteration = 0;
    do yield done / lanes.length;
    while (times.addSlice(sweep));
  }
  return times;
}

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

const sharesOf = (categoryNs: Float64Array): Float64Array => {
  const totalNs = categoryNs.reduce((sum, ns) => sum + ns, 0) || 1;
  return categoryNs.map((ns) => ns / totalNs);
};

interface Part {
  first: number;
  iterations: number;
  /** The larger of its two errors, each over its tolerance. */
  error: number;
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
  const { categoryNs, computeNs, activeNs } = yield* tally(trace, lanes, boundariesNs, disturbed);
  const loopShares = sharesOf(categoryNs);
  let [calmNs, calm] = [0, 0];
  yield* inSlices(0, count, (from, to) => {
    for (let i = from; i < to; i++) {
      if (disturbed[i] === 1) continue;
      calmNs += boundariesNs[i + 1] - boundariesNs[i];
      calm++;
    }
  });
  const meanNs = calmNs / calm || 1;
  const longestNs = LARGEST_SHARE * (boundariesNs[count] - boundariesNs[0]);

  const bestOfLength = (iterations: number): Part | undefined => {
    const stride = Math.ceil(count / MOST_TRIED);
    let best: Part | undefined;
    let [compute, active, flushed] = [0, 0, 0];
    for (let last = 0; last < count; last++) {
      const first = last - iterations + 1;
      compute += computeNs[last] - (first > 0 ? computeNs[first - 1] : 0);
      active += activeNs[last] - (first > 0 ? activeNs[first - 1] : 0);
      flushed += disturbed[last] - (first > 0 ? disturbed[first - 1] : 0);
      if (first < 0 || flushed > 0 || (best && stride > 1 && best.error < 1 / stride)) continue;
      const durationNs = boundariesNs[last + 1] - boundariesNs[first];
      if (iterations > 2 && durationNs > longestNs) continue;
      const shareError = Math.abs(compute / (active || 1) - loopShares[COMPUTE]) / SHARE_TOLERANCE;
      const durationError = Math.abs(durationNs / iterations / meanNs - 1) / DURATION_TOLERANCE;
      const error = Math.max(
        shareError,
        shareError > 1 ? durationError / 4 : Math.min(durationError, 1 + durationError / 100),
      );
      if (!best || error < best.error) best = { first, iterations, error };
    }
    return best;
  };
  let part = ((count > 2 && bestOfLength(2)) || bestOfLength(1)) as Part;
  for (let length = 3; part.error > 1 && length <= LARGEST_SHARE * count; length = Math.ceil(length * GROWTH)) {
    yield 1;
    const longer = bestOfLength(length);
    if (longer && longer.error < part.error) part = longer;
  }

  if (given) {
    const iterations = Math.min(count, Math.max(1, Math.round((given.endNs - given.startNs) / meanNs)));
    const first = Math.min(count - iterations, Math.max(0, firstAbove(boundariesNs, given.startNs) - 1));
    part = { first, iterations, error: 0 };
  }
  const { first, iterations } = part;
  const range = { startNs: boundariesNs[first], endNs: boundariesNs[first + iterations] };
  const whole = Float64Array.of(range.startNs, range.endNs);
  const partShares = sharesOf((yield* tally(trace, lanes, whole, new Uint8Array(1))).categoryNs);
  const spansWithin = (within: TimeRange) =>
    lanes.reduce((sum, lane) => sum + countSpans(trace.batches[lane], trace.batches[lane].rows, within), 0);
  const spans = spansWithin(range);
  return {
    ...range,
    firstIteration: first,
    iterations,
    durationError: (range.endNs - range.startNs) / iterations / meanNs - 1,
    shares: CATEGORIES.map((category, i) => ({ category, part: partShares[i], loop: loopShares[i] })).filter(
      ({ part, loop }) => part > 0 || loop > 0,
    ),
    spans,
    shareOfSpans: spans / (spansWithin({ startNs: boundariesNs[0], endNs: boundariesNs[count] }) || 1),
  };
}
