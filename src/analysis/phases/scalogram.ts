/** A continuous wavelet transform with the Morlet wavelet, scaled for the eye. */
import type { Task } from '../../model/task';
import { powerOfTwoAtLeast, realSpectrum, transform } from './fourier';
import type { Scalogram } from './phaseResult';
import { lengthNs } from './ranges';
import { quantile, removeMean } from './samples';
import type { Signal } from './signal';

const ROWS = 64;
const COLUMNS = 1024;
const MAX_SAMPLES = 1 << 16;
const MIN_SAMPLES_PER_PERIOD = 4;
/** The range of the axis, in periods that fit in the scope. */
const FEWEST_CYCLES = 3;
const MOST_CYCLES_AT_LEAST = 256;
/** The wavelet's frequency over its bandwidth. */
const SHARPNESS = 7;
/** Its spectrum is cut off at this many standard deviations. */
const CUTOFF = 3.5;
/** Power is averaged over this many periods to either side, which evens out noise and leaves a lasting rhythm. */
const SMOOTHING_PERIODS = 2;
/** A row is compared with those within this many octaves. */
const SURROUNDING_OCTAVES = 1;
/** A cell is black up to the first of these ratios to its surroundings, and brightest from the second. */
const CONTRAST = { none: 0.5, full: 3.5 };
/** Power is dimmed below this share of that of a typical column's brightest cell. */
const WEAK = 0.02;
/** In the units of `compressed`: what is left of a flat signal by rounding. */
const FLAT_AMPLITUDE = 1e-7;

/**
 * Samples on a logarithmic scale, which keeps a burst a hundred times the usual from drowning its surroundings. They
 * are followed by their mirror image, so that the ends of the scope are no edges.
 */
function compressed(signal: Signal, count: number): Float64Array {
  const values = new Float64Array(2 * count);
  const nothing = Math.sqrt(signal.flatVariance);
  const present = signal.sample(signal, COLUMNS).filter((value) => value > nothing);
  if (present.length === 0) return values;
  const usual = quantile(present, 0.25);
  signal.read(signal.startNs, lengthNs(signal) / count, values.subarray(0, count));
  for (let i = 0; i < count; i++) {
    values[i] = Math.log1p(values[i] / usual);
    values[2 * count - 1 - i] = values[i];
  }
  return removeMean(values);
}

/**
 * The power by column at `cycles` periods in the scope. Only the wavelet's band is transformed back, shifted down to
 * frequency zero, so a row costs in proportion to its frequency and not to the signal's length.
 */
function rowPower(spectrum: Float64Array, cycles: number): Float64Array {
  // The signal is mirrored to twice its length.
  const centre = 2 * cycles;
  const width = centre / SHARPNESS;
  const first = Math.max(1, Math.ceil(centre - CUTOFF * width));
  const last = Math.min(spectrum.length / 4, Math.floor(centre + CUTOFF * width));
  const size = powerOfTwoAtLeast(Math.max(2 * COLUMNS, last - first + 1));
  const band = new Float64Array(2 * size);
  for (let k = first; k <= last; k++) {
    const gain = Math.exp(-0.5 * ((k - centre) / width) ** 2);
    // Conjugating makes the forward transform an inverse one, as far as magnitudes go.
    band[2 * (k - first)] = gain * spectrum[2 * k];
    band[2 * (k - first) + 1] = -gain * spectrum[2 * k + 1];
  }
  const wave = transform(band);
  const perColumn = size / 2 / COLUMNS;
  const power = new Float64Array(COLUMNS);
  for (let i = 0; i < size / 2; i++)
    power[(i / perColumn) | 0] += (wave[2 * i] ** 2 + wave[2 * i + 1] ** 2) / perColumn;
  return power;
}

function movingMean(values: Float64Array, reach: number): Float64Array {
  const sums = new Float64Array(values.length + 1);
  for (let i = 0; i < values.length; i++) sums[i + 1] = sums[i] + values[i];
  const means = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const from = Math.max(0, i - reach);
    const to = Math.min(values.length, i + reach + 1);
    means[i] = (sums[to] - sums[from]) / (to - from);
  }
  return means;
}

/**
 * Raw power would show the largest burst and nothing else. A single event spreads over all periods while a loop keeps
 * to its own, so a cell is bright by how far it stands above the periods around it, and dimmed only if it is also weak.
 */
function brightness(rows: Float64Array[], rowsPerOctave: number): Float32Array {
  const reach = Math.max(2, Math.round(SURROUNDING_OCTAVES * rowsPerOctave));
  const cells = new Float32Array(ROWS * COLUMNS);
  const strongest = new Float64Array(COLUMNS);
  const profile = new Float64Array(ROWS);
  for (let column = 0; column < COLUMNS; column++) {
    for (let row = 0; row < ROWS; row++) profile[row] = rows[row][column];
    const around = movingMean(profile, reach);
    for (let row = 0; row < ROWS; row++) {
      const contrast = around[row] > 0 ? profile[row] / around[row] : 0;
      const cell = Math.max(0, Math.min(1, (contrast - CONTRAST.none) / (CONTRAST.full - CONTRAST.none)));
      cells[row * COLUMNS + column] = cell;
      strongest[column] = Math.max(strongest[column], cell * cell * profile[row]);
    }
  }
  const typical = quantile(strongest, 0.5);
  for (let cell = 0; cell < cells.length; cell++) {
    const power = rows[(cell / COLUMNS) | 0][cell % COLUMNS];
    cells[cell] *= power > 0 ? Math.sqrt(power / (power + WEAK * typical)) : 0;
  }
  return cells;
}

/** `mostIterations` bounds the loops that the scope can hold: shorter periods than theirs are left out. */
export function* scalogram(signal: Signal, mostIterations: number): Task<Scalogram> {
  const mostCycles = Math.min(MAX_SAMPLES / MIN_SAMPLES_PER_PERIOD, Math.max(MOST_CYCLES_AT_LEAST, 2 * mostIterations));
  const count = Math.min(MAX_SAMPLES, powerOfTwoAtLeast(4 * MIN_SAMPLES_PER_PERIOD * mostCycles));
  const spectrum = realSpectrum(compressed(signal, count), 2 * count);
  const rowsPerOctave = (ROWS - 1) / Math.log2(mostCycles / FEWEST_CYCLES);
  const cycles = Float64Array.from({ length: ROWS }, (_, row) => mostCycles / 2 ** (row / rowsPerOctave));
  const flatPower = (FLAT_AMPLITUDE * count) ** 2;
  const rows: Float64Array[] = [];
  for (const rowCycles of cycles) {
    yield rows.length / ROWS;
    const reach = Math.ceil((SMOOTHING_PERIODS * COLUMNS) / rowCycles);
    rows.push(movingMean(rowPower(spectrum, rowCycles), reach).map((power) => (power > flatPower ? power : 0)));
  }
  return {
    startNs: signal.startNs,
    endNs: signal.endNs,
    periodsNs: cycles.map((rowCycles) => lengthNs(signal) / rowCycles),
    columns: COLUMNS,
    power: brightness(rows, rowsPerOctave),
  };
}
