/** The machine's arithmetic, exactly. Constants are folded with it, and generated code calls it for 64-bit integers. */
import type { BinaryOperator, Comparison, ScalarType, Value } from '../ir/program';
import { SCALAR_BYTES } from '../ir/program';
import { Refused } from '../refusal';

const SAFE = Number.MAX_SAFE_INTEGER;

export const isFloat = (type: ScalarType): boolean => type === 'f32' || type === 'f64';

export const isLong = (type: ScalarType): type is 'i64' | 'u64' => type === 'i64' || type === 'u64';

export function narrow(value: bigint): Value {
  return value >= -SAFE && value <= SAFE ? Number(value) : value;
}

export function divisionByZero(): never {
  throw new Refused('fault', 'An integer is divided by zero.');
}

/** Wraps a whole number into an integer type. */
function wrap(type: ScalarType, value: bigint): Value {
  const bits = SCALAR_BYTES[type] * 8;
  return narrow(type[0] === 'u' ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value));
}

/** Out of range, x86-64 gives the least integer. */
export function truncateToInt(value: number): number {
  return value > -2147483649 && value < 2147483648 ? value | 0 : -2147483648;
}

function truncate(type: ScalarType, value: number): Value {
  if (type === 'i32') return truncateToInt(value);
  if (isLong(type) && value >= 0 && value <= SAFE) return Math.trunc(value) + 0;
  const fits = value >= -(2 ** 63) && value < (type === 'u64' ? 2 ** 64 : 2 ** 63);
  return wrap(type, fits ? BigInt(Math.trunc(value)) : -(2n ** 63n));
}

/** Rounding to a float64 first could round twice, so the bits that it would drop leave a trace in the last one kept. */
function longToFloat(value: bigint): number {
  const size = value < 0n ? -value : value;
  const rounded = Math.fround(Number((size >> 11n) | (size & 2047n ? 1n : 0n)) * 2048);
  return value < 0n ? -rounded : rounded;
}

export function convertValue(from: ScalarType, to: ScalarType, value: Value): Value {
  if (to === 'f64') return Number(value);
  if (to === 'f32') return typeof value === 'bigint' ? longToFloat(value) : Math.fround(value);
  if (isFloat(from)) return truncate(to, Number(value));
  if (typeof value === 'number') {
    if (to === 'i32') return value | 0;
    if (to === 'ptr' || to === 'i64' || (to === 'u64' && value >= 0)) return value;
  }
  return to === 'ptr' ? Number(wrap('i64', BigInt(value))) : wrap(to, BigInt(value));
}

const WHOLE: Record<BinaryOperator, (left: bigint, right: bigint) => bigint> = {
  add: (left, right) => left + right,
  subtract: (left, right) => left - right,
  multiply: (left, right) => left * right,
  divide: (left, right) => (right === 0n ? divisionByZero() : left / right),
  remainder: (left, right) => (right === 0n ? divisionByZero() : left % right),
  and: (left, right) => left & right,
  or: (left, right) => left | right,
  xor: (left, right) => left ^ right,
  shiftLeft: (left, right) => left << right,
  shiftRight: (left, right) => left >> right,
};

export const FLOATING: Partial<Record<BinaryOperator, (left: number, right: number) => number>> = {
  add: (left, right) => left + right,
  subtract: (left, right) => left - right,
  multiply: (left, right) => left * right,
  divide: (left, right) => left / right,
  remainder: (left, right) => left % right,
};

export function operate(operator: BinaryOperator, type: ScalarType, left: Value, right: Value): Value {
  if (isFloat(type)) {
    const apply = FLOATING[operator];
    if (!apply) throw new TypeError(`${operator} of floating-point numbers`);
    return convertValue('f64', type, apply(Number(left), Number(right)));
  }
  const isShift = operator === 'shiftLeft' || operator === 'shiftRight';
  const second = isShift ? Number(right) & (isLong(type) ? 63 : 31) : right;
  return wrap(type, WHOLE[operator](BigInt(left), BigInt(second)));
}

export const COMPARE: Record<Comparison, (left: Value, right: Value) => boolean> = {
  '==': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

type Operation = (left: Value, right: Value) => Value;

/** Sizes and indices stay plain numbers; only a result past 2^53 takes the slow way. Adding 0 turns -0 into 0. */
function longOperations(type: 'i64' | 'u64'): Record<BinaryOperator, Operation> {
  const least = type === 'i64' ? -SAFE : 0;
  const areInts = (left: number, right: number): boolean => (left | 0) === left && (right | 0) === right;
  return {
    add(left, right) {
      if (typeof left === 'number' && typeof right === 'number') {
        const sum = left + right;
        if (sum <= SAFE && sum >= least) return sum;
      }
      return operate('add', type, left, right);
    },
    subtract(left, right) {
      if (typeof left === 'number' && typeof right === 'number') {
        const difference = left - right;
        if (difference <= SAFE && difference >= least) return difference;
      }
      return operate('subtract', type, left, right);
    },
    multiply(left, right) {
      if (typeof left === 'number' && typeof right === 'number') {
        const product = left * right + 0;
        if (product <= SAFE && product >= least) return product;
      }
      return operate('multiply', type, left, right);
    },
    divide: (left, right) =>
      typeof left === 'number' && typeof right === 'number' && right !== 0
        ? (left - (left % right)) / right + 0
        : operate('divide', type, left, right),
    remainder: (left, right) =>
      typeof left === 'number' && typeof right === 'number' && right !== 0
        ? (left % right) + 0
        : operate('remainder', type, left, right),
    and: (left, right) =>
      typeof left === 'number' && typeof right === 'number' && areInts(left, right)
        ? left & right
        : operate('and', type, left, right),
    or: (left, right) =>
      typeof left === 'number' && typeof right === 'number' && areInts(left, right)
        ? left | right
        : operate('or', type, left, right),
    xor: (left, right) =>
      typeof left === 'number' && typeof right === 'number' && areInts(left, right)
        ? left ^ right
        : operate('xor', type, left, right),
    shiftLeft: (left, right) => operate('shiftLeft', type, left, right),
    shiftRight: (left, right) =>
      typeof left === 'number'
        ? Math.floor(left / 2 ** (Number(right) & 63))
        : operate('shiftRight', type, left, right),
  };
}

export const LONG_OPERATIONS = { i64: longOperations('i64'), u64: longOperations('u64') };
