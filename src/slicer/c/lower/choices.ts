/** The operators that run only one of their operands. They branch only if an operand has effects. */
import { both, constant, either, read, select, truth } from '../../ir/expressions';
import type { Expression, Statement } from '../../ir/program';
import type { NodeOf } from '../parse/syntax';
import type { Lowering } from './lowering';
import { sharedType } from './operators';
import type { Operand } from './scope';
import { INT } from './types';
import { conditionOf, converted, NO_VALUE } from './values';

interface Side {
  result: Expression;
  statements: Statement[];
}

function choose(cx: Lowering, condition: Expression, ifTrue: Side, ifFalse: Side): Expression {
  if (condition.kind === 'constant') {
    const taken = condition.value === 0 ? ifFalse : ifTrue;
    cx.append(taken.statements);
    return taken.result;
  }
  if (ifTrue.statements.length + ifFalse.statements.length === 0)
    return select(condition, ifTrue.result, ifFalse.result);
  const result = cx.temporary(ifTrue.result.type);
  const [first, second, end] = [cx.newLabel(), cx.newLabel(), cx.newLabel()];
  cx.branch(condition, first, second);
  for (const side of [ifTrue, ifFalse]) {
    cx.place(side === ifTrue ? first : second);
    cx.append(side.statements);
    cx.assign(result, side.result);
    cx.goto(end);
  }
  cx.place(end);
  return read(result);
}

export function lowerLogical(cx: Lowering, { operator, left, right }: NodeOf<'binary'>): Operand {
  const isAnd = operator === '&&';
  const first = conditionOf(cx, cx.value(left));
  const second = cx.apart(() => truth(conditionOf(cx, cx.value(right))));
  if (second.statements.length === 0) return { type: INT, value: (isAnd ? both : either)(first, second.result) };
  const decided = { result: constant('i32', isAnd ? 0 : 1), statements: [] };
  return { type: INT, value: isAnd ? choose(cx, first, second, decided) : choose(cx, first, decided, second) };
}

export function lowerConditional(cx: Lowering, node: NodeOf<'conditional'>, isDiscarded: boolean): Operand {
  const tested = cx.value(node.condition);
  const condition = conditionOf(cx, tested);
  const sides = [node.ifTrue, node.ifFalse].map((side) =>
    cx.apart(() => {
      if (!side || !isDiscarded) return side ? cx.value(side) : tested;
      cx.effect(side);
      return NO_VALUE;
    }),
  );
  const type = sharedType(sides[0].result.type, sides[1].result.type);
  const [ifTrue, ifFalse] = sides.map(({ result, statements }) =>
    cx.apart(() => {
      cx.append(statements);
      return converted(cx, result, type);
    }),
  );
  return { type, value: choose(cx, condition, ifTrue, ifFalse) };
}
