/** The type and the shape that declarations give. */
import type { Expression } from '../../ir/program';
import { attempt, fail } from '../fault';
import type { Term, TypeSpec } from '../syntax/tree';
import { totalBytes } from '../values/arrays';
import { notConstant, UNKNOWN_EXTENT } from '../values/code';
import { descriptorBytes } from '../values/descriptors';
import { asBound, extentOf, larger, numberOf, ONE, ZERO } from '../values/integers';
import { constantNumber, converted, rawOf } from '../values/scalars';
import {
  aligned,
  alignmentOf,
  character,
  INTEGER,
  type Indirection,
  LONG,
  type Member,
  type RecordType,
  type Type,
} from '../values/types';
import { addDeclaration } from './declare';
import { type Entity, isIndirect, isProcedure, type Scope, type World } from './scope';

export const MAX_DEPTH = 60;
const MAX_RANK = 15;
const KINDS = [1, 2, 4, 8, 10, 16];

/** What a pointer to a procedure is taken to point to. */
export const PROCEDURE: Type = { base: 'derived', record: { name: 'procedure', bytes: 0, alignment: 1, members: [] } };

export interface Shape {
  lowers: Expression[];
  /** Each is an `i32` or an `i64`. */
  extents: Expression[];
}

/** For work on one declaration that another needs. */
export function nested<Result>(world: World, name: string, work: () => Result): Result {
  if (world.depth > MAX_DEPTH)
    fail(`The declaration of ${name} rests on itself, or on a chain of over ${MAX_DEPTH} others.`);
  world.depth++;
  try {
    return work();
  } finally {
    world.depth--;
  }
}

export function typeSpecOf({ type, name, scope }: Entity): TypeSpec {
  if (type) return type;
  for (let each: Scope | undefined = scope; each; each = each.isInterface ? undefined : each.host) {
    const implied = each.implicitTypes.get(name[0]);
    if (implied) return implied;
    if (each.isImplicitNone) fail(scope.findDoubt() ?? `${name} has no type.`);
  }
  return { base: name[0] >= 'i' && name[0] <= 'n' ? 'integer' : 'real' };
}

/** A constant if it can be, and otherwise the value as it is now. */
export function specified(scope: Scope, term: Term): Expression {
  const evaluate = (): Expression => {
    const value = scope.evaluate(term);
    return rawOf(converted(value.type.base === 'integer' && value.type.kind === 8 ? LONG : INTEGER, value));
  };
  const fold = (): Expression => {
    const value = scope.code.folding(evaluate);
    return value.kind === 'constant' ? value : notConstant();
  };
  return scope.code.isFolding ? fold() : attempt(fold, () => scope.code.hold(evaluate()));
}

/** A length that is assumed or deferred is `openLength`. */
export function resolveType(scope: Scope, spec: TypeSpec, openLength = ZERO): Type {
  const { base, kindOf, length, name = '', isClass } = spec;
  if (base === 'derived') {
    if (name === '*') fail('CLASS(*) is not supported.');
    const entity = scope.findAll(name).find((each) => each.definition ?? each.record ?? each.handleType ?? each.fault);
    if (entity?.handleType) return entity.handleType;
    if (!entity?.definition && !entity?.record)
      fail(entity?.fault ?? scope.findDoubt() ?? `The type ${name} is not defined.`);
    return { base, record: recordOf(entity), isClass };
  }
  if (base === 'character') {
    if (length?.kind === 'star' || length?.kind === 'range') return character(openLength);
    return character(length ? scope.code.hold(larger(ZERO, asBound(specified(scope, length)))) : ONE);
  }
  const kind = kindOf ? constantNumber(scope.fold(kindOf)) : 4;
  return KINDS.includes(kind) ? { base, kind } : fail(`There is no ${base.toUpperCase()} of kind ${kind}.`);
}

export function shapeOf(scope: Scope, bounds: Term[] = []): Shape {
  if (bounds.length > MAX_RANK) fail(`An array has more than ${MAX_RANK} dimensions.`);
  const shape: Shape = { lowers: [], extents: [] };
  for (const bound of bounds) {
    const lower = bound.kind === 'range' && bound.from ? specified(scope, bound.from) : ONE;
    const upper = bound.kind === 'range' ? bound.to : bound;
    const isOpen = !upper || upper.kind === 'star';
    shape.lowers.push(scope.code.hold(asBound(lower)));
    shape.extents.push(isOpen ? UNKNOWN_EXTENT : scope.code.hold(extentOf(lower, specified(scope, upper))));
  }
  return shape;
}

export function indirectionOf(entity: Entity): Indirection {
  const isPointer = entity.attributes.has('pointer');
  return {
    rank: entity.bounds?.length ?? 0,
    isPointer,
    isContiguous: !isPointer || entity.attributes.has('contiguous'),
    defersLength: entity.type?.length?.kind === 'range',
  };
}

export const declaredType = (entity: Entity, openLength?: Expression): Type =>
  isProcedure(entity) ? PROCEDURE : resolveType(entity.scope, typeSpecOf(entity), openLength);

/** Of a variable whose size is a constant. */
export function fixedLayout(entity: Entity): Shape & { type: Type; bytes: number } {
  return entity.scope.code.folding(() => {
    const type = declaredType(entity);
    const { lowers, extents } = shapeOf(entity.scope, entity.bounds);
    const bytes = numberOf(totalBytes(type, extents)) ?? notConstant();
    if (extents.includes(UNKNOWN_EXTENT)) fail(`${entity.name} needs its bounds.`);
    return { type, lowers, extents: extents.map(asBound), bytes };
  });
}

function addMember(record: RecordType, entity: Entity, scope: Scope): void {
  const { name, initial } = entity;
  let member: Member;
  let bytes: number;
  if (isIndirect(entity)) {
    const indirection = indirectionOf(entity);
    member = {
      ...{ name, offset: aligned(record.bytes, 8), lowers: [], extents: [], indirection },
      // It may be of a type that holds this one, and so is not laid out yet.
      get type() {
        return scope.code.folding(() => declaredType({ ...entity, scope }));
      },
    };
    bytes = descriptorBytes(indirection.rank);
  } else {
    const layout = fixedLayout({ ...entity, scope });
    member = { ...layout, name, offset: aligned(record.bytes, alignmentOf(layout.type)) };
    if (initial) member.initial = () => nested(scope.world, name, () => scope.fold(initial));
    bytes = layout.bytes;
  }
  record.members.push(member);
  record.bytes = member.offset + bytes;
  record.alignment = Math.max(record.alignment, member.indirection ? 8 : alignmentOf(member.type));
}

/** The components as they are declared, without those of the parent. */
export function componentsOf({ scope, definition }: Entity): Entity[] {
  const components = scope.child();
  for (const { statement, at } of definition?.components ?? []) addDeclaration(components, statement, at);
  return [...components.entities.values()];
}

export function recordOf(entity: Entity): RecordType {
  const { scope, definition, name } = entity;
  if (entity.record) return entity.record;
  if (definition?.fault) fail(definition.fault);
  return nested(scope.world, name, () => {
    const base = definition?.parent && resolveType(scope, { base: 'derived', name: definition.parent });
    const parent = base && base.base === 'derived' ? base.record : undefined;
    const record: RecordType = {
      bytes: 0,
      alignment: 1,
      ...parent,
      name,
      parent,
      members: [...(parent?.members ?? [])],
    };
    for (const component of componentsOf(entity)) addMember(record, component, scope);
    record.bytes = aligned(record.bytes, record.alignment);
    scope.world.definitions.set(record, entity);
    entity.record = record;
    return record;
  });
}
