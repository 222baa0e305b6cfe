/** The one solver. It takes the simplest model that leaves no violation. */
import type { Task } from '../task';
import { anchoredBounds, chooseAnchors, modestOffsets } from './anchors';
import { atRate, Correction } from './correction';
import { fitRates, ratesWithout } from './drift';
import { MOST_DRIFT } from './hulls';
import { logicalClock } from './logicalClock';
import { type Bounds, type Constraints, worstCycle } from './offsets';
import { type Pair, tally, total } from './orders';
import { grossOutlier, MOST_OUTLIERS } from './outliers';
import { constraintsOf, type Problem, pairsOfCycle } from './problem';

export type ClockModel = 'none' | 'offsets' | 'drift' | 'logical';

export interface Solution {
  model: ClockModel;
  /** The anchor of the largest group of clocks. */
  reference: number;
  /** By clock: the one that stays as recorded among those that it is connected with. */
  anchors: Int32Array;
  corrections: Correction[];
  /** Of each offset at time 0 against its anchor, given the rates. Under the logical clock they only show which are finite. */
  bounds: Bounds;
  /** By clock, for the logical clock: the furthest that a time moved from its line. */
  largestShiftNs?: Float64Array;
  /** Pairs that were held to be wrong. They are marked as dropped in the problem. */
  outliers: Pair[];
}

/** Offsets at given rates. With a cycle, there are some only if every pair is granted `slack`. */
interface Attempt {
  rates: Float64Array;
  constraints: Constraints;
  slack: number;
  cycle?: Pair[];
}

/** Each try at mending the rates reads all ends, so large traces get few. */
const MENDING = { mostTries: 200, mostEnds: 4e6 };

function timesAt({ orders, clock }: Problem, rates: Float64Array): Float64Array {
  if (rates.every((rate) => rate === 1)) return orders.ns;
  const ns = new Float64Array(clock.length);
  for (let end = 0; end < ns.length; end++) ns[end] = atRate(orders.ns[end], rates[clock[end]]);
  return ns;
}

function* attempt(problem: Problem, rates: Float64Array): Task<Attempt> {
  const ns = timesAt(problem, rates);
  const constraints = yield* constraintsOf(problem, ns);
  const { cycle, slack } = yield* worstCycle(constraints);
  return { rates, constraints, slack, cycle: cycle && pairsOfCycle(problem, ns, constraints, cycle) };
}

/** Adds what it drops to `outliers`, unless there are more than a few: then they are no outliers. */
function* attemptWithoutOutliers(problem: Problem, outliers: Pair[]): Task<Attempt> {
  const rates = new Float64Array(problem.clockCount).fill(1);
  const withAll = yield* attempt(problem, rates);
  for (let best = withAll; ; best = yield* attempt(problem, rates)) {
    const outlier = best.cycle && grossOutlier(problem, best.cycle);
    if (!outlier) return best;
    if (outliers.length === MOST_OUTLIERS) break;
    problem.dropped[outlier.order] = 1;
    outliers.push(outlier);
  }
  for (const { order } of outliers.splice(0)) problem.dropped[order] = 0;
  return withAll;
}

/** Returns the attempt that needs the least slack, which may be the one without drift. */
function* attemptWithDrift(problem: Problem, reference: number, without: Attempt): Task<Attempt> {
  const tries = Math.min(MENDING.mostTries, MENDING.mostEnds / problem.clock.length);
  let best = without;
  let rates = yield* fitRates(problem, reference);
  for (let tried = 0; tried < Math.max(1, tries) && rates.every((rate) => Math.abs(rate - 1) <= MOST_DRIFT); tried++) {
    const next = yield* attempt(problem, rates);
    if (!next.cycle) return next;
    if (next.slack < best.slack) best = next;
    rates = ratesWithout(problem, rates, next.cycle, reference);
  }
  return best;
}

/** Pairs within one clock must be in order already: see `contradictsItself`. */
export function* solveClocks(problem: Problem): Task<Solution> {
  const { orders, clockCount, dropped } = problem;
  const outliers: Pair[] = [];
  const plain = yield* attemptWithoutOutliers(problem, outliers);
  const { reference, anchors } = chooseAnchors(plain.constraints);
  const { rates, constraints, slack } = plain.cycle ? yield* attemptWithDrift(problem, reference, plain) : plain;
  const withHubs = anchoredBounds(constraints, anchors, slack);
  const bounds = { lo: withHubs.lo.slice(0, clockCount), hi: withHubs.hi.slice(0, clockCount) };
  const common = { reference, anchors, bounds, outliers };
  yield 1;
  if (total(tally(orders, orders.ns, dropped), 'violations') === 0) {
    return { ...common, model: 'none', corrections: Array.from(rates, () => new Correction()) };
  }
  const offsets = modestOffsets(constraints, withHubs, anchors, slack);
  const lines = Array.from(rates, (rate, clock) => new Correction(offsets[clock], rate));
  if (slack === 0) return { ...common, model: plain.cycle ? 'drift' : 'offsets', corrections: lines };
  const { corrections, largestShiftNs, wrong } = yield* logicalClock(problem, lines);
  return { ...common, model: 'logical', corrections, largestShiftNs, outliers: outliers.concat(wrong) };
}
