/** The intrinsic operators, on scalars. */
import { binary, both, compare, constant, either, not, pure, select, unary } from '../../ir/expressions';
import type { BinaryOperator, Comparison, Expression } from '../../ir/program';
import { exp, log, pow } from '../../run/elementary';
import { fail } from '../fault';
import { exactPower, ofNumbers, REAL_POWERS, wholePower } from '../library/numbers';
import type { Code } from './code';
import { numberOf, ONE, ZERO } from './integers';
import { conditionOf, converted, integer, logical, partsOf, rawOf, scalar, settled } from './scalars';
import { concatenation, order } from './strings';
import { isNumeric, machineType, type NumericType, numeric, type Scalar, type Type } from './types';

const ARITHMETIC = new Map<string, BinaryOperator>([
  ['+', 'add'],
  ['-', 'subtract'],
  ['*', 'multiply'],
  ['/', 'divide'],
]);

const COMPARISONS = new Map<string, Comparison>([
  ['==', '=='],
  ['/=', '!='],
  ['<', '<'],
  ['<=', '<='],
  ['>', '>'],
  ['>=', '>='],
]);

const CONNECTIVES = new Map<string, (left: Expression, right: Expression) => Expression>([
  ['.and.', both],
  ['.or.', either],
  ['.eqv.', (left, right) => compare('==', left, right)],
  ['.neqv.', (left, right) => compare('!=', left, right)],
]);

/** GCC computes `x**n` as `x**k * x**(n-k)`, with `k` from this table. */
const POWER_SPLITS = [
  0, 1, 1, 2, 2, 3, 3, 4, 4, 6, 5, 6, 6, 10, 7, 9, 8, 16, 9, 16, 10, 12, 11, 13, 12, 17, 13, 18, 14, 24, 15, 26, 16,
];

export const [POW, HYPOT, ATAN2, EXP, LOG, SIN, COS, ABS] = [
  pow,
  Math.hypot,
  Math.atan2,
  exp,
  log,
  Math.sin,
  Math.cos,
  Math.abs,
].map(ofNumbers);

export const add = (left: Expression, right: Expression): Expression => binary('add', left, right);
export const subtract = (left: Expression, right: Expression): Expression => binary('subtract', left, right);
export const multiply = (left: Expression, right: Expression): Expression => binary('multiply', left, right);
export const divide = (left: Expression, right: Expression): Expression => binary('divide', left, right);

export const sharedParts = (code: Code, value: Scalar): Expression[] => partsOf(value).map((part) => code.share(part));

export function commonType(values: { type: Type; isBits?: boolean }[]): NumericType {
  const typed = values.filter(({ isBits }) => !isBits);
  const types = (typed.length > 0 ? typed : values).map(({ type }) => numeric(type));
  const floating = types.filter(({ base }) => base === 'real' || base === 'complex');
  const kind = (floating.length > 0 ? floating : types).reduce((most, type) => Math.max(most, type.kind), 0);
  return { base: (floating.find(({ base }) => base === 'complex') ?? floating[0] ?? types[0]).base, kind };
}

/** Whether the operator means something for these types without an interface. */
export function isIntrinsicOperation(operator: string, types: Type[]): boolean {
  const areAll = (base: Type['base']): boolean => types.every((type) => type.base === base);
  if (operator === '//') return areAll('character');
  if (operator === '.not.' || CONNECTIVES.has(operator)) return areAll('logical');
  const areNumbers = types.every((type) => isNumeric(type) && type.base !== 'logical');
  if (COMPARISONS.has(operator)) return areNumbers || areAll('character');
  return areNumbers && (operator === '**' || ARITHMETIC.has(operator));
}

/** Smith's division, which gfortran uses. */
function complexQuotient(code: Code, [a, b]: Expression[], [c, d]: Expression[]): Expression[] {
  const isTall = code.share(compare('<', pure(c.type, ABS, [c]), pure(d.type, ABS, [d])));
  const ratio = code.share(select(isTall, divide(c, d), divide(d, c)));
  const scale = code.share(select(isTall, add(multiply(c, ratio), d), add(multiply(d, ratio), c)));
  return [
    select(isTall, add(multiply(a, ratio), b), add(multiply(b, ratio), a)),
    select(isTall, subtract(multiply(b, ratio), a), subtract(b, multiply(a, ratio))),
  ].map((part) => divide(part, scale));
}

export function arithmetic(code: Code, operator: BinaryOperator, left: Scalar, right: Scalar): Scalar {
  const type = commonType([left, right]);
  const [first, second] = [converted(type, left), converted(type, right)];
  if (type.base !== 'complex') return scalar(type, binary(operator, rawOf(first), rawOf(second)));
  const [[a, b], [c, d]] = [sharedParts(code, first), sharedParts(code, second)];
  if (operator === 'divide') return scalar(type, ...complexQuotient(code, [a, b], [c, d]));
  if (operator !== 'multiply') return scalar(type, binary(operator, a, c), binary(operator, b, d));
  return scalar(type, subtract(multiply(a, c), multiply(b, d)), add(multiply(a, d), multiply(b, c)));
}

export function complexExponential(code: Code, value: Scalar): Scalar {
  const [x, y] = sharedParts(code, value);
  const size = code.share(pure(x.type, EXP, [x]));
  return scalar(value.type, multiply(size, pure(x.type, COS, [y])), multiply(size, pure(x.type, SIN, [y])));
}

export function complexLogarithm(code: Code, value: Scalar): Scalar {
  const [x, y] = sharedParts(code, value);
  return scalar(value.type, pure(x.type, LOG, [pure('f64', HYPOT, [x, y])]), pure(x.type, ATAN2, [y, x]));
}

function powerByProducts(code: Code, base: Scalar, exponent: number): Scalar {
  const powers = new Map([
    [0, converted(base.type, integer(ONE))],
    [1, settled(code, base)],
  ]);
  const raised = (count: number): Scalar => {
    const split = POWER_SPLITS[count];
    const power =
      powers.get(count) ?? settled(code, arithmetic(code, 'multiply', raised(split), raised(count - split)));
    powers.set(count, power);
    return power;
  };
  return exponent < 0 ? arithmetic(code, 'divide', raised(0), raised(-exponent)) : raised(exponent);
}

function power(code: Code, base: Scalar, exponent: Scalar): Scalar {
  const type = commonType([base, exponent]);
  const machine = machineType(type);
  const x = converted(type, base);
  const count = exponent.type.base === 'integer' ? numberOf(rawOf(exponent)) : undefined;
  const known = numberOf(rawOf(x));
  if (type.base === 'real' && count !== undefined && known !== undefined) {
    return scalar(type, constant(machine, exactPower(known, count)));
  }
  const least = type.base === 'integer' ? 0 : 1 - POWER_SPLITS.length;
  if (count !== undefined && count >= least && count < POWER_SPLITS.length) return powerByProducts(code, x, count);
  if (type.base === 'complex') {
    return complexExponential(code, arithmetic(code, 'multiply', complexLogarithm(code, x), exponent));
  }
  if (exponent.type.base !== 'integer')
    return scalar(type, pure(machine, POW, [rawOf(x), rawOf(converted(type, exponent))]));
  const apply = machine === 'f32' || machine === 'f64' ? REAL_POWERS[machine] : wholePower;
  return scalar(type, pure(machine, apply, [rawOf(x), rawOf(exponent)]));
}

/** An `i32`, 0 or 1. */
export function relation(code: Code, operator: Comparison, left: Scalar, right: Scalar): Expression {
  if (left.type.base === 'character' && right.type.base === 'character') {
    return compare(operator, order(code, left, right), ZERO);
  }
  const type = commonType([left, right].filter((each) => each.type.base !== 'character'));
  const [first, second] = [partsOf(converted(type, left)), partsOf(converted(type, right))];
  return first.map((part, index) => compare(operator, part, second[index])).reduce(operator === '!=' ? either : both);
}

export function operation(code: Code, operator: string, left: Scalar, right?: Scalar): Scalar {
  if (!right) {
    if (operator === '.not.') return logical(not(rawOf(left)));
    if (operator === '+') return scalar(left.type, ...partsOf(left));
    if (operator === '-') return scalar(left.type, ...partsOf(left).map((part) => unary('negate', part)));
  } else {
    const [plain, comparison, connective] = [
      ARITHMETIC.get(operator),
      COMPARISONS.get(operator),
      CONNECTIVES.get(operator),
    ];
    if (plain) return arithmetic(code, plain, left, right);
    if (comparison) return logical(relation(code, comparison, left, right));
    if (connective) return logical(connective(conditionOf(left), conditionOf(right)));
    if (operator === '**') return power(code, left, right);
    if (operator === '//') return concatenation(code, left, right);
  }
  return fail(`The operator ${operator} is not defined for these operands.`);
}
