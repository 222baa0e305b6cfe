import { firstAboveNear } from '../search';

/** Recorded times, which ascend strictly, and what they become, which never descends. */
export interface Knots {
  fromNs: Float64Array;
  toNs: Float64Array;
}

/** Whole nanoseconds stay whole, and a clock without drift keeps every duration exactly. */
export const atRate = (ns: number, rate: number): number => (rate === 1 ? ns : Math.round(ns * rate));

/** What one clock's times become. It never reverses two of them, so all that was sorted stays so. NaN stays NaN. */
export class Correction {
  /** The stretch between knots that was last used: columns are mostly sorted. */
  private last = 0;

  /** Knots, if there are any, replace the line between the first and the last of them. */
  constructor(
    readonly offsetNs = 0,
    readonly rate = 1,
    private readonly knots?: Knots,
  ) {}

  onLine(ns: number): number {
    return atRate(ns, this.rate) + this.offsetNs;
  }

  at(ns: number): number {
    if (!this.knots || Number.isNaN(ns)) return this.onLine(ns);
    const { fromNs, toNs } = this.knots;
    const final = fromNs.length - 1;
    if (ns < fromNs[0]) return toNs[0] + (this.onLine(ns) - this.onLine(fromNs[0]));
    if (ns >= fromNs[final]) return toNs[final] + (this.onLine(ns) - this.onLine(fromNs[final]));
    let knot = this.last;
    if (ns >= fromNs[knot + 1]) knot++;
    if (ns < fromNs[knot] || ns >= fromNs[knot + 1]) knot = firstAboveNear(fromNs, ns, 0, fromNs.length, knot) - 1;
    this.last = knot;
    const slope = (toNs[knot + 1] - toNs[knot]) / (fromNs[knot + 1] - fromNs[knot]);
    return Math.min(toNs[knot + 1], toNs[knot] + slope * (ns - fromNs[knot]));
  }
}

/** `clock` and `ns` are by end. */
export function corrected(corrections: Correction[], clock: Int32Array, ns: Float64Array): Float64Array {
  const result = new Float64Array(ns.length);
  for (let end = 0; end < ns.length; end++) result[end] = corrections[clock[end]].at(ns[end]);
  return result;
}
