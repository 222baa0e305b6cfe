/** The members of derived types, and what happens to them when a variable's life begins and ends. */
import { field } from '../../ir/expressions';
import { forEachElement, packedAt, totalBytes } from './arrays';
import type { Code } from './code';
import { dataPointer, described, isAllocated, nullify } from './descriptors';
import { numberOf } from './integers';
import { locationOf } from './scalars';
import type { Member, Operand, RecordType, Scalar, Type } from './types';

export const membersOf = (type: Type): Member[] => (type.base === 'derived' ? type.record.members : []);

export function memberOf(record: Scalar, member: Member): Operand {
  const { name, type, offset, indirection, lowers, extents } = member;
  const base = locationOf(record);
  if (indirection) return described(type, { ...indirection, name, address: field(base, offset) });
  const isArray = extents.length > 0 || type.base === 'character';
  const address = field(base, offset, isArray ? numberOf(totalBytes(type, extents)) : undefined);
  return packedAt(type, address, extents, lowers);
}

/** Asks of a type whether any member, however deep, passes a test. */
function anyMember(test: (member: Member) => boolean): (type: Type) => boolean {
  const answers = new WeakMap<RecordType, boolean>();
  const ask = (type: Type): boolean => {
    if (type.base !== 'derived') return false;
    const answer =
      answers.get(type.record) ??
      type.record.members.some((each) => test(each) || (!each.indirection && ask(each.type)));
    answers.set(type.record, answer);
    return answer;
  };
  return ask;
}

export const ownsMemory = anyMember(({ indirection }) => indirection?.isPointer === false);

export const hasDefaults = anyMember(({ initial, indirection }) => initial !== undefined && !indirection);

export const hasDescriptors = anyMember(({ indirection }) => indirection !== undefined);

/** Frees the allocatable members of a variable. A type that holds its own kind is freed one level deep. */
export function releaseMembers(code: Code, variable: Operand, outer: Type[] = []): void {
  const { type } = variable;
  if (!ownsMemory(type) || outer.some((each) => membersOf(each) === membersOf(type))) return;
  forEachElement(code, variable, (record) => {
    for (const member of membersOf(type)) {
      if (member.indirection?.isPointer !== true) release(code, memberOf(record, member), [...outer, type]);
    }
  });
}

/** Frees what an allocatable or a pointer has, or the members of any other variable. */
export function release(code: Code, variable: Operand, outer: Type[] = []): void {
  const { descriptor } = variable;
  if (!descriptor) {
    releaseMembers(code, variable, outer);
    return;
  }
  if (ownsMemory(variable.type)) code.when(isAllocated(descriptor), () => releaseMembers(code, variable, outer));
  code.add({ kind: 'free', address: dataPointer(descriptor.address) });
  nullify(code, descriptor);
}
