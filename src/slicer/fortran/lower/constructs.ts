/** The constructs that stay open over several statements. */
import { binary, both, compare, constant, convert, either } from '../../ir/expressions';
import type { Expression, Label } from '../../ir/program';
import { fail } from '../fault';
import {
  type Argument,
  type ConcurrentHead,
  type Declarations,
  type LoopRange,
  named,
  rangeTerms,
  type Term,
} from '../syntax/tree';
import { laidOut, lowersOf, originOf } from '../values/arrays';
import { snapshot } from '../values/assignment';
import { long, numberOf, ONE } from '../values/integers';
import { relation } from '../values/operators';
import {
  asScalar,
  conditionOf,
  converted,
  locationOf,
  newScalar,
  rawOf,
  scalar,
  settled,
  storeNumber,
} from '../values/scalars';
import { type ArrayValue, INTEGER, numeric, type Operand, type Scalar } from '../values/types';
import type { Sweep } from './assignments';
import { lowerData } from './data';
import { declareAll } from './declare';
import { giveUp, guarded, unknownValue } from './recovery';
import type { Scope } from './scope';

export interface Construct {
  kind: 'if' | 'do' | 'select' | 'where' | 'forall' | 'block' | 'unknown';
  /** Of the statements inside. */
  scope: Scope;
  /** Where CYCLE goes. */
  cycle?: Label;
  /** Starts an ELSE IF, an ELSE (without terms) or a CASE. */
  divide?(terms: Term[], exit: Label): void;
  close?(exit: Label): void;
  states?: ArrayValue;
  sweep?: Sweep;
  /** Why the assignments of a WHERE or a FORALL cannot be lowered. */
  fault?: string;
}

export function condition(scope: Scope, term: Term): Expression {
  return guarded(
    scope,
    () => conditionOf(scope.evaluate(term)),
    (reason) => unknownValue(scope, reason, 'i32', [term]),
  );
}

/** Goes on if the condition holds. */
export function unless(scope: Scope, holds: Expression, otherwise: Label, test?: 'head' | 'plain'): void {
  const inside = scope.code.newLabel();
  scope.code.branch(holds, inside, otherwise, test);
  scope.code.place(inside);
}

/** The jump that ends an arm belongs to the statement that began it. */
function armEnder({ code }: Scope): (exit: Label) => void {
  const { at } = code;
  return (exit) => code.into(code.statements, at, () => code.goto(exit));
}

export function openIf(scope: Scope, term: Term): Construct {
  const { code } = scope;
  const endArm = armEnder(scope);
  const { at } = code;
  let next = code.newLabel();
  unless(scope, condition(scope, term), next, 'plain');
  return {
    kind: 'if',
    scope,
    divide([other], exit) {
      endArm(exit);
      code.into(code.statements, at, () => code.place(next));
      next = code.newLabel();
      if (other) unless(scope, condition(scope, other), next, 'plain');
    },
    close: () => code.place(next),
  };
}

function matches(scope: Scope, value: Scalar, term: Term): Expression {
  const test = (operator: '==' | '>=' | '<=', bound?: Term): Expression =>
    bound ? relation(scope.code, operator, value, asScalar(scope.fold(bound))) : ONE;
  return term.kind === 'range' ? both(test('>=', term.from), test('<=', term.to)) : test('==', term);
}

export function openSelect(scope: Scope, term: Term): Construct {
  const { code } = scope;
  const endArm = armEnder(scope);
  const selector = guarded<Scalar | string>(
    scope,
    () => settled(code, asScalar(scope.evaluate(term))),
    (reason) => reason,
  );
  let next = code.newLabel();
  let fallback: Label | undefined;
  code.goto(next);
  return {
    kind: 'select',
    scope,
    divide(values, exit) {
      endArm(exit);
      if (values.length === 0) {
        fallback = code.newLabel();
        code.place(fallback);
        return;
      }
      code.place(next);
      next = code.newLabel();
      const test = (): Expression =>
        typeof selector === 'string'
          ? fail(selector)
          : values.map((value) => matches(scope, selector, value)).reduce(either);
      unless(
        scope,
        guarded(scope, test, (reason) => unknownValue(scope, reason, 'i32', [term])),
        next,
      );
    },
    close(exit) {
      code.goto(exit);
      code.place(next);
      code.goto(fallback ?? exit);
    },
  };
}

interface Counter {
  goesOn: Expression;
  advance(): void;
}

function startCounter(scope: Scope, variable: Scalar, range: LoopRange): Counter {
  const { code } = scope;
  const { type } = variable;
  const [from, to, step] = [range.from, range.to, range.step].map((term) =>
    code.hold(rawOf(converted(type, term ? scope.evaluate(term) : scalar(INTEGER, ONE)))),
  );
  storeNumber(code, variable, scalar(type, from));
  const advance = (): void => storeNumber(code, variable, scalar(type, binary('add', rawOf(variable), step)));
  const direction = numberOf(step);
  if (type.base === 'integer' && direction)
    return { goesOn: compare(direction > 0 ? '<=' : '>=', rawOf(variable), to), advance };
  const wide = (value: Expression): Expression => (type.base === 'integer' ? long(value) : value);
  const span = binary('add', binary('subtract', wide(to), wide(from)), wide(step));
  const left = code.cell(convert(numeric(type).kind === 8 ? 'i64' : 'i32', binary('divide', span, wide(step))));
  const number = (value: number): Expression => constant(left.get().type, value);
  return {
    goesOn: compare('>', left.get(), number(0)),
    advance() {
      advance();
      left.set(binary('subtract', left.get(), number(1)));
    },
  };
}

function counterOf(scope: Scope, range: LoopRange, bounds = scope): Counter {
  return guarded(
    scope,
    () => startCounter(bounds, asScalar(scope.evaluate(named(range.variable))), range),
    (reason) => {
      giveUp(scope, reason, { reads: [], changes: [named(range.variable)] });
      return { goesOn: unknownValue(scope, reason, 'i32', rangeTerms(range)), advance: () => undefined };
    },
  );
}

function openLoop(scope: Scope, exit: Label, goesOn?: () => Expression, advance?: () => void): Construct {
  const { code } = scope;
  const [head, cycle] = [code.newLabel(), code.newLabel()];
  code.place(head);
  if (goesOn) unless(scope, goesOn(), exit, 'head');
  const close = (): void => {
    code.place(cycle);
    advance?.();
    code.goto(head);
  };
  return { kind: 'do', scope, cycle, close };
}

export function openDo(scope: Scope, exit: Label, range?: LoopRange, term?: Term): Construct {
  if (!range) return openLoop(scope, exit, term && (() => condition(scope, term)));
  const { goesOn, advance } = counterOf(scope, range);
  return openLoop(scope, exit, () => goesOn, advance);
}

/** Runs its iterations in order, which is one of the orders that the program allows. */
export function openConcurrent(outer: Scope, { ranges, mask }: ConcurrentHead): Construct {
  const { code } = outer;
  const scope = outer.child(ranges.map(({ variable }) => [variable, newScalar(code, INTEGER)]));
  const loops = ranges.map((range) => {
    const { goesOn, advance } = counterOf(scope, range, outer);
    const exit = code.newLabel();
    return { exit, loop: openLoop(scope, exit, () => goesOn, advance) };
  });
  const cycle = code.newLabel();
  if (mask) unless(scope, condition(scope, mask), cycle, 'plain');
  const close = (): void => {
    code.place(cycle);
    for (const { exit, loop } of loops.toReversed()) {
      loop.close?.(exit);
      code.place(exit);
    }
  };
  return { kind: 'do', scope, cycle, close };
}

/** The name keeps its meaning whatever happens to the subscripts that it was made with. */
function associated({ code }: Scope, selected: Operand): Operand {
  const value = selected.access ? selected : snapshot(code, selected);
  const { type, access } = value;
  if (!value.extents) return { type, access, address: code.hold(locationOf(value)) };
  const hold = (values: Expression[]): Expression[] => values.map((each) => code.hold(each));
  const lowers = hold(lowersOf(value));
  if (!value.layout) return { ...value, lowers };
  const [[base], strides] = [hold([value.layout.base]), hold(value.layout.strides)];
  const layout = { ...value.layout, base, strides, origin: code.hold(originOf(lowers, strides)) };
  return { ...laidOut(type, hold(value.extents), layout, lowers), access };
}

export function openAssociate(outer: Scope, names: Argument[]): Construct {
  const scope = outer.child();
  const spoilt: [string, Term][] = [];
  for (const { keyword = '', value: term } of names) {
    const entity = scope.declare(keyword, outer.code.at);
    const work = (): void => {
      entity.value = associated(outer, outer.evaluate(term));
    };
    guarded(outer, work, (reason) => {
      entity.fault = reason;
      spoilt.push([reason, term]);
    });
  }
  const spoil = (): void => {
    for (const [reason, term] of spoilt) giveUp(outer, reason, { reads: [], changes: [term] });
  };
  spoil();
  return { kind: 'block', scope, close: spoil };
}

export function openBlock(outer: Scope, declarations?: Declarations): Construct {
  const { code } = outer;
  const scope = outer.child();
  if (declarations) declareAll(scope, declarations);
  lowerData(scope);
  const start = code.statements.length;
  const close = (): void => {
    const body = code.statements.splice(start);
    for (const statement of [...scope.prologue, ...body, ...scope.epilogue]) code.statements.push(statement);
  };
  return { kind: 'block', scope, close };
}
