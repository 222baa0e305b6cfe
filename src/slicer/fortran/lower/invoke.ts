/** Calls one of the user's procedures. */
import { read } from '../../ir/expressions';
import type { Expression, ScalarType } from '../../ir/program';
import { attempt, fail, unsupported } from '../fault';
import { asArray, elementOf, elementwise, forEachIndex } from '../values/arrays';
import { apartFrom, snapshot } from '../values/assignment';
import { dataPointer, described, lengthField, newDescriptor, nullify } from '../values/descriptors';
import { NULL, ZERO } from '../values/integers';
import { asScalar, locationOf, newScalar, scalar } from '../values/scalars';
import { character, INTEGER, lengthOf, type Operand, rankOf, type Type } from '../values/types';
import { type Actual, inOrder, Passing, valueIn } from './arguments';
import { guarded, unknownValue } from './recovery';
import { type Entity, isAssumedShape, isIndirect, type Scope } from './scope';
import { dummiesOf, resultPassing, takesLength } from './signature';
import { declaredType, indirectionOf, resolveType, typeSpecOf } from './typing';

export interface Callee {
  name: string;
  pointer: Expression;
  /** Its definition or its interface, if either is known. */
  signature?: Scope;
  /** What declares the result of a function. */
  result?: Entity;
}

function pass(passing: Passing, scope: Scope, value: Operand, dummy?: Entity): Expression {
  if (!dummy) return passing.address(value, true);
  const { attributes } = dummy;
  const mayChange = !attributes.has('in');
  if (isIndirect(dummy)) return passing.descriptor(value, dummy.bounds?.length ?? 0);
  if (dummy.type?.isClass && value.extents && value.type.base === 'derived' && value.type.record.parent) {
    const type = declaredType(dummy);
    if (type.base === 'derived' && type.record !== value.type.record) unsupported('A CLASS array of an extended type');
  }
  const present = (address: () => Expression): Expression =>
    attributes.has('optional') ? passing.ifPresent(value, address) : address();
  if (isAssumedShape(dummy)) {
    if (rankOf(value) !== dummy.bounds?.length) fail(`The argument for ${dummy.name} has another rank.`);
    return present(() => passing.shaped(asArray(value), mayChange, attributes.has('contiguous')));
  }
  if (!attributes.has('value')) return passing.address(value, mayChange);
  return present(() => passing.address(snapshot(scope.code, value), false));
}

function passAll(passing: Passing, scope: Scope, { name, signature }: Callee, actuals: Actual[]): Expression[] {
  const dummies = signature && dummiesOf(signature);
  const ordered = dummies
    ? inOrder(
        actuals,
        dummies.map((dummy) => dummy.name),
      )
    : actuals;
  if (!ordered) return fail(`A keyword does not fit the arguments of ${name}.`);
  const addresses: Expression[] = [];
  const lengths: Expression[] = [];
  ordered.slice(0, dummies?.length).forEach((actual, index) => {
    const dummy = dummies?.[index];
    const isText = actual?.value?.type.base === 'character';
    let length = actual?.value && isText ? lengthOf(actual.value) : ZERO;
    const recover = (reason: string): Expression => {
      length = unknownValue(scope, reason, 'i32', []);
      return unknownValue(scope, reason, 'ptr', actual ? [actual.term] : []);
    };
    addresses.push(actual ? guarded(scope, () => pass(passing, scope, valueIn(actual), dummy), recover) : NULL);
    if (dummy ? takesLength(dummy) : isText) lengths.push(length);
  });
  return [...addresses, ...lengths];
}

function emitCall(
  scope: Scope,
  callee: Callee,
  actuals: Actual[],
  hidden: Expression[],
  returns?: ScalarType,
): Expression {
  const { code } = scope;
  const passing = new Passing(code);
  const args = [...hidden, ...passAll(passing, scope, callee, actuals)];
  const result = returns && code.temporary(returns);
  code.add({ kind: 'call', callee: callee.pointer, args, result });
  passing.finish();
  return result ? read(result) : ZERO;
}

/** The length of a string is a constant, or else the descriptor's. */
function resultType(result: Entity): { type: Type; defersLength: boolean } {
  const spec = typeSpecOf(result);
  const fixed = (): Type => result.scope.code.folding(() => resolveType(result.scope, spec));
  if (spec.base !== 'character') return { type: fixed(), defersLength: false };
  const open = { type: character(ZERO), defersLength: true };
  if (spec.length?.kind === 'star' || spec.length?.kind === 'range') return open;
  return attempt(
    () => ({ type: fixed(), defersLength: false }),
    () => open,
  );
}

function callDescribed(scope: Scope, callee: Callee, result: Entity, actuals: Actual[]): Operand {
  const { code } = scope;
  const { type, defersLength } = resultType(result);
  const indirection = { ...indirectionOf(result), defersLength };
  const descriptor = { ...indirection, address: newDescriptor(code, indirection.rank), name: '' };
  nullify(code, descriptor);
  const declared = scope.find(callee.name);
  if (result.type?.length?.kind === 'star' && declared?.type) {
    code.store(lengthField(descriptor.address), lengthOf(resultType(declared)));
  }
  emitCall(scope, callee, actuals, [descriptor.address]);
  const value = described(type, descriptor);
  if (descriptor.isPointer) {
    const access = { root: result, path: '', isPointer: true, isTarget: true };
    return { ...value, access, reads: [access] };
  }
  const copy = snapshot(code, value, true);
  code.add({ kind: 'free', address: dataPointer(descriptor.address) });
  return copy;
}

function callOnce(scope: Scope, callee: Callee, result: Entity, actuals: Actual[]): Operand {
  const passing = resultPassing(result);
  if (passing === 'described') return callDescribed(scope, callee, result, actuals);
  const { type } = resultType(result);
  if (passing !== 'stored') return scalar(type, emitCall(scope, callee, actuals, [], passing));
  const value = newScalar(scope.code, type);
  emitCall(scope, callee, actuals, [locationOf(value)]);
  return value;
}

function isElementwise({ signature }: Callee, actuals: Actual[]): boolean {
  return signature?.unit.prefixes.includes('elemental') === true && actuals.some((actual) => valueIn(actual).extents);
}

const withValues = (actuals: Actual[], values: Operand[]): Actual[] =>
  actuals.map(({ keyword, term }, index) => ({ keyword, term, value: values[index] }));

export function invokeFunction(scope: Scope, callee: Callee, actuals: Actual[]): Operand {
  const result = callee.result ?? fail(`${callee.name} is a subroutine, and is used as a function.`);
  if (!isElementwise(callee, actuals)) return callOnce(scope, callee, result, actuals);
  const value = elementwise(scope.code, actuals.map(valueIn), (...elements) =>
    asScalar(callOnce(scope, callee, result, withValues(actuals, elements))),
  );
  // It may read any variable, also the one that is being assigned, and an impure one must run even if nothing is.
  return snapshot(scope.code, value, true);
}

/** Gives the number of the alternate return that was taken. */
export function invokeSubroutine(scope: Scope, callee: Callee, actuals: Actual[], hasAlternates = false): Operand {
  if (!isElementwise(callee, actuals)) {
    const hidden = callee.signature && callee.result && /described|stored/.test(resultPassing(callee.result));
    if (hidden) fail(`${callee.name} is a function, and is called as a subroutine.`);
    return scalar(INTEGER, emitCall(scope, callee, actuals, [], hasAlternates ? 'i32' : undefined));
  }
  const [first, ...others] = actuals.map(valueIn);
  const values = [first, ...others.map((value) => (value.access ? value : apartFrom(scope.code, first, value)))];
  forEachIndex(scope.code, values.find(({ extents }) => extents)?.extents ?? [], (indices) => {
    emitCall(
      scope,
      callee,
      withValues(
        actuals,
        values.map((value) => elementOf(value, indices)),
      ),
      [],
    );
  });
  return scalar(INTEGER, ZERO);
}
