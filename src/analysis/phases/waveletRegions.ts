/** Step B: start-up and output change slowly, so the computation is where the fine Haar details are large. */
import type { TimeRange } from '../../model/scope';
import type { Phases } from './phaseResult';
import { closeGaps, lengthNs } from './ranges';
import { mean, variance } from './samples';
import type { Signal } from './signal';

const CELLS = 2048;
/** The finest resolution that the details take in. */
export const WAVELET_SAMPLES = 64 * CELLS;
/** Both as shares of the whole. */
export const JOINING_GAP = 50 / CELLS;
const SHORTEST_REGION = 0.05;

/**
 * For each cell, the size of its Haar detail together with all finer ones, which by Parseval's identity follows from
 * the variance within the cell. It is what the difference of two point samples gives on average, without their aliasing.
 */
export function haarDetails(running: Signal): Phases['wavelet'] {
  const { startNs, endNs } = running;
  const cellNs = lengthNs(running) / CELLS;
  const samples = new Float64Array(Math.max(2, Math.min(WAVELET_SAMPLES, running.binCount) / CELLS));
  const details = new Float64Array(CELLS);
  for (let cell = 0; cell < CELLS; cell++) {
    const spread = variance(running.read(startNs + cell * cellNs, cellNs / samples.length, samples));
    details[cell] = spread > running.flatVariance ? 2 * Math.sqrt(spread) : 0;
  }
  const threshold = (mean(details) + 5 * Math.sqrt(variance(details))) / 8;
  return { startNs, endNs, values: Float32Array.from(details), threshold };
}

/** The cells above the threshold, joined across gaps of up to `gap` of the whole. */
export function busyRegions(wavelet: Phases['wavelet'], gap: number): TimeRange[] {
  const wholeNs = lengthNs(wavelet);
  const edgeNs = (cell: number): number => (cell < CELLS ? wavelet.startNs + (cell * wholeNs) / CELLS : wavelet.endNs);
  const cells: TimeRange[] = [];
  wavelet.values.forEach((detail, cell) => {
    if (detail > 0 && detail >= wavelet.threshold) cells.push({ startNs: edgeNs(cell), endNs: edgeNs(cell + 1) });
  });
  return closeGaps(cells, gap * wholeNs).filter((region) => lengthNs(region) >= SHORTEST_REGION * wholeNs);
}
