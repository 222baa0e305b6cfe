/** Step C: the period of one stretch, from its autocorrelation. */

import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import { formatDuration } from '../../model/time';
import { autocorrelation, fundamental, lobePeaks, type Peak } from './autocorrelation';
import { lengthNs } from './ranges';
import { clipOutliers, likeness, median, smooth } from './samples';
import type { Signal } from './signal';

/** Bounds one transform to a few milliseconds. Finer steps look at the middle of the stretch only. */
const MAX_SAMPLES = 1 << 14;
const MIN_SAMPLES = 128;
/** In samples. Below it a period cannot be told from its multiples. */
const MIN_LAG = 5;
const MIN_PERIODS = 3.5;
/** Chance makes high peaks among few periods, so a peak needs this plus one over their number. */
const MIN_HEIGHT = 0.5;
/** A peak this high needs no harmonics. */
const SURE_HEIGHT = 0.9;
const HARMONIC_TOLERANCE = 0.05;
/** Jitter lowers the peak at k periods to about the k-th power of the first. A harmonic needs this share of that. */
const HARMONIC_HEIGHT = 0.5;
const MIN_LIKENESS = 0.5;
/** Trimming takes this many samples a period, and advances by this share of one. */
const TRIM_SAMPLES = 12;
const TRIM_STEP = 0.25;

/** The autocorrelation at one sampling step, and what it says. */
export interface PeriodReading {
  stepNs: number;
  correlation: Float64Array;
  peaks: Peak[];
  /** The best candidate, convincing or not. */
  peak?: Peak;
  hasHarmonics: boolean;
  /** Absent if the peak is not convincing. */
  periodNs?: number;
  verdict: string;
}

/** Whether there are peaks at two, three and four times the lag, as far as the autocorrelation reaches. */
function checkHarmonics(peaks: Peak[], { lag, height }: Peak, maxLag: number): boolean {
  const isAt = (multiple: number, peak: Peak): boolean =>
    Math.abs(peak.lag / (multiple * lag) - 1) <= HARMONIC_TOLERANCE &&
    peak.height >= HARMONIC_HEIGHT * height ** multiple;
  return [2, 3, 4].every(
    (multiple) =>
      (multiple > 2 && multiple * lag * (1 + HARMONIC_TOLERANCE) > maxLag) ||
      peaks.some((peak) => isAt(multiple, peak)),
  );
}

/** The median likeness of each period to the next. A few large events in step can make a peak, but cannot raise this. */
function typicalLikeness(values: Float64Array, lag: number, flatVariance: number): number {
  const length = Math.round(lag);
  const pairs = Float64Array.from({ length: Math.floor(values.length / length) - 1 }, (_, pair) =>
    likeness(values, pair * length, values, (pair + 1) * length, length, flatVariance),
  );
  return median(pairs);
}

/** The peak at k periods gives the period k times as exactly, so this follows them while they last. */
function refinedLag(peaks: Peak[], first: Peak): number {
  let { lag } = first;
  for (let multiple = 2; ; multiple *= 2) {
    const near = peaks.filter((peak) => Math.abs(peak.lag - multiple * lag) <= 2 * HARMONIC_TOLERANCE * lag);
    const next = near.sort((a, b) => b.height - a.height).at(0);
    if (!next || next.height < HARMONIC_HEIGHT * first.height) return lag;
    lag = next.lag / multiple;
  }
}

function readPeriod(signal: Signal, range: TimeRange, count: number): PeriodReading {
  const stepNs = lengthNs(range) / count;
  const values = clipOutliers(smooth(signal.sample(range, count)));
  const maxLag = Math.floor(((2 + 4 * HARMONIC_TOLERANCE) * count) / MIN_PERIODS);
  const correlation = autocorrelation(values, maxLag, signal.flatVariance);
  const peaks = lobePeaks(correlation);
  const peak = fundamental(peaks, count / MIN_PERIODS);
  const hasHarmonics = peak !== undefined && checkHarmonics(peaks, peak, maxLag);
  const reading = { stepNs, correlation, peaks, peak, hasHarmonics };
  const refuse = (why: string): PeriodReading => ({ ...reading, verdict: `No period: ${why}.` });
  if (correlation[0] === 0) return refuse('the signal is flat here, apart from any single events');
  if (!peak) return refuse(`the autocorrelation has no peak at a lag that fits ${MIN_PERIODS} times`);
  const height = peak.height.toFixed(2);
  const best = `the best peak, ${height} at ${formatDuration(peak.lag * stepNs)},`;
  const needed = MIN_HEIGHT + peak.lag / count;
  if (peak.height < needed) return refuse(`${best} is below the ${needed.toFixed(2)} needed`);
  if (peak.lag < MIN_LAG) return refuse(`${best} is too short to resolve; try a shorter stretch`);
  if (!hasHarmonics && peak.height < SURE_HEIGHT) return refuse(`${best} does not recur at its multiples`);
  if (typicalLikeness(values, peak.lag, signal.flatVariance) < MIN_LIKENESS) {
    return refuse(`${best} comes from a small part of the region`);
  }
  const periodNs = refinedLag(peaks, peak) * stepNs;
  const support = hasHarmonics ? 'and again at its multiples' : 'high enough to count without peaks at its multiples';
  const verdict = `The autocorrelation peaks at ${formatDuration(periodNs)} with a height of ${height}, ${support}.`;
  return { ...reading, periodNs, verdict };
}

export const heightOf = ({ peak }: PeriodReading): number => peak?.height ?? 0;

/** A period beats none. Jitter can hide a period and leave its multiple, so a shorter one beats a longer. */
function isBetter(reading: PeriodReading, than: PeriodReading): boolean {
  if (than.periodNs === undefined) return reading.periodNs !== undefined || heightOf(reading) > heightOf(than);
  if (reading.periodNs === undefined) return false;
  const ratio = reading.periodNs / than.periodNs;
  return Math.abs(ratio - 1) <= HARMONIC_TOLERANCE ? heightOf(reading) > heightOf(than) : ratio < 1;
}

/**
 * Starts at the signal's own resolution and doubles the step, a low-pass filter that forgives more jitter each time,
 * until a peak is sure or the step outgrows it. If none convinces, returns the reading that came closest.
 */
export function* findPeriod(signal: Signal, range: TimeRange): Task<PeriodReading> {
  const middleNs = (range.startNs + range.endNs) / 2;
  const finest = Math.max(MIN_SAMPLES, Math.round(lengthNs(range) / signal.binNs));
  let best: PeriodReading | undefined;
  for (let count = finest; ; count >>= 1) {
    yield Math.log2(finest / count) / Math.log2((2 * finest) / MIN_SAMPLES);
    const isWhole = count <= MAX_SAMPLES;
    const halfNs = (lengthNs(range) * MAX_SAMPLES) / count / 2;
    const reading = isWhole
      ? readPeriod(signal, range, count)
      : readPeriod(signal, { startNs: middleNs - halfNs, endNs: middleNs + halfNs }, MAX_SAMPLES);
    if (!isWhole && reading.periodNs === undefined) continue;
    if (!best || isBetter(reading, best)) best = reading;
    const isSettled =
      best.periodNs !== undefined && (heightOf(best) >= SURE_HEIGHT || best.periodNs < 4 * MIN_LAG * reading.stepNs);
    if (isSettled || count < 2 * MIN_SAMPLES) return best;
  }
}

/** `range` without the stretches at its ends in which one period is unlike the next: start-up and output. */
export function repeatingPart(signal: Signal, range: TimeRange, periodNs: number): TimeRange {
  const values = new Float64Array(3 * TRIM_SAMPLES);
  const stepNs = periodNs / TRIM_SAMPLES;
  const repeatsFrom = (ns: number): boolean => {
    smooth(signal.read(ns, stepNs, values));
    return [0, TRIM_SAMPLES].every(
      (from) => likeness(values, from, values, from + TRIM_SAMPLES, TRIM_SAMPLES, signal.flatVariance) >= MIN_LIKENESS,
    );
  };
  let { startNs, endNs } = range;
  const hasRoom = (): boolean => endNs - startNs >= (MIN_PERIODS + TRIM_STEP) * periodNs;
  while (hasRoom() && !repeatsFrom(startNs)) startNs += TRIM_STEP * periodNs;
  while (hasRoom() && !repeatsFrom(endNs - 3 * periodNs)) endNs -= TRIM_STEP * periodNs;
  return hasRoom() ? { startNs, endNs } : range;
}
