/** The control flow of one procedure. Its vertices are the rows of the body, and one more for the exit. */
import { NONE } from '../../model/trace';
import { operandsOf } from './expressions';
import { findLoops, forwardOrder, type Graph, type Loops, loopsAround, reversed } from './graph';
import type { Expression, Label, Procedure, Statement, Variable } from './program';

export interface Flow {
  procedure: Procedure;
  exit: number;
  /** A branch's are where it goes if true and if false. An `end` has none. */
  successors: Graph;
  /** The statements that can be reached, in reverse postorder, and the exit if it can. */
  order: number[];
  loops: Loops;
  /** The variables whose address it takes. */
  addressed: Set<Variable>;
}

export function expressionsOf(statement: Statement): Expression[] {
  switch (statement.kind) {
    case 'assign':
      return [statement.value];
    case 'store':
      return [statement.address, statement.value];
    case 'copy':
      return [statement.to, statement.from, statement.bytes];
    case 'fill':
      return [statement.to, statement.byte, statement.bytes];
    case 'allocate':
      return statement.resizes ? [statement.bytes, statement.resizes] : [statement.bytes];
    case 'free':
      return [statement.address];
    case 'call':
      return [statement.callee, ...statement.args];
    case 'library':
      return statement.args;
    case 'branch':
      return [statement.condition];
    case 'return':
      return statement.value ? [statement.value] : [];
    case 'unsupported':
      return statement.changes;
    default:
      return [];
  }
}

function successorsOf(body: Statement[]): Graph {
  const rows = new Map<Label, number>();
  body.forEach((statement, row) => {
    if (statement.kind === 'label') rows.set(statement.label, row);
  });
  const rowOf = (label: Label): number => {
    const row = rows.get(label);
    if (row === undefined) throw new TypeError('a jump to a label that was not placed');
    return row;
  };
  const successors = body.map((statement, row) => {
    if (statement.kind === 'goto') return [rowOf(statement.label)];
    if (statement.kind === 'return') return [body.length];
    if (statement.kind === 'end') return [];
    if (statement.kind !== 'branch') return [row + 1];
    const { condition, ifTrue, ifFalse } = statement;
    if (condition.kind === 'constant') return [rowOf(condition.value === 0 ? ifFalse : ifTrue)];
    return [rowOf(ifTrue), rowOf(ifFalse)];
  });
  return [...successors, []];
}

export function flowOf(procedure: Procedure): Flow {
  const successors = successorsOf(procedure.body);
  const order = forwardOrder(successors, 0);
  const addressed = new Set<Variable>();
  const waiting = procedure.body.flatMap(expressionsOf);
  const seen = new Set<Expression>();
  for (let expression = waiting.pop(); expression; expression = waiting.pop()) {
    if (seen.has(expression)) continue;
    seen.add(expression);
    if (expression.kind === 'address') addressed.add(expression.variable);
    else waiting.push(...operandsOf(expression));
  }
  const loops = findLoops(reversed(successors, order), order);
  return { procedure, exit: procedure.body.length, successors, order, loops, addressed };
}

/** The header of the innermost loop around a branch, if one of its ways leaves that loop; otherwise `NONE`. */
export function loopLeftBy({ loops, successors }: Flow, row: number): number {
  const header = loops.loopOf[row];
  const leaves = header !== NONE && successors[row].some((next) => !loopsAround(loops, next).includes(header));
  return leaves ? header : NONE;
}
