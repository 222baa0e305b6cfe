/** Whether an amount has changed by more than chance would give. */
import type { Amount, Change, Comparison, Measured } from './results';

/** Runs of one program differ by up to this share of an iteration, however steady each is in itself. */
export const LEAST_CHANGE = 0.03;
/** The same where nothing repeats, so that the spread is not known. */
export const LEAST_CHANGE_ONCE = 0.1;

/** Two measures of a change agree if they differ by no more than this part of it. */
const MINOR_PART = 0.2;

export const hasSpread = (...runs: Measured[]): boolean =>
  runs.every(({ durationNs }) => !Number.isNaN(durationNs.spread));

/** The least difference that counts is a share of `whole`. */
export function changeOf(before: Amount, after: Amount, whole: number): Change {
  const chance = Math.max(Math.hypot(before.spread, after.spread), Math.hypot(before.margin, after.margin));
  const noise = Number.isNaN(chance) ? LEAST_CHANGE_ONCE * whole : Math.max(chance, LEAST_CHANGE * whole);
  const [ofMeans, ofMiddles] = [after.mean - before.mean, after.middle - before.middle];
  const isBeyondNoise = ofMeans * ofMiddles > 0 && Math.min(Math.abs(ofMeans), Math.abs(ofMiddles)) > noise;
  return { before: before.mean, after: after.mean, noise, isBeyondNoise };
}

/** The medians, unless blocks of iterations tell another story: slow ones have changed, or two kinds take turns. */
export function timeChange(before: Measured, after: Measured): NonNullable<Comparison['time']> {
  const [from, to] = [before.durationNs, after.durationNs];
  const { noise } = changeOf(from, to, before.periodNs);
  const [ofMedians, ofMiddles] = [after.periodNs / before.periodNs, to.middle / from.middle];
  const tolerance = Math.max(noise / before.periodNs, MINOR_PART * Math.abs(Math.log(ofMedians)));
  const isMedian = !(Math.abs(Math.log(ofMedians / ofMiddles)) > tolerance);
  const [first, second] = isMedian ? [before.periodNs, after.periodNs] : [from.middle, to.middle];
  const isBeyondNoise = Math.min(Math.abs(second - first), Math.abs(to.middle - from.middle)) > noise;
  return { of: isMedian ? 'median' : 'mean', before: first, after: second, noise, isBeyondNoise };
}

export const differenceOf = ({ before, after }: Pick<Change, 'before' | 'after'>): number => after - before;
