/** Lays out the storage that COMMON and EQUIVALENCE share. */
import { addressOf, field } from '../../ir/expressions';
import type { Expression, Variable } from '../../ir/program';
import { attempt, fail } from '../fault';
import { rootName, type Term } from '../syntax/tree';
import { dot, packedStrides } from '../values/arrays';
import { minus, numberOf } from '../values/integers';
import { constantNumber, indexOf } from '../values/scalars';
import { aligned, alignmentOf, bytesOf, isNumeric, machineType, type Type } from '../values/types';
import { type Entity, isIndirect, type Scope } from './scope';
import { fixedLayout } from './typing';

/** A table up to this size stays among the scalars around it, with which a program may broadcast it. */
const MAX_TABLE_BYTES = 1024;

interface Placed {
  entity: Entity;
  type: Type;
  offset: number;
  bytes: number;
}

function placed(entity: Entity, offsetFor: (type: Type) => number): Placed {
  if (isIndirect(entity)) fail(`The pointer ${entity.name} is in COMMON, which is not supported.`);
  const { type, bytes } = fixedLayout(entity);
  return { entity, type, bytes, offset: offsetFor(type) };
}

/** Where an element or a substring starts within its variable. */
function offsetIn(scope: Scope, term: Term): number {
  if (term.kind !== 'apply') return 0;
  const [{ value: first } = fail('An EQUIVALENCE has no subscripts.')] = term.args;
  if (first.kind === 'range')
    return offsetIn(scope, term.base) + (first.from ? constantNumber(scope.fold(first.from)) - 1 : 0);
  const { type, lowers, extents } = fixedLayout(scope.lookUp(rootName(term) ?? ''));
  if (term.args.length > lowers.length) fail('An EQUIVALENCE has too many subscripts.');
  const indices = term.args.map(({ value }, axis) => minus(indexOf(scope.fold(value)), lowers[axis]));
  return (numberOf(dot(indices, packedStrides(extents))) ?? 0) * (numberOf(bytesOf(type)) ?? 0);
}

/** Adds all that is equivalenced to the members, directly or not. */
function withEquivalents(scope: Scope, members: Placed[]): Placed[] {
  const found = new Map(members.map((member) => [member.entity.name, member]));
  for (const { entity, offset } of found.values()) {
    if (!entity.attributes.has('equivalence')) continue;
    for (const set of scope.equivalences) {
      scope.code.spend();
      const anchor = set.find((term) => rootName(term) === entity.name);
      for (const term of anchor ? set : []) {
        const name = rootName(term) ?? '';
        if (!anchor || found.has(name)) continue;
        found.set(
          name,
          placed(scope.lookUp(name), () => offset + offsetIn(scope, anchor) - offsetIn(scope, term)),
        );
      }
    }
  }
  return [...found.values()];
}

function blockIn(scope: Scope, name: string): Placed[] {
  let end = 0;
  const members = (scope.commons.get(name) ?? []).map((entity) => {
    const member = placed(entity, (type) => aligned(end, alignmentOf(type)));
    end = member.offset + member.bytes;
    return member;
  });
  return withEquivalents(scope, members);
}

function share(name: string, members: Placed[], storage: Variable['storage']): Variable {
  const start = members.reduce((least, { offset }) => Math.min(least, offset), Number.POSITIVE_INFINITY);
  const end = members.reduce((most, { offset, bytes }) => Math.max(most, offset + bytes), start);
  const [{ entity: first, type: firstType }] = members;
  const isAlone = members.every(({ offset, bytes }) => offset === start && bytes === end - start);
  const variable: Variable = { name: isAlone ? first.name : name, at: first.at, bytes: end - start, storage };
  const isScalar = ({ entity, type }: Placed): boolean =>
    !entity.bounds && type.base === firstType.base && isNumeric(type);
  if (isAlone && members.every(isScalar) && firstType.base !== 'complex') variable.type = machineType(firstType);
  for (const { entity, type, offset, bytes } of members) {
    const arrayBytes = entity.bounds || type.base === 'character' ? bytes : undefined;
    const address = isAlone ? addressOf(variable) : field(addressOf(variable), offset - start, arrayBytes);
    entity.scope.world.shared.set(entity, address);
  }
  return variable;
}

const standsApart = ({ entity, bytes }: Placed): boolean => entity.bounds !== undefined && bytes > MAX_TABLE_BYTES;

/** If all declarations agree, each large array becomes a variable that can lose its storage on its own. */
function layOutBlock(user: Scope, name: string): void {
  const declarations = user.world.units
    .filter((scope) => scope.commons.has(name))
    .map((scope) =>
      scope === user
        ? blockIn(scope, name)
        : attempt(
            () => blockIn(scope, name),
            () => [],
          ),
    )
    .filter((members) => members.length > 0);
  const own = declarations.find(([{ entity }]) => entity.scope === user) ?? fail('COMMON is not supported here.');
  const outline = (members: Placed[]): string => members.map(({ offset, bytes }) => `${offset}+${bytes}`).join();
  const isPlain = own.every(({ entity }) => entity.common !== undefined);
  const agree = isPlain && declarations.every((members) => outline(members) === outline(own));
  const title = `/${name}/`;
  if (!agree || user.world.wholeBlocks.includes(name)) {
    share(title, declarations.flat(), 'static');
    return;
  }
  const isApart = own.map((_, index) => declarations.every((members) => standsApart(members[index])));
  let start = 0;
  let earlier: Variable | undefined;
  for (let end = 1; end <= own.length; end++) {
    if (end < own.length && !isApart[end] && !isApart[end - 1]) continue;
    const next = share(
      title,
      declarations.flatMap((members) => members.slice(start, end)),
      'static',
    );
    if (earlier) earlier.cut = { block: name, next };
    earlier = next;
    start = end;
  }
}

/** The address of a member of a COMMON block or of an EQUIVALENCE. */
export function sharedAddress(entity: Entity): Expression {
  const { scope } = entity;
  if (!scope.world.shared.has(entity)) {
    const members = withEquivalents(scope, [placed(entity, () => 0)]);
    const block = members.find((member) => member.entity.common !== undefined)?.entity.common;
    if (block === undefined) share(entity.name, members, 'static');
    else layOutBlock(scope, block);
  }
  return scope.world.shared.get(entity) ?? fail(`${entity.name} cannot be placed in its COMMON block.`);
}
