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
const MIN_HEIGHT = 0.5;
/** A peak this high needs no harmonics. */
const SURE_HEIGHT = 0.9;
const HARMONIC_TOLERANCE = 0.05;
/** A harmonic's least height, as a share of the period's peak. */
const HARMONIC_HEIGHT = 0.5;
const MIN_LIKENESS = 0.5;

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
  const isAt = (target: number, peak: Peak): boolean =>
    Math.abs(peak.lag - target) <= HARMONIC_TOLERANCE * target && peak.height >= HARMONIC_HEIGHT * height;
  return [2, 3, 4].every(
    (multiple) =>
      (multiple > 2 && multiple * lag * (1 + HARMONIC_TOLERANCE) > maxLag) ||
      peaks.some((peak) => isAt(multiple * lag, peak)),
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
  if (peak.height < MIN_HEIGHT) return refuse(`${best} is below the ${MIN_HEIGHT} needed`);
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

/**
 * Starts at the signal's own resolution and doubles the step, a low-pass filter that forgives more jitter each time,
 * until a peak convinces. Failing that, returns the reading of the whole stretch that came closest.
 */
export function* findPeriod(signal: Signal, range: TimeRange): Task<PeriodReading> {
  const middleNs = (range.startNs + range.endNs) / 2;
  const finest = Math.max(MIN_SAMPLES, Math.round(lengthNs(range) / signal.binNs));
  let closest: PeriodReading | undefined;
  for (let count = finest; ; count >>= 1) {
    yield Math.log2(finest / count) / Math.log2((2 * finest) / MIN_SAMPLES);
    const isWhole = count <= MAX_SAMPLES;
    const halfNs = (lengthNs(range) * MAX_SAMPLES) / count / 2;
    const reading = isWhole
      ? readPeriod(signal, range, count)
      : readPeriod(signal, { startNs: middleNs - halfNs, endNs: middleNs + halfNs }, MAX_SAMPLES);
    if (reading.periodNs !== undefined) return reading;
    if (!isWhole) continue;
    if (!closest || (reading.peak?.height ?? 0) > (closest.peak?.height ?? 0)) closest = reading;
    if (count < 2 * MIN_SAMPLES) return closest;
  }
}
