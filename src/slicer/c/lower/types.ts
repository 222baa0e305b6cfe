/** C's types, as gcc lays them out on x86-64. Qualifiers are not kept. */
import { type Expression, SCALAR_BYTES, type ScalarType } from '../../ir/program';
import { isFloat } from '../../run/arithmetic';

interface Layout {
  bytes: number;
  alignment: number;
  /** It is or holds a type from a skipped header, so its size is not the real one. */
  isGuessed?: boolean;
  /** Of arrays and records within each other. */
  depth?: number;
}

export interface NumberType extends Layout {
  kind: 'number';
  name: string;
  scalar: ScalarType;
  /** It is a communicator or a request, with which a procedure could communicate. */
  isHandle?: boolean;
}

export interface PointerType extends Layout {
  kind: 'pointer';
  to: CType;
}

/** With neither length it is incomplete. */
export interface ArrayType extends Layout {
  kind: 'array';
  of: CType;
  length?: number;
  /** An `i64`. The `bytes` of a type that has one, or whose elements do, mean nothing. */
  variableLength?: Expression;
}

/** Within the integer of the member's type that lies at its offset. */
export interface Bits {
  shift: number;
  width: number;
}

export interface Member {
  /** Empty for an anonymous record. */
  name: string;
  type: CType;
  offset: number;
  bits?: Bits;
}

export interface RecordType extends Layout {
  kind: 'record';
  name: string;
  isUnion: boolean;
  isBuiltIn: boolean;
  /** An incomplete record has none. */
  members?: Member[];
  /** The rows that lead to each member, through anonymous records. */
  paths: Map<string, number[]>;
}

export interface FunctionType extends Layout {
  kind: 'function';
  returns: CType;
  parameters: CType[];
  /** Which parameters point to numbers that are `const`. */
  readsOnly?: boolean[];
  isVariadic: boolean;
}

/** Values of it are not computed: `long double`, complex numbers, and the types of skipped headers. */
export interface OpaqueType extends Layout {
  kind: 'opaque';
  /** The sentence that refuses a live use. */
  reason: string;
}

export type CType =
  NumberType | PointerType | ArrayType | RecordType | FunctionType | OpaqueType | (Layout & { kind: 'void' });

function numberType(name: string, scalar: ScalarType): NumberType {
  return { kind: 'number', name, scalar, bytes: SCALAR_BYTES[scalar], alignment: SCALAR_BYTES[scalar] };
}

export const VOID: CType = { kind: 'void', bytes: 1, alignment: 1 };
export const BOOL = numberType('_Bool', 'u8');
export const CHAR = numberType('char', 'i8');
export const INT = numberType('int', 'i32');
export const UNSIGNED = numberType('unsigned', 'u32');
export const LONG = numberType('long', 'i64');
export const UNSIGNED_LONG = numberType('unsigned long', 'u64');
export const LONG_LONG = numberType('long long', 'i64');
export const UNSIGNED_LONG_LONG = numberType('unsigned long long', 'u64');
export const FLOAT = numberType('float', 'f32');
export const DOUBLE = numberType('double', 'f64');
export const VOID_POINTER = pointerType(VOID);

export const TYPE_OF_SCALAR: Record<ScalarType, CType> = {
  i8: numberType('signed char', 'i8'),
  u8: numberType('unsigned char', 'u8'),
  i16: numberType('short', 'i16'),
  u16: numberType('unsigned short', 'u16'),
  i32: INT,
  u32: UNSIGNED,
  i64: LONG,
  u64: UNSIGNED_LONG,
  f32: FLOAT,
  f64: DOUBLE,
  ptr: VOID_POINTER,
};

export function inexactType(name: string, bytes: number, alignment = bytes): OpaqueType {
  return { kind: 'opaque', bytes, alignment, reason: `Arithmetic in ${name} is not supported.` };
}

export const LONG_DOUBLE = inexactType('long double', 16);

export function complexType(part: CType): OpaqueType {
  return inexactType('complex numbers', 2 * part.bytes, part.alignment);
}

/** It is held as a pointer, since a library's handles lead to the arrays that it was given. */
export function foreignType(reason: string): OpaqueType {
  return { kind: 'opaque', bytes: 16, alignment: 8, isGuessed: true, reason };
}

export const isForeign = (type: CType): boolean => type.kind === 'opaque' && type.isGuessed === true;

export function pointerType(to: CType): PointerType {
  return { kind: 'pointer', to, bytes: 8, alignment: 8 };
}

export function arrayType(of: CType, length?: number, variableLength?: Expression): ArrayType {
  const { alignment, isGuessed, depth = 0 } = of;
  return {
    kind: 'array',
    of,
    length,
    variableLength,
    bytes: of.bytes * (length ?? 0),
    alignment,
    isGuessed,
    depth: depth + 1,
  };
}

export function functionType(returns: CType, parameters: CType[], isVariadic = false): FunctionType {
  return { kind: 'function', returns, parameters, isVariadic, bytes: 1, alignment: 1 };
}

export function isInteger(type: CType): type is NumberType & { kind: 'number'; isFloat?: false } {
  return type.kind === 'number' && !isFloat(type.scalar);
}

export function isVariablySized(type: CType): boolean {
  return type.kind === 'array' && (type.variableLength !== undefined || isVariablySized(type.of));
}

export function isIncomplete(type: CType): boolean {
  if (type.kind === 'array') return type.length === undefined && !type.variableLength;
  return type.kind === 'record' && !type.members;
}

/** How its values are passed around. That of a record is its address. */
export function scalarOf(type: CType): ScalarType {
  if (type.kind === 'number') return type.scalar;
  if (type.kind === 'void') return 'i32';
  return type.kind === 'opaque' && !type.isGuessed ? 'f64' : 'ptr';
}

/** The scalar that an object of the type is, if it is one. */
export function storedScalarOf(type: CType): ScalarType | undefined {
  return type.kind === 'number' || type.kind === 'pointer' || isForeign(type) ? scalarOf(type) : undefined;
}

export function decayed(type: CType): CType {
  if (type.kind === 'array') return pointerType(type.of);
  return type.kind === 'function' ? pointerType(type) : type;
}

export function promoted(type: NumberType): NumberType {
  return type.bytes < 4 ? INT : type;
}

/** The usual arithmetic conversions. */
export function commonType(first: NumberType, second: NumberType): NumberType {
  const names = [first.name, second.name];
  if (names.includes(LONG_LONG.name) && names.includes(UNSIGNED_LONG.name)) return UNSIGNED_LONG_LONG;
  const ranked = [DOUBLE, FLOAT, UNSIGNED_LONG_LONG, LONG_LONG, UNSIGNED_LONG, LONG, UNSIGNED];
  return ranked.find((type) => names.includes(type.name)) ?? INT;
}

export function areCompatible(first: CType, second: CType): boolean {
  let [left, right] = [first, second];
  while (left.kind === 'pointer' && right.kind === 'pointer') [left, right] = [left.to, right.to];
  if (left.kind === 'number' && right.kind === 'number') return left.name === right.name;
  if (left.kind === 'opaque' && right.kind === 'opaque')
    return left.reason === right.reason && left.bytes === right.bytes;
  return left === right || (left.kind === right.kind && left.kind !== 'record' && left.bytes === right.bytes);
}
