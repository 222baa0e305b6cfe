/** Assignment statements: plain, defined, under WHERE and under FORALL. */
import { compare, select } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail, unsupported } from '../fault';
import { type ConcurrentHead, rangeTerms, rootName, someTerm, type Term } from '../syntax/tree';
import { asArray, countOf, elementOf, forEachElement, forEachIndex, knownExtents } from '../values/arrays';
import { apartFrom, assign, newTemporary, storeScalar } from '../values/assignment';
import type { Code } from '../values/code';
import { int, ONE, plus, ZERO } from '../values/integers';
import { conditionOf, indexOf, integer, scalar, settled } from '../values/scalars';
import { type ArrayValue, INTEGER, isNumeric, machineType, type Operand, rankOf, type Type } from '../values/types';
import { resolveOperator } from './callees';
import { invokeSubroutine } from './invoke';
import { forEachTrip, type Trips, tripsOf } from './loops';
import { giveUp, guarded, unknownValue } from './recovery';
import type { Scope } from './scope';

export interface Assignment {
  target: Term;
  value: Term;
}

const BYTE: Type = { base: 'integer', kind: 1 };
const [DONE, CHOSEN, PENDING] = [0, 1, 2].map(int);

function assignOnce(scope: Scope, terms: Assignment): void {
  const value = scope.evaluate(terms.value);
  const target = scope.evaluate(terms.target);
  if (!target.access) fail('Only a variable can be assigned to.');
  if (target.type.base !== value.type.base || target.type.base === 'derived' || rankOf(value) > rankOf(target)) {
    const actuals = [
      { term: terms.target, value: target },
      { term: terms.value, value },
    ];
    const isPlain =
      isNumeric(target.type) &&
      isNumeric(value.type) &&
      (target.type.base === 'logical') === (value.type.base === 'logical');
    const defined = isPlain ? undefined : resolveOperator(scope, 'assignment(=)', actuals);
    if (defined) {
      invokeSubroutine(scope, defined.callee, defined.actuals);
      return;
    }
  }
  assign(scope.code, target, value);
}

/** If only the value is at fault, then only that one target is spoilt, and not all of its record. */
function spoil(scope: Scope, reason: string, { target, value }: Assignment): void {
  const work = (): void => {
    const variable = scope.evaluate(target);
    if (!variable.access || !isNumeric(variable.type) || variable.descriptor) fail(reason);
    const unknown = unknownValue(scope, reason, machineType(variable.type), [value]);
    assign(
      scope.code,
      variable,
      variable.type.base === 'complex' ? scalar(variable.type, unknown, unknown) : scalar(variable.type, unknown),
    );
  };
  guarded(scope, work, () => giveUp(scope, reason, { reads: [value], changes: [target] }));
}

export function lowerAssignment(scope: Scope, terms: Assignment): void {
  guarded(
    scope,
    () => assignOnce(scope, terms),
    (reason) => spoil(scope, reason, terms),
  );
}

const isIn = (states: ArrayValue, indices: Expression[], state: Expression): Expression =>
  compare('==', indexOf(states.at(indices)), state);

/** For each element, whether the construct has chosen it, has yet to, or is done with it. */
export function startWhere(scope: Scope, term: Term, outer?: ArrayValue): ArrayValue {
  const { code } = scope;
  const mask = asArray(scope.evaluate(term));
  const states = asArray(newTemporary(code, BYTE, knownExtents(mask)));
  choose(code, states, mask, (indices) => (outer ? isIn(outer, indices, CHOSEN) : ONE));
  return states;
}

function choose(
  code: Code,
  states: ArrayValue,
  mask: Operand | undefined,
  isOpen: (indices: Expression[]) => Expression,
): void {
  if (mask && rankOf(mask) !== rankOf(states)) fail('Masks of different ranks meet.');
  forEachIndex(code, states.extents, (indices) => {
    const set = (state: Expression): void => storeScalar(code, states.at(indices), integer(state));
    const decide = (): void => set(mask ? select(conditionOf(elementOf(mask, indices)), CHOSEN, PENDING) : CHOSEN);
    code.when(isOpen(indices), decide, () => set(DONE));
  });
}

export function elseWhere(scope: Scope, states: ArrayValue, term?: Term): void {
  choose(scope.code, states, term && scope.evaluate(term), (indices) => isIn(states, indices, PENDING));
}

export function assignWhere(scope: Scope, states: ArrayValue, terms: Assignment): void {
  const { code } = scope;
  const target = scope.evaluate(terms.target);
  const value = scope.evaluate(terms.value);
  if (!target.access || [target, value.extents ? value : target].some((each) => rankOf(each) !== rankOf(states))) {
    fail('An assignment does not fit its mask.');
  }
  const copy = (to: Operand, from: Operand): void =>
    forEachIndex(code, states.extents, (indices) =>
      code.when(isIn(states, indices, CHOSEN), () =>
        storeScalar(code, elementOf(to, indices), elementOf(from, indices)),
      ),
    );
  if (!value.extents) copy(target, settled(code, value));
  else if (code.probing(() => apartFrom(code, target, value)) === value) copy(target, value);
  else {
    const temporary = newTemporary(code, value.type, states.extents);
    copy(temporary, value);
    copy(target, temporary);
  }
}

/** Runs its argument for each chosen combination of a FORALL's indices. */
export type Sweep = (body: (inner: Scope) => void) => void;

/** Stores what `produce` gives in one sweep, so that later sweeps can read it in the same order. */
function recorded(
  code: Code,
  sweep: Sweep,
  type: Type,
  size: (inner: Scope) => Expression,
  produce: (inner: Scope) => Operand[],
) {
  const total = code.cell(ZERO);
  sweep((inner) => total.set(plus(size(inner), total.get())));
  const values = asArray(newTemporary(code, type, [total.get()]));
  const replay = (): (() => ReturnType<ArrayValue['at']>) => {
    const position = code.cell(ZERO);
    return () => {
      const index = code.hold(position.get());
      position.set(plus(index, ONE));
      return values.at([index]);
    };
  };
  const next = replay();
  sweep((inner) => {
    const [shape, value] = produce(inner);
    forEachIndex(code, shape.extents ?? [], (indices) => storeScalar(code, next(), elementOf(value, indices)));
  });
  return replay;
}

export function startForall(scope: Scope, { ranges, mask }: ConcurrentHead, outer?: Sweep): Sweep {
  const { code } = scope;
  const fixed = outer ? undefined : ranges.map((range) => tripsOf(scope, range));
  const nest = (inner: Scope, trips: Trips[], body: (inner: Scope) => void): void =>
    trips.length === 0
      ? body(inner)
      : forEachTrip(inner, trips[trips.length - 1], (next) => nest(next, trips.slice(0, -1), body));
  const all: Sweep = (body) => {
    const run = (inner: Scope): void => nest(inner, fixed ?? ranges.map((range) => tripsOf(inner, range)), body);
    if (outer) outer(run);
    else run(scope);
  };
  if (!mask) return all;
  const replay = recorded(
    code,
    all,
    BYTE,
    () => ONE,
    (inner) => [integer(ZERO), integer(conditionOf(inner.evaluate(mask)))],
  );
  return (body) => {
    const next = replay();
    all((inner) => code.when(indexOf(next()), () => body(inner)));
  };
}

export function assignForall(scope: Scope, sweep: Sweep, terms: Assignment): void {
  const { code } = scope;
  const root = rootName(terms.target);
  const mayAlias = (term: Term): boolean => {
    if (term.kind === 'member') return true;
    return term.kind === 'name' && (term.name === root || scope.find(term.name)?.attributes.has('pointer') === true);
  };
  if (!someTerm(terms.value, mayAlias) && !scope.find(root ?? '')?.attributes.has('pointer')) {
    sweep((inner) => assignOnce(inner, terms));
    return;
  }
  let type = INTEGER as Type;
  code.probing(() =>
    sweep((inner) => {
      type = inner.evaluate(terms.target).type;
    }),
  );
  if (type.base === 'character' && type.length.kind !== 'constant')
    unsupported('FORALL over strings of varying length');
  const both = (inner: Scope): Operand[] => [terms.target, terms.value].map((term) => inner.evaluate(term));
  const next = recorded(code, sweep, type, (inner) => countOf(inner.evaluate(terms.target)), both)();
  sweep((inner) => forEachElement(code, inner.evaluate(terms.target), (element) => storeScalar(code, element, next())));
}

export const headTerms = ({ ranges, mask }: ConcurrentHead): Term[] => [
  ...ranges.flatMap(rangeTerms),
  ...(mask ? [mask] : []),
];
