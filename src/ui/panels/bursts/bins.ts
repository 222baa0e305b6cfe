/** Between the histogram's bins and the values that a link holds. */
import { BURST_BINS, type Bursts, fractionOn, type ValueRange, valueOn } from '../../../engine/api';

/** Bins `first` to `end` (exclusive). */
export interface Bins {
  first: number;
  end: number;
}

/** The end bins also hold what lies beyond the axis. */
export function valuesOfBins({ axis, extent }: Bursts, { first, end }: Bins): ValueRange {
  const edge = (bin: number) => Number(valueOn(axis, bin / BURST_BINS).toPrecision(7));
  return { low: first === 0 ? extent.low : edge(first), high: end === BURST_BINS ? extent.high : edge(end) };
}

/** At least one. */
export function binsOfValues({ axis }: Bursts, { low, high }: ValueRange): Bins {
  const edge = (value: number) => Math.round(fractionOn(axis)(value) * BURST_BINS);
  const first = Math.max(0, Math.min(BURST_BINS - 1, edge(low)));
  return { first, end: Math.max(first + 1, Math.min(BURST_BINS, edge(high))) };
}

/** By bin, over all rows. */
export function binTotals(cells: ArrayLike<number>): Float64Array {
  const totals = new Float64Array(BURST_BINS);
  for (let i = 0; i < cells.length; i++) totals[i % BURST_BINS] += cells[i];
  return totals;
}

const MOST_PEAKS = 6;
const LEAST_PEAK_SHARE = 0.02;
/** A peak ends where this many bins in a row are below this part of its top. */
const GAP_BINS = 2;
const FOOT = 0.05;

/** The groups of like bursts, heaviest first. */
export function peaksOf(totals: Float64Array): (Bins & { weight: number })[] {
  const left = totals.slice();
  const all = left.reduce((sum, weight) => sum + weight, 0);
  const peaks: (Bins & { weight: number })[] = [];
  for (let top = Math.max(...left); top > 0; top = Math.max(...left)) {
    const summit = left.indexOf(top);
    const reach = (step: number) => {
      let last = summit;
      for (let bin = summit + step; Math.abs(bin - last) <= GAP_BINS && left[bin] >= 0; bin += step) {
        if (left[bin] >= FOOT * top) last = bin;
      }
      return last;
    };
    const [first, end] = [reach(-1), reach(1) + 1];
    peaks.push({ first, end, weight: left.subarray(first, end).reduce((sum, weight) => sum + weight, 0) });
    left.fill(-1, first, end);
  }
  return peaks
    .filter(({ weight }) => weight >= LEAST_PEAK_SHARE * all)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_PEAKS);
}
