/** Orders between clocks, and the constraints on offsets that follow from them. */
import type { Task } from '../task';
import { NONE } from '../trace';
import { Constraints } from './offsets';
import { ORDERS_PER_SLICE, type Orders, type Pair } from './orders';

export interface Problem {
  orders: Orders;
  /** By end. */
  clock: Int32Array;
  clockCount: number;
  /** By order: 1 if it is held to be wrong, and left out. */
  dropped: Uint8Array;
}

export function problemOf(orders: Orders, clockOfLane: Int32Array, clockCount: number): Problem {
  const clock = new Int32Array(orders.lane.length);
  for (let end = 0; end < clock.length; end++) clock[end] = clockOfLane[orders.lane[end]];
  return { orders, clock, clockCount, dropped: new Uint8Array(orders.count) };
}

/** Of one order's causes, the latest on each clock; or of its effects, the earliest. */
class Side {
  count = 0;
  readonly ends: Int32Array;
  private readonly endOfClock: Int32Array;

  constructor(
    private readonly clock: Int32Array,
    clockCount: number,
    private readonly ns: Float64Array,
    private readonly sign: number,
  ) {
    this.ends = new Int32Array(clockCount);
    this.endOfClock = new Int32Array(clockCount).fill(NONE);
  }

  /** `NONE` if the clock has no end on this side. */
  on(clock: number): number {
    return this.endOfClock[clock];
  }

  read(first: number, limit: number): void {
    const { clock, ns, sign, ends, endOfClock } = this;
    for (let i = 0; i < this.count; i++) endOfClock[clock[ends[i]]] = NONE;
    let count = 0;
    for (let end = first; end < limit; end++) {
      const known = endOfClock[clock[end]];
      if (known === NONE) ends[count++] = end;
      if (known === NONE || sign * (ns[end] - ns[known]) > 0) endOfClock[clock[end]] = end;
    }
    for (let i = 0; i < count; i++) ends[i] = endOfClock[clock[ends[i]]];
    this.count = count;
  }
}

/** The ends of one order at a time that can bind an offset. */
export class BindingEnds {
  readonly causes: Side;
  readonly effects: Side;
  private readonly orders: Orders;

  constructor({ orders, clock, clockCount }: Problem, ns: Float64Array) {
    this.orders = orders;
    this.causes = new Side(clock, clockCount, ns, 1);
    this.effects = new Side(clock, clockCount, ns, -1);
  }

  read(order: number): void {
    const { first, firstEffect } = this.orders;
    this.causes.read(first[order], firstEffect[order]);
    this.effects.read(firstEffect[order], first[order + 1]);
  }
}

/** Whether an effect precedes its cause on one and the same clock, which no correction of that clock can mend. */
export function contradictsItself(problem: Problem): boolean {
  const { orders, clock, dropped } = problem;
  const { first, ns } = orders;
  const binding = new BindingEnds(problem, ns);
  for (let order = 0; order < orders.count; order++) {
    if (dropped[order] || (first[order + 1] - first[order] === 2 && ns[first[order]] <= ns[first[order] + 1])) continue;
    binding.read(order);
    for (let i = 0; i < binding.effects.count; i++) {
      const effect = binding.effects.ends[i];
      const cause = binding.causes.on(clock[effect]);
      if (cause !== NONE && ns[effect] < ns[cause]) return true;
    }
  }
  return false;
}

/** Up to this many times an order's ends, its pairs of clocks are merged with those of other orders, not kept. */
const MOST_PAIRS_PER_END = 8;

function constrainMany(
  into: Constraints,
  { causes, effects }: BindingEnds,
  clock: Int32Array,
  ns: Float64Array,
  order: number,
) {
  if (causes.count * effects.count <= MOST_PAIRS_PER_END * (causes.count + effects.count)) {
    for (let i = 0; i < causes.count; i++) {
      for (let j = 0; j < effects.count; j++) {
        const cause = causes.ends[i];
        const effect = effects.ends[j];
        into.add(clock[cause], clock[effect], Math.floor(ns[effect] - ns[cause]), order);
      }
    }
    return;
  }
  // The hub stands at the latest cause, so that rounding down makes no weight negative where nothing is violated.
  let hubNs = -Infinity;
  for (let i = 0; i < causes.count; i++) hubNs = Math.max(hubNs, ns[causes.ends[i]]);
  const hub = into.addHub();
  for (let i = 0; i < causes.count; i++)
    into.addNew(clock[causes.ends[i]], hub, Math.floor(hubNs - ns[causes.ends[i]]), order);
  for (let i = 0; i < effects.count; i++)
    into.addNew(hub, clock[effects.ends[i]], Math.floor(ns[effects.ends[i]] - hubNs), order);
}

function constrainSlice(into: Constraints, problem: Problem, binding: BindingEnds, ns: Float64Array, from: number) {
  const { orders, clock, dropped } = problem;
  for (let order = from; order < Math.min(orders.count, from + ORDERS_PER_SLICE); order++) {
    if (dropped[order]) continue;
    const end = orders.first[order];
    if (orders.first[order + 1] === end + 2)
      into.add(clock[end], clock[end + 1], Math.floor(ns[end + 1] - ns[end]), order);
    else {
      binding.read(order);
      constrainMany(into, binding, clock, ns, order);
    }
  }
}

/** `ns` is by end. Weights are whole nanoseconds, and labels are orders. */
export function* constraintsOf(problem: Problem, ns: Float64Array): Task<Constraints> {
  const constraints = new Constraints(problem.clockCount);
  const binding = new BindingEnds(problem, ns);
  for (let from = 0; from < problem.orders.count; from += ORDERS_PER_SLICE) {
    constrainSlice(constraints, problem, binding, ns, from);
    yield from / problem.orders.count;
  }
  return constraints;
}

/** The pairs behind a cycle of constraints. Each clock on it has one cause and one effect among them. */
export function pairsOfCycle(problem: Problem, ns: Float64Array, constraints: Constraints, cycle: number[]): Pair[] {
  const { cause, effect, label } = constraints;
  const binding = new BindingEnds(problem, ns);
  const next = new Map(cycle.map((row) => [cause[row], effect[row]]));
  return cycle
    .filter((row) => cause[row] < problem.clockCount)
    .map((row) => {
      const to = effect[row] < problem.clockCount ? effect[row] : (next.get(effect[row]) as number);
      binding.read(label[row]);
      return { order: label[row], cause: binding.causes.on(cause[row]), effect: binding.effects.on(to) };
    });
}
