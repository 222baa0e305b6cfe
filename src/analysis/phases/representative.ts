/** Step D: the part of a periodic stretch that is most like a sine of its period. */
import type { TimeRange } from '../../model/scope';
import { lengthNs } from './ranges';
import { clipOutliers } from './samples';
import type { Signal } from './signal';

const SAMPLES_PER_PERIOD = 32;
const TEMPLATE_PERIODS = 4;
const CUT_PERIODS = 2;
/** The search covers this many periods around the middle, which bounds its cost. */
const MAX_PERIODS = 2048;
/** Samples within this share of the range below a period's highest belong to its plateau. */
const PLATEAU = 0.1;

/**
 * The lag at which the correlation with a few periods of a sine is highest. It is normalised, or the largest outlier
 * would win. Running sums give all lags in one pass.
 */
function bestSineLag(values: Float64Array, flatVariance: number): number {
  const periods = Math.min(TEMPLATE_PERIODS, Math.floor(values.length / SAMPLES_PER_PERIOD) - 1);
  const length = periods * SAMPLES_PER_PERIOD;
  const angle = (i: number): number => (2 * Math.PI * i) / SAMPLES_PER_PERIOD;
  const sines = Float64Array.from({ length: SAMPLES_PER_PERIOD }, (_, i) => Math.sin(angle(i)));
  const cosines = Float64Array.from({ length: SAMPLES_PER_PERIOD }, (_, i) => Math.cos(angle(i)));
  let [sum, squares, sine, cosine, bestLag, best] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const entering = values[i] - values[0];
    const leaving = i < length ? 0 : values[i - length] - values[0];
    sum += entering - leaving;
    squares += entering ** 2 - leaving ** 2;
    sine += (entering - leaving) * sines[i % SAMPLES_PER_PERIOD];
    cosine += (entering - leaving) * cosines[i % SAMPLES_PER_PERIOD];
    const lag = i + 1 - length;
    const spread = squares - sum ** 2 / length;
    if (lag < 0 || spread <= length * flatVariance) continue;
    const phase = lag % SAMPLES_PER_PERIOD;
    const score = (sine * cosines[phase] - cosine * sines[phase]) / Math.sqrt(spread);
    if (score > best) [best, bestLag] = [score, lag];
  }
  return bestLag;
}

/** The middle of the longest run of samples near the top of one period, which is taken to wrap round. */
function plateauMiddle(period: Float64Array): number {
  const top = Math.max(...period);
  const level = top - PLATEAU * (top - Math.min(...period));
  let [run, longestRun, middle] = [0, 0, 0];
  for (let i = 0; i < 2 * period.length; i++) {
    run = period[i % period.length] >= level ? run + 1 : 0;
    if (run > longestRun) [longestRun, middle] = [run, i + 1 - run / 2];
  }
  return middle % period.length;
}

/**
 * Two periods of `range`, which must hold at least three. They start in the middle of a plateau of `computing`, where
 * few messages are in flight.
 */
export function representativePart(signal: Signal, computing: Signal, range: TimeRange, periodNs: number): TimeRange {
  const stepNs = periodNs / SAMPLES_PER_PERIOD;
  const count = Math.min(MAX_PERIODS * SAMPLES_PER_PERIOD, Math.floor(lengthNs(range) / stepNs));
  const fromNs = range.startNs + (lengthNs(range) - count * stepNs) / 2;
  const values = clipOutliers(signal.read(fromNs, stepNs, new Float64Array(count)));
  const sineNs = fromNs + bestSineLag(values, signal.flatVariance) * stepNs;
  let startNs = sineNs + plateauMiddle(computing.read(sineNs, stepNs, new Float64Array(SAMPLES_PER_PERIOD))) * stepNs;
  if (startNs + CUT_PERIODS * periodNs > range.endNs) startNs -= periodNs;
  return { startNs, endNs: startNs + CUT_PERIODS * periodNs };
}
