/** Reads, writes and converts values. */
import { binary, constant, convert, element, field, load, operandsOf, truth } from '../../ir/expressions';
import { BUILT_IN, type Expression, SCALAR_BYTES, type ScalarType } from '../../ir/program';
import { isFloat } from '../../run/arithmetic';
import type { Lowering } from './lowering';
import type { Location, Operand } from './scope';
import {
  type ArrayType,
  arrayType,
  type Bits,
  BOOL,
  CHAR,
  type CType,
  decayed,
  INT,
  isForeign,
  isIncomplete,
  isVariablySized,
  type Member,
  type RecordType,
  scalarOf,
  storedScalarOf,
  TYPE_OF_SCALAR,
  VOID,
} from './types';

/** A larger record is copied whole, at the cost of precision in slicing. */
const MAX_COPIED_MEMBERS = 512;

export const NO_VALUE: Operand = { type: VOID, value: constant('i32', 0) };

export const integer = (value: number): Operand => ({ type: INT, value: constant('i32', value) });

export const byteCount = (bytes: number): Expression => constant('i64', bytes);

export function constantData(data: Uint8Array): Expression {
  return {
    kind: 'address',
    type: 'ptr',
    variable: { name: '', at: BUILT_IN, bytes: data.length, storage: 'constant', data },
  };
}

export function stringAt(units: ArrayLike<number>, unitBytes = 1): Location {
  const data = new [Uint8Array, Uint16Array, Uint32Array][unitBytes >> 1](units.length + 1);
  data.set(units);
  const unit = [CHAR, TYPE_OF_SCALAR.u16, INT][unitBytes >> 1];
  return { type: arrayType(unit, data.length), address: constantData(new Uint8Array(data.buffer)) };
}

/** How many objects of a fixed size make up one of the type, and that size. */
function extentOf(type: CType): { count: Expression; bytes: number } {
  if (type.kind !== 'array' || !isVariablySized(type)) return { count: byteCount(1), bytes: type.bytes };
  const { count, bytes } = extentOf(type.of);
  return { count: binary('multiply', type.variableLength ?? byteCount(type.length ?? 0), count), bytes };
}

/** An `i64`. */
export function sizeOf(type: CType): Expression {
  const { count, bytes } = extentOf(type);
  return binary('multiply', count, byteCount(bytes));
}

export function advance(base: Expression, steps: Expression, type: CType, direction = 1): Expression {
  if (!isVariablySized(type)) return element(base, steps, direction * type.bytes);
  const { count, bytes } = extentOf(type);
  return element(base, binary('multiply', convert('i64', steps), count), direction * bytes);
}

export function elementAt(address: Expression, { of }: ArrayType, index: number): Location {
  return { type: of, address: advance(address, byteCount(index), of) };
}

export function memberAt(address: Expression, record: RecordType, member: Member): Location {
  const { type, offset, bits } = member;
  if (type.kind !== 'array') return { type, bits, address: field(address, offset) };
  // A last member of one element is the old way to write a flexible one.
  const isFlexible = type.length === 1 && member === record.members?.at(-1);
  return { type, address: field(address, offset, isFlexible ? 0 : type.bytes) };
}

function extract(unit: Expression, { shift, width }: Bits): Expression {
  const wide = convert(SCALAR_BYTES[unit.type] < 4 ? (`${unit.type[0]}32` as ScalarType) : unit.type, unit);
  const spare = SCALAR_BYTES[wide.type] * 8 - width;
  return binary('shiftRight', binary('shiftLeft', wide, constant('i32', spare - shift)), constant('i32', spare));
}

export function valueIn(cx: Lowering, result: Operand | Location): Operand {
  if ('value' in result) return result;
  const { type, address, bits } = result;
  const scalar = storedScalarOf(type);
  if (!scalar) {
    if (type.kind === 'opaque') return cx.unknown(type, type.reason);
    return type.kind === 'void' ? NO_VALUE : { type: decayed(type), value: address };
  }
  if (!bits) return { type, value: load(scalar, address) };
  return bitFieldValue(type, extract(load(scalar, address), bits), bits);
}

function bitFieldValue(type: CType, value: Expression, { width }: Bits): Operand {
  const seen = width < 32 ? INT : type;
  return { type: seen, value: convert(scalarOf(seen), value) };
}

export function converted(cx: Lowering, operand: Operand, type: CType): Expression {
  const { type: from, value } = operand;
  if (type.kind === 'void') return NO_VALUE.value;
  const opaque = [from, type].find((side) => side.kind === 'opaque');
  if (opaque) {
    const staysPointer = [from, type].every((side) => isForeign(side) || side.kind === 'pointer');
    return staysPointer ? value : cx.unknown(type, opaque.reason).value;
  }
  if (from.kind === 'record' && type.kind === 'record' && from.bytes === type.bytes) return value;
  if (from.kind === 'void') throw cx.fault('The value of a void expression is used.');
  const scalar = storedScalarOf(type);
  const mixesPointers = scalar && [scalar, value.type].includes('ptr') && [scalar, value.type].some(isFloat);
  if (!scalar || from.kind === 'record' || mixesPointers)
    throw cx.fault('A value is converted to a type that it cannot have.');
  return convert(scalar, type === BOOL ? truth(value) : value);
}

/** Not zero if the operand holds as a condition. */
export function conditionOf(cx: Lowering, operand: Operand): Expression {
  return operand.type.kind === 'number' || operand.type.kind === 'pointer'
    ? operand.value
    : converted(cx, operand, BOOL);
}

function loads(expression: Expression): boolean {
  return expression.kind === 'load' || operandsOf(expression).some(loads);
}

/** An address that copying a member cannot change, as it would in `*node = *node->next`. */
function steady(cx: Lowering, address: Expression): Expression {
  return loads(address) ? cx.hold(address) : address;
}

export function copyRecord(cx: Lowering, to: Expression, from: Expression, record: RecordType): void {
  let spare = MAX_COPIED_MEMBERS;
  function copy(target: Expression, source: Expression, type: CType): void {
    const scalar = storedScalarOf(type);
    const members = type.kind === 'record' && !type.isUnion && type.members;
    if (scalar) cx.store(target, load(scalar, source));
    else if (members && members.length <= spare && !members.some(({ bits }) => bits)) {
      spare -= members.length;
      for (const member of members) {
        copy(memberAt(target, type, member).address, memberAt(source, type, member).address, member.type);
      }
    } else if (type.bytes > 0) cx.add({ kind: 'copy', to: target, from: source, bytes: byteCount(type.bytes) });
  }
  if (isIncomplete(record)) throw cx.fault('A record whose members are not declared is copied.');
  copy(steady(cx, to), steady(cx, from), record);
}

/** Gives the value that the target then has, unless that `isDiscarded`. */
export function storeIn(cx: Lowering, target: Location, operand: Operand, isDiscarded = true): Operand {
  const { type, address, bits } = target;
  const fitted = converted(cx, operand, type);
  if (type.kind === 'record') {
    const held = isDiscarded ? address : cx.hold(address);
    copyRecord(cx, held, fitted, type);
    return { type, value: held };
  }
  const value = isDiscarded ? fitted : cx.hold(fitted);
  if (!storedScalarOf(type))
    cx.add({ kind: 'fill', to: address, byte: convert('i32', value), bytes: byteCount(type.bytes) });
  else if (!bits) cx.store(address, value);
  else {
    const wide = type.bytes > 4 ? 'u64' : 'u32';
    const mask = ((1n << BigInt(bits.width)) - 1n) << BigInt(bits.shift);
    const placed = binary('shiftLeft', convert(wide, value), constant('i32', bits.shift));
    const others = binary('and', convert(wide, load(value.type, address)), constant(wide, ~mask));
    cx.store(address, convert(value.type, binary('or', others, binary('and', placed, constant(wide, mask)))));
    return bitFieldValue(type, extract(value, { ...bits, shift: 0 }), bits);
  }
  return { type, value };
}
