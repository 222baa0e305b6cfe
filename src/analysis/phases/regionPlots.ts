/** A region's autocorrelation and spectrum, cut down for drawing. */
import type { TimeRange } from '../../model/scope';
import { powerOfTwoAtLeast, realSpectrum } from './fourier';
import type { PeriodReading } from './period';
import type { PhaseRegion } from './phaseResult';
import { lengthNs } from './ranges';
import { clipOutliers, removeMean, variance } from './samples';
import type { Signal } from './signal';

const MAX_POINTS = 1024;
const PERIODS_SHOWN = 4.5;
/** A peak that did not convince is shown among more of its surroundings. */
const LAGS_SHOWN_WITHOUT_PERIOD = 32;
const MAX_PEAKS = 8;
const MAX_SPECTRUM_SAMPLES = 1 << 15;
/** A spectrum must resolve its region's period with this many samples, even if it then covers only the middle. */
const MIN_SAMPLES_PER_PERIOD = 8;

export function correlationPlot(reading: PeriodReading): Pick<PhaseRegion, 'autocorrelation' | 'peaks'> {
  const { correlation, stepNs, peak, periodNs } = reading;
  const wanted = (periodNs ? PERIODS_SHOWN : LAGS_SHOWN_WITHOUT_PERIOD) * (peak?.lag ?? correlation.length);
  const shown = Math.min(correlation.length, Math.ceil(wanted));
  const stride = Math.ceil(shown / MAX_POINTS);
  const values = new Float32Array(Math.ceil(shown / stride));
  // Each point takes the highest of the lags nearest to it, so that the curve reaches the marked peaks.
  values.forEach((_, point) => {
    const from = point * stride - (stride >> 1);
    values[point] = Math.max(...correlation.subarray(Math.max(0, from), from + stride));
  });
  const peaks = reading.peaks
    .filter(({ lag }) => lag <= (values.length - 1) * stride)
    .sort((a, b) => b.height - a.height)
    .slice(0, MAX_PEAKS)
    .map(({ lag, height }) => ({ lagNs: lag * stepNs, height }));
  return { autocorrelation: { lagStepNs: stride * stepNs, values }, peaks };
}

/** Frequencies are grouped on a logarithmic axis, and each group is shown by its strongest, at that one's own period. */
export function spectrumPlot(signal: Signal, range: TimeRange, periodNs?: number): PhaseRegion['spectrum'] {
  const count = Math.max(64, Math.min(MAX_SPECTRUM_SAMPLES, Math.round(lengthNs(range) / signal.binNs)));
  const stepNs = Math.min(lengthNs(range) / count, (periodNs ?? Number.POSITIVE_INFINITY) / MIN_SAMPLES_PER_PERIOD);
  const fromNs = range.startNs + (lengthNs(range) - count * stepNs) / 2;
  const values = removeMean(clipOutliers(signal.read(fromNs, stepNs, new Float64Array(count))));
  if (variance(values) <= signal.flatVariance) values.fill(0);
  for (let i = 0; i < count; i++) values[i] *= Math.sin((Math.PI * (i + 0.5)) / count) ** 2;
  const size = powerOfTwoAtLeast(2 * count);
  const spectrum = realSpectrum(values, size);
  const power = (k: number): number => spectrum[2 * k] ** 2 + spectrum[2 * k + 1] ** 2;

  const [lowest, highest] = [Math.ceil((2 * size) / count), size / 2];
  const groupsPerLog = (MAX_POINTS - 1) / Math.log(highest / lowest);
  const strongest: number[] = [];
  for (let k = highest, lastGroup = -1; k >= lowest; k--) {
    const group = Math.floor(Math.log(highest / k) * groupsPerLog);
    if (group !== lastGroup) strongest.push(k);
    else if (power(k) > power(strongest[strongest.length - 1])) strongest[strongest.length - 1] = k;
    lastGroup = group;
  }
  const top = Math.max(...strongest.map(power)) || 1;
  return {
    periodsNs: Float64Array.from(strongest, (k) => (size * stepNs) / k),
    amplitudes: Float32Array.from(strongest, (k) => Math.sqrt(power(k) / top)),
  };
}
