/** Fortran's types, and the values of its expressions while they are lowered. */
import type { Expression, ScalarType } from '../../ir/program';
import { fail, unsupported } from '../fault';
import type { Term } from '../syntax/tree';
import { int } from './integers';

export interface NumericType {
  base: 'integer' | 'real' | 'complex' | 'logical';
  kind: number;
}

export type Type =
  NumericType | { base: 'character'; length: Expression } | { base: 'derived'; record: RecordType; isClass?: boolean };

export interface RecordType {
  name: string;
  bytes: number;
  alignment: number;
  /** Those of its parent come first. */
  members: Member[];
  parent?: RecordType;
}

/** What is known of an allocatable or a pointer, whose descriptor says the rest. */
export interface Indirection {
  rank: number;
  isPointer: boolean;
  isContiguous: boolean;
  defersLength: boolean;
}

export interface Member {
  name: string;
  offset: number;
  readonly type: Type;
  lowers: Expression[];
  extents: Expression[];
  indirection?: Indirection;
  initial?(): Operand;
}

export interface Descriptor extends Indirection {
  address: Expression;
  name: string;
}

/** A part of a variable that an expression reads, to tell whether an assignment needs a temporary. */
export interface Access {
  root: object;
  /** The members on the way, each ending in `%`. */
  path: string;
  isPointer: boolean;
  isTarget: boolean;
  /** How it is written, as long as each element is read only for the same element of the result. */
  term?: Term;
}

interface Traits {
  type: Type;
  /** It is a variable, or a part of one. */
  access?: Access;
  reads?: Access[];
  descriptor?: Descriptor;
  /** Whether an optional dummy is there. */
  presence?: Expression;
  /** It is `null()`, or one of MPI's constant addresses. */
  isSentinel?: boolean;
}

/** It has `parts` (two if it is complex) or an `address`. Strings and records always have an address. */
export interface Scalar extends Traits {
  extents?: undefined;
  address?: Expression;
  parts?: Expression[];
  /** A BOZ constant, which takes the type that it meets. */
  isBits?: boolean;
}

/** Strides count elements. */
export interface Layout {
  base: Expression;
  strides: Expression[];
  /** Minus the sum of each lower bound times its stride, where that is at hand. */
  origin?: Expression;
  isContiguous: boolean;
}

/** An array expression is not computed until its elements are asked for. */
export interface ArrayValue extends Traits {
  extents: Expression[];
  /** Absent unless it is a whole array, since all others start at 1. */
  lowers?: Expression[];
  layout?: Layout;
  /** Indices start at zero. It may add statements. */
  at(indices: Expression[]): Scalar;
}

export type Operand = Scalar | ArrayValue;

export const INTEGER: NumericType = { base: 'integer', kind: 4 };
export const LONG: NumericType = { base: 'integer', kind: 8 };
export const REAL: NumericType = { base: 'real', kind: 4 };
export const DOUBLE: NumericType = { base: 'real', kind: 8 };
export const LOGICAL: NumericType = { base: 'logical', kind: 4 };

export const character = (length: Expression): Type => ({ base: 'character', length });

export const isNumeric = (type: Type): type is NumericType => type.base !== 'character' && type.base !== 'derived';

export const rankOf = (operand: Operand): number => operand.extents?.length ?? 0;

export function numeric(type: Type): NumericType {
  return isNumeric(type) ? type : fail(`A ${type.base} value stands where a number must.`);
}

export function lengthOf({ type }: { type: Type }): Expression {
  return type.base === 'character' ? type.length : fail('A string is expected here.');
}

const WHOLE = new Map<number, ScalarType>([
  [1, 'i8'],
  [2, 'i16'],
  [4, 'i32'],
  [8, 'i64'],
]);

const FLOATING = new Map<number, ScalarType>([
  [4, 'f32'],
  [8, 'f64'],
]);

/** That of each part, for a complex number. */
export function machineType(type: Type): ScalarType {
  const { base, kind } = numeric(type);
  const types = base === 'real' || base === 'complex' ? FLOATING : WHOLE;
  return types.get(kind) ?? unsupported(`${base.toUpperCase()} of kind ${kind}`);
}

export function alignmentOf(type: Type): number {
  if (type.base === 'character') return 1;
  if (type.base === 'derived') return type.record.alignment;
  return type.kind === 10 ? 16 : type.kind;
}

export function bytesOf(type: Type): Expression {
  if (type.base === 'character') return type.length;
  return int(type.base === 'derived' ? type.record.bytes : alignmentOf(type) * (type.base === 'complex' ? 2 : 1));
}

export const aligned = (offset: number, alignment: number): number => Math.ceil(offset / alignment) * alignment;

export function isKindOf(record: RecordType | undefined, ancestor: RecordType): boolean {
  return record !== undefined && (record === ancestor || isKindOf(record.parent, ancestor));
}

/** Whether a dummy of the first type takes an argument of the second. */
export function accepts(dummy: Type, actual: Type): boolean {
  if (dummy.base === 'derived' && actual.base === 'derived') {
    return dummy.isClass ? isKindOf(actual.record, dummy.record) : dummy.record === actual.record;
  }
  return dummy.base === actual.base && (!isNumeric(dummy) || dummy.kind === numeric(actual).kind);
}
