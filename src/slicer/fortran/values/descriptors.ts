/**
 * The descriptor of an allocatable, a pointer or an assumed-shape dummy. Each of its numbers is a field of its own, so
 * that a live shape keeps neither the data nor its address.
 */
import { addressOf, compare, field } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import { laidOut, lowersOf, originOf, packedStrides, totalBytes } from './arrays';
import type { Code } from './code';
import { fetch } from './constants';
import { asBound, NULL, ONE } from './integers';
import { locationOf } from './scalars';
import { aligned, character, type Descriptor, type Operand, type Type } from './types';

const ORIGIN = 8;
const LENGTH = 12;
const [LOWER, EXTENT, STRIDE] = [16, 20, 24];
const AXIS_BYTES = 12;

export const descriptorBytes = (rank: number): number => aligned(LOWER + rank * AXIS_BYTES, 8);

export const newDescriptor = (code: Code, rank: number): Expression => addressOf(code.local('', descriptorBytes(rank)));

export const dataPointer = (address: Expression): Expression => fetch('ptr', field(address, 0));

export const lengthField = (address: Expression): Expression => field(address, LENGTH);

export const isAllocated = ({ address }: Descriptor): Expression => compare('!=', dataPointer(address), NULL);

export function nullify(code: Code, { address }: { address: Expression }): void {
  code.store(field(address, 0), NULL);
}

export function descriptorOf(operand: Operand): Descriptor {
  return operand.descriptor ?? fail('An allocatable or a pointer is expected here.');
}

/** Each use reads the descriptor anew, unless `keep` fixes what is read. */
export function described(declared: Type, descriptor: Descriptor, keep = (value: Expression) => value): Operand {
  const { address, rank, isContiguous, defersLength } = descriptor;
  const number = (offset: number): Expression => keep(fetch('i32', field(address, offset)));
  const axes = (offset: number): Expression[] =>
    Array.from({ length: rank }, (_, axis) =>
      offset === STRIDE && axis === 0 && isContiguous ? ONE : number(offset + axis * AXIS_BYTES),
    );
  const type = defersLength ? character(number(LENGTH)) : declared;
  const base = keep(dataPointer(address));
  if (rank === 0) return { type, address: base, descriptor };
  const layout = { base, strides: axes(STRIDE), origin: number(ORIGIN), isContiguous };
  return { ...laidOut(type, axes(EXTENT), layout, axes(LOWER)), descriptor };
}

export function setDescriptor(code: Code, address: Expression, target: Operand): void {
  const fields = new Map<number, Expression>();
  if (target.type.base === 'character') fields.set(LENGTH, target.type.length);
  if (target.extents) {
    const { base, strides } = target.layout ?? fail('A pointer to scattered parts of an array is not supported.');
    const lowers = lowersOf(target);
    fields.set(0, base).set(ORIGIN, originOf(lowers, strides));
    target.extents.forEach((extent, axis) => {
      const start = axis * AXIS_BYTES;
      fields.set(start + LOWER, lowers[axis]).set(start + EXTENT, extent);
      fields.set(start + STRIDE, strides[axis]);
    });
  } else fields.set(0, locationOf(target));
  // The values may come from this very descriptor.
  const held = [...fields].map(([offset, value]) => [offset, code.share(value)] as const);
  for (const [offset, value] of held) code.store(field(address, offset), value);
}

export function copyDescriptor(code: Code, to: Expression, from: Expression, rank: number): void {
  const source = code.share(from);
  const target = code.share(to);
  code.store(field(target, 0), dataPointer(source));
  for (let offset = ORIGIN; offset < LOWER + rank * AXIS_BYTES; offset += 4) {
    code.store(field(target, offset), fetch('i32', field(source, offset)));
  }
}

/** A contiguous array whose bounds are computed once. Extents may be `i64`. */
export function shapedAt(code: Code, type: Type, base: Expression, lowers: Expression[], wide: Expression[]): Operand {
  if (wide.length === 0) return { type, address: base };
  const extents = wide.map((extent) => (extent.type === 'i32' ? extent : code.hold(asBound(extent))));
  const strides = packedStrides(extents, (stride) => code.share(stride));
  const origin = code.hold(originOf(lowers, strides));
  return laidOut(type, extents, { base, strides, origin, isContiguous: true }, lowers);
}

export function allocateFor(code: Code, to: Descriptor, type: Type, lowers: Expression[], extents: Expression[]): void {
  if (extents.length !== to.rank) fail(`${to.name} is allocated with another rank than it has.`);
  const held = extents.map((extent) => code.share(extent));
  const base = code.allocate(totalBytes(type, held), to.name, false);
  setDescriptor(code, to.address, shapedAt(code, type, base, lowers, held));
}
