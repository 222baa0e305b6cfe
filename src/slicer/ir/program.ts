/**
 * The form that both languages are lowered to: flat lists of statements over scalars and byte addresses, laid out as
 * on x86-64. Expressions have no effects. Records, arrays, strings and complex numbers are a front end's business.
 */
import type { PredictionSettings, SlicedFile, SourceFile, SourceLine } from '../../model/prediction';
import type { Routine } from './routine';

export const SCALAR_BYTES = { i8: 1, u8: 1, i16: 2, u16: 2, i32: 4, u32: 4, i64: 8, u64: 8, f32: 4, f64: 8, ptr: 8 };

export type ScalarType = keyof typeof SCALAR_BYTES;

/** Only a 64-bit integer that is not a safe integer is a bigint, so that equal values are identical. */
export type Value = number | bigint;

/**
 * One object for each source statement, shared by all that it is lowered to: statements are counted by identity.
 * That of a compound statement covers its head alone. `BUILT_IN` serves for code that the user did not write.
 */
export interface Place extends SourceLine {
  lastLine: number;
}

export const BUILT_IN: Place = { file: '', line: 0, lastLine: 0 };

export interface Variable {
  /** For the user to read. A temporary has the empty name. */
  name: string;
  at: SourceLine;
  bytes: number;
  /** A scalar has one, and can be read and assigned whole. Any variable can be reached through its address. */
  type?: ScalarType;
  /** Each rank has its own `static`, zero at first. A `local` belongs to one call of the one procedure that names it. */
  storage: 'static' | 'local' | 'constant';
  /** The bytes of a `constant`. */
  data?: Uint8Array;
  /** Its value is unknown, as that of an `extern` without a definition: the sentence that refuses a live use. */
  unknown?: string;
  /** More of this block follows it in a real program. It was cut off, so that it can lose its storage alone. */
  cut?: { block: string; next: Variable };
}

export type UnaryOperator = 'negate' | 'complement';

/** `divide` truncates integers, `remainder` has the dividend's sign, and `shiftRight` is arithmetic if signed. */
export type BinaryOperator =
  'add' | 'subtract' | 'multiply' | 'divide' | 'remainder' | 'and' | 'or' | 'xor' | 'shiftLeft' | 'shiftRight';

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';

/** Computes a value from values alone. Its result is rounded or wrapped to the type of the expression. */
export type PureFunction = { apply(...values: Value[]): Value }['apply'];

/** Make them with `expressions.ts`, which folds constants. */
export type Expression = { type: ScalarType } & (
  | { kind: 'constant'; value: Value }
  | { kind: 'read'; variable: Variable }
  | { kind: 'load'; address: Expression }
  | { kind: 'address'; variable: Variable }
  | { kind: 'procedure'; procedure: Procedure }
  /** The address of a record's member. Slicing tells members apart by it. An array member gives its size. */
  | { kind: 'field'; base: Expression; offset: number; arrayBytes?: number }
  /** `base + index * stride`, for an index of any integer type. The only arithmetic on pointers. */
  | { kind: 'element'; base: Expression; index: Expression; stride: number }
  | { kind: 'unary'; operator: UnaryOperator; operand: Expression }
  /** Both operands have the result's type, except a shift's count, which is an `i32`. */
  | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression }
  /** Of two operands of one type. Gives an `i32`, 0 or 1. */
  | { kind: 'compare'; operator: Comparison; left: Expression; right: Expression }
  | { kind: 'convert'; operand: Expression }
  /** Evaluates only the side that it takes. A condition, of any type, holds if it is not zero. */
  | { kind: 'select'; condition: Expression; ifTrue: Expression; ifFalse: Expression }
  | { kind: 'pure'; apply: PureFunction; operands: Expression[] }
);

/** Any number that is unique within its procedure. */
export type Label = number;

/** A `result` is a local scalar whose address is never taken. */
export type Action =
  /** The value has the variable's type. */
  | { kind: 'assign'; variable: Variable; value: Expression }
  | { kind: 'store'; address: Expression; value: Expression }
  /**
   * The two may overlap. To keep a record's members apart, copy them one by one. A length that the
   * program chose `mayRunOn` past an array member.
   */
  | { kind: 'copy'; to: Expression; from: Expression; bytes: Expression; mayRunOn?: boolean }
  | { kind: 'fill'; to: Expression; byte: Expression; bytes: Expression; mayRunOn?: boolean }
  /**
   * Zeroed memory; it never fails. With `resizes`, that block's contents move to it. A block that `endsWithCall` is
   * freed when the procedure returns or the statement runs again. `name` is the array's, for the user to read.
   */
  | {
      kind: 'allocate';
      result: Variable;
      bytes: Expression;
      name: string;
      resizes?: Expression;
      endsWithCall?: boolean;
    }
  | { kind: 'free'; address: Expression }
  /** Arguments are converted to the parameters' types. A parameter without one is zero. */
  | { kind: 'call'; callee: Expression; args: Expression[]; result?: Variable }
  /** Each argument has its parameter's type. */
  | { kind: 'library'; routine: Routine; args: Expression[]; result?: Variable }
  | { kind: 'label'; label: Label }
  /** `written`: by the user, as a `break`, `cycle` or `goto`. */
  | { kind: 'goto'; label: Label; written?: boolean }
  /**
   * `test` marks the branch on the whole condition of a source statement, which the user can pin, so `ifTrue` must be
   * where it goes when that condition holds: `head` if it is tested before a loop's body, otherwise `plain`.
   */
  | { kind: 'branch'; condition: Expression; ifTrue: Label; ifFalse: Label; test?: 'head' | 'plain' }
  /** A body may also just run off its end. */
  | { kind: 'return'; value?: Expression }
  /** Ends the rank: `exit` or `stop`. It `fails` if it aborts, or if its status is a constant other than zero. */
  | { kind: 'end'; fails: boolean }
  /**
   * What cannot be run. It may set its result and change all that `changes` point to, directly or not. If any of that
   * is live, or if it `mayCommunicate` (or jump), the program is refused with the sentence `reason`. `missing` names a
   * procedure whose source was not given: the user is told that it was taken not to communicate. The refusal
   * waits until a rank gets there, unless it may communicate and is not known to be a mere call (`isCall`): such a
   * statement may also have been a place to jump to.
   */
  | {
      kind: 'unsupported';
      reason: string;
      changes: Expression[];
      result?: Variable;
      mayCommunicate?: boolean;
      isCall?: boolean;
      missing?: string;
    };

export type Statement = Action & { at: Place };

export interface Procedure {
  /** For the user to read. One that the user did not write has the empty name. */
  name: string;
  /** Local scalars, passed by value. */
  parameters: Variable[];
  returns?: ScalarType;
  body: Statement[];
}

export interface Program {
  /** Has no parameters. It sets the static variables that do not start at zero, and calls the main program. */
  entry: Procedure;
  /** All that the user wrote, called or not. */
  procedures: Procedure[];
  /** The files that were read, includes too. */
  files: Omit<SlicedFile, 'statements'>[];
  /** The same program, with a block that variables are `cut` from in one piece. */
  withWhole?(block: string): Program;
}

/** Lowers the `units` among `files`, where it also finds includes. Throws `Refused`. */
export type FrontEnd = (
  units: SourceFile[],
  files: SourceFile[],
  settings: Pick<PredictionSettings, 'defines' | 'includeFolders'>,
) => Program;
