import { Builder } from '../../ir/builder';
import { addressOf, constant, read } from '../../ir/expressions';
import type { Action, Expression, Label, Statement as Lowered, Procedure, Variable } from '../../ir/program';
import { Refused } from '../../refusal';
import { isFault, MAX_CHAIN, tooDeep } from '../limits';
import type { Initialiser, Node, Statement, TypeName } from '../parse/syntax';
import { evaluate } from './expressions';
import { initialise } from './initialisers';
import type { Linker } from './linker';
import { type Location, type Operand, Scope } from './scope';
import { lowerStatement } from './statements';
import { resolveTypeName } from './typeSyntax';
import { type CType, isInteger, scalarOf, storedScalarOf, VOID } from './types';
import { valueIn } from './values';

/** The default has no value. */
export interface Case {
  label: Label;
  first?: Expression;
  last?: Expression;
}

/** Lowers one procedure. It joins the parts of the lowering, which call each other. */
export class Lowering extends Builder {
  /** What a block that is allocated now is called. */
  targetName = '';
  /** A guessed `sizeof` will do, as it only sizes a block of memory. */
  toleratesGuesses = false;
  returns: CType = VOID;
  /** Where a record is returned. */
  resultAddress?: Expression;
  jumps: { break?: Label; continue?: Label; cases?: Case[] } = {};
  readonly labels = new Map<string, Label>();
  private depth = 0;

  constructor(
    readonly linker: Linker,
    procedure: Procedure,
    public scope: Scope,
  ) {
    super(procedure);
  }

  override add(action: Action): void {
    this.linker.budget.spend(1, this.at);
    super.add(action);
  }

  evaluate(node: Node, isDiscarded = false): Operand | Location {
    this.linker.budget.spend(1, this.at);
    if (this.depth > MAX_CHAIN) throw tooDeep('Operators are', MAX_CHAIN, this.at);
    this.depth++;
    try {
      return evaluate(this, node, isDiscarded);
    } finally {
      this.depth--;
    }
  }

  value(node: Node): Operand {
    return valueIn(this, this.evaluate(node));
  }

  effect(node: Node): void {
    this.evaluate(node, true);
  }

  statement(statement: Statement): void {
    lowerStatement(this, statement);
  }

  type(name: TypeName): CType {
    return resolveTypeName(this, name);
  }

  /** The type of an expression that is not run. */
  typeOf(operand: Node | TypeName): CType {
    return operand.kind === 'type' ? this.type(operand) : this.apart(() => this.evaluate(operand).type).result;
  }

  /** Gives the type, with the length of an array that had none. */
  initialise(target: Location, value: Initialiser, isZero: boolean): CType {
    return initialise(this, target, value, isZero);
  }

  integerConstant(node: Node, what: string): Operand & { whole: number } {
    const { result, statements } = this.apart(() => this.value(node));
    if (result.value.kind === 'constant' && isInteger(result.type))
      return { ...result, whole: Number(result.value.value) };
    const cause = statements.find((statement) => statement.kind === 'unsupported');
    throw this.fault(`${what} is not an integer constant.${cause ? ` ${cause.reason}` : ''}`);
  }

  /** Keeps the statements that `lower` makes out of the body. */
  apart<Result>(lower: () => Result): { result: Result; statements: Lowered[] } {
    const { body } = this.procedure;
    const statements: Lowered[] = [];
    this.procedure.body = statements;
    try {
      return { result: lower(), statements };
    } finally {
      this.procedure.body = body;
    }
  }

  append(statements: Lowered[]): void {
    for (const statement of statements) this.procedure.body.push(statement);
  }

  /** Runs `lower` with some of the state changed. */
  using<Result>(changes: Partial<Pick<Lowering, Setting>>, lower: () => Result): Result {
    const before = Object.fromEntries(Object.keys(changes).map((key) => [key, this[key as Setting]]));
    Object.assign(this, changes);
    try {
      return lower();
    } finally {
      Object.assign(this, before);
    }
  }

  scoped<Result>(lower: () => Result): Result {
    return this.using({ scope: new Scope(this.scope) }, lower);
  }

  fault(message: string): Refused {
    return new Refused('source', message, this.at);
  }

  /** A fault becomes a statement that refuses the program: if it is reached, or if what it `changes` is live. */
  guarded<Result>(lower: () => Result, changes?: Expression[]): Result | undefined {
    try {
      return lower();
    } catch (error) {
      if (!isFault(error)) throw error;
      this.add({ kind: 'unsupported', reason: error.message, changes: changes ?? [], mayCommunicate: !changes });
      return undefined;
    }
  }

  variable(name: string, type: CType, storage: Variable['storage'] = 'local'): Variable {
    return { name, at: this.at, bytes: type.bytes, type: storedScalarOf(type), storage };
  }

  /** A value that refuses the program if it is live. */
  unknown(type: CType, reason: string, traits: Partial<Action & { kind: 'unsupported' }> = {}): Operand {
    const action = { kind: 'unsupported' as const, reason, changes: [], ...traits };
    if (type.kind === 'record') {
      const value = addressOf(this.variable('', type));
      this.add({ ...action, changes: [...action.changes, value] });
      return { type, value };
    }
    const result = type.kind === 'void' ? undefined : this.temporary(scalarOf(type));
    this.add({ ...action, result });
    return { type, value: result ? read(result) : constant('i32', 0) };
  }
}

type Setting = 'scope' | 'at' | 'targetName' | 'toleratesGuesses' | 'jumps';
