import { latestCause, ORDERS_PER_SLICE, type Orders, type Pair } from '../../model/clocks/orders';
import type { Task } from '../../model/task';
import { NONE } from '../../model/trace';
import type { ClockPair, DelayBin } from './results';

const BINS_PER_DECADE = 5;
/** Of each sign. The first holds all below a nanosecond, and the last lies beyond any time in a trace. */
const BINS = 17 * BINS_PER_DECADE;

function binOf(delayNs: number): number {
  const size = Math.abs(delayNs);
  const step = size < 1 ? 0 : Math.min(BINS - 1, 1 + Math.floor(BINS_PER_DECADE * Math.log10(size)));
  return delayNs < 0 ? BINS - 1 - step : BINS + step;
}

/** The lower bound of a bin. */
const boundOf = (bin: number): number => Math.sign(bin - BINS) * 10 ** ((Math.abs(bin - BINS) - 1) / BINS_PER_DECADE);

/** For each of some groups, the pair with the least delay. */
export class Shortest {
  private readonly delayNs: Float64Array;
  private readonly ends: Int32Array;

  constructor(groups: number) {
    this.delayNs = new Float64Array(groups).fill(Infinity);
    this.ends = new Int32Array(3 * groups).fill(NONE);
  }

  offer(group: number, delayNs: number, order: number, cause: number, effect: number): void {
    if (delayNs >= this.delayNs[group]) return;
    this.delayNs[group] = delayNs;
    this.ends[3 * group] = order;
    this.ends[3 * group + 1] = cause;
    this.ends[3 * group + 2] = effect;
  }

  of(group: number): Pair | undefined {
    const [order, cause, effect] = this.ends.subarray(3 * group);
    return order === NONE ? undefined : { order, cause, effect };
  }
}

/** `ns` is by end. */
export function* eachPair(
  orders: Orders,
  ns: Float64Array,
  visit: (order: number, cause: number, effect: number) => void,
): Task<void> {
  const slice = (from: number) => {
    for (let order = from; order < Math.min(orders.count, from + ORDERS_PER_SLICE); order++) {
      const cause = latestCause(orders, ns, order);
      for (let effect = orders.firstEffect[order]; effect < orders.first[order + 1]; effect++)
        visit(order, cause, effect);
    }
  };
  for (let from = 0; from < orders.count; from += ORDERS_PER_SLICE) {
    slice(from);
    yield from / orders.count;
  }
}

/** The delays of all pairs, in bins that grow by a constant factor on either side of 0. */
export function* delayBins(orders: Orders, ns: Float64Array, describe: (pair: Pair) => ClockPair): Task<DelayBin[]> {
  const counts = new Float64Array(2 * BINS);
  const shortest = new Shortest(2 * BINS);
  yield* eachPair(orders, ns, (order, cause, effect) => {
    const bin = binOf(ns[effect] - ns[cause]);
    counts[bin]++;
    shortest.offer(bin, ns[effect] - ns[cause], order, cause, effect);
  });
  return [...counts].flatMap((count, bin) => {
    const pair = shortest.of(bin);
    return pair ? [{ fromNs: boundOf(bin), toNs: boundOf(bin + 1), count, example: describe(pair) }] : [];
  });
}
