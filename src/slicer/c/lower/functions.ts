/** Lowers the bodies of functions, by the calling convention of `calls.ts`. */
import { addressOf, read } from '../../ir/expressions';
import type { Expression, Place } from '../../ir/program';
import type { FunctionDefinition } from '../parse/syntax';
import { callDeclared, typeOfFunction } from './calls';
import type { Lowering } from './lowering';
import type { DeclaredFunction } from './scope';
import { closeJumps } from './statements';
import { objectType, parameterType } from './typeSyntax';
import { type FunctionType, scalarOf, storedScalarOf, VOID_POINTER } from './types';
import { storeIn, stringAt } from './values';

function receive(cx: Lowering, scalar: Expression['type']): Expression {
  const parameter = cx.temporary(scalar);
  cx.procedure.parameters.push(parameter);
  return read(parameter);
}

function prepareResult(cx: Lowering, { returns }: FunctionType): void {
  cx.returns = returns;
  if (returns.kind === 'record') cx.resultAddress = receive(cx, 'ptr');
  else if (returns.kind !== 'void') cx.procedure.returns = scalarOf(returns);
}

export function lowerFunction(
  cx: Lowering,
  { at, declarator, parameters, body }: FunctionDefinition,
  type: FunctionType,
): void {
  const { entities } = cx.scope;
  cx.at = at;
  entities.set('__func__', { kind: 'object', ...stringAt(new TextEncoder().encode(declarator.name)) });
  prepareResult(cx, type);
  cx.guarded(() => {
    for (const parameter of parameters) {
      const { name } = parameter.declarator;
      const own = objectType(parameterType(cx, parameter));
      const variable = cx.variable(name, own);
      const location = { type: own, address: addressOf(variable) };
      entities.set(name, { kind: 'object', ...location });
      if (storedScalarOf(own)) cx.procedure.parameters.push(variable);
      else storeIn(cx, location, { type: own, value: receive(cx, scalarOf(own)) });
    }
  });
  if (type.isVariadic)
    entities.set('__builtin_arguments', { kind: 'constant', type: VOID_POINTER, value: receive(cx, 'ptr') });
  for (const statement of body) cx.statement(statement);
  closeJumps(cx);
}

/** The body behind a pointer to a function that has no source. It stands where the pointer was first taken. */
export function lowerForwarder(cx: Lowering, declared: DeclaredFunction, at: Place): void {
  const type = typeOfFunction(cx, declared);
  cx.at = at;
  prepareResult(cx, type);
  const operands = type.parameters.map((parameter) => ({ type: parameter, value: receive(cx, scalarOf(parameter)) }));
  cx.guarded(() => {
    const result = callDeclared(cx, declared, operands, false);
    if (cx.resultAddress) storeIn(cx, { type: type.returns, address: cx.resultAddress }, result);
    else if (cx.procedure.returns) cx.add({ kind: 'return', value: result.value });
  });
}
