import { both, compare, either, element, read } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import { type Code, UNKNOWN_EXTENT } from './code';
import { longProduct, minus, numberOf, ONE, plus, times, ZERO } from './integers';
import { settled } from './scalars';
import { type Access, type ArrayValue, bytesOf, type Layout, type Operand, type Scalar, type Type } from './types';

export function asArray(operand: Operand): ArrayValue {
  return operand.extents ? operand : fail('A scalar stands where an array must.');
}

export const lowersOf = (array: ArrayValue): Expression[] => array.lowers ?? array.extents.map(() => ONE);

export function knownExtents(operand: Operand): Expression[] {
  const extents = operand.extents ?? [];
  return extents.includes(UNKNOWN_EXTENT) ? fail('An assumed-size array is used whole.') : extents;
}

export const countOf = (operand: Operand): Expression => knownExtents(operand).reduce(times, ONE);

export const totalBytes = (type: Type, extents: Expression[]): Expression => longProduct([bytesOf(type), ...extents]);

export function elementAddress(type: Type, base: Expression, index: Expression): Expression {
  const bytes = bytesOf(type);
  const stride = numberOf(bytes);
  return stride === undefined ? element(base, times(index, bytes), 1) : element(base, index, stride);
}

export function dot(indices: Expression[], strides: Expression[]): Expression {
  return indices.reduce((sum, index, axis) => plus(sum, times(index, strides[axis])), ZERO);
}

export const originOf = (lowers: Expression[], strides: Expression[]): Expression => minus(ZERO, dot(lowers, strides));

export function packedStrides(extents: Expression[], keep = (stride: Expression) => stride): Expression[] {
  const strides = [ONE];
  for (const extent of extents.slice(0, -1)) strides.push(keep(times(strides[strides.length - 1], extent)));
  return strides;
}

export function laidOut(type: Type, extents: Expression[], layout: Layout, lowers?: Expression[]): ArrayValue {
  const at = (indices: Expression[]): Scalar => ({
    type,
    address: elementAddress(type, layout.base, dot(indices, layout.strides)),
  });
  return { type, extents, lowers, layout, at };
}

/** A contiguous array, or a scalar if there are no extents. */
export function packedAt(type: Type, base: Expression, extents: Expression[], lowers?: Expression[]): Operand {
  if (extents.length === 0) return { type, address: base };
  return laidOut(type, extents, { base, strides: packedStrides(extents), isContiguous: true }, lowers);
}

/** The element with these subscripts, as the program writes them. */
export function subscripted(array: ArrayValue, subscripts: Expression[]): Scalar {
  const { type, layout } = array;
  if (!layout?.origin) return array.at(lowersOf(array).map((lower, axis) => minus(subscripts[axis], lower)));
  return { type, address: elementAddress(type, layout.base, plus(dot(subscripts, layout.strides), layout.origin)) };
}

export function contiguity({ extents, layout }: ArrayValue): Expression {
  if (!layout) return ZERO;
  if (layout.isContiguous) return ONE;
  const fits = packedStrides(extents).map((stride, axis) =>
    either(compare('==', layout.strides[axis], stride), compare('<=', extents[axis], ONE)),
  );
  return fits.reduce(both);
}

/** In the order of the elements. */
export function forEachIndex(code: Code, extents: Expression[], body: (indices: Expression[]) => void): void {
  const nest = (axis: number, outer: Expression[]): void => {
    if (axis < 0) body(outer);
    else code.repeat(extents[axis], (index) => nest(axis - 1, [index, ...outer]));
  };
  nest(extents.length - 1, []);
}

export const elementOf = (operand: Operand, indices: Expression[]): Scalar =>
  operand.extents ? operand.at(indices) : operand;

export function forEachElement(code: Code, operand: Operand, body: (element: Scalar) => void): void {
  forEachIndex(code, operand.extents ?? [], (indices) => body(elementOf(operand, indices)));
}

/** Stands for any element, where only types matter. */
export const sampleOf = (code: Code, type: Type): Scalar => ({ type, address: read(code.temporary('ptr')) });

export const readsOf = (operands: Operand[]): Access[] => operands.flatMap(({ reads }) => reads ?? []);

/** The reads of an array whose elements come from other positions. */
export const shuffledReads = (operands: Operand[]): Access[] =>
  readsOf(operands).map((access) => ({ ...access, term: undefined }));

/** Applies a function of scalars to each element. */
export function elementwise(code: Code, operands: Operand[], apply: (...scalars: Scalar[]) => Scalar): Operand {
  const arrays = operands.filter((operand) => operand.extents !== undefined);
  if (arrays.length === 0) return apply(...operands.map((operand) => elementOf(operand, [])));
  if (arrays.some(({ extents }) => extents.length !== arrays[0].extents.length))
    fail('Arrays of different ranks meet.');
  const fixed = operands.map((operand) => (operand.extents ? operand : settled(code, operand)));
  const { type } = code.probing(() => apply(...fixed.map((each) => (each.extents ? sampleOf(code, each.type) : each))));
  return {
    type,
    extents: knownExtents(arrays[0]),
    reads: readsOf(fixed),
    at: (indices) => apply(...fixed.map((operand) => elementOf(operand, indices))),
  };
}
