/** Guesses at a period, from the autocorrelation of windows of many sizes. A short loop fills a small one. */
import type { Task } from '../../model/task';
import { autocorrelation, fundamental, lobePeaks } from './autocorrelation';
import { lengthNs } from './ranges';
import { clipOutliers, smooth } from './samples';
import type { Signal } from './signal';

/** A place where the signal seems to repeat. */
export interface Seed {
  atNs: number;
  periodNs: number;
  height: number;
}

/** An iteration may consist of up to this many steps that look much alike. */
export const FEW_STEPS = 6.5;

const WINDOW_SAMPLES = 512;
const MIN_LAG = 5;
const MIN_PERIODS = 3;
const MIN_HEIGHT = 0.4;
/** Per size. A loop that is worth reporting still meets several. */
const MAX_WINDOWS = 64;

/** Windows of the whole signal, half of it and so on down to its own resolution, overlapping by half. Highest first. */
export function* findSeeds(signal: Signal): Task<Seed[]> {
  const seeds: Seed[] = [];
  const values = new Float64Array(WINDOW_SAMPLES);
  const maxLag = Math.ceil(WINDOW_SAMPLES / MIN_PERIODS);
  const levels = Math.log2(signal.binCount / WINDOW_SAMPLES) + 1;
  for (let level = 0; level < levels; level++) {
    yield level / levels;
    const windowNs = lengthNs(signal) / 2 ** level;
    const stepNs = windowNs / WINDOW_SAMPLES;
    const windows = Math.min(MAX_WINDOWS, 2 ** (level + 1) - 1);
    for (let index = 0; index < windows; index++) {
      const fromNs = signal.startNs + ((lengthNs(signal) - windowNs) * index) / Math.max(1, windows - 1);
      clipOutliers(smooth(signal.read(fromNs, stepNs, values)));
      const peaks = lobePeaks(autocorrelation(values, maxLag, signal.flatVariance));
      const first = fundamental(peaks, maxLag);
      if (!first || first.lag < MIN_LAG || first.height < MIN_HEIGHT) continue;
      // A multiple that halves what the first peak leaves unexplained may be the true period.
      const better = peaks.find(
        ({ lag, height }) => lag < FEW_STEPS * first.lag && 1 - height < (1 - first.height) / 2,
      );
      for (const { lag, height } of better ? [first, better] : [first]) {
        seeds.push({ atNs: fromNs + windowNs / 2, periodNs: lag * stepNs, height });
      }
    }
  }
  return seeds.sort((a, b) => b.height - a.height);
}
