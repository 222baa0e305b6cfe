import { both, compare, constant, convert, read } from '../../ir/expressions';
import type { Expression, Label } from '../../ir/program';
import { isFault } from '../limits';
import type { Node, Statement, StatementOf } from '../parse/syntax';
import { quote } from '../preprocess/tokens';
import { lowerDeclaration } from './declarations';
import { locate } from './expressions';
import type { Case, Lowering } from './lowering';
import { INT, isInteger, promoted, VOID } from './types';
import { conditionOf, converted, storeIn } from './values';

export function lowerStatement(cx: Lowering, statement: Statement): void {
  if (statement.kind === 'label') cx.place(labelNamed(cx, statement.name));
  else if (statement.kind === 'block') {
    cx.scoped(() => {
      for (const inner of statement.body) lowerStatement(cx, inner);
    });
  } else {
    const outer = cx.at;
    cx.at = statement.at;
    cx.guarded(() => lowerPlaced(cx, statement));
    cx.at = outer;
  }
}

function labelNamed(cx: Lowering, name: string): Label {
  const label = cx.labels.get(name) ?? cx.newLabel();
  cx.labels.set(name, label);
  return label;
}

function lowerPlaced(cx: Lowering, statement: Statement & { at: object }): void {
  switch (statement.kind) {
    case 'declaration':
      lowerDeclaration(cx, statement);
      break;
    case 'expression':
      lowerEffect(cx, statement.value);
      break;
    case 'if':
      lowerIf(cx, statement);
      break;
    case 'for':
      cx.scoped(() => lowerFor(cx, statement));
      break;
    case 'do':
      lowerDo(cx, statement);
      break;
    case 'switch':
      lowerSwitch(cx, statement);
      break;
    case 'case':
      lowerCase(cx, statement);
      break;
    case 'goto':
      cx.goto(labelNamed(cx, statement.name), true);
      break;
    case 'break':
    case 'continue':
      lowerJump(cx, statement.kind);
      break;
    case 'return':
      lowerReturn(cx, statement.value);
      break;
    case 'assembly':
      lowerAssembly(cx, statement);
      break;
    case 'unreadable':
      throw cx.fault(statement.reason);
  }
}

/** One without effects still leaves a statement, so that it is counted and shown as dropped. */
function lowerEffect(cx: Lowering, value: Node): void {
  const before = cx.procedure.body.length;
  cx.effect(value);
  if (cx.procedure.body.length === before) cx.place(cx.newLabel());
}

function lowerCondition(cx: Lowering, node: Node): Expression {
  return cx.guarded(() => conditionOf(cx, cx.value(node))) ?? constant('i32', 0);
}

function lowerIf(cx: Lowering, { condition, ifTrue, ifFalse }: StatementOf<'if'>): void {
  const [first, second] = [cx.newLabel(), cx.newLabel()];
  const value = lowerCondition(cx, condition);
  cx.branch(value, first, second, value.kind === 'constant' ? undefined : 'plain');
  cx.place(first);
  lowerStatement(cx, ifTrue);
  const end = ifFalse ? cx.newLabel() : second;
  if (ifFalse) {
    cx.goto(end);
    cx.place(second);
    lowerStatement(cx, ifFalse);
  }
  cx.place(end);
}

function lowerFor(cx: Lowering, { start, condition, step, body }: StatementOf<'for'>): void {
  const [head, inside, next, end] = [cx.newLabel(), cx.newLabel(), cx.newLabel(), cx.newLabel()];
  if (start?.kind === 'declaration') lowerDeclaration(cx, start);
  else if (start) cx.effect(start);
  cx.place(head);
  cx.branch(condition ? lowerCondition(cx, condition) : constant('i32', 1), inside, end, 'head');
  cx.place(inside);
  cx.using({ jumps: { ...cx.jumps, break: end, continue: next } }, () => lowerStatement(cx, body));
  cx.place(next);
  if (step) cx.guarded(() => cx.effect(step));
  cx.goto(head);
  cx.place(end);
}

function lowerDo(cx: Lowering, { body, condition }: StatementOf<'do'>): void {
  const [inside, next, end] = [cx.newLabel(), cx.newLabel(), cx.newLabel()];
  cx.place(inside);
  cx.using({ jumps: { ...cx.jumps, break: end, continue: next } }, () => lowerStatement(cx, body));
  cx.place(next);
  const value = lowerCondition(cx, condition);
  cx.branch(value, inside, end, value.kind === 'constant' ? undefined : 'plain');
  cx.place(end);
}

function lowerSwitch(cx: Lowering, { value, body }: StatementOf<'switch'>): void {
  const operand = cx.value(value);
  const type = isInteger(operand.type) ? promoted(operand.type) : INT;
  const chosen = cx.hold(converted(cx, operand, type));
  const cases: Case[] = [];
  const end = cx.newLabel();
  const { statements } = cx.apart(() =>
    cx.using({ jumps: { ...cx.jumps, break: end, cases } }, () => lowerStatement(cx, body)),
  );
  for (const { label, first, last } of cases) {
    if (!first) continue;
    const [low, high] = [first, last ?? first].map((bound) => convert(type.scalar, bound));
    const other = cx.newLabel();
    cx.branch(
      last ? both(compare('>=', chosen, low), compare('<=', chosen, high)) : compare('==', chosen, low),
      label,
      other,
    );
    cx.place(other);
  }
  cx.goto(cases.find(({ first }) => !first)?.label ?? end);
  cx.append(statements);
  cx.place(end);
}

function lowerCase(cx: Lowering, { value, lastValue }: StatementOf<'case'>): void {
  const { cases } = cx.jumps;
  if (!cases) throw cx.fault('A case stands outside any switch.');
  const [first, last] = [value, lastValue].map((bound) => bound && caseValue(cx, bound));
  const label = cx.newLabel();
  cases.push({ label, first, last });
  cx.place(label);
}

/** One from a skipped header is unknown, which matters only if the switch is live. */
function caseValue(cx: Lowering, node: Node): Expression {
  try {
    return cx.integerConstant(node, 'The value of a case').value;
  } catch (error) {
    if (!isFault(error)) throw error;
    return read({ ...cx.variable('', INT, 'static'), unknown: error.message });
  }
}

function lowerJump(cx: Lowering, kind: 'break' | 'continue'): void {
  const label = cx.jumps[kind];
  if (label === undefined) throw cx.fault(`This ${kind} stands outside any loop.`);
  cx.goto(label, true);
}

function lowerReturn(cx: Lowering, node?: Node): void {
  const { returns, resultAddress } = cx;
  let value: Expression | undefined;
  if (node && returns.kind === 'void') cx.effect(node);
  else if (node) {
    const operand = cx.value(node);
    if (resultAddress) storeIn(cx, { type: returns, address: resultAddress }, operand);
    else if (operand.type.kind !== 'void') value = converted(cx, operand, returns);
  }
  cx.add({ kind: 'return', value });
}

function lowerAssembly(cx: Lowering, { outputs, inputs }: StatementOf<'assembly'>): void {
  const changes = [...outputs.map((node) => locate(cx, node).address), ...inputs.map((node) => cx.value(node).value)];
  cx.add({
    kind: 'unsupported',
    reason: 'Inline assembly is not supported.',
    changes: changes.filter(({ type }) => type === 'ptr'),
  });
}

/** Gives every jump a label: one may be missing, or lie in a statement that could not be lowered. */
export function closeJumps(cx: Lowering): void {
  const { body } = cx.procedure;
  const placed = new Set(body.flatMap((statement) => (statement.kind === 'label' ? statement.label : [])));
  const names = new Map([...cx.labels].map(([name, label]) => [label, name]));
  for (const statement of [...body]) {
    const targets =
      statement.kind === 'branch'
        ? [statement.ifTrue, statement.ifFalse]
        : statement.kind === 'goto'
          ? [statement.label]
          : [];
    for (const label of targets.filter((target) => !placed.has(target))) {
      placed.add(label);
      cx.at = statement.at;
      cx.add({ kind: 'return' });
      cx.place(label);
      cx.unknown(VOID, `The label ${quote(names.get(label) ?? 'case')} is missing.`, { mayCommunicate: true });
    }
  }
}
