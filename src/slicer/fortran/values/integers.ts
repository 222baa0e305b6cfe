/** Arithmetic on the `i32` expressions that subscripts, extents and lengths are. */
import { binary, compare, constant, constantOf, convert, pure, select } from '../../ir/expressions';
import type { Expression, Value } from '../../ir/program';
import { Refused } from '../../refusal';

export const int = (value: number): Expression => constant('i32', value);

export const ZERO = int(0);
export const ONE = int(1);
export const NULL = constant('ptr', 0);

export function numberOf(expression: Expression): number | undefined {
  const value = constantOf(expression);
  return value === undefined ? undefined : Number(value);
}

/** As `rest + offset`, so that the constants of a subscript list gather into one. */
function split(value: Expression): [rest: Expression | undefined, offset: number] {
  const whole = numberOf(value);
  if (whole !== undefined) return [undefined, whole];
  if (value.kind !== 'binary' || value.right.kind !== 'constant') return [value, 0];
  const offset = Number(value.right.value);
  if (value.operator === 'add') return [value.left, offset];
  return value.operator === 'subtract' ? [value.left, -offset] : [value, 0];
}

const joined = (rest: Expression | undefined, offset: number): Expression =>
  rest ? binary('add', rest, int(offset)) : int(offset);

export function plus(left: Expression, right: Expression): Expression {
  const [[first, a], [second, b]] = [split(left), split(right)];
  return joined(first && second ? binary('add', first, second) : (first ?? second), a + b);
}

export function minus(left: Expression, right: Expression): Expression {
  const [[first, a], [second, b]] = [split(left), split(right)];
  const isSame = first?.kind === 'read' && second?.kind === 'read' && first.variable === second.variable;
  if (isSame) return int(a - b);
  return joined(second ? binary('subtract', first ?? ZERO, second) : first, a - b);
}

export function times(left: Expression, right: Expression): Expression {
  const factor = numberOf(right);
  if (factor === undefined) return left.kind === 'constant' ? times(right, left) : binary('multiply', left, right);
  const [rest, offset] = split(left);
  return joined(rest && factor !== 0 ? binary('multiply', rest, right) : undefined, Math.imul(offset, factor));
}

/** These two serve any type, and repeat their operands. */
export const larger = (left: Expression, right: Expression): Expression =>
  select(compare('>', right, left), right, left);

export const smaller = (left: Expression, right: Expression): Expression =>
  select(compare('<', right, left), right, left);

export const long = (value: Expression): Expression => convert('i64', value);

export const longProduct = (factors: Expression[]): Expression =>
  factors.reduce((product, factor) => binary('multiply', long(factor), product), constant('i64', 1));

function checkedBound(value: Value): Value {
  if (value >= -(2 ** 31) && value < 2 ** 31) return value;
  throw new Refused('limit', `An array's bound is ${value}, and the limit is 2147483647.`);
}

export function asBound(value: Expression): Expression {
  if (value.type !== 'i64') return convert('i32', value);
  const isHuge = Math.abs(numberOf(value) ?? 0) >= 2 ** 31;
  // A constant that is too large must fail only if it is needed, so it is not folded.
  return isHuge
    ? { kind: 'pure', type: 'i32', apply: checkedBound, operands: [value] }
    : pure('i32', checkedBound, [value]);
}

/** How many there are from `lower` to `upper`, in `i64` if either is. */
export function extentOf(lower: Expression, upper: Expression): Expression {
  if (lower.type === 'i32' && upper.type === 'i32') return larger(ZERO, plus(minus(upper, lower), ONE));
  const span = binary('subtract', long(upper), binary('subtract', long(lower), long(ONE)));
  return larger(long(ZERO), span);
}
