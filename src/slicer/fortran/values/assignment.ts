/** Intrinsic assignment, and the temporaries that arrays need. */
import { compare, either, element, not } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail, unsupported } from '../fault';
import { termKey } from '../syntax/tree';
import { elementOf, forEachElement, forEachIndex, knownExtents, lowersOf, packedAt, totalBytes } from './arrays';
import type { Code } from './code';
import { fetch } from './constants';
import { allocateFor, copyDescriptor, dataPointer, described, descriptorOf, isAllocated, nullify } from './descriptors';
import { minus, numberOf, smaller } from './integers';
import { hasDefaults, hasDescriptors, memberOf, membersOf, release } from './records';
import { asScalar, locationOf, settled, storeNumber } from './scalars';
import { type Access, type Descriptor, lengthOf, type Operand, rankOf, type Scalar, type Type } from './types';

const BLANK = 32;
const MAX_RECORD_DEPTH = 24;

function storeText(code: Code, target: Scalar, source: Scalar): void {
  const [room, length] = [code.share(lengthOf(target)), code.share(lengthOf(source))];
  if (numberOf(room) === 1 && (numberOf(length) ?? 0) >= 1) {
    code.store(locationOf(target), fetch('u8', locationOf(source)));
    return;
  }
  const address = code.share(locationOf(target));
  const count = code.share(smaller(room, length));
  code.copy(address, locationOf(source), count);
  code.fill(element(address, count, 1), BLANK, minus(room, count));
}

/** `isMove`: allocatable members change hands, and are not copied. */
function storeRecord(code: Code, target: Scalar, source: Scalar, isMove: boolean, depth: number): void {
  const members = membersOf(target.type);
  if (source.type.base !== 'derived' || members.some((member, index) => member !== membersOf(source.type)[index])) {
    fail('A value of another type is assigned to a record.');
  }
  if (depth > MAX_RECORD_DEPTH) unsupported('Copying a type that holds its own kind');
  const [to, from] = [settled(code, target), settled(code, source)];
  for (const member of members) {
    const [left, right] = [memberOf(to, member), memberOf(from, member)];
    if (!left.descriptor) copyElements(code, left, right, isMove, depth + 1);
    else if (isMove || left.descriptor.isPointer) {
      copyDescriptor(code, left.descriptor.address, descriptorOf(right).address, left.descriptor.rank);
    } else {
      const copy = (): void => copyElements(code, reshaped(code, left, right), right, false, depth + 1);
      code.when(isAllocated(descriptorOf(right)), copy, () => release(code, left));
    }
  }
}

export function storeScalar(code: Code, target: Scalar, source: Scalar, isMove = false, depth = 0): void {
  if (target.type.base === 'character') storeText(code, target, source);
  else if (target.type.base === 'derived') storeRecord(code, target, source, isMove, depth);
  else storeNumber(code, target, source);
}

/** The two must not overlap. */
export function copyElements(code: Code, target: Operand, source: Operand, isMove = false, depth = 0): void {
  if (source.extents && rankOf(source) !== rankOf(target)) fail('An array is assigned to one of another rank.');
  const value = target.extents && !source.extents ? settled(code, source) : source;
  forEachIndex(code, target.extents ?? [], (indices) => {
    storeScalar(code, elementOf(target, indices), elementOf(value, indices), isMove, depth);
  });
}

/** Gives members their default values. In memory that is not zeroed, it also empties their descriptors. */
export function initialise(code: Code, variable: Operand, isZeroed: boolean): void {
  if (!hasDefaults(variable.type) && (isZeroed || !hasDescriptors(variable.type))) return;
  forEachElement(code, variable, (record) => {
    for (const member of membersOf(variable.type)) {
      if (member.indirection && isZeroed) continue;
      const part = memberOf(record, member);
      if (part.descriptor) nullify(code, part.descriptor);
      else {
        initialise(code, part, isZeroed);
        if (member.initial) copyElements(code, part, member.initial());
      }
    }
  });
}

export function newTemporary(code: Code, declared: Type, shape: Expression[]): Operand {
  const type = declared.base === 'character' ? { ...declared, length: code.hold(declared.length) } : declared;
  const extents = shape.map((extent) => code.hold(extent));
  const temporary = packedAt(type, code.scratch(totalBytes(type, extents)), extents);
  if (hasDescriptors(type)) initialise(code, temporary, false);
  return temporary;
}

/** A contiguous copy. */
export function snapshot(code: Code, value: Operand, isMove = false, type = value.type): Operand {
  const copy = newTemporary(code, type, knownExtents(value));
  copyElements(code, copy, value, isMove);
  return copy;
}

/** The address of the value in contiguous memory, to which it is copied only if it must be. */
export function contiguousBase(code: Code, value: Operand): Expression {
  const base = value.extents ? value.layout?.isContiguous && value.layout.base : value.address;
  return base || contiguousBase(code, snapshot(code, value));
}

function overlap(written: Access, read: Access): boolean {
  if (written.term && read.term && written.root === read.root && termKey(written.term) === termKey(read.term))
    return false;
  if ((written.isPointer && read.isTarget) || (read.isPointer && written.isTarget)) return true;
  return written.root === read.root && (written.path.startsWith(read.path) || read.path.startsWith(written.path));
}

/** The source, copied if storing into the target could change it. */
export function apartFrom(code: Code, { access }: Operand, source: Operand): Operand {
  if (!access || !source.reads?.some((read) => overlap(access, read))) return source;
  const copy = snapshot(code, source);
  return copy.extents && source.extents ? { ...copy, lowers: source.lowers } : copy;
}

/** An allocatable takes the shape and the length of what is assigned to it. */
function reshaped(code: Code, target: Operand, source: Operand): Operand {
  const descriptor: Descriptor = descriptorOf(target);
  const shape = source.extents ? source : target;
  const extents = knownExtents(shape).map((extent) => code.hold(extent));
  const type = descriptor.defersLength ? source.type : target.type;
  const differences = extents.map((extent, axis) => compare('!=', extent, knownExtents(target)[axis] ?? extent));
  if (descriptor.defersLength) differences.push(compare('!=', lengthOf(source), lengthOf(target)));
  code.when(differences.reduce(either, not(isAllocated(descriptor))), () => {
    code.add({ kind: 'free', address: dataPointer(descriptor.address) });
    allocateFor(code, descriptor, type, shape.extents ? lowersOf(shape) : [], extents);
  });
  return described(target.type, descriptor);
}

export function assign(code: Code, target: Operand, value: Operand): void {
  const { descriptor, type } = target;
  const isAllocatable = descriptor?.isPointer === false;
  const reallocates = isAllocatable && (descriptor.defersLength || rankOf(value) === descriptor.rank);
  if (!target.extents && !reallocates) {
    storeScalar(code, target, asScalar(value));
    return;
  }
  if (type.base === 'derived' && type.isClass && value.type.base === 'derived' && value.type.record !== type.record) {
    unsupported('Giving a CLASS variable another type');
  }
  const source = value.extents || type.base === 'character' ? apartFrom(code, target, value) : settled(code, value);
  copyElements(code, reallocates ? reshaped(code, target, source) : target, source);
}
