/** Arithmetic that the intermediate form lacks, rounded as gfortran's. */
import type { PureFunction, Value } from '../../ir/program';

export const ofNumbers =
  (apply: (first: number, second: number) => number): PureFunction =>
  (first, second) =>
    apply(Number(first), Number(second));

export function wholePower(base: Value, exponent: Value): Value {
  if (exponent < 0) return base === 1 || base === -1 ? (BigInt(exponent) % 2n === 0n ? 1 : base) : 0;
  let result = 1n;
  let square = BigInt(base);
  for (let rest = BigInt(exponent); rest > 0n; rest >>= 1n) {
    if (rest & 1n) result = BigInt.asIntN(64, result * square);
    square = BigInt.asIntN(64, square * square);
  }
  return result;
}

/** libgcc's `__powidf2` and `__powisf2`. */
const powerBySquares = (round: (value: number) => number): PureFunction =>
  ofNumbers((base, exponent) => {
    let square = base;
    let result = exponent % 2 === 0 ? 1 : base;
    for (let rest = Math.floor(Math.abs(exponent) / 2); rest > 0; rest = Math.floor(rest / 2)) {
      square = round(square * square);
      if (rest % 2 === 1) result = round(result * square);
    }
    return exponent < 0 ? 1 / result : result;
  });

export const REAL_POWERS = { f32: powerBySquares(Math.fround), f64: powerBySquares((value) => value) };

/** The `e` for which the value is `f * 2 ** e`, with `f` from a half up to 1. */
export function exponentOf(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return 0;
  const guess = Math.floor(Math.log2(Math.abs(value))) + 1;
  const fraction = Math.abs(scaled(value, -guess));
  return guess + (fraction >= 1 ? 1 : fraction < 0.5 ? -1 : 0);
}

export function scaled(value: number, exponent: number): number {
  const half = Math.trunc(exponent / 2);
  return value * 2 ** half * 2 ** (exponent - half);
}

/** The compiler computes a power of constants exactly, and rounds once. */
export function exactPower(base: number, exponent: number): number {
  if (base === 0 || !Number.isFinite(base) || Math.abs(exponent) > 1100) return base ** exponent;
  const shift = exponentOf(base) - 53;
  const power = BigInt(scaled(Math.abs(base), -shift)) ** BigInt(Math.abs(exponent));
  const powerBits = power.toString(2).length;
  const [numerator, denominator, scale] =
    exponent < 0
      ? [1n << BigInt(powerBits + 80), power, -powerBits - 80]
      : [power << 80n, 1n << BigInt(powerBits), powerBits - 80];
  const sticky = numerator % denominator === 0n ? 0n : 1n;
  const size = scaled(Number((numerator / denominator) | sticky), scale + shift * exponent);
  return base < 0 && exponent % 2 !== 0 ? -size : size;
}

export function roundAway(value: number): number {
  return value < 0 ? -Math.round(-value) : Math.round(value);
}

export const withSign = (size: number, sign: number): number =>
  sign < 0 || Object.is(sign, -0) ? -Math.abs(size) : Math.abs(size);

/** A series without cancellation near zero, and a continued fraction in the tails. */
export function complementaryError(x: number): number {
  if (Math.abs(x) < 1.5) return 1 - errorFunction(x);
  if (x < 0) return 2 - complementaryError(-x);
  let fraction = x;
  for (let depth = 200; depth > 0; depth--) fraction = x + depth / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

export function errorFunction(x: number): number {
  if (Math.abs(x) >= 1.5) return 1 - complementaryError(x);
  let term = x;
  let sum = x;
  for (let order = 1; order < 40; order++) {
    term *= (2 * x * x) / (2 * order + 1);
    sum += term;
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}
