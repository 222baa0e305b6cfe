/** The functions whose result depends on their arguments alone: those of math.h and ctype.h, and gcc's for bits. */

import type { PureFunction, ScalarType, Value } from '../ir/program';
import { exp, log, pow } from '../run/elementary';

export interface Pure {
  returns: ScalarType;
  parameters: ScalarType[];
  apply: PureFunction;
}

const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);

const copySign = (size: number, sign: number): number => (isNegative(size) === isNegative(sign) ? size : -size);

const roundAway = (value: number): number => copySign(Math.round(Math.abs(value)), value);

function roundEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * roundAway(value / 2) : roundAway(value);
}

/** In two steps, since 2 to the whole power may be out of range. */
function scale(value: number, exponent: number): number {
  const bounded = Math.max(-2046, Math.min(2046, exponent));
  return value * 2 ** (bounded >> 1) * 2 ** (bounded - (bounded >> 1));
}

function exponentOf(value: number): number {
  const guess = Math.floor(Math.log2(Math.abs(value)));
  return Number.isFinite(guess) && scale(Math.abs(value), -guess) < 1 ? guess - 1 : guess;
}

const OF_ONE: Record<string, (value: number) => number> = {
  ...{ fabs: Math.abs, sqrt: Math.sqrt, cbrt: Math.cbrt, floor: Math.floor, ceil: Math.ceil, trunc: Math.trunc },
  ...{ round: roundAway, rint: roundEven, nearbyint: roundEven, logb: exponentOf },
  ...{ exp, expm1: Math.expm1, exp2: (value) => pow(2, value), exp10: (value) => pow(10, value) },
  ...{ log, log2: Math.log2, log10: Math.log10, log1p: Math.log1p },
  ...{ sin: Math.sin, cos: Math.cos, tan: Math.tan, asin: Math.asin, acos: Math.acos, atan: Math.atan },
  ...{ sinh: Math.sinh, cosh: Math.cosh, tanh: Math.tanh, asinh: Math.asinh, acosh: Math.acosh, atanh: Math.atanh },
};

const OF_TWO: Record<string, (first: number, second: number) => number> = {
  pow,
  atan2: Math.atan2,
  hypot: Math.hypot,
  copysign: copySign,
  fmod: (first, second) => first % second,
  remainder: (first, second) => first - second * roundEven(first / second),
  fmin: (first, second) => (Number.isNaN(first) || second < first ? second : first),
  fmax: (first, second) => (Number.isNaN(first) || second > first ? second : first),
  fdim: (first, second) => Math.max(first - second, 0),
};

type Entry = [string, Pure];

const entry = (name: string, returns: ScalarType, parameters: ScalarType[], apply: PureFunction): Entry => [
  name,
  { returns, parameters, apply },
];

function floatingEntries(type: ScalarType, suffix: string): Entry[] {
  return [
    ...Object.entries(OF_ONE).map(([name, apply]) => entry(name + suffix, type, [type], apply)),
    ...Object.entries(OF_TWO).map(([name, apply]) => entry(name + suffix, type, [type, type], apply)),
    ...['ldexp', 'scalbn'].map((name) => entry(name + suffix, type, [type, 'i32'], scale)),
    ...['lround', 'llround'].map((name) => entry(name + suffix, 'i64', [type], roundAway)),
    ...['lrint', 'llrint'].map((name) => entry(name + suffix, 'i64', [type], roundEven)),
    entry(`ilogb${suffix}`, 'i32', [type], exponentOf),
    entry(
      `fma${suffix}`,
      type,
      [type, type, type],
      (first: number, second: number, third: number) => first * second + third,
    ),
  ];
}

/** With the bits by which glibc answers yes. */
const CHARACTER_CLASSES: [name: string, members: RegExp, answer: number][] = [
  ['isupper', /[A-Z]/, 256],
  ['islower', /[a-z]/, 512],
  ['isalpha', /[A-Za-z]/, 1024],
  ['isdigit', /\d/, 2048],
  ['isxdigit', /[\dA-Fa-f]/, 4096],
  ['isspace', /[ \t-\r]/, 8192],
  ['isprint', /[ -~]/, 16384],
  ['isgraph', /[!-~]/, 32768],
  ['isblank', /[ \t]/, 1],
  ['iscntrl', /[^ -~]/, 2],
  ['ispunct', /[!-/:-@[-`{-~]/, 4],
  ['isalnum', /[\dA-Za-z]/, 8],
  ['isascii', /./s, 1],
];

const absolute = (value: Value): Value => (value < 0 ? -value : value);

function bitEntries(type: 'u32' | 'u64', suffix: string): Entry[] {
  const digits = (value: Value): string => value.toString(2).padStart(type === 'u32' ? 32 : 64, '0');
  const trailingZeros = (value: Value): number => digits(value).length - 1 - digits(value).lastIndexOf('1');
  return [
    entry(`__builtin_popcount${suffix}`, 'i32', [type], (value) => digits(value).replaceAll('0', '').length),
    entry(`__builtin_clz${suffix}`, 'i32', [type], (value) => `${digits(value)}1`.indexOf('1')),
    entry(`__builtin_ctz${suffix}`, 'i32', [type], trailingZeros),
    entry(`ffs${suffix}`, 'i32', [type], (value) => (value === 0 ? 0 : trailingZeros(value) + 1)),
  ];
}

export const PURE_FUNCTIONS = new Map([
  ...floatingEntries('f64', ''),
  ...floatingEntries('f32', 'f'),
  entry('isnan', 'i32', ['f64'], (value) => Number(Number.isNaN(value))),
  entry('isinf', 'i32', ['f64'], (value: number) =>
    Math.abs(value) === Number.POSITIVE_INFINITY ? Math.sign(value) : 0,
  ),
  ...['isfinite', 'finite'].map((name) => entry(name, 'i32', ['f64'], (value) => Number(Number.isFinite(value)))),
  entry('signbit', 'i32', ['f64'], (value: number) => Number(isNegative(value))),
  entry('abs', 'i32', ['i32'], absolute),
  ...['labs', 'llabs', 'imaxabs'].map((name) => entry(name, 'i64', ['i64'], absolute)),
  entry('difftime', 'f64', ['f64', 'f64'], (end: number, start: number) => end - start),
  ...CHARACTER_CLASSES.map(([name, members, answer]) =>
    entry(name, 'i32', ['i32'], (code: number) =>
      code >= 0 && code < 128 && members.test(String.fromCharCode(code)) ? answer : 0,
    ),
  ),
  entry('tolower', 'i32', ['i32'], (code: number) => (code >= 65 && code <= 90 ? code + 32 : code)),
  entry('toupper', 'i32', ['i32'], (code: number) => (code >= 97 && code <= 122 ? code - 32 : code)),
  ...bitEntries('u32', ''),
  ...bitEntries('u64', 'l'),
  ...bitEntries('u64', 'll'),
]);
