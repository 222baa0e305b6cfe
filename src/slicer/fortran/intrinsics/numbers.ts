/** Conversions, mathematics and bits. */
import { binary, both, compare, constant, convert, pure, select, unary } from '../../ir/expressions';
import type { BinaryOperator, Expression, PureFunction, Value } from '../../ir/program';
import { fail, unsupported } from '../fault';
import {
  complementaryError,
  errorFunction,
  exponentOf,
  ofNumbers,
  roundAway,
  scaled,
  withSign,
} from '../library/numbers';
import type { Code } from '../values/code';
import { int, larger, smaller, ZERO } from '../values/integers';
import {
  ABS,
  ATAN2,
  add,
  arithmetic,
  COS,
  commonType,
  complexExponential,
  complexLogarithm,
  EXP,
  HYPOT,
  LOG,
  SIN,
  sharedParts,
  subtract,
} from '../values/operators';
import { conditionOf, converted, indexOf, integer, logical, partsOf, rawOf, scalar } from '../values/scalars';
import {
  DOUBLE,
  INTEGER,
  LOGICAL,
  LONG,
  machineType,
  type NumericType,
  numeric,
  REAL,
  type Scalar,
} from '../values/types';
import { type Entries, elemental, withKind } from './intrinsic';

const [SQRT, ATAN, FLOOR, CEILING, TRUNCATE, ROUND] = [
  Math.sqrt,
  Math.atan,
  Math.floor,
  Math.ceil,
  Math.trunc,
  roundAway,
].map(ofNumbers);
const REMAINDER = ofNumbers((a, p) => a % p);
const SIGN = ofNumbers(withSign);
const EXPONENT = ofNumbers(exponentOf);
const FRACTION = ofNumbers((x) => scaled(x, -exponentOf(x)));
const SCALE = ofNumbers(scaled);

const REAL_FUNCTIONS: Record<string, (x: number) => number> = {
  'log10 alog10 dlog10': Math.log10,
  'tan dtan': Math.tan,
  'asin dasin': Math.asin,
  'acos dacos': Math.acos,
  'sinh dsinh': Math.sinh,
  'cosh dcosh': Math.cosh,
  'tanh dtanh': Math.tanh,
  asinh: Math.asinh,
  acosh: Math.acosh,
  atanh: Math.atanh,
  'erf derf': errorFunction,
  'erfc derfc': complementaryError,
};

const partType = ({ type }: Scalar): NumericType => ({ base: 'real', kind: numeric(type).kind });
const zeroLike = ({ type }: Expression): Expression => constant(type, 0);
const isNegative = (value: Expression): Expression => compare('<', value, zeroLike(value));
const bitCount = ({ type }: Scalar): number => numeric(type).kind * 8;

function realFunction(apply: PureFunction, x: Scalar, ...others: Scalar[]): Scalar {
  if (x.type.base !== 'real') unsupported(`This function of a value that is ${x.type.base.toUpperCase()}`);
  return scalar(x.type, pure(machineType(x.type), apply, [x, ...others].map(rawOf)));
}

/** The values in their common type, each fit to be used several times. */
function alike(code: Code, values: Scalar[]): [NumericType, ...Expression[]] {
  const type = commonType(values);
  return [type, ...values.map((value) => code.share(rawOf(converted(type, value))))];
}

export function absolute(code: Code, x: Scalar): Scalar {
  if (x.type.base === 'complex') return scalar(partType(x), pure('f64', HYPOT, partsOf(x)));
  if (x.type.base === 'real') return realFunction(ABS, x);
  const value = code.share(rawOf(x));
  return scalar(x.type, select(isNegative(value), unary('negate', value), value));
}

export const conjugate = (x: Scalar): Scalar =>
  x.type.base === 'complex' ? scalar(x.type, rawOf(x), unary('negate', partsOf(x)[1])) : x;

export function squareRoot(code: Code, x: Scalar): Scalar {
  if (x.type.base !== 'complex') return realFunction(SQRT, x);
  return complexExponential(code, arithmetic(code, 'divide', complexLogarithm(code, x), integer(int(2))));
}

function remainder(code: Code, a: Scalar, p: Scalar): Scalar {
  const type = commonType([a, p]);
  return type.base === 'integer' ? arithmetic(code, 'remainder', a, p) : realFunction(REMAINDER, converted(type, a), p);
}

function modulo(code: Code, a: Scalar, p: Scalar): Scalar {
  const [type, dividend, divisor] = alike(code, [a, p]);
  const rest = code.share(rawOf(remainder(code, scalar(type, dividend), scalar(type, divisor))));
  const wraps = both(compare('!=', rest, zeroLike(rest)), compare('!=', isNegative(rest), isNegative(divisor)));
  return scalar(type, select(wraps, add(rest, divisor), rest));
}

function sign(code: Code, a: Scalar, b: Scalar): Scalar {
  if (a.type.base === 'real') return realFunction(SIGN, a, b);
  const size = code.share(rawOf(absolute(code, a)));
  return scalar(a.type, select(isNegative(rawOf(b)), unary('negate', size), size));
}

function extreme(names: string, pick: typeof larger, result?: NumericType): Entries {
  return elemental(names, 'a1 a2', (code, ...values) => {
    const [type, ...numbers] = alike(code, values);
    const best = scalar(
      type,
      numbers.reduce((sofar, next) => pick(code.share(sofar), next)),
    );
    return converted(result ?? type, best);
  });
}

const conversion = (names: string, type: NumericType): Entries =>
  elemental(names, 'a kind?', (_, a, kind) => converted(withKind(type, kind), a));

const toWhole = (names: string, apply: PureFunction): Entries =>
  elemental(names, 'a kind?', (_, a, kind) => converted(withKind(INTEGER, kind), realFunction(apply, a)));

const toRounded = (names: string, apply: PureFunction): Entries =>
  elemental(names, 'a kind?', (_, a, kind) => converted(withKind(partType(a), kind), realFunction(apply, a)));

const toComplex = (name: string, plainKind: number): Entries =>
  elemental(name, 'x y? kind?', (_, x, y, kind) => {
    const type = withKind({ base: 'complex', kind: plainKind }, kind);
    return y ? scalar(type, rawOf(x), rawOf(y)) : converted(type, x);
  });

const bitwise = (names: string, operator: BinaryOperator): Entries =>
  elemental(names, 'i j', (code, i, j) => arithmetic(code, operator, i, j));

/** `apply` gets the bits as an unsigned number, their count, and the other arguments. */
function ofBits(
  names: string,
  dummies: string,
  apply: (bits: bigint, ...counts: bigint[]) => bigint,
  result?: NumericType,
): Entries {
  const compute = (bits: Value, width: Value, ...others: Value[]): Value => {
    const counts = others.map((count) => BigInt(Math.max(-64, Math.min(64, Number(count)))));
    return BigInt.asIntN(64, apply(BigInt.asUintN(Number(width), BigInt(bits)), BigInt(width), ...counts));
  };
  return elemental(names, dummies, (_, i, ...others) => {
    const counts = others.map((other) => (other ? indexOf(other) : int(bitCount(i))));
    return scalar(result ?? i.type, pure('i64', compute, [rawOf(i), int(bitCount(i)), ...counts]));
  });
}

function rotated(bits: bigint, _: bigint, shift: bigint, size: bigint): bigint {
  const mask = (1n << size) - 1n;
  const left = shift < 0n ? shift + size : shift;
  return (bits & ~mask) | ((((bits & mask) << left) | ((bits & mask) >> (size - left))) & mask);
}

const lengthInBits = (bits: bigint): bigint => BigInt(bits === 0n ? 0 : bits.toString(2).length);
const ones = (bits: bigint): bigint => BigInt(bits.toString(2).replaceAll('0', '').length);

/** Brings in zeros from either side. */
function shifted(code: Code, i: Scalar, by: Expression): Scalar {
  const width = bitCount(i);
  const [value, count] = [code.share(rawOf(i)), code.share(by)];
  const unsigned = convert(
    width === 64 ? 'u64' : 'u32',
    convert(width === 8 ? 'u8' : width === 16 ? 'u16' : value.type, value),
  );
  const left = binary('shiftLeft', unsigned, count);
  const right = binary('shiftRight', unsigned, unary('negate', count));
  const isInside = both(compare('<', count, int(width)), compare('>', count, int(-width)));
  return scalar(i.type, select(isInside, select(isNegative(count), right, left), zeroLike(unsigned)));
}

const bitAt = (code: Code, i: Scalar, position: Scalar): Expression =>
  rawOf(shifted(code, scalar(i.type, int(1)), indexOf(position)));

export const NUMBER_FUNCTIONS: Entries = [
  ...conversion('int ifix idint', INTEGER),
  ...conversion('int8', LONG),
  ...conversion('float sngl', REAL),
  ...conversion('dble dfloat dreal', DOUBLE),
  ...elemental('logical', 'l kind?', (_, l, kind) => scalar(withKind(LOGICAL, kind), conditionOf(l))),
  ...elemental('real', 'a kind?', (_, a, kind) =>
    converted(withKind(a.type.base === 'complex' ? partType(a) : REAL, kind), a),
  ),
  ...toComplex('cmplx', 4),
  ...toComplex('dcmplx', 8),
  ...toWhole('nint idnint', ROUND),
  ...toWhole('floor', FLOOR),
  ...toWhole('ceiling', CEILING),
  ...toRounded('aint dint', TRUNCATE),
  ...toRounded('anint dnint', ROUND),
  ...elemental('aimag dimag imag', 'z', (_, z) =>
    scalar(partType(z), partsOf(z)[1] ?? fail('A complex value is expected here.')),
  ),
  ...elemental('conjg dconjg', 'z', (_, z) => conjugate(z)),
  ...elemental('abs iabs dabs cabs cdabs zabs', 'a', absolute),
  ...elemental('mod amod dmod', 'a p', remainder),
  ...elemental('modulo', 'a p', modulo),
  ...elemental('sign isign dsign', 'a b', sign),
  ...elemental('dim idim ddim', 'x y', (code, x, y) => {
    const [type, first, second] = alike(code, [x, y]);
    return scalar(type, larger(zeroLike(first), subtract(first, second)));
  }),
  ...elemental('dprod', 'x y', (code, x, y) => arithmetic(code, 'multiply', converted(DOUBLE, x), y)),
  ...extreme('max max0 amax1 dmax1', larger),
  ...extreme('min min0 amin1 dmin1', smaller),
  ...extreme('amax0', larger, REAL),
  ...extreme('amin0', smaller, REAL),
  ...extreme('max1', larger, INTEGER),
  ...extreme('min1', smaller, INTEGER),
  ...elemental('sqrt dsqrt csqrt cdsqrt zsqrt', 'x', squareRoot),
  ...elemental('exp dexp cexp cdexp zexp', 'x', (code, x) =>
    x.type.base === 'complex' ? complexExponential(code, x) : realFunction(EXP, x),
  ),
  ...elemental('log alog dlog clog cdlog zlog', 'x', (code, x) =>
    x.type.base === 'complex' ? complexLogarithm(code, x) : realFunction(LOG, x),
  ),
  ...elemental('sin dsin', 'x', (_, x) => realFunction(SIN, x)),
  ...elemental('cos dcos', 'x', (_, x) => realFunction(COS, x)),
  ...elemental('atan datan', 'x y?', (_, x, y) => (y ? realFunction(ATAN2, x, y) : realFunction(ATAN, x))),
  ...elemental('atan2 datan2', 'y x', (_, y, x) => realFunction(ATAN2, y, x)),
  ...elemental('hypot', 'x y', (_, x, y) => realFunction(HYPOT, x, y)),
  ...Object.entries(REAL_FUNCTIONS).flatMap(([names, compute]) => {
    const apply = ofNumbers(compute);
    return elemental(names, 'x', (_, x) => realFunction(apply, x));
  }),
  ...elemental('exponent', 'x', (_, x) => integer(rawOf(realFunction(EXPONENT, x)))),
  ...elemental('fraction', 'x', (_, x) => realFunction(FRACTION, x)),
  ...elemental('scale', 'x i', (_, x, i) => realFunction(SCALE, x, i)),
  ...elemental('isnan ieee_is_nan', 'x', (code, x) => {
    const [value] = sharedParts(code, x);
    return logical(compare('!=', value, value));
  }),
  ...elemental('ieee_is_finite', 'x', (code, x) => {
    const [value] = sharedParts(code, x);
    return logical(compare('==', subtract(value, value), zeroLike(value)));
  }),
  ...elemental('gamma dgamma log_gamma lgamma spacing rrspacing nearest set_exponent bessel_j0 bessel_j1', 'x y?', () =>
    unsupported('This intrinsic function'),
  ),
  ...bitwise('iand and', 'and'),
  ...bitwise('ior or', 'or'),
  ...bitwise('ieor xor', 'xor'),
  ...elemental('not', 'i', (_, i) => scalar(i.type, unary('complement', rawOf(i)))),
  ...elemental('ishft shiftl lshift', 'i shift', (code, i, shift) => shifted(code, i, indexOf(shift))),
  ...elemental('shiftr', 'i shift', (code, i, shift) => shifted(code, i, subtract(ZERO, indexOf(shift)))),
  ...elemental('shifta rshift', 'i shift', (code, i, shift) =>
    scalar(i.type, binary('shiftRight', rawOf(i), smaller(code.share(indexOf(shift)), int(bitCount(i) - 1)))),
  ),
  ...elemental('btest', 'i pos', (code, i, pos) =>
    logical(conditionOf(scalar(i.type, binary('and', rawOf(i), bitAt(code, i, pos))))),
  ),
  ...elemental('ibset', 'i pos', (code, i, pos) => scalar(i.type, binary('or', rawOf(i), bitAt(code, i, pos)))),
  ...elemental('ibclr', 'i pos', (code, i, pos) =>
    scalar(i.type, binary('and', rawOf(i), unary('complement', bitAt(code, i, pos)))),
  ),
  ...ofBits('ibits', 'i pos len', (bits, _, position, length) => (bits >> position) & ((1n << length) - 1n)),
  ...ofBits('ishftc', 'i shift size?', rotated),
  ...ofBits('popcnt', 'i', ones, INTEGER),
  ...ofBits('poppar', 'i', (bits) => ones(bits) & 1n, INTEGER),
  ...ofBits('leadz', 'i', (bits, width) => width - lengthInBits(bits), INTEGER),
  ...ofBits('trailz', 'i', (bits, width) => (bits === 0n ? width : lengthInBits(bits & -bits) - 1n), INTEGER),
];
