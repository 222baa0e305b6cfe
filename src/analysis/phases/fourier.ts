/** Fourier transforms on typed arrays. A complex array alternates real and imaginary parts. */
import FFT from 'fft.js';

/** By size. A plan's tables cost more to make than a transform does. */
const plans = new Map<number, FFT>();

function plan(size: number): FFT {
  const fft = plans.get(size) ?? new FFT(size);
  plans.set(size, fft);
  return fft;
}

export const powerOfTwoAtLeast = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(4, count)));

/** The transform of `values` padded with zeros to `size`. Only frequencies 0 to `size / 2` are valid. */
export function realSpectrum(values: Float64Array, size: number): Float64Array {
  const padded = new Float64Array(size);
  padded.set(values);
  const spectrum = new Float64Array(2 * size);
  plan(size).realTransform(spectrum, padded);
  return spectrum;
}

/** The complex transform. */
export function transform(values: Float64Array): Float64Array {
  const spectrum = new Float64Array(values.length);
  plan(values.length / 2).transform(spectrum, values);
  return spectrum;
}

/** For each lag up to `maxLag`, the sum of `values[i] * values[i + lag]`. Padding keeps it from wrapping round. */
export function laggedProducts(values: Float64Array, maxLag: number): Float64Array {
  const size = powerOfTwoAtLeast(values.length + maxLag);
  const spectrum = realSpectrum(values, size);
  const power = new Float64Array(size);
  for (let k = 0; k <= size / 2; k++) {
    power[k] = spectrum[2 * k] ** 2 + spectrum[2 * k + 1] ** 2;
    if (k > 0) power[size - k] = power[k];
  }
  // The power is real and even, so its inverse transform is its transform, scaled.
  plan(size).realTransform(spectrum, power);
  const products = new Float64Array(maxLag + 1);
  for (let lag = 0; lag <= maxLag; lag++) products[lag] = spectrum[2 * lag] / size;
  return products;
}
