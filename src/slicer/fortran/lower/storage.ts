/** Gives a variable or a named constant its place, and its scope the code that sets it up and cleans it away. */
import { addressOf, compare, constant, read, select } from '../../ir/expressions';
import type { Expression, Variable } from '../../ir/program';
import { attempt, fail } from '../fault';
import { asArray, knownExtents, laidOut, originOf, packedAt, totalBytes } from '../values/arrays';
import { copyElements, initialise } from '../values/assignment';
import { MAX_STACK_BYTES, UNKNOWN_EXTENT } from '../values/code';
import { fetch } from '../values/constants';
import { described, descriptorBytes, lengthField, nullify, setDescriptor, shapedAt } from '../values/descriptors';
import { NULL, numberOf } from '../values/integers';
import { release } from '../values/records';
import { converted } from '../values/scalars';
import { isNumeric, lengthOf, machineType, type Operand, type Type } from '../values/types';
import { type Entity, isAssumedShape, isDummy, isIndirect, resultName } from './scope';
import { sharedAddress } from './sharing';
import { parametersOf } from './signature';
import { declaredType, fixedLayout, indirectionOf, nested, shapeOf, typeSpecOf } from './typing';

function bindConstant(entity: Entity): Operand {
  const { scope, initial = fail(`The constant ${entity.name} has no value.`) } = entity;
  const { code } = scope;
  return code.folding(() => {
    const value = scope.evaluate(initial);
    const type = declaredType(entity, typeSpecOf(entity).base === 'character' ? lengthOf(value) : undefined);
    if (!entity.bounds && isNumeric(type)) {
      const number = converted(type, value);
      return number.parts?.every(({ kind }) => kind === 'constant') ? number : fail(`${entity.name} is not constant.`);
    }
    const shape = shapeOf(scope, entity.bounds);
    const extents = shape.extents.includes(UNKNOWN_EXTENT) ? knownExtents(value) : shape.extents;
    if (extents.length !== shape.lowers.length) fail(`${entity.name} has a value of another rank.`);
    const stored = shapedAt(code, type, code.scratch(totalBytes(type, extents)), shape.lowers, extents);
    copyElements(code, stored, value);
    return stored;
  });
}

function bindAssumedShape(entity: Entity, type: Type, address: Expression, presence?: Expression): Operand {
  const { scope, name, attributes } = entity;
  const keep = (value: Expression): Expression =>
    scope.code.hold(presence ? select(presence, value, constant(value.type, 0)) : value);
  const indirection = { ...indirectionOf(entity), isContiguous: attributes.has('contiguous') };
  const { extents, layout = fail(`${name} has no shape.`) } = asArray(
    described(type, { ...indirection, address, name }, keep),
  );
  const { lowers } = shapeOf(scope, entity.bounds);
  return laidOut(type, extents, { ...layout, origin: scope.code.hold(originOf(lowers, layout.strides)) }, lowers);
}

function bindDummy(entity: Entity): Operand {
  const { scope, name, attributes } = entity;
  const { code } = scope;
  const { dummies, lengths } = parametersOf(scope);
  const address = read(dummies.get(name) as Variable);
  const length = lengths.get(name);
  const type = declaredType(entity, length && read(length));
  const presence = attributes.has('optional') ? compare('!=', address, NULL) : undefined;
  let value: Operand;
  if (isIndirect(entity)) value = described(type, { ...indirectionOf(entity), address, name });
  else if (isAssumedShape(entity)) value = bindAssumedShape(entity, type, address, presence);
  else {
    const { lowers, extents } = shapeOf(scope, entity.bounds);
    value = shapedAt(code, type, address, lowers, extents);
  }
  if (attributes.has('out') && !attributes.has('pointer') && !value.extents?.includes(UNKNOWN_EXTENT)) {
    code.when(presence ?? constant('i32', 1), () => {
      release(code, value);
      if (!value.descriptor) initialise(code, value, true);
    });
  }
  return { ...value, presence };
}

/** The result of a function that is not a plain number. */
function bindResult(entity: Entity, address: Expression): Operand {
  const { scope, name } = entity;
  const { code } = scope;
  const type = declaredType(entity, fetch('i32', lengthField(address)));
  if (isIndirect(entity)) {
    if (type.base === 'character') code.store(lengthField(address), type.length);
    return described(type, { ...indirectionOf(entity), address, name });
  }
  const { lowers, extents } = shapeOf(scope, entity.bounds);
  const isDescribed = extents.length > 0 || type.base === 'character';
  const base = isDescribed ? code.allocate(totalBytes(type, extents), '', false) : address;
  const value = shapedAt(code, type, base, lowers, extents);
  if (isDescribed) setDescriptor(code, address, value);
  initialise(code, value, isDescribed);
  return value;
}

/** As gfortran does, a large array is static unless its procedure is recursive. */
function isStatic({ scope, attributes, initial, name }: Entity, bytes: number): boolean {
  const { kind, prefixes } = scope.unit;
  if (name === resultName(scope)) return false;
  if (kind === 'module' || kind === 'blockData' || initial || attributes.has('save') || scope.savesAll) return true;
  return bytes > MAX_STACK_BYTES && !prefixes.includes('recursive');
}

function variableFor(entity: Entity, bytes: number, type?: Type): Variable {
  const { scope, name, at } = entity;
  const machine = type && isNumeric(type) && type.base !== 'complex' ? machineType(type) : undefined;
  if (!isStatic(entity, bytes)) return scope.code.local(name, bytes, machine);
  const variable = scope.statics.get(name) ?? { name, at, bytes, type: machine, storage: 'static' };
  scope.statics.set(name, variable);
  return variable;
}

function setStatic(entity: Entity, value: Operand): void {
  const { scope, initial, at } = entity;
  const { startup } = scope.world;
  const first = initial && scope.fold(initial);
  startup.into(startup.procedure.body, at, () => {
    initialise(startup, value, true);
    if (first) copyElements(startup, value, first);
  });
}

/** The main program's variables last until the rank ends. */
function releaseOnExit({ scope, at }: Entity, value: Operand): void {
  if (scope.unit.kind === 'program' && scope === scope.owner) return;
  scope.code.into(scope.epilogue, at, () => release(scope.code, value));
}

function bindIndirect(entity: Entity): Operand {
  const indirection = indirectionOf(entity);
  const variable = variableFor(entity, descriptorBytes(indirection.rank));
  const descriptor = { ...indirection, address: addressOf(variable), name: entity.name };
  const value = described(declaredType(entity), descriptor);
  const { initial, scope } = entity;
  if (initial && initial.kind !== 'apply') fail(`Giving the pointer ${entity.name} a first target is not supported.`);
  if (variable.storage === 'local') {
    nullify(scope.code, descriptor);
    if (!indirection.isPointer) releaseOnExit(entity, value);
  }
  return value;
}

function bindOwn(entity: Entity): Operand {
  const { scope, name } = entity;
  const { code } = scope;
  const type = declaredType(entity);
  const { lowers, extents } = shapeOf(scope, entity.bounds);
  if (extents.includes(UNKNOWN_EXTENT)) fail(`${name} needs its bounds.`);
  const size = totalBytes(type, extents);
  const bytes = numberOf(size);
  if (bytes === undefined && scope.unit.kind === 'module') fail(`The size of ${name} is not a constant.`);
  const variable = bytes === undefined ? undefined : variableFor(entity, bytes, entity.bounds ? undefined : type);
  const value = shapedAt(code, type, variable ? addressOf(variable) : code.allocate(size, name, true), lowers, extents);
  if (variable?.storage === 'static') setStatic(entity, value);
  else {
    initialise(code, value, !variable);
    releaseOnExit(entity, value);
  }
  return value;
}

function place(entity: Entity): Operand {
  const { scope, attributes, name } = entity;
  if (attributes.has('parameter')) return bindConstant(entity);
  if (isDummy(entity)) return bindDummy(entity);
  const result = scope === scope.owner && name === resultName(scope) && parametersOf(scope).result;
  if (result) return bindResult(entity, read(result));
  if (entity.common !== undefined || attributes.has('equivalence')) {
    const { type, lowers, extents } = fixedLayout(entity);
    const value = packedAt(type, sharedAddress(entity), extents, lowers);
    if (entity.initial) setStatic(entity, value);
    return value;
  }
  return isIndirect(entity) ? bindIndirect(entity) : bindOwn(entity);
}

export function bind(entity: Entity): Operand {
  if (entity.value) return entity.value;
  if (entity.fault) fail(entity.fault);
  const { scope, attributes, name, at } = entity;
  const work = (): Operand => nested(scope.world, name, () => scope.code.into(scope.prologue, at, () => place(entity)));
  const value = attempt(work, (reason) => {
    entity.fault = reason;
    return fail(reason);
  });
  const isPointer = attributes.has('pointer') || attributes.has('equivalence');
  const access = { root: entity, path: '', isPointer, isTarget: isPointer || attributes.has('target') };
  entity.value = attributes.has('parameter') ? value : { ...value, access };
  return entity.value;
}
