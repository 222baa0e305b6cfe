/** READ, WRITE and PRINT. Output is dropped unless the program may read it again. */
import { compare } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import type { Routine } from '../../ir/routine';
import { fail, unsupported } from '../fault';
import { ITEM_TYPES } from '../library/items';
import * as library from '../library/transfers';
import { SPOIL, STANDARD_INPUT } from '../library/units';
import { type Executable, named, type Term, termKey } from '../syntax/tree';
import { countOf, forEachElement, knownExtents, lowersOf } from '../values/arrays';
import { contiguousBase } from '../values/assignment';
import type { Cell } from '../values/code';
import { int, numberOf, times, ZERO } from '../values/integers';
import { memberOf, membersOf } from '../values/records';
import { asScalar, indexOf, inMemory, knownText, literal } from '../values/scalars';
import { textArguments } from '../values/strings';
import { bytesOf, lengthOf, machineType, type Operand } from '../values/types';
import { openDo } from './constructs';
import { giveUp, guarded, hasEffects } from './recovery';
import type { Scope } from './scope';

export type Io = Extract<Executable, { kind: 'io' }>;

type Mode = (typeof library.MODES)[number];

/** Goes through a list. Its loops use the program's own variables, and end early if `hasFailed`. */
function forEachItem(scope: Scope, items: Term[], visit: (item: Term) => void, hasFailed?: () => Expression): void {
  const { code } = scope;
  for (const item of items) {
    if (item.kind !== 'loop') {
      visit(item);
      continue;
    }
    const exit = code.newLabel();
    const loop = openDo(scope, exit, item.range);
    forEachItem(scope, item.items, visit, hasFailed);
    if (hasFailed) code.when(hasFailed(), () => code.goto(exit));
    loop.close?.(exit);
    code.place(exit);
  }
}

class Chain {
  private readonly number: Cell;

  constructor(
    private readonly scope: Scope,
    private readonly mover: Routine,
    first: Expression,
  ) {
    this.number = scope.code.cell(first);
  }

  call(routine: Routine, before: Expression[], after: Expression[] = []): Expression {
    const result = this.scope.code.library(routine, [...before, this.number.get(), ...after]);
    this.number.set(result);
    return result;
  }

  moveAll(items: Term[]): void {
    const { scope } = this;
    forEachItem(
      scope,
      items,
      (item) => this.move(scope.evaluate(item)),
      () => compare('<', this.number.get(), ZERO),
    );
  }

  move(value: Operand): void {
    const { code } = this.scope;
    forEachElement(code, value, (element) => {
      const { type } = element;
      if (type.base === 'derived') {
        for (const member of membersOf(type)) {
          this.move(
            member.indirection
              ? unsupported('Input or output of a record that holds a pointer')
              : memberOf(element, member),
          );
        }
        return;
      }
      if (type.base !== 'character') machineType(type);
      const size = type.base === 'character' ? type.length : int(type.kind);
      this.call(this.mover, [inMemory(code, element), bytesOf(type), int(ITEM_TYPES.indexOf(type.base)), size]);
    });
  }
}

/** The variables of a group. Each member of a record counts as one. */
function variablesOf(name: string, value: Operand): [string, Operand][] {
  if (value.extents || value.type.base !== 'derived') return [[name, value]];
  return membersOf(value.type).flatMap((member) =>
    member.indirection ? [] : variablesOf(`${name}%${member.name}`, memberOf(value, member)),
  );
}

export function groupOf(scope: Scope, { controls }: Io): ReturnType<Scope['find']> {
  const term = controls.get('nml') ?? controls.get('fmt');
  const entity = term?.kind === 'name' ? scope.find(term.name) : undefined;
  return entity?.namelist ? entity : undefined;
}

function modeOf(scope: Scope, statement: Io): Mode {
  const { controls } = statement;
  const [format, advance] = [controls.get('fmt'), controls.get('advance')];
  if (groupOf(scope, statement)) return 'namelist';
  if (!format || controls.has('rec') || controls.has('pos')) return 'unformatted';
  if (format.kind === 'star') return 'list';
  const answer = advance && (knownText(scope.fold(advance)) ?? fail('ADVANCE must be a constant.'));
  return answer && /n/i.test(String.fromCharCode(answer[0])) ? 'nonAdvancing' : 'formatted';
}

function wholeText({ code }: Scope, value: Operand): Expression[] {
  return [contiguousBase(code, value), times(countOf(value), lengthOf(value))];
}

function formatOf(scope: Scope, term?: Term): Expression[] {
  if (!term || term.kind === 'star') return textArguments(literal(''));
  if (term.kind !== 'integer') return wholeText(scope, scope.evaluate(term));
  return textArguments(
    literal(scope.unit.formats.get(Number(term.digits)) ?? fail(`No FORMAT has the label ${term.digits}.`)),
  );
}

export const handledBy = ({ controls }: Io): number =>
  Object.entries(library.HANDLES).reduce((bits, [name, bit]) => (controls.has(name) ? bits | bit : bits), 0);

function checkControls({ controls }: Io): void {
  const odd = [...controls.keys()].find(
    (name) => !/^(unit|fmt|nml|rec|pos|advance|iostat|iomsg|err|end|eor)$/.test(name),
  );
  if (odd) unsupported(`${odd.toUpperCase()}= in input or output`);
}

const unitTerm = ({ controls }: Io): Term => controls.get('unit') ?? fail('This statement has no unit.');

/** Gives the status. */
export function lowerRead(scope: Scope, statement: Io): Expression {
  const { code } = scope;
  checkControls(statement);
  const term = unitTerm(statement);
  const unit = term.kind === 'star' ? undefined : scope.evaluate(term);
  const isText = unit?.type.base === 'character';
  const first = isText
    ? code.library(library.FROM_TEXT, [...wholeText(scope, unit), lengthOf(unit)])
    : code.library(library.ON_UNIT, [unit ? indexOf(unit) : int(STANDARD_INPUT)]);
  const chain = new Chain(scope, library.READ_ITEM, first);
  const group = groupOf(scope, statement);
  const variables = group?.namelist?.flatMap((name) => variablesOf(name, group.scope.evaluate(named(name)))) ?? [];
  const names = group && literal([group.name, ...variables.map(([name]) => name)].join(' '));
  const format = names ? textArguments(names) : formatOf(scope, statement.controls.get('fmt'));
  chain.call(library.START_READING, [
    ...format,
    int(library.MODES.indexOf(modeOf(scope, statement))),
    int(handledBy(statement)),
  ]);
  for (const [name, value] of variables) {
    const bounds = value.extents ? lowersOf(value).flatMap((lower, axis) => [lower, knownExtents(value)[axis]]) : [];
    chain.call(library.TURN_TO, textArguments(literal(name)), bounds);
    chain.move(value);
  }
  chain.moveAll(statement.items);
  return chain.call(isText ? library.FINISH_FROM_TEXT : library.FINISH_ON_UNIT, []);
}

function write(scope: Scope, statement: Io, first: Expression): Chain {
  checkControls(statement);
  const mode = modeOf(scope, statement);
  if (mode === 'namelist' || mode === 'unformatted') unsupported('Reading such output again');
  const chain = new Chain(scope, library.WRITE_ITEM, first);
  const format = formatOf(scope, statement.controls.get('fmt'));
  chain.call(library.START_WRITING, [...format, int(library.MODES.indexOf(mode)), int(handledBy(statement))]);
  chain.moveAll(statement.items);
  return chain;
}

/** All that is left of it are its calls and its loops. */
function dropOutput(scope: Scope, { items }: Io): Expression {
  forEachItem(scope, items, (item) => {
    if (hasEffects(scope, item))
      guarded<unknown>(
        scope,
        () => scope.evaluate(item),
        (reason) => giveUp(scope, reason, { reads: [item] }),
      );
  });
  return ZERO;
}

/** Gives the status. */
export function lowerWrite(scope: Scope, statement: Io): Expression {
  const { code, world } = scope;
  const term = unitTerm(statement);
  if (term.kind === 'star') return dropOutput(scope, statement);
  const unit = scope.evaluate(term);
  if (unit.type.base === 'character') {
    if (unit.extents && !unit.layout?.isContiguous) unsupported('Output to scattered strings');
    const chain = write(scope, statement, code.library(library.TO_TEXT, []));
    return chain.call(library.FINISH_TO_TEXT, [...wholeText(scope, unit), lengthOf(unit)]);
  }
  const number = indexOf(asScalar(unit));
  if (numberOf(number) === 0 || numberOf(number) === 6) return dropOutput(scope, statement);
  const drop = (): Expression => {
    code.library(SPOIL, [number]);
    return dropOutput(scope, statement);
  };
  if (!world.rereadUnits.has(termKey(term))) return drop();
  const keep = (): Expression => {
    write(scope, statement, code.library(library.ON_UNIT, [number])).call(library.FINISH_ON_UNIT, []);
    return ZERO;
  };
  return guarded(scope, keep, drop);
}
