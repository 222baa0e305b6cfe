/** Rewrites the conditions that the user has pinned, so that the slice no longer needs what they read. */
import type { Caveat, Pin } from '../../model/prediction';
import { NONE } from '../../model/trace';
import { binary, compare, constant, not, read } from '../ir/expressions';
import { type Flow, flowOf, loopLeftBy } from '../ir/flow';
import { loopsAround } from '../ir/graph';
import { BUILT_IN, type Label, type Place, type Procedure, type Statement, type Variable } from '../ir/program';
import { Refused } from '../refusal';

type Branch = Extract<Statement, { kind: 'branch' }>;

function isAt(at: Place, pin: Pin): boolean {
  return (at.file === pin.file || at.file.endsWith(`/${pin.file}`)) && at.line <= pin.line && pin.line <= at.lastLine;
}

/** Counts the passes through the loop's header, from 0 at each entry to the loop. */
function countIterations(flow: Flow, row: number, iterations: number): Statement[] {
  const { body } = flow.procedure;
  const header = loopLeftBy(flow, row);
  const isInside = (other: number): boolean => loopsAround(flow.loops, other).includes(header);
  const branch = body[row] as Branch;
  const { at } = branch;
  const count: Variable = { name: '', at, bytes: 4, type: 'i32', storage: 'local' };
  const leaves = compare(branch.test === 'head' ? '>' : '>=', read(count), constant('i32', iterations));
  const condition = isInside(flow.successors[row][0]) ? not(leaves) : leaves;
  const again = body.reduce((most, each) => Math.max(most, each.kind === 'label' ? each.label : 0), 0) + 1;
  const head = body[header];
  const redirect = (label: Label): Label => (head.kind === 'label' && label === head.label ? again : label);

  return body.flatMap((original, other): Statement[] => {
    let statement = other === row ? { ...branch, condition } : original;
    if (isInside(other) && statement.kind === 'goto') statement = { ...statement, label: redirect(statement.label) };
    if (isInside(other) && statement.kind === 'branch') {
      statement = { ...statement, ifTrue: redirect(statement.ifTrue), ifFalse: redirect(statement.ifFalse) };
    }
    if (other !== header) return [statement];
    const fallsIn: Statement[] = other > 0 && isInside(other - 1) ? [{ kind: 'goto', label: again, at: BUILT_IN }] : [];
    return [
      ...fallsIn,
      statement,
      { kind: 'assign', variable: count, value: constant('i32', 0), at },
      { kind: 'label', label: again, at },
      { kind: 'assign', variable: count, value: binary('add', read(count), constant('i32', 1)), at },
    ];
  });
}

/** Of several conditions on one line, the last is taken: that is the `if` of `for (...) if (...) break;`. */
function pinIn(procedure: Procedure, pin: Pin): Place | undefined {
  const { body } = procedure;
  const rows = body.flatMap((each, row) => (each.kind === 'branch' && each.test && isAt(each.at, pin) ? [row] : []));
  if (rows.length === 0) return undefined;
  if (typeof pin.outcome === 'boolean') {
    const row = rows[rows.length - 1];
    procedure.body = body.with(row, { ...(body[row] as Branch), condition: constant('i32', Number(pin.outcome)) });
    return body[row].at;
  }
  const flow = flowOf(procedure);
  const row = rows.findLast((each) => loopLeftBy(flow, each) !== NONE);
  if (row === undefined) {
    throw new Refused('source', 'This condition leaves no loop, so it can only be pinned to true or false.', pin);
  }
  procedure.body = countIterations(flow, row, pin.outcome);
  return body[row].at;
}

function assumption({ outcome }: Pin): string {
  if (typeof outcome === 'boolean') return `Assumes that this condition is always ${outcome}.`;
  return `Assumes that this condition ends its loop after ${outcome} ${outcome === 1 ? 'iteration' : 'iterations'}.`;
}

export function applyPins(procedures: Procedure[], pins: Pin[]): Caveat[] {
  return pins.map((pin) => {
    const [at] = procedures.flatMap((procedure) => pinIn(procedure, pin) ?? []);
    if (!at) throw new Refused('source', 'A pin names a line that has no condition.', pin);
    return { kind: 'pin', file: at.file, line: at.line, message: assumption(pin) };
  });
}
