/** Lowers the executable statements of one unit. */
import { compare, constant } from '../../ir/expressions';
import type { Label, Place } from '../../ir/program';
import { attempt, fail } from '../fault';
import { INTRINSIC_SUBROUTINES } from '../intrinsics/table';
import type { BodyStatement, Executable, Term } from '../syntax/tree';
import { assign } from '../values/assignment';
import type { Cell } from '../values/code';
import { int, numberOf, ZERO } from '../values/integers';
import { indexOf, integer, rawOf } from '../values/scalars';
import { lowerAllocation, point } from './allocation';
import {
  type Assignment,
  assignForall,
  assignWhere,
  elseWhere,
  headTerms,
  lowerAssignment,
  startForall,
  startWhere,
} from './assignments';
import { call } from './calls';
import {
  type Construct,
  condition,
  openAssociate,
  openBlock,
  openConcurrent,
  openDo,
  openIf,
  openSelect,
  unless,
} from './constructs';
import { lowerIo } from './io';
import { Jumps } from './jumps';
import { giveUp, guarded, unknownValue } from './recovery';
import type { Scope } from './scope';

export const MAX_NESTING = 200;

interface Open extends Construct {
  at: Place;
  exit: Label;
  name?: string;
  endLabel?: number;
}

type Of<Kind> = Extract<Executable, { kind: Kind }>;

export class Body {
  private readonly open: Open[] = [];
  private readonly jumps: Jumps;
  private readonly entry: Label;
  private isDeclaring = true;

  /** RETURN goes to `exit`, and leaves the number of an alternate return in `alternate`. */
  constructor(
    private readonly unit: Scope,
    private readonly exit: Label,
    private readonly alternate?: Cell,
  ) {
    this.jumps = new Jumps(unit.code, unit.unit);
    this.entry = unit.code.newLabel();
  }

  private get scope(): Scope {
    return this.open.at(-1)?.scope ?? this.unit;
  }

  /** Fails only if the constructs and labels do not fit together, with the place in `code.at`. */
  lower(): void {
    const { code, unit, entry } = this.unit;
    if (entry) code.goto(this.entry);
    for (const line of unit.body) {
      code.at = line.at;
      if (this.definesFunction(line.statement)) continue;
      const before = code.statements.length;
      if (line.label !== undefined) this.jumps.place(line.label);
      if (!this.lowerStructure(line)) {
        this.lowerSimple(line.statement);
        if (code.statements.length === before) code.place(code.newLabel());
      }
      while (line.label !== undefined && this.open.at(-1)?.endLabel === line.label) this.close();
    }
    const unclosed = this.open.at(-1);
    if (!unclosed) return;
    code.at = unclosed.at;
    fail('This construct has no end.');
  }

  private definesFunction(statement: Executable): boolean {
    if (statement.kind === 'entry' || !this.isDeclaring) return false;
    this.isDeclaring = false;
    if (statement.kind !== 'assign' || statement.target.kind !== 'apply') return false;
    const { base, args } = statement.target;
    const dummies = args.flatMap(({ value }) => (value.kind === 'name' ? value.name : []));
    if (base.kind !== 'name' || dummies.length < args.length) return false;
    const known = this.unit.find(base.name);
    if (known ? known.bounds || known.fault : this.unit.findDoubt()) return false;
    this.unit.declare(base.name, this.unit.code.at).statementFunction = { dummies, value: statement.value };
    this.isDeclaring = true;
    return true;
  }

  private close(): void {
    const { code } = this.unit;
    const construct = this.open.pop() ?? fail('This END has no construct.');
    const { at } = code;
    code.at = construct.at;
    construct.close?.(construct.exit);
    code.place(construct.exit);
    code.at = at;
  }

  private divide(kind: Construct['kind'], terms: Term[]): void {
    const construct = this.open.at(-1);
    if (construct?.kind === kind) construct.divide?.(terms, construct.exit);
    else if (construct?.kind !== 'unknown') fail('This statement is outside the construct that it belongs to.');
  }

  /** False if the statement neither opens, divides nor closes a construct. */
  private lowerStructure({ statement, name, at, declarations }: BodyStatement): boolean {
    const { scope } = this;
    const exit = scope.code.newLabel();
    const open = (construct: Construct, endLabel?: number): void => {
      if (this.open.push({ ...construct, at, exit, name, endLabel }) > MAX_NESTING) {
        fail(`Constructs nest deeper than the limit of ${MAX_NESTING}.`);
      }
    };
    if (statement.kind === 'ifThen') open(openIf(scope, statement.condition));
    else if (statement.kind === 'elseIf') this.divide('if', [statement.condition]);
    else if (statement.kind === 'else') this.divide('if', []);
    else if (statement.kind === 'select') open(openSelect(scope, statement.value));
    else if (statement.kind === 'case') this.divide('select', statement.values);
    else if (statement.kind === 'elseWhere') this.elseWhere(statement.mask);
    else if (statement.kind === 'associate') open(openAssociate(scope, statement.names));
    else if (statement.kind === 'block') open(openBlock(scope, declarations));
    else if (statement.kind === 'endConstruct') this.close();
    else if (statement.kind === 'do') {
      const { range, concurrent, endLabel } = statement;
      open(concurrent ? openConcurrent(scope, concurrent) : openDo(scope, exit, range, statement.condition), endLabel);
    } else if ((statement.kind === 'where' || statement.kind === 'forall') && !statement.action) {
      open(this.masked(statement));
    } else if (statement.kind === 'unknown' && statement.divides) fail(statement.reason);
    else if (statement.kind === 'unknown' && statement.opens) {
      this.lowerSimple(statement);
      open({ kind: 'unknown', scope });
    } else return false;
    return true;
  }

  private masked(statement: Of<'where' | 'forall'>, outer: Construct | undefined = this.open.at(-1)): Construct {
    const { scope } = this;
    const { kind } = statement;
    const work = (): Construct => {
      if (outer?.fault) fail(outer.fault);
      if (kind === 'forall') return { kind, scope, sweep: startForall(scope, statement.head, outer?.sweep) };
      if (outer?.sweep) fail('WHERE inside FORALL is not supported.');
      return { kind, scope, states: startWhere(scope, statement.mask, outer?.states) };
    };
    return guarded(scope, work, (fault) => {
      giveUp(scope, fault, { reads: kind === 'where' ? [statement.mask] : headTerms(statement.head) });
      return { kind, scope, fault };
    });
  }

  private elseWhere(mask?: Term): void {
    const construct = this.open.at(-1);
    if (construct?.kind !== 'where') fail('ELSEWHERE is outside a WHERE.');
    const { states, scope } = construct;
    if (!states) return;
    guarded(
      scope,
      () => elseWhere(scope, states, mask),
      (fault) => {
        construct.fault = fault;
      },
    );
  }

  private assign(terms: Assignment, { states, sweep, fault }: Partial<Construct> = {}): void {
    const { scope } = this;
    if (fault) fail(fault);
    if (states) assignWhere(scope, states, terms);
    else if (sweep) assignForall(scope, sweep, terms);
    else lowerAssignment(scope, terms);
  }

  private lowerSimple(statement: Executable, within: Construct | undefined = this.open.at(-1)): void {
    const { scope } = this;
    guarded(
      scope,
      () => this.lowerAction(statement, within),
      (reason) => {
        const callee = statement.kind === 'call' && statement.callee.kind === 'name' ? statement.callee.name : '';
        if (statement.kind === 'assign' || statement.kind === 'point') {
          giveUp(scope, reason, { reads: [statement.value], changes: [statement.target] });
        } else if (
          statement.kind === 'call' &&
          INTRINSIC_SUBROUTINES.has(callee) &&
          !scope.find(callee) &&
          !scope.world.externals.has(callee)
        ) {
          giveUp(scope, reason, { reads: [], changes: statement.args.map(({ value }) => value) });
        } else scope.code.add({ kind: 'unsupported', reason, changes: [], mayCommunicate: true });
      },
    );
  }

  private lowerAction(statement: Executable, within?: Construct): void {
    const { scope, jumps } = this;
    const { code } = scope;
    const whole = (term: Term) =>
      guarded(
        scope,
        () => indexOf(scope.evaluate(term)),
        (reason) => unknownValue(scope, reason, 'i32', [term]),
      );
    switch (statement.kind) {
      case 'assign':
        this.assign(statement, within);
        break;
      case 'point':
        if (within?.sweep) fail('A pointer assignment in FORALL is not supported.');
        point(scope, statement.target, statement.value);
        break;
      case 'where':
      case 'forall':
        this.lowerSimple(statement.action ?? fail('A construct cannot start here.'), this.masked(statement, within));
        break;
      case 'call':
        this.call(statement);
        break;
      case 'if': {
        const end = code.newLabel();
        unless(scope, condition(scope, statement.condition), end, 'plain');
        this.lowerSimple(statement.action);
        code.place(end);
        break;
      }
      case 'arithmeticIf': {
        const value = code.hold(rawOf(scope.evaluate(statement.value)));
        const [negative, zero, positive] = statement.labels;
        jumps.jumpIf(compare('<', value, constant(value.type, 0)), negative);
        code.branch(compare('==', value, constant(value.type, 0)), jumps.labelOf(zero), jumps.labelOf(positive));
        break;
      }
      case 'exit':
      case 'cycle':
        this.leave(statement);
        break;
      case 'goto':
        code.goto(jumps.labelOf(statement.label), true);
        break;
      case 'computedGoto':
        jumps.jumpByPosition(whole(statement.value), statement.labels);
        break;
      case 'assignLabel':
        assign(code, scope.evaluate(statement.variable), integer(int(statement.label)));
        break;
      case 'assignedGoto':
        this.assignedGoto(statement);
        break;
      case 'return':
        if (statement.alternate) this.alternate?.set(whole(statement.alternate));
        code.goto(this.exit, true);
        break;
      case 'stop':
        code.add({ kind: 'end', fails: statement.isError || this.isFailure(statement.code) });
        break;
      case 'allocate':
      case 'deallocate':
      case 'nullify':
        lowerAllocation(scope, statement);
        break;
      case 'io':
        lowerIo(scope, statement, jumps);
        break;
      case 'entry':
        if (code.at === this.unit.entry) code.place(this.entry);
        break;
      case 'continue':
        break;
      default:
        fail(statement.kind === 'unknown' ? statement.reason : 'This statement cannot stand here.');
    }
  }

  private call({ callee, args }: Of<'call'>): void {
    const labels = args.flatMap(({ value }) => (value.kind === 'star' ? (value.label ?? 0) : []));
    const plain = args.filter(({ value }) => value.kind !== 'star');
    const taken = call(this.scope, callee, plain, labels.length > 0 ? 'alternates' : 'subroutine');
    if (labels.length > 0) this.jumps.jumpByPosition(indexOf(taken), labels);
  }

  private leave({ kind, name }: Of<'exit' | 'cycle'>): void {
    const construct = this.open.findLast((each) => (name ? each.name === name : each.kind === 'do'));
    const label = kind === 'exit' ? construct?.exit : construct?.cycle;
    this.unit.code.goto(label ?? fail(`This ${kind.toUpperCase()} has no loop.`), true);
  }

  private assignedGoto({ variable }: Of<'assignedGoto'>): void {
    const value = indexOf(this.scope.evaluate(variable));
    for (const { statement } of this.unit.unit.body) {
      const action = statement.kind === 'if' ? statement.action : statement;
      if (action.kind !== 'assignLabel' || !this.jumps.has(action.label)) continue;
      this.jumps.jumpIf(compare('==', value, int(action.label)), action.label);
    }
  }

  private isFailure(code?: Term): boolean {
    const status =
      code &&
      attempt(
        () => this.scope.fold(code),
        () => undefined,
      );
    return (
      status?.type.base === 'integer' &&
      (numberOf(
        attempt(
          () => indexOf(status),
          () => ZERO,
        ),
      ) ?? 0) !== 0
    );
  }
}
