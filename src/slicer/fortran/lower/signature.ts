/**
 * How procedures are called. A dummy is passed by its address, or by that of a descriptor if it is allocatable, a
 * pointer or of assumed shape. The lengths of the strings follow. A result that is not a plain number goes first.
 */
import type { ScalarType, Variable } from '../../ir/program';
import { attempt } from '../fault';
import { machineType } from '../values/types';
import { type Entity, isIndirect, isProcedure, type Parameters, resultName, type Scope } from './scope';
import { resolveType, typeSpecOf } from './typing';

function baseOf(entity: Entity): string | undefined {
  return attempt<string | undefined>(
    () => typeSpecOf(entity).base,
    () => undefined,
  );
}

export const takesLength = (dummy: Entity): boolean => !isProcedure(dummy) && baseOf(dummy) === 'character';

/** The type in which a result travels if it is a plain number. */
function plainType(entity: Entity): ScalarType | undefined {
  if (entity.bounds || isIndirect(entity)) return undefined;
  const spec = typeSpecOf(entity);
  const isNumber = spec.base === 'integer' || spec.base === 'real' || spec.base === 'logical';
  return isNumber ? machineType(resolveType(entity.scope, spec)) : undefined;
}

/** `described`: the callee allocates it, and fills the caller's descriptor. `stored`: in the caller's temporary. */
export function resultPassing(result: Entity): ScalarType | 'described' | 'stored' {
  if (result.bounds || isIndirect(result) || baseOf(result) === 'character') return 'described';
  return plainType(result) ?? 'stored';
}

export function resultOf(callee: Scope): Entity | undefined {
  const name = resultName(callee);
  return name === undefined ? undefined : callee.lookUp(name);
}

export const dummiesOf = (callee: Scope): Entity[] =>
  callee.unit.dummies.filter((name) => name !== '*').map((name) => callee.lookUp(name));

/** Sets those of the scope's procedure too. */
export function parametersOf(scope: Scope): Parameters {
  if (scope.parameters) return scope.parameters;
  const { code, procedure, unit } = scope;
  const dummies = dummiesOf(scope);
  const parameters: Parameters = { dummies: new Map(), lengths: new Map() };
  scope.parameters = parameters;
  const named = (name: string, type: ScalarType): Variable =>
    Object.assign(code.temporary(type), { name, at: unit.at });
  for (const { name } of dummies) parameters.dummies.set(name, named(name, 'ptr'));
  for (const { name } of dummies.filter(takesLength)) parameters.lengths.set(name, named('', 'i32'));
  const result = resultOf(scope);
  const passing =
    result &&
    attempt(
      () => resultPassing(result),
      () => undefined,
    );
  if (passing === 'described' || passing === 'stored') parameters.result = named('', 'ptr');
  else procedure.returns = unit.dummies.includes('*') ? 'i32' : passing;
  const hidden = parameters.result ? [parameters.result] : [];
  procedure.parameters = [...hidden, ...parameters.dummies.values(), ...parameters.lengths.values()];
  return parameters;
}
