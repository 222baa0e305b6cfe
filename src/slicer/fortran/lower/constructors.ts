/** Constructors of arrays and of records. */
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import type { Argument, Term, TypeSpec } from '../syntax/tree';
import { asArray, countOf, forEachElement } from '../values/arrays';
import { assign, initialise, newTemporary, storeScalar } from '../values/assignment';
import { nullify, setDescriptor } from '../values/descriptors';
import { int, numberOf, plus, times, ZERO } from '../values/integers';
import { hasDescriptors, memberOf } from '../values/records';
import { asScalar, scalar } from '../values/scalars';
import type { Operand, RecordType, Type } from '../values/types';
import { forEachTrip, impliedLoop, tripsOf } from './loops';
import type { Scope } from './scope';
import { resolveType } from './typing';

type Loop = Extract<Term, { kind: 'loop' }>;

/** The loop's first item, with its variable at its first value. */
function firstItem(scope: Scope, item: Term): Operand {
  if (item.kind !== 'loop') return scope.evaluate(item);
  const { variable, type, from } = tripsOf(scope, item.range);
  return firstItem(scope.child([[variable, scalar(type, from)]]), item.items[0]);
}

function countIn(scope: Scope, loop: Loop): Expression {
  const { code } = scope;
  const trips = tripsOf(scope, loop.range);
  const isScalar = (item: Term): boolean =>
    item.kind !== 'loop' && code.probing(() => !firstItem(scope, { ...loop, items: [item] }).extents);
  if (loop.items.every(isScalar)) return times(trips.count, int(loop.items.length));
  const itemsIn = (inner: Scope): Expression =>
    loop.items
      .map((item) => (item.kind === 'loop' ? countIn(inner, item) : countOf(inner.evaluate(item))))
      .reduce(plus);
  const total = code.cell(ZERO);
  forEachTrip(scope, trips, (inner) => total.set(plus(itemsIn(inner), total.get())));
  return total.get();
}

export function constructArray(scope: Scope, items: Term[], spec?: TypeSpec): Operand {
  const { code } = scope;
  const parts = items.map((item) => (item.kind === 'loop' ? item : scope.evaluate(item)));
  const [first] = parts;
  let type: Type;
  if (spec) type = resolveType(scope, spec);
  else if (!first) return fail('An empty constructor needs a type.');
  else type = 'kind' in first ? code.probing(() => firstItem(scope, first).type) : first.type;
  if (type.base === 'character' && numberOf(type.length) === undefined && !spec && 'kind' in first) {
    type = firstItem(scope, first).type;
  }
  const count = parts.map((part) => ('kind' in part ? countIn(scope, part) : countOf(part))).reduce(plus, ZERO);
  const array = asArray(newTemporary(code, type, [count]));
  const leading = parts.findIndex((part) => 'kind' in part || part.extents);
  const scalarCount = leading < 0 ? parts.length : leading;
  parts.slice(0, scalarCount).forEach((part, index) => {
    storeScalar(code, array.at([int(index)]), asScalar(part as Operand));
  });
  if (leading < 0) return array;
  const next = code.cell(int(scalarCount));
  const append = (value: Operand): void =>
    forEachElement(code, value, (element) => {
      storeScalar(code, array.at([next.get()]), element);
      next.set(plus(next.get(), int(1)));
    });
  const visit = (inner: Scope, item: Term): void =>
    item.kind === 'loop' ? impliedLoop(inner, item, visit) : append(inner.evaluate(item));
  for (const part of parts.slice(scalarCount)) {
    if ('kind' in part) visit(scope, part);
    else append(part);
  }
  return array;
}

export function constructRecord(scope: Scope, record: RecordType, args: Argument[]): Operand {
  const { code } = scope;
  const type: Type = { base: 'derived', record };
  const result = asScalar(newTemporary(code, type, []));
  if (!hasDescriptors(type)) initialise(code, result, true);
  args.forEach(({ keyword, value: term }, index) => {
    const member = keyword ? record.members.find(({ name }) => name === keyword) : record.members[index];
    const target = memberOf(result, member ?? fail(`The type ${record.name} has no such member.`));
    const value = scope.evaluate(term);
    const { descriptor } = target;
    if (descriptor && value.isSentinel) nullify(code, descriptor);
    else if (descriptor?.isPointer) setDescriptor(code, descriptor.address, value);
    else assign(code, target, value);
  });
  return result;
}
