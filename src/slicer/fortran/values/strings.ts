import { binary, convert, element } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fromBytes } from '../library/routines';
import { ORDER, type StringQuery, VERIFY } from '../library/strings';
import type { Code } from './code';
import { fetch } from './constants';
import { int, numberOf, ONE, plus, ZERO } from './integers';
import { knownText, literal, locationOf } from './scalars';
import { character, lengthOf, type Operand, type Scalar } from './types';

/** The address and the length, as routines take a string. */
export const textArguments = (string: Operand): Expression[] => [locationOf(string), lengthOf(string)];

export const codeOf = (string: Scalar): Expression => convert('i32', fetch('u8', locationOf(string)));

export function ask(code: Code, query: StringQuery, first: Scalar, second: Scalar, back = ZERO): Expression {
  const [a, b] = [knownText(first), knownText(second)];
  if (a && b && back.kind === 'constant') return int(query.answer(fromBytes(a), fromBytes(b), back.value !== 0));
  return code.library(query.routine, [...textArguments(first), ...textArguments(second), back]);
}

export const trimmedLength = (code: Code, string: Scalar): Expression => ask(code, VERIFY, string, literal(' '), ONE);

/** Negative, zero or positive. */
export function order(code: Code, left: Scalar, right: Scalar): Expression {
  const areSingle = numberOf(lengthOf(left)) === 1 && numberOf(lengthOf(right)) === 1;
  return areSingle ? binary('subtract', codeOf(left), codeOf(right)) : ask(code, ORDER, left, right);
}

/** `skipped` characters are left out at the start. */
export function substring(string: Scalar, skipped: Expression, length: Expression): Scalar {
  return { type: character(length), address: element(locationOf(string), skipped, 1), reads: string.reads };
}

export function concatenation(code: Code, left: Scalar, right: Scalar): Scalar {
  const length = plus(lengthOf(left), lengthOf(right));
  const address = code.scratch(length);
  code.copy(address, locationOf(left), lengthOf(left));
  code.copy(element(address, lengthOf(left), 1), locationOf(right), lengthOf(right));
  return { type: character(length), address };
}
