/** The operators on values. */
import { binary, compare, constant, convert, not, unary } from '../../ir/expressions';
import type { BinaryOperator } from '../../ir/program';
import { isComparison } from '../parse/syntax';
import { quote } from '../preprocess/tokens';
import type { Lowering } from './lowering';
import type { Operand } from './scope';
import {
  type CType,
  commonType,
  DOUBLE,
  INT,
  isInteger,
  LONG,
  type PointerType,
  promoted,
  VOID,
  VOID_POINTER,
} from './types';
import { advance, conditionOf, converted, sizeOf } from './values';

const ARITHMETIC = new Map<string, BinaryOperator>([
  ['+', 'add'],
  ['-', 'subtract'],
  ['*', 'multiply'],
  ['/', 'divide'],
]);

const INTEGRAL = new Map<string, BinaryOperator>([
  ...ARITHMETIC,
  ['%', 'remainder'],
  ['&', 'and'],
  ['|', 'or'],
  ['^', 'xor'],
  ['<<', 'shiftLeft'],
  ['>>', 'shiftRight'],
]);

const misapplied = (cx: Lowering, operator: string): Error =>
  cx.fault(`${quote(operator)} is applied to a type that it does not take.`);

export function applyUnary(cx: Lowering, operator: string, operand: Operand): Operand {
  if (operator === '!') return { type: INT, value: not(conditionOf(cx, operand)) };
  if (operand.type.kind === 'opaque') return cx.unknown(operand.type, operand.type.reason);
  if (operand.type.kind !== 'number' || (operator === '~' && !isInteger(operand.type))) throw misapplied(cx, operator);
  const type = promoted(operand.type);
  const value = convert(type.scalar, operand.value);
  if (operator === '__imag__') return { type, value: constant(type.scalar, 0) };
  if (operator !== '-' && operator !== '~') return { type, value };
  return { type, value: unary(operator === '-' ? 'negate' : 'complement', value) };
}

function offsetPointer(cx: Lowering, type: PointerType, pointer: Operand, steps: Operand, operator: string): Operand {
  const count = steps.type.kind === 'opaque' ? converted(cx, steps, LONG) : steps.value;
  const isStep = (operator === '+' || operator === '-') && (steps.type.kind === 'opaque' || isInteger(steps.type));
  if (!isStep) throw misapplied(cx, operator);
  return { type, value: advance(pointer.value, count, type.to, operator === '-' ? -1 : 1) };
}

export function applyBinary(cx: Lowering, operator: string, left: Operand, right: Operand): Operand {
  if (isComparison(operator)) {
    const type = sharedType(left.type, right.type);
    if (type.kind === 'opaque') return cx.unknown(INT, type.reason);
    if (type.kind !== 'number' && type.kind !== 'pointer') throw misapplied(cx, operator);
    return { type: INT, value: compare(operator, converted(cx, left, type), converted(cx, right, type)) };
  }
  if (left.type.kind === 'pointer' && right.type.kind === 'pointer' && operator === '-') {
    const bytes = binary('subtract', convert('i64', left.value), convert('i64', right.value));
    return { type: LONG, value: binary('divide', bytes, sizeOf(left.type.to)) };
  }
  if (left.type.kind === 'pointer') return offsetPointer(cx, left.type, left, right, operator);
  if (right.type.kind === 'pointer' && operator === '+') return offsetPointer(cx, right.type, right, left, operator);
  const opaque = [left.type, right.type].find((type) => type.kind === 'opaque');
  if (opaque) return cx.unknown(opaque, opaque.reason);
  const name = (isInteger(left.type) && isInteger(right.type) ? INTEGRAL : ARITHMETIC).get(operator);
  if (!name || left.type.kind !== 'number' || right.type.kind !== 'number') throw misapplied(cx, operator);
  const isShift = operator === '<<' || operator === '>>';
  const type = isShift ? promoted(left.type) : commonType(left.type, right.type);
  return {
    type,
    value: binary(name, convert(type.scalar, left.value), convert(isShift ? 'i32' : type.scalar, right.value)),
  };
}

/** What both sides of a comparison or a choice are converted to. */
export function sharedType(first: CType, second: CType): CType {
  if (first.kind === 'number' && second.kind === 'number') return commonType(first, second);
  const both = [first, second];
  if (both.some((type) => type.kind === 'void')) return VOID;
  const pointers = both.filter((type) => type.kind === 'pointer');
  if (pointers.length > 0) return pointers.find((type) => type.to.kind !== 'void') ?? VOID_POINTER;
  return both.find((type) => type.kind === 'opaque') ?? first;
}

/** As an argument without a parameter is passed. */
export function promoteArgument(operand: Operand): Operand {
  if (operand.type.kind !== 'number') return operand;
  const type = operand.type.scalar === 'f32' ? DOUBLE : promoted(operand.type);
  return { type, value: convert(type.scalar, operand.value) };
}
