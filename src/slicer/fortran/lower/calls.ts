/** Decides what a name with arguments calls. */
import { fail } from '../fault';
import { INTRINSIC_FUNCTIONS, INTRINSIC_SUBROUTINES } from '../intrinsics/table';
import type { Argument, Term } from '../syntax/tree';
import { snapshot } from '../values/assignment';
import { converted } from '../values/scalars';
import { isNumeric, type Operand } from '../values/types';
import { type Actual, evaluateActuals, inOrder, valueIn } from './arguments';
import { calleeOf, chooseSpecific, resolveBinding } from './callees';
import { constructRecord } from './constructors';
import { type Callee, invokeFunction, invokeSubroutine } from './invoke';
import { callMissing } from './missing';
import { callMpi, isMpiName, isMpiRoutine } from './mpiCalls';
import { type Entity, isDummy, type Scope } from './scope';
import { declaredType, nested, recordOf } from './typing';

type Role = 'function' | 'subroutine' | 'alternates';

const invoke = (scope: Scope, callee: Callee, actuals: Actual[], role: Role): Operand =>
  role === 'function'
    ? invokeFunction(scope, callee, actuals)
    : invokeSubroutine(scope, callee, actuals, role === 'alternates');

function inline(
  scope: Scope,
  entity: Entity,
  { dummies, value }: NonNullable<Entity['statementFunction']>,
  actuals: Actual[],
): Operand {
  if (actuals.length !== dummies.length) fail(`${entity.name} takes ${dummies.length} arguments.`);
  const { code } = scope;
  const inner = scope.child(dummies.map((name, index) => [name, snapshot(code, valueIn(actuals[index]))]));
  const result = nested(scope.world, entity.name, () => inner.evaluate(value));
  const type = code.folding(() => declaredType(entity));
  return isNumeric(type) ? converted(type, result) : snapshot(code, result, false, type);
}

function callIntrinsic(scope: Scope, name: string, actuals: Actual[], role: Role): Operand | undefined {
  const intrinsic = (role === 'function' ? INTRINSIC_FUNCTIONS : INTRINSIC_SUBROUTINES).get(name);
  if (!intrinsic) return undefined;
  const ordered = inOrder(actuals, intrinsic.dummies) ?? fail(`A keyword does not fit the arguments of ${name}.`);
  const values = ordered.map((actual) => actual && valueIn(actual));
  const required = (index: number): Operand => values[index] ?? fail(`${name} is called with too few arguments.`);
  return intrinsic.lower({ code: scope.code, values, required });
}

function callNamed(scope: Scope, written: string, args: Argument[], role: Role): Operand {
  let entity = scope.find(written);
  const isGeneric = scope.findAll(written).some(({ specifics }) => specifics);
  if (!isGeneric && (entity?.definition || entity?.record)) return constructRecord(scope, recordOf(entity), args);
  const actuals = evaluateActuals(scope, args);
  if (entity?.handleType && actuals.length === 1) return converted(entity.handleType, valueIn(actuals[0]));
  if (entity?.statementFunction) return inline(scope, entity, entity.statementFunction, actuals);
  if (isGeneric) {
    const type = scope.findAll(written).find(({ definition }) => definition);
    entity = chooseSpecific(scope, written, actuals);
    if (!entity && type) return constructRecord(scope, recordOf(type), args);
    if (!entity)
      return callIntrinsic(scope, written, actuals, role) ?? fail(`No procedure of the generic ${written} fits.`);
  }
  const name = entity?.builtIn ?? entity?.name ?? written;
  const isOwn =
    entity !== undefined &&
    (isDummy(entity) || entity.procedure?.isInterface === false || entity.attributes.has('pointer'));
  if (!isOwn && isMpiRoutine(name)) return callMpi(scope, name, actuals);
  const isExternal = entity?.procedure !== undefined || entity?.attributes.has('external') === true;
  const isDefined = scope.world.externals.has(name);
  // A program that defines a subroutine such as `flush` or `second` means its own.
  const prefersOwn = isOwn || (isDefined && (isExternal || role !== 'function'));
  const intrinsic = prefersOwn ? undefined : callIntrinsic(scope, name, actuals, role);
  if (intrinsic) return intrinsic;
  const callee = calleeOf(scope, name, entity);
  if (callee) return invoke(scope, callee, actuals, role);
  return isMpiName(name)
    ? callMpi(scope, name, actuals)
    : callMissing(scope, name, actuals, role === 'function', entity);
}

export function callBinding(scope: Scope, object: Operand, name: string, args: Argument[], role: Role): Operand {
  const resolved = resolveBinding(scope, object, name, evaluateActuals(scope, args));
  return resolved
    ? invoke(scope, resolved.callee, resolved.actuals, role)
    : fail(`No procedure ${name} fits this call.`);
}

export function call(scope: Scope, callee: Term, args: Argument[], role: Role): Operand {
  if (callee.kind === 'name') return callNamed(scope, callee.name, args, role);
  if (callee.kind === 'member') return callBinding(scope, scope.evaluate(callee.base), callee.name, args, role);
  return fail('This cannot be called.');
}
