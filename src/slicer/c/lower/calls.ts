/**
 * The calling convention: a record is passed by its address, and copied by the callee. One that is returned goes to an
 * address given first. The arguments for `...` lie in slots of an array, whose address is given last.
 */
import { addressOf, constant, convert, element, pointerTo, read } from '../../ir/expressions';
import type { Expression, ScalarType } from '../../ir/program';
import { COMMUNICATING_LIBRARIES, WELL_KNOWN } from '../../libc/foreign';
import { isFloat } from '../../run/arithmetic';
import type { Node, NodeOf } from '../parse/syntax';
import { quote } from '../preprocess/tokens';
import type { Lowering } from './lowering';
import { nativeNamed } from './natives';
import { promoteArgument } from './operators';
import type { DeclaredFunction, Location, Operand } from './scope';
import { objectType } from './typeSyntax';
import { arrayType, type FunctionType, foreignType, functionType, isForeign, LONG, scalarOf } from './types';
import { converted, NO_VALUE } from './values';

export const ARGUMENT_BYTES = 8;

/** What a slot holds. */
export function passedScalarOf(scalar: ScalarType): ScalarType {
  if (scalar === 'ptr') return scalar;
  return isFloat(scalar) ? 'f64' : 'i64';
}

const undefinedReason = (name: string): string =>
  `${quote(name)} is defined in none of the files given, and is not built in.`;

export function typeOfFunction(cx: Lowering, { callable, type }: DeclaredFunction): FunctionType {
  const known = cx.linker.implementation(callable).definition?.type ?? nativeNamed(callable.name)?.type;
  return known ?? type ?? functionType(foreignType(undefinedReason(callable.name)), []);
}

export function functionAt(cx: Lowering, declared: DeclaredFunction): Location {
  const type = typeOfFunction(cx, declared);
  return { type, address: pointerTo(cx.linker.procedureOf(declared, cx.at)) };
}

export function lowerCall(cx: Lowering, { callee, args }: NodeOf<'call'>, isDiscarded: boolean): Operand {
  const entity =
    callee.kind === 'name' &&
    (cx.linker.resolve(cx.scope, callee.name) ?? {
      kind: 'function' as const,
      callable: cx.linker.callable(callee.name),
    });
  if (entity && entity.kind === 'function') {
    const { callable } = entity;
    const sizesMemory = !callable.definition && nativeNamed(callable.name)?.sizesMemory === true;
    const operands = cx.using({ toleratesGuesses: sizesMemory }, () => lowerArguments(cx, args));
    return callDeclared(cx, entity, operands, isDiscarded, args);
  }
  const { type, value } = cx.value(callee);
  const operands = lowerArguments(cx, args);
  if (type.kind === 'pointer' && type.to.kind === 'function') return callProcedure(cx, value, type.to, operands);
  if (type.kind !== 'opaque') throw cx.fault('Something that is not a function is called.');
  return cx.unknown(type, type.reason, { mayCommunicate: true });
}

/** Last first, as gcc does it. */
function lowerArguments(cx: Lowering, args: Node[]): Operand[] {
  const lowered = args.toReversed().map((node) => cx.apart(() => cx.value(node)));
  const lastWithEffects = lowered.findLastIndex(({ statements }) => statements.length > 0);
  return lowered
    .map(({ result, statements }, row) => {
      cx.append(statements);
      return row < lastWithEffects && result.type.kind === 'number'
        ? { ...result, value: cx.hold(result.value) }
        : result;
    })
    .reverse();
}

export function callDeclared(
  cx: Lowering,
  declared: DeclaredFunction,
  operands: Operand[],
  isDiscarded: boolean,
  nodes: Node[] = [],
): Operand {
  const { name } = declared.callable;
  const type = typeOfFunction(cx, declared);
  const native = nativeNamed(name);
  let result: Operand;
  if (cx.linker.implementation(declared.callable).definition) {
    result = callProcedure(cx, functionAt(cx, declared).address, type, operands);
  } else if (native) {
    const count = type.parameters.length;
    if (operands.length < count || (operands.length > count && !type.isVariadic)) {
      throw cx.fault(`${quote(name)} takes ${count} arguments, not ${operands.length}.`);
    }
    const values = operands.map((operand, row) =>
      row < count ? converted(cx, operand, type.parameters[row]) : promoteArgument(operand).value,
    );
    result = {
      type: type.returns,
      value: native.lower(cx, values, { operands, nodes, isDiscarded }) ?? constant(scalarOf(type.returns), 0),
    };
  } else return callUndefined(cx, name, type, operands);
  // The caller's own declaration names its own records, and not those of the unit that defines the function.
  const promised = declared.type?.returns;
  return promised?.kind === result.type.kind && promised.kind !== 'number' && promised.bytes === result.type.bytes
    ? { ...result, type: promised }
    : result;
}

function callProcedure(
  cx: Lowering,
  callee: Expression,
  { returns, parameters, isVariadic }: FunctionType,
  operands: Operand[],
): Operand {
  const args = operands.map((operand, row) =>
    row < parameters.length ? converted(cx, operand, objectType(parameters[row])) : promoteArgument(operand).value,
  );
  if (isVariadic) {
    const rest = args.splice(parameters.length);
    const slots = addressOf(cx.variable('', arrayType(LONG, rest.length + 1)));
    rest.forEach((value, row) => {
      cx.store(element(slots, constant('i32', row), ARGUMENT_BYTES), convert(passedScalarOf(value.type), value));
    });
    args.push(slots);
  }
  if (returns.kind === 'record') {
    const value = addressOf(cx.variable('', returns));
    cx.add({ kind: 'call', callee, args: [value, ...args] });
    return { type: returns, value };
  }
  const result = returns.kind === 'void' ? undefined : cx.temporary(scalarOf(returns));
  cx.add({ kind: 'call', callee, args, result });
  return result ? { type: returns, value: read(result) } : NO_VALUE;
}

/** Whether a procedure that is handed it could communicate with it. A well-known one takes records as mere data. */
function mayServeCommunication({ type: handed, value }: Operand, isWellKnown: boolean): boolean {
  if (value.kind === 'procedure') return true;
  let type = handed;
  while (type.kind === 'pointer' || type.kind === 'array') type = type.kind === 'pointer' ? type.to : type.of;
  if (type.kind === 'record') return !isWellKnown && !type.isBuiltIn && type.members !== undefined;
  return type.kind === 'function' || (type.kind === 'number' && type.isHandle === true);
}

function callUndefined(cx: Lowering, name: string, { returns, readsOnly }: FunctionType, operands: Operand[]): Operand {
  const changes = operands.flatMap(({ type, value }, row) => {
    const isConstant = readsOnly?.[row] || (value.kind === 'address' && value.variable.storage === 'constant');
    return !isConstant && (type.kind === 'pointer' || type.kind === 'record' || isForeign(type)) ? value : [];
  });
  if (/^P?MPI[XO]?_/.test(name) || /^_?(?:sig)?longjmp$/.test(name)) {
    return cx.unknown(returns, `${quote(name)} is not supported.`, { changes, mayCommunicate: true, isCall: true });
  }
  const isWellKnown = WELL_KNOWN.test(name);

  if (COMMUNICATING_LIBRARIES.test(name) || operands.some((operand) => mayServeCommunication(operand, isWellKnown))) {
    const reason = `${quote(name)} may communicate, but is defined in none of the files given.`;
    return cx.unknown(returns, reason, { changes, mayCommunicate: true, isCall: true });
  }
  return cx.unknown(returns, undefinedReason(name), { changes, missing: isWellKnown ? undefined : name });
}
