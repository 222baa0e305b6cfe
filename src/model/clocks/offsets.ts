/**
 * Difference constraints between the offsets of clocks. A cause at `s` on clock a and its effect at `r` on clock b ask
 * for `offset[a] − offset[b] ≤ r − s`. Weights are whole numbers of any one unit, so that every sum is exact.
 */
import type { Task } from '../task';
import { NONE } from '../trace';
import { buckets } from './buckets';

const MOST_DENSE_CLOCKS = 1024;

/** The least weight for each ordered pair of clocks that has any. The arrays are by constraint. */
export class Constraints {
  readonly cause: number[] = [];
  readonly effect: number[] = [];
  readonly weight: number[] = [];
  /** The caller's number for what gave the weight. */
  readonly label: number[] = [];
  /** By cause and effect: the constraint's row plus 1. */
  private readonly dense?: Int32Array;
  private readonly sparse = new Map<number, number>();
  /** With the hubs. */
  clockCount: number;

  constructor(readonly realClockCount: number) {
    this.clockCount = realClockCount;
    if (realClockCount <= MOST_DENSE_CLOCKS) this.dense = new Int32Array(realClockCount ** 2);
  }

  /** Asks for `offset[cause] − offset[effect] ≤ weight`. No offset can help within one clock, so that is ignored. */
  add(cause: number, effect: number, weight: number, label = NONE): void {
    if (cause === effect) return;
    const key = cause * this.realClockCount + effect;
    const row = (this.dense ? this.dense[key] : (this.sparse.get(key) ?? 0)) - 1;
    if (row === NONE) {
      this.addNew(cause, effect, weight, label);
      if (this.dense) this.dense[key] = this.weight.length;
      else this.sparse.set(key, this.weight.length);
    } else if (weight < this.weight[row]) {
      this.weight[row] = weight;
      this.label[row] = label;
    }
  }

  /** One more clock, for `addNew`. Between n causes and n effects it makes 2n constraints of n². */
  addHub(): number {
    return this.clockCount++;
  }

  /** Like `add` without the look-up, for two different clocks that come up only once. */
  addNew(cause: number, effect: number, weight: number, label = NONE): void {
    this.cause.push(cause);
    this.effect.push(effect);
    this.weight.push(weight);
    this.label.push(label);
  }
}

/**
 * Lowers `distance` in place until `distance[to] ≤ distance[from] + weight + slack` for every constraint (Bellman-Ford
 * with a queue; O(clocks × constraints) at worst, and a few passes as a rule). Returns a negative cycle if there is one.
 */
function relax(constraints: Constraints, from: number[], to: number[], slack: number, distance: Float64Array) {
  const { clockCount, weight } = constraints;
  const { first, rows: leaving } = buckets(from, clockCount);

  const reachedBy = new Int32Array(clockCount).fill(NONE);
  const isQueued = Uint8Array.from(distance, (value) => Number(value < Infinity));
  const queue = new Int32Array(clockCount);
  let queued = 0;
  for (let clock = 0; clock < clockCount; clock++) if (isQueued[clock]) queue[queued++] = clock;

  for (let head = 0, lowered = 0; queued > 0; head = (head + 1) % clockCount) {
    const clock = queue[head];
    const base = distance[clock] + slack;
    for (let at = first[clock]; at < first[clock + 1]; at++) {
      const row = leaving[at];
      const next = to[row];
      if (base + weight[row] >= distance[next]) continue;
      distance[next] = base + weight[row];
      reachedBy[next] = row;
      lowered++;
      if (!isQueued[next]) queue[(head + queued++) % clockCount] = next;
      isQueued[next] = 1;
    }
    isQueued[clock] = 0;
    queued--;
    // A negative cycle soon closes a loop in `reachedBy`. Looking this seldom adds a constant to each step.
    if (lowered < clockCount) continue;
    lowered = 0;
    const cycle = loopIn(reachedBy, from);
    if (cycle) return cycle;
  }
  return undefined;
}

function loopIn(reachedBy: Int32Array, from: number[]): number[] | undefined {
  const walk = new Int32Array(reachedBy.length).fill(NONE);
  for (let start = 0; start < walk.length; start++) {
    let clock = start;
    for (; walk[clock] === NONE && reachedBy[clock] !== NONE; clock = from[reachedBy[clock]]) walk[clock] = start;
    if (walk[clock] !== start) continue;
    const cycle = [reachedBy[clock]];
    for (let on = from[cycle[0]]; on !== clock; on = from[reachedBy[on]]) cycle.push(reachedBy[on]);
    return cycle;
  }
  return undefined;
}

/** Constraints that no offsets can satisfy together, or nothing if all can be. `slack` is added to every weight. */
export function negativeCycle(constraints: Constraints, slack = 0): number[] | undefined {
  return relax(constraints, constraints.effect, constraints.cause, slack, new Float64Array(constraints.clockCount));
}

/** The least whole number that leaves no negative cycle when it is added to every weight. */
export function leastSlack(constraints: Constraints): number {
  let least = 0;
  let most = constraints.weight.reduce((enough, weight) => Math.max(enough, -weight), 0);
  // A cycle's mean is a lower bound, and often the answer. Every other try bisects, which limits their number.
  for (let bisects = false; least < most; bisects = !bisects) {
    const slack = bisects ? Math.floor((least + most) / 2) : least;
    const cycle = negativeCycle(constraints, slack);
    if (!cycle) most = slack;
    else least = slackOf(constraints, cycle);
  }
  return least;
}

const slackOf = ({ weight }: Constraints, cycle: number[]): number =>
  Math.ceil(-cycle.reduce((sum, row) => sum + weight[row], 0) / cycle.length);

/** A cycle within a quarter of the most negative mean, and a slack that removes all: far fewer passes than the least. */
export function* worstCycle(constraints: Constraints): Task<{ cycle?: number[]; slack: number }> {
  let worst: { cycle?: number[]; slack: number } = { slack: 0 };
  for (;;) {
    const cycle = negativeCycle(constraints, worst.slack);
    if (!cycle) return worst;
    worst = { cycle, slack: Math.ceil(1.25 * slackOf(constraints, cycle)) };
    yield 0;
  }
}

/** By clock. Each of the two satisfies all constraints where it is finite, and so does `floor((lo + hi) / 2)`. */
export interface Bounds {
  lo: Float64Array;
  hi: Float64Array;
}

/** The greatest offsets that satisfy the constraints and do not exceed `most`, which may be infinite. */
export function greatestOffsets(constraints: Constraints, most: Float64Array, slack = 0): Float64Array {
  const offsets = most.slice();
  if (relax(constraints, constraints.effect, constraints.cause, slack, offsets)) throw new Error(CONTRADICTION);
  return offsets;
}

/** The least offsets that satisfy the constraints and are not below `least`, which may be infinite. */
export function leastOffsets(constraints: Constraints, least: Float64Array, slack = 0): Float64Array {
  const negated = least.map((offset) => 0 - offset);
  if (relax(constraints, constraints.cause, constraints.effect, slack, negated)) throw new Error(CONTRADICTION);
  return negated.map((offset) => 0 - offset);
}

const CONTRADICTION = 'the constraints between the clocks contradict each other';

/**
 * The tightest bounds of every offset, given that the reference's is 0. A bound that nothing sets is infinite. `slack`
 * must leave no negative cycle.
 */
export function offsetBounds(constraints: Constraints, reference: number, slack = 0): Bounds {
  const free = (bound: number) =>
    new Float64Array(constraints.clockCount).fill(bound).fill(0, reference, reference + 1);
  return {
    lo: leastOffsets(constraints, free(-Infinity), slack),
    hi: greatestOffsets(constraints, free(Infinity), slack),
  };
}

/**
 * Offsets that satisfy all constraints: the middle of the bounds where both are finite. Any other clock moves as little
 * as it must, and one without constraints stays.
 */
export function chooseOffsets(constraints: Constraints, { lo, hi }: Bounds, slack = 0): Float64Array {
  const middle = lo.map((least, clock) => Math.floor((least + hi[clock]) / 2));
  const orElse = (bound: number) => middle.map((offset) => (Number.isFinite(offset) ? offset : bound));
  if (middle.every(Number.isFinite)) return middle;
  // Raising from below `most` never passes it, since it satisfies the constraints itself: so the middles stay.
  const most = greatestOffsets(constraints, orElse(Infinity), slack);
  const wanted = orElse(0).map((offset, clock) => Math.min(offset, most[clock]));
  return leastOffsets(constraints, wanted, slack);
}
