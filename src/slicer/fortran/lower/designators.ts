/** Elements, sections, substrings and members. */
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import type { Argument, Range, Term } from '../syntax/tree';
import {
  dot,
  elementAddress,
  elementOf,
  laidOut,
  lowersOf,
  sampleOf,
  shuffledReads,
  subscripted,
} from '../values/arrays';
import { snapshot } from '../values/assignment';
import { UNKNOWN_EXTENT } from '../values/code';
import { extentOf, minus, numberOf, ONE, plus, times, ZERO } from '../values/integers';
import { memberOf } from '../values/records';
import { indexOf, partsOf, scalar } from '../values/scalars';
import { substring } from '../values/strings';
import {
  type ArrayValue,
  character,
  lengthOf,
  type Operand,
  type RecordType,
  type Scalar,
  type Type,
} from '../values/types';
import { subscriptOf, tripCount } from './loops';
import type { Scope } from './scope';

/** How one subscript of a section picks from its dimension. Positions start at zero. */
interface Pick {
  first: Expression;
  /** Absent for a single subscript. */
  count?: Expression;
  step: Expression;
  vector?: ArrayValue;
  isWhole?: boolean;
}

function pickRange(scope: Scope, { from, to, step }: Range, lower: Expression, extent: Expression): Pick {
  const { code } = scope;
  if (!to && extent === UNKNOWN_EXTENT) fail('A section of an assumed-size array has no upper bound.');
  if (!from && !to && !step) return { first: ZERO, count: code.hold(extent), step: ONE, isWhole: true };
  const position = (term: Term): Expression => code.hold(minus(subscriptOf(scope, term), lower));
  const first = from ? position(from) : ZERO;
  const last = to ? position(to) : minus(extent, ONE);
  const stride = step ? code.hold(subscriptOf(scope, step)) : ONE;
  const count = tripCount(code, first, last, stride);
  const isWhole = numberOf(count) !== undefined && numberOf(count) === numberOf(extent) && numberOf(stride) === 1;
  return { first, count, step: stride, isWhole };
}

/** Whole dimensions, then at most one without gaps, then single subscripts. */
function keepsContiguous(picks: Pick[]): boolean {
  const partial = picks.findIndex(({ isWhole }) => !isWhole);
  return partial < 0 || (numberOf(picks[partial].step) === 1 && picks.slice(partial + 1).every(({ count }) => !count));
}

function section(array: ArrayValue, picks: Pick[]): ArrayValue {
  const { type, layout } = array;
  const extents = picks.flatMap(({ count }) => count ?? []);
  if (layout && picks.every(({ vector }) => !vector)) {
    const base = elementAddress(
      type,
      layout.base,
      dot(
        picks.map(({ first }) => first),
        layout.strides,
      ),
    );
    const strides = picks.flatMap(({ count, step }, axis) => (count ? [times(layout.strides[axis], step)] : []));
    return laidOut(type, extents, { base, strides, isContiguous: layout.isContiguous && keepsContiguous(picks) });
  }
  const at = (indices: Expression[]): Scalar => {
    let axis = 0;
    const positions = picks.map(({ first, count, step, vector }) => {
      if (!count) return first;
      const index = indices[axis++];
      return plus(first, vector ? indexOf(vector.at([index])) : times(index, step));
    });
    return array.at(positions);
  };
  return { type, extents, at };
}

function subscript(scope: Scope, array: ArrayValue, args: Argument[]): Operand {
  const { code } = scope;
  if (args.length !== array.extents.length)
    fail(`An array of rank ${array.extents.length} has ${args.length} subscripts.`);
  const values = args.map(({ value }) => (value.kind === 'range' ? value : scope.evaluate(value)));
  const singles = values.flatMap((value) => ('kind' in value || value.extents ? [] : [indexOf(value)]));
  if (singles.length === values.length) return subscripted(array, singles);
  const picks = lowersOf(array).map((lower, axis): Pick => {
    const value = values[axis];
    if ('kind' in value) return pickRange(scope, value, lower, array.extents[axis]);
    if (!value.extents) return { first: code.hold(minus(indexOf(value), lower)), step: ONE };
    if (value.extents.length > 1) fail('A vector subscript has more than one dimension.');
    const vector = snapshot(code, value) as ArrayValue;
    return { first: minus(ZERO, lower), count: vector.extents[0], step: ONE, vector };
  });
  return section(array, picks);
}

/** The same part of each element. */
function partOfEach(base: Operand, type: Type, part: (element: Scalar) => Operand): Operand {
  if (!base.extents) return part(base);
  return { type, extents: base.extents, at: (indices) => elementOf(part(base.at(indices)), []) };
}

function substringOf(scope: Scope, string: Operand, { from, to }: Range): Operand {
  const { code } = scope;
  const first = from ? code.hold(subscriptOf(scope, from)) : ONE;
  const isSingle = from?.kind === 'name' && to?.kind === 'name' && from.name === to.name;
  const length = isSingle ? ONE : code.hold(extentOf(first, to ? subscriptOf(scope, to) : lengthOf(string)));
  return partOfEach(string, character(length), (each) => substring(each, minus(first, ONE), length));
}

/** The scalars that `a%b(i)` selects from each element of `a` are an array too. */
export function select(scope: Scope, base: Operand, args: Argument[]): Operand {
  const [first] = args;
  const isSubstring = base.type.base === 'character' && args.length === 1 && first.value.kind === 'range';
  let part: Operand;
  if (base.extents && (base.lowers || !isSubstring)) part = subscript(scope, base, args);
  else if (isSubstring) part = substringOf(scope, base, first.value as Range);
  else return fail('A scalar has subscripts.');
  return { ...part, access: base.access, reads: shuffledReads([base]) };
}

function ancestorNamed(record: RecordType | undefined, name: string): RecordType | undefined {
  return !record || record.name === name ? record : ancestorNamed(record.parent, name);
}

function intrinsicMember(base: Operand, name: string): Operand {
  const { type } = base;
  if (type.base === 'integer' && name === 'mpi_val') return base;
  if (type.base !== 'complex' || (name !== 're' && name !== 'im'))
    return fail(`A ${type.base} value has no member ${name}.`);
  const real: Type = { base: 'real', kind: type.kind };
  const index = name === 'im' ? ONE : ZERO;
  const part = partOfEach(base, real, (each) =>
    each.address
      ? { type: real, address: elementAddress(real, each.address, index) }
      : scalar(real, partsOf(each)[Number(name === 'im')]),
  );
  return { ...part, access: base.access };
}

/** `args` are the member's own subscripts, which must be applied first if the base is an array. */
export function selectMember(scope: Scope, base: Operand, name: string, args?: Argument[]): Operand {
  const { type } = base;
  if (type.base !== 'derived') return intrinsicMember(base, name);
  const member = type.record.members.find((each) => each.name === name);
  if (!member) {
    const record =
      ancestorNamed(type.record.parent, name) ?? fail(`The type ${type.record.name} has no member ${name}.`);
    const parent: Type = { base: 'derived', record };
    return { ...partOfEach(base, parent, (each) => ({ ...each, type: parent })), access: base.access };
  }
  const isPointer = member.indirection?.isPointer === true;
  const access = base.access && {
    root: base.access.root,
    path: `${base.access.path}${name}%`,
    isPointer: isPointer || base.access.isPointer,
    isTarget: isPointer || base.access.isTarget,
  };
  const part = (record: Scalar): Operand => {
    const value = { ...memberOf(record, member), access };
    return args ? select(scope, value, args) : value;
  };
  if (!base.extents) return part(base);
  const sample = scope.code.probing(() => part(sampleOf(scope.code, type)));
  if (sample.extents) fail(`Both ${name} and its record are arrays.`);
  return { ...partOfEach(base, sample.type, part), access };
}
