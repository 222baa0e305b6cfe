import type { ClockOffset } from './localDefinitions';

const WORD = 2 ** 32;

/**
 * Turns one location's timestamps into corrected nanoseconds from the trace's base. Ticks exceed 2^53, so the base is
 * taken off their two halves before they meet in a float64.
 */
export class LocationClock {
  private readonly baseHigh: number;
  private readonly baseLow: number;
  /** The offsets' times from the base, and each offset less the first, which the base includes. */
  private readonly atTicks: Float64Array;
  private readonly offsetTicks: Float64Array;
  private interval = 0;

  constructor(
    baseTicks: bigint,
    private readonly nsPerTick: number,
    offsets: ClockOffset[],
  ) {
    const firstOffset = offsets[0]?.offsetTicks ?? 0n;
    const localBase = baseTicks - firstOffset;
    this.baseHigh = Number(localBase >> 32n);
    this.baseLow = Number(localBase & 0xffffffffn);
    this.atTicks = Float64Array.from(offsets, ({ localTicks }) => Number(localTicks - localBase));
    this.offsetTicks = Float64Array.from(offsets, ({ offsetTicks }) => Number(offsetTicks - firstOffset));
  }

  /** The offset is linear between two measurements, and the first and last lines are extended. */
  ns(high: number, low: number): number {
    const ticks = (high - this.baseHigh) * WORD + (low - this.baseLow);
    const { atTicks, offsetTicks } = this;
    if (atTicks.length === 0) return ticks * this.nsPerTick;
    let i = this.interval;
    while (i > 0 && ticks <= atTicks[i]) i--;
    while (i + 2 < atTicks.length && ticks > atTicks[i + 1]) i++;
    this.interval = i;
    const slope = (offsetTicks[i + 1] - offsetTicks[i]) / (atTicks[i + 1] - atTicks[i]);
    return (ticks + offsetTicks[i] + Math.round(slope * (ticks - atTicks[i]))) * this.nsPerTick;
  }
}
