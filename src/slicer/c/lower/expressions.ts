import { addressOf, constant, convert, element, load } from '../../ir/expressions';
import { type Node, type NodeOf, nameOf, type Statement } from '../parse/syntax';
import { quote } from '../preprocess/tokens';
import { ARGUMENT_BYTES, functionAt, lowerCall, passedScalarOf } from './calls';
import { lowerConditional, lowerLogical } from './choices';
import type { Lowering } from './lowering';
import { applyBinary, applyUnary } from './operators';
import { pathTo } from './records';
import type { Location, Operand } from './scope';
import { objectType } from './typeSyntax';
import {
  areCompatible,
  type CType,
  complexType,
  DOUBLE,
  decayed,
  FLOAT,
  foreignType,
  INT,
  isForeign,
  isIncomplete,
  LONG,
  LONG_DOUBLE,
  LONG_LONG,
  pointerType,
  scalarOf,
  UNSIGNED,
  UNSIGNED_LONG,
  UNSIGNED_LONG_LONG,
  VOID_POINTER,
} from './types';
import { converted, integer, memberAt, NO_VALUE, sizeOf, storeIn, stringAt, valueIn } from './values';

const INTEGER_TYPES = [INT, UNSIGNED, LONG, UNSIGNED_LONG, LONG_LONG, UNSIGNED_LONG_LONG];

export function evaluate(cx: Lowering, node: Node, isDiscarded: boolean): Operand | Location {
  switch (node.kind) {
    case 'name':
      return named(cx, node.name);
    case 'integer':
      return integerLiteral(node);
    case 'floating':
      return floatingLiteral(cx, node);
    case 'string':
      return stringAt(node.units, node.unitBytes);
    case 'unary':
      return lowerUnary(cx, node);
    case 'step':
      return lowerStep(cx, node, isDiscarded);
    case 'binary':
      if (node.operator === '&&' || node.operator === '||') return lowerLogical(cx, node);
      if (node.operator !== ',') return applyBinary(cx, node.operator, cx.value(node.left), cx.value(node.right));
      cx.effect(node.left);
      return valueIn(cx, cx.evaluate(node.right, isDiscarded));
    case 'assign':
      return lowerAssignment(cx, node, isDiscarded);
    case 'conditional':
      return lowerConditional(cx, node, isDiscarded);
    case 'cast': {
      const type = cx.type(node.type);
      if (type.kind !== 'void') return { type, value: converted(cx, cx.value(node.operand), type) };
      cx.effect(node.operand);
      return NO_VALUE;
    }
    case 'nextArgument':
      return nextArgument(cx, locate(cx, node.operand), cx.type(node.type));
    case 'compoundLiteral':
      return compoundLiteral(cx, node);
    case 'sizeof':
    case 'alignof':
      return measure(cx, node.kind, objectType(cx.typeOf(node.operand)));
    case 'call':
      return lowerCall(cx, node, isDiscarded);
    case 'index':
      return lowerIndex(cx, node);
    case 'member':
      return lowerMember(cx, node);
    case 'statements':
      return cx.scoped(() => lowerStatements(cx, node.body));
    case 'generic': {
      const controlling = decayed(cx.typeOf(node.operand));
      const choice =
        node.choices.find(({ type }) => type && areCompatible(cx.type(type), controlling)) ??
        node.choices.find(({ type }) => !type);
      if (!choice || isForeign(controlling)) throw cx.fault('No choice of _Generic fits.');
      return cx.evaluate(choice.value, isDiscarded);
    }
  }
}

function named(cx: Lowering, name: string): Operand | Location {
  const entity = cx.linker.resolve(cx.scope, name) ?? cx.linker.implicitFunction(name);
  if (entity?.kind === 'function') return functionAt(cx, entity);
  if (entity?.kind === 'type') throw cx.fault(`The type ${quote(name)} is used as a value.`);
  if (entity) return entity;
  const type = foreignType(`${quote(name)} is not declared in the files given.`);
  const address = addressOf(cx.variable('', type));
  cx.store(address, cx.unknown(type, type.reason).value);
  return { type, address };
}

function integerLiteral({ value, isUnsigned, longs, isDecimal }: NodeOf<'integer'>): Operand {
  const type =
    INTEGER_TYPES.slice(2 * longs).find(({ scalar, bytes }) =>
      scalar[0] === 'u'
        ? (isUnsigned || !isDecimal) && value < 2n ** BigInt(8 * bytes)
        : !isUnsigned && value < 2n ** BigInt(8 * bytes - 1),
    ) ?? UNSIGNED_LONG;
  return { type, value: constant(type.scalar, value) };
}

function floatingLiteral(cx: Lowering, { value, suffix }: NodeOf<'floating'>): Operand {
  const real = suffix.includes('f') ? FLOAT : /[lq]/.test(suffix) ? LONG_DOUBLE : DOUBLE;
  const type = /[ij]/.test(suffix) ? complexType(real) : real;
  return type.kind === 'opaque' ? cx.unknown(type, type.reason) : { type, value: constant(type.scalar, value) };
}

export function locate(cx: Lowering, node: Node): Location {
  const result = cx.evaluate(node);
  if ('value' in result) throw cx.fault('A value is used where a variable is needed.');
  return result;
}

function dereference(cx: Lowering, { type, value }: Operand): Location {
  if (type.kind === 'pointer') return { type: objectType(type.to), address: value };
  if (isForeign(type)) return { type, address: value };
  throw cx.fault('Something that is not a pointer is dereferenced.');
}

function lowerUnary(cx: Lowering, { operator, operand }: NodeOf<'unary'>): Operand | Location {
  if (operator === '*') return dereference(cx, cx.value(operand));
  if (operator === '&') {
    const { type, address } = locate(cx, operand);
    return { type: pointerType(type), value: address };
  }
  const result = cx.evaluate(operand);
  if (!operator.startsWith('__') || result.type.kind !== 'opaque') return applyUnary(cx, operator, valueIn(cx, result));
  const part = { ...result.type, bytes: result.type.bytes / 2 };
  if ('value' in result) return { ...result, type: part };
  return { type: part, address: element(result.address, constant('i32', operator === '__imag__' ? 1 : 0), part.bytes) };
}

function lowerIndex(cx: Lowering, node: NodeOf<'index'>): Location {
  const base = cx.evaluate(node.base);
  const index = cx.value(node.index);
  if (base.type.kind !== 'opaque') return dereference(cx, applyBinary(cx, '+', valueIn(cx, base), index));
  return 'value' in base ? dereference(cx, base) : base;
}

function lowerMember(cx: Lowering, { base, name, isIndirect }: NodeOf<'member'>): Location {
  const whole = isIndirect ? dereference(cx, cx.value(base)) : cx.evaluate(base);
  let location: Location = { type: whole.type, address: 'value' in whole ? whole.value : whole.address };
  if (isForeign(whole.type)) return location;
  for (const row of pathTo(cx, whole.type, name)) {
    const { type, address } = location;
    if (type.kind === 'record' && type.members) location = memberAt(address, type, type.members[row]);
  }
  return location;
}

function lowerAssignment(cx: Lowering, { operator, target, value }: NodeOf<'assign'>, isDiscarded: boolean): Operand {
  const location = locate(cx, target);
  const operand = cx.using({ targetName: nameOf(target) }, () => cx.value(value));
  return storeIn(
    cx,
    location,
    operator ? applyBinary(cx, operator, valueIn(cx, location), operand) : operand,
    isDiscarded,
  );
}

function lowerStep(cx: Lowering, { operator, operand, isPostfix }: NodeOf<'step'>, isDiscarded: boolean): Operand {
  const location = locate(cx, operand);
  const { type, value } = valueIn(cx, location);
  const before = { type, value: isPostfix && !isDiscarded ? cx.hold(value) : value };
  const after = storeIn(cx, location, applyBinary(cx, operator, before, integer(1)), isDiscarded || isPostfix);
  return isPostfix ? before : after;
}

function nextArgument(cx: Lowering, list: Location, type: CType): Operand {
  const address = cx.hold(converted(cx, valueIn(cx, list), VOID_POINTER));
  storeIn(cx, list, { type: VOID_POINTER, value: element(address, constant('i32', 1), ARGUMENT_BYTES) });
  return { type, value: convert(scalarOf(type), load(passedScalarOf(scalarOf(type)), address)) };
}

function compoundLiteral(cx: Lowering, node: NodeOf<'compoundLiteral'>): Location {
  const declared = objectType(cx.type(node.type));
  const isStatic = cx === cx.linker.start;
  const variable = cx.variable('', declared, isStatic ? 'static' : 'local');
  const address = addressOf(variable);
  const type = cx.initialise({ type: declared, address }, node.value, isStatic);
  variable.bytes = type.bytes;
  return { type, address };
}

function measure(cx: Lowering, query: 'sizeof' | 'alignof', type: CType): Operand {
  if (type.isGuessed && !cx.toleratesGuesses) {
    return cx.unknown(
      UNSIGNED_LONG,
      type.kind === 'opaque' ? type.reason : 'The size depends on a type that is not declared in the files given.',
    );
  }
  if (isIncomplete(type)) throw cx.fault('The size of an array without a length is asked for.');
  return {
    type: UNSIGNED_LONG,
    value: convert('u64', query === 'sizeof' ? sizeOf(type) : constant('i64', type.alignment)),
  };
}

/** GNU's `({ ... })`. */
function lowerStatements(cx: Lowering, body: Statement[]): Operand {
  const last = body.at(-1);
  for (const statement of last?.kind === 'expression' ? body.slice(0, -1) : body) cx.statement(statement);
  if (last?.kind !== 'expression') return NO_VALUE;
  const { type, value } = cx.value(last.value);
  return { type, value: cx.hold(value) };
}
