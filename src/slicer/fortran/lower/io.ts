/** Statements of input and output, and what they tell the program of a failure. */
import { compare } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import { STATUS } from '../library/tape';
import { CLOSE, EXISTS, IS_OPEN, MOVEMENTS, NEW_UNIT, OPEN, refusing, UNIT_OF } from '../library/units';
import { named, type Term, termKey } from '../syntax/tree';
import { assign } from '../values/assignment';
import { int, ONE, ZERO } from '../values/integers';
import { indexOf, integer, literal, logical } from '../values/scalars';
import { textArguments } from '../values/strings';
import type { Operand } from '../values/types';
import type { Jumps } from './jumps';
import { giveUp, guarded, unknownValue } from './recovery';
import type { Scope } from './scope';
import { groupOf, handledBy, type Io, lowerRead, lowerWrite } from './transfers';

/** These change how later input is read. */
const UNSUPPORTED_MODES = ['decimal', 'blank', 'pad', 'round'];

export function rereadUnits(units: Scope[]): Set<string> {
  const keys = new Set<string>();
  for (const { statement } of units.flatMap(({ unit }) => unit.body)) {
    const action = statement.kind === 'if' ? statement.action : statement;
    const unit = action.kind === 'io' && action.verb === 'read' && action.controls.get('unit');
    if (unit) keys.add(termKey(unit));
  }
  return keys;
}

function give(scope: Scope, term: Term | undefined, value: Operand): void {
  if (term)
    guarded(
      scope,
      () => assign(scope.code, scope.evaluate(term), value),
      (reason) => giveUp(scope, reason, { reads: [], changes: [term] }),
    );
}

const unitOf = (scope: Scope, { controls }: Io): Expression =>
  indexOf(scope.evaluate(controls.get('unit') ?? fail('This statement has no unit.')));

function textOf(scope: Scope, { controls }: Io, name: string): Expression[] {
  const term = controls.get(name);
  return textArguments(term ? scope.evaluate(term) : literal(''));
}

function open(scope: Scope, statement: Io): Expression {
  const { code } = scope;
  const { controls } = statement;
  const mode = UNSUPPORTED_MODES.find((name) => controls.has(name));
  if (mode) fail(`${mode.toUpperCase()}= in OPEN is not supported.`);
  const unit = controls.has('newunit') ? code.library(NEW_UNIT, []) : unitOf(scope, statement);
  const words = ['file', 'status', 'action', controls.has('position') ? 'position' : 'access'].flatMap((name) =>
    textOf(scope, statement, name),
  );
  give(scope, controls.get('newunit'), integer(unit));
  return code.library(OPEN, [...words, unit, int(handledBy(statement))]);
}

function inquire(scope: Scope, statement: Io): Expression {
  const { code } = scope;
  const { controls } = statement;
  if (controls.has('iolength')) fail('INQUIRE with IOLENGTH= is not supported.');
  const path = controls.has('file') && textOf(scope, statement, 'file');
  const unit = path ? code.library(UNIT_OF, path) : unitOf(scope, statement);
  for (const [name, term] of controls) {
    if (name === 'exist') give(scope, term, logical(path ? code.library(EXISTS, path) : compare('>=', unit, ZERO)));
    else if (name === 'opened') give(scope, term, logical(code.library(IS_OPEN, [unit])));
    else if (name === 'number' && path) give(scope, term, integer(unit));
    else if (!/^(unit|file|iostat|iomsg|err)$/.test(name)) {
      giveUp(scope, `INQUIRE with ${name.toUpperCase()}= is not supported.`, { reads: [], changes: [term] });
    }
  }
  return ZERO;
}

/** Gives the status. */
function perform(scope: Scope, statement: Io): Expression {
  const { code } = scope;
  const { verb } = statement;
  if (verb === 'read') return lowerRead(scope, statement);
  if (verb === 'write') return lowerWrite(scope, statement);
  if (verb === 'open') return open(scope, statement);
  if (verb === 'inquire') return inquire(scope, statement);
  const movement = MOVEMENTS.get(verb);
  if (movement) code.library(movement, [unitOf(scope, statement)]);
  if (verb === 'close') code.library(CLOSE, [...textOf(scope, statement, 'status'), unitOf(scope, statement)]);
  return ZERO;
}

function recover(scope: Scope, statement: Io, reason: string): Expression {
  const { verb, controls, items } = statement;
  const group = groupOf(scope, statement);
  const outputs = [...controls].filter(([name]) => {
    if (verb === 'inquire') return name !== 'unit' && name !== 'file';
    return name === 'newunit' || name === 'size' || (name === 'unit' && verb === 'write');
  });
  const changes = [...outputs.map(([, term]) => term), ...(verb === 'read' ? items : [])];
  if (group && verb === 'read') changes.push(controls.get('nml') ?? named(group.name));
  giveUp(scope, reason, { reads: [...items, ...controls.values()], changes });
  if (verb !== 'inquire') scope.code.library(refusing(reason), []);
  return unknownValue(scope, reason, 'i32', []);
}

export function lowerIo(scope: Scope, statement: Io, jumps: Jumps): void {
  const { code } = scope;
  const { controls } = statement;
  const status = guarded(
    scope,
    () => perform(scope, statement),
    (reason) => recover(scope, statement, reason),
  );
  give(scope, controls.get('iostat'), integer(status));
  if (controls.has('iomsg'))
    code.when(status, () => give(scope, controls.get('iomsg'), literal('Input or output failed')));
  const conditions = {
    err: compare('>=', status, ONE),
    end: compare('==', status, int(STATUS.end)),
    eor: compare('==', status, int(STATUS.endOfRecord)),
  };
  for (const [name, holds] of Object.entries(conditions)) {
    const label = controls.get(name);
    if (label)
      jumps.jumpIf(
        holds,
        label.kind === 'integer' ? Number(label.digits) : fail(`${name.toUpperCase()}= needs a label.`),
      );
  }
}
