import { Builder } from '../../ir/builder';
import { addressOf, compare, constantOf, convert, read } from '../../ir/expressions';
import {
  type Action,
  type Expression,
  type Place,
  type Procedure,
  SCALAR_BYTES,
  type ScalarType,
  type Statement,
  type Variable,
} from '../../ir/program';
import type { Routine } from '../../ir/routine';
import { Refused } from '../../refusal';
import { fail } from '../fault';
import { constantMemory, encode, knownBytes } from './constants';
import { int, long, numberOf, ONE, plus, ZERO } from './integers';

const MAX_WORK = 8_000_000;
export const MAX_STATEMENTS = 2_000_000;
const MAX_CONSTANT_BYTES = 2 ** 24;
/** gfortran's limit for a variable on the stack. */
export const MAX_STACK_BYTES = 65536;

/** The last extent of an assumed-size array. */
export const UNKNOWN_EXTENT = int(-1);

export const notConstant = (): never => fail('An expression that must be constant is not, or cannot be computed here.');

/** What lowering a whole program has cost so far. */
export interface Budget {
  work: number;
  statements: number;
}

/** A scalar that generated code changes. */
export interface Cell {
  get(): Expression;
  set(value: Expression): void;
}

/**
 * Writes structured code. While it is `folding` it runs that code at once instead, on constant memory, so that every
 * operator and intrinsic serves constant expressions too.
 */
export class Code extends Builder {
  readonly locals = new Set<Variable>();
  statements: Statement[];
  isFolding = false;

  constructor(
    procedure: Procedure,
    private readonly budget: Budget,
  ) {
    super(procedure);
    this.statements = procedure.body;
  }

  spend(work = 1): void {
    this.budget.work += work;
    if (this.budget.work > MAX_WORK || this.budget.statements > MAX_STATEMENTS) {
      const limits = `${MAX_STATEMENTS} statements or ${MAX_WORK} operations`;
      throw new Refused('limit', `The program expands to more than the limit of ${limits}.`, this.at);
    }
  }

  override add(action: Action): void {
    if (this.isFolding) notConstant();
    this.budget.statements++;
    this.spend();
    this.statements.push({ ...action, at: this.at });
  }

  /** What `work` adds goes to `statements`, and only if it succeeds. */
  into<Result>(statements: Statement[], at: Place, work: () => Result, isFolding = false): Result {
    const outer = { statements: this.statements, at: this.at, isFolding: this.isFolding };
    Object.assign(this, { statements: [], at, isFolding });
    try {
      const result = work();
      for (const statement of this.statements) statements.push(statement);
      return result;
    } finally {
      Object.assign(this, outer);
    }
  }

  atomically<Result>(work: () => Result): Result {
    return this.into(this.statements, this.at, work);
  }

  /** For an answer about types, without the code. */
  probing<Result>(work: () => Result): Result {
    return this.into([], this.at, work);
  }

  folding<Result>(work: () => Result): Result {
    return this.into([], this.at, work, true);
  }

  local(name: string, bytes: number, type?: ScalarType): Variable {
    const variable: Variable = { name, at: this.at, bytes, type, storage: 'local' };
    this.locals.add(variable);
    return variable;
  }

  override temporary(type: ScalarType): Variable {
    return this.local('', SCALAR_BYTES[type], type);
  }

  override hold(value: Expression): Expression {
    if (value.kind === 'field' && value.base.kind === 'address') return value;
    return this.isFolding ? value : super.hold(value);
  }

  /** For a value that one expression uses several times. */
  share(value: Expression): Expression {
    return value.kind === 'read' ? value : this.hold(value);
  }

  cell(initial: Expression): Cell {
    if (this.isFolding) {
      let current = initial;
      return {
        get: () => current,
        set(value) {
          current = value.kind === 'constant' ? value : notConstant();
        },
      };
    }
    const variable = this.temporary(initial.type);
    this.assign(variable, initial);
    return { get: () => read(variable), set: (value) => this.assign(variable, value) };
  }

  override store(address: Expression, value: Expression): void {
    if (!this.isFolding) super.store(address, value);
    else encode(this.known(address, SCALAR_BYTES[value.type]), value.type, constantOf(value) ?? notConstant());
  }

  copy(to: Expression, from: Expression, bytes: Expression): void {
    const count = numberOf(bytes);
    if (count === 0) return;
    if (this.isFolding) this.known(to, count).set(this.known(from, count));
    else this.add({ kind: 'copy', to, from, bytes: long(bytes) });
  }

  fill(to: Expression, byte: number, bytes: Expression): void {
    const count = numberOf(bytes);
    if (count === 0) return;
    if (this.isFolding) this.known(to, count).fill(byte);
    else this.add({ kind: 'fill', to, byte: int(byte), bytes: long(bytes) });
  }

  allocate(bytes: Expression, name: string, endsWithCall: boolean): Expression {
    const result = this.temporary('ptr');
    this.add({ kind: 'allocate', result, bytes: long(bytes), name, endsWithCall });
    return this.hold(read(result));
  }

  /** Memory that lasts until the statement runs again. */
  scratch(bytes: Expression): Expression {
    const count = numberOf(bytes);
    if (!this.isFolding) {
      const isSmall = count !== undefined && count <= MAX_STACK_BYTES;
      return isSmall ? addressOf(this.local('', count)) : this.allocate(bytes, '', true);
    }
    if (count === undefined || count < 0) return notConstant();
    if (count > MAX_CONSTANT_BYTES) fail(`A constant is larger than the limit of ${MAX_CONSTANT_BYTES} bytes.`);
    this.spend(count / 16);
    return constantMemory(new Uint8Array(count));
  }

  /** The routine's result, or zero if it has none. */
  library(routine: Routine, values: Expression[]): Expression {
    const args = values.map((value, index) => {
      const parameter = routine.parameters[index];
      return parameter ? convert(parameter.type, value) : value;
    });
    const result = routine.returns && this.temporary(routine.returns);
    this.add({ kind: 'library', routine, args, result });
    return result ? read(result) : ZERO;
  }

  when(condition: Expression, ifTrue: () => void, ifFalse?: () => void): void {
    if (condition.kind === 'constant') {
      (condition.value === 0 ? ifFalse : ifTrue)?.();
      return;
    }
    const [yes, no, end] = [this.newLabel(), this.newLabel(), this.newLabel()];
    this.branch(condition, yes, ifFalse ? no : end);
    this.place(yes);
    ifTrue();
    if (ifFalse) {
      this.goto(end);
      this.place(no);
      ifFalse();
    }
    this.place(end);
  }

  /** Counts from zero. */
  repeat(count: Expression, body: (index: Expression) => void): void {
    if (count === UNKNOWN_EXTENT) fail('An assumed-size array is used whole.');
    if (this.isFolding) {
      for (let index = 0; index < (numberOf(count) ?? notConstant()); index++) {
        this.spend();
        body(int(index));
      }
      return;
    }
    const limit = this.hold(count);
    const index = this.cell(ZERO);
    const [head, inside, end] = [this.newLabel(), this.newLabel(), this.newLabel()];
    this.place(head);
    this.branch(compare('<', index.get(), limit), inside, end);
    this.place(inside);
    body(index.get());
    index.set(plus(index.get(), ONE));
    this.goto(head);
    this.place(end);
  }

  private known(address: Expression, length: number | undefined): Uint8Array {
    this.spend((length ?? 0) / 64);
    return knownBytes(address, length) ?? notConstant();
  }
}
