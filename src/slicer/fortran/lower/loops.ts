/** The loops that constructors, input lists, DATA and FORALL imply. */
import { binary, convert } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import type { LoopRange, Term } from '../syntax/tree';
import type { Code } from '../values/code';
import { asBound, extentOf, larger, minus, numberOf, ONE, plus, times, ZERO } from '../values/integers';
import { rawOf, scalar } from '../values/scalars';
import { INTEGER, type Type } from '../values/types';
import type { Scope } from './scope';
import { resolveType } from './typing';

export const subscriptOf = (scope: Scope, term: Term): Expression => convert('i32', rawOf(scope.evaluate(term)));

export function tripCount(code: Code, from: Expression, to: Expression, step: Expression): Expression {
  if (numberOf(step) === 0) fail('A step is zero.');
  if (numberOf(step) === 1) return code.hold(extentOf(from, to));
  return code.hold(larger(ZERO, code.share(binary('divide', plus(minus(to, from), step), step))));
}

export interface Trips {
  variable: string;
  type: Type;
  from: Expression;
  step: Expression;
  count: Expression;
}

export function tripsOf(scope: Scope, { variable, ...range }: LoopRange): Trips {
  const [from, to, step] = [range.from, range.to, range.step].map((term) =>
    term ? scope.code.hold(asBound(rawOf(scope.evaluate(term)))) : ONE,
  );
  const outer = scope.find(variable);
  const type = outer?.type?.base === 'integer' ? resolveType(outer.scope, outer.type) : INTEGER;
  return { variable, type, from, step, count: tripCount(scope.code, from, to, step) };
}

/** The loop's variable is its own, and hides any other of that name. */
export function forEachTrip(scope: Scope, trips: Trips, body: (inner: Scope) => void): void {
  const { variable, type, from, step, count } = trips;
  scope.code.repeat(count, (index) => body(scope.child([[variable, scalar(type, plus(from, times(index, step)))]])));
}

export function impliedLoop(
  scope: Scope,
  loop: Extract<Term, { kind: 'loop' }>,
  visit: (inner: Scope, item: Term) => void,
): void {
  forEachTrip(scope, tripsOf(scope, loop.range), (inner) => {
    for (const item of loop.items) visit(inner, item);
  });
}
