/** The rate of every clock: a slope for each two that talk, reconciled by least squares. */
import type { Task } from '../task';
import { NONE } from '../trace';
import { buckets } from './buckets';
import { lowerHull, type Slope, slopeBetween } from './hulls';
import { ORDERS_PER_SLICE, type Pair } from './orders';
import { BindingEnds, type Problem } from './problem';

/** Delays between two clocks. Side `2 × link` leads from the link's lower clock to its higher, and the next one back. */
class Delays {
  readonly links = new Map<number, number>();
  count = 0;
  readonly side: Int32Array;
  /** On the lower clock. */
  readonly atNs: Float64Array;
  readonly delayNs: Float64Array;

  constructor(private readonly problem: Problem) {
    const most = problem.clock.length - problem.orders.count;
    [this.side, this.atNs, this.delayNs] = [new Int32Array(most), new Float64Array(most), new Float64Array(most)];
  }

  add(cause: number, effect: number): void {
    const { clock, clockCount, orders } = this.problem;
    if (clock[cause] === clock[effect]) return;
    const isBack = clock[cause] > clock[effect];
    const key = isBack ? clock[effect] * clockCount + clock[cause] : clock[cause] * clockCount + clock[effect];
    const link = this.links.get(key) ?? this.links.size;
    if (link === this.links.size) this.links.set(key, link);
    this.side[this.count] = 2 * link + Number(isBack);
    this.atNs[this.count] = orders.ns[isBack ? effect : cause];
    this.delayNs[this.count++] = orders.ns[effect] - orders.ns[cause];
  }

  /** Of the n² pairs of a collective, those to and from its first clock. */
  addStar({ causes, effects }: BindingEnds): void {
    const cause = causes.ends[0];
    const own = effects.on(this.problem.clock[cause]);
    const effect = own === NONE ? effects.ends[0] : own;
    for (let i = 0; i < effects.count; i++) this.add(cause, effects.ends[i]);
    for (let i = 1; i < causes.count; i++) this.add(causes.ends[i], effect);
  }
}

interface Link extends Slope {
  lower: number;
  higher: number;
}

function* measureLinks(problem: Problem): Task<Link[]> {
  const { orders, clockCount, dropped } = problem;
  const delays = new Delays(problem);
  const binding = new BindingEnds(problem, orders.ns);
  for (let order = 0; order < orders.count; order++) {
    if (order % ORDERS_PER_SLICE === 0) yield (0.5 * order) / orders.count;
    if (dropped[order]) continue;
    const end = orders.first[order];
    if (orders.first[order + 1] === end + 2) delays.add(end, end + 1);
    else {
      binding.read(order);
      delays.addStar(binding);
    }
  }
  const { first, rows } = buckets(delays.side.subarray(0, delays.count), 2 * delays.links.size);
  const hull = (side: number) => lowerHull(rows.subarray(first[side], first[side + 1]), delays.atNs, delays.delayNs);
  const links: Link[] = [];
  for (const [key, link] of delays.links) {
    // Two points or fewer fit any line.
    if (first[2 * link + 2] - first[2 * link] <= 2) continue;
    const slope = slopeBetween(hull(2 * link), hull(2 * link + 1));
    if (slope) links.push({ ...slope, lower: Math.floor(key / clockCount), higher: key % clockCount });
    yield 0.5 + (0.5 * link) / delays.links.size;
  }
  return links;
}

/** Keeps one link from outweighing all others by more than the arithmetic can bear. */
const LEAST_SPREAD = 1e-9;
const MOST_STEPS = 2000;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** `into` becomes `a + factor × b`. It may be either of them. */
function combine(into: Float64Array, a: Float64Array, factor: number, b: Float64Array): void {
  for (let i = 0; i < into.length; i++) into[i] = a[i] + factor * b[i];
}

function laplacian(
  into: Float64Array,
  values: Float64Array,
  lower: Int32Array,
  higher: Int32Array,
  weights: Float64Array,
): void {
  into.fill(0);
  for (let i = 0; i < weights.length; i++) {
    const force = weights[i] * (values[higher[i]] - values[lower[i]]);
    into[higher[i]] += force;
    into[lower[i]] -= force;
  }
}

function scale(into: Float64Array, sums: Float64Array, diagonal: Float64Array, reference: number): void {
  for (let clock = 0; clock < into.length; clock++) into[clock] = sums[clock] / (diagonal[clock] || 1);
  into[reference] = 0;
}

/** Conjugate gradients on the logarithms of the rates, which add up along a path. The reference's stays 0. */
function* reconcile(links: Link[], clockCount: number, reference: number): Task<Float64Array> {
  const weights = Float64Array.from(links, ({ spread }) => (spread + LEAST_SPREAD) ** -2);
  const [lower, higher] = [Int32Array.from(links, (link) => link.lower), Int32Array.from(links, (link) => link.higher)];
  const [diagonal, residual] = [new Float64Array(clockCount), new Float64Array(clockCount)];
  links.forEach(({ slope }, i) => {
    diagonal[lower[i]] += weights[i];
    diagonal[higher[i]] += weights[i];
    residual[lower[i]] += weights[i] * Math.log1p(slope);
    residual[higher[i]] -= weights[i] * Math.log1p(slope);
  });
  const [logs, direction, response, steepest] = Array.from({ length: 4 }, () => new Float64Array(clockCount));
  scale(direction, residual, diagonal, reference);
  let error = dot(residual, direction);
  // The error is in squared spreads, so that this much is far below what the pairs can tell.
  for (let step = 0; step < MOST_STEPS && error > 1e-6; step++) {
    laplacian(response, direction, lower, higher, weights);
    const length = error / dot(direction, response);
    if (!Number.isFinite(length)) break;
    combine(logs, logs, length, direction);
    combine(residual, residual, -length, response);
    scale(steepest, residual, diagonal, reference);
    const before = error;
    error = dot(residual, steepest);
    combine(direction, steepest, error / before, direction);
    yield step / MOST_STEPS;
  }
  return logs.map(Math.exp);
}

/** By clock, the factor that brings its durations to the reference's. */
export function* fitRates(problem: Problem, reference: number): Task<Float64Array> {
  return yield* reconcile(yield* measureLinks(problem), problem.clockCount, reference);
}

/** A step that only just removes a cycle leaves the next one to bring it back. */
const OVERSHOOT = 1.7;

/**
 * The nearest rates under which a negative cycle is gone. A cycle's sum is linear in the rates, so this is a step of the
 * relaxation method for the linear programme. It mends what least squares cannot see: cycles through many clocks.
 */
export function ratesWithout(
  { orders, clock }: Problem,
  rates: Float64Array,
  cycle: Pair[],
  reference: number,
): Float64Array {
  const gradient = new Float64Array(rates.length);
  for (const { cause, effect } of cycle) {
    gradient[clock[effect]] += orders.ns[effect];
    gradient[clock[cause]] -= orders.ns[cause];
  }
  // Rounding can cost each pair a nanosecond at either end.
  const missingNs = 2 * cycle.length - dot(gradient, rates);
  gradient[reference] = 0;
  const length = (OVERSHOOT * missingNs) / dot(gradient, gradient);
  return rates.map((rate, each) => rate + length * gradient[each]);
}
