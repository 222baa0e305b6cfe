import type { Expression, Procedure } from '../../ir/program';
import type { FunctionDefinition } from '../parse/syntax';
import type { Bits, CType, FunctionType } from './types';

/** A value. That of a record is its address. */
export interface Operand {
  type: CType;
  value: Expression;
}

/** An object or a function. */
export interface Location {
  type: CType;
  address: Expression;
  bits?: Bits;
}

/** One function of the program, however often it is declared. */
export interface Callable {
  name: string;
  procedure: Procedure;
  definition?: { syntax: FunctionDefinition; type: FunctionType; scope: Scope };
}

export interface DeclaredFunction {
  callable: Callable;
  /** One that is called without a declaration has none. */
  type?: FunctionType;
}

export type Entity =
  | ({ kind: 'object' } & Location)
  | ({ kind: 'constant' } & Operand)
  | ({ kind: 'function' } & DeclaredFunction)
  | { kind: 'type'; type: CType };

/** The outermost is the library's, and those of the units lie directly in it. */
export class Scope {
  readonly entities = new Map<string, Entity>();
  readonly tags = new Map<string, CType>();
  readonly file: Scope;

  constructor(
    readonly outer?: Scope,
    isFile = !outer,
  ) {
    this.file = isFile || !outer ? this : outer.file;
  }

  get isLibrary(): boolean {
    return !this.file.outer;
  }

  find(name: string): Entity | undefined {
    return this.entities.get(name) ?? this.outer?.find(name);
  }

  findTag(tag: string): CType | undefined {
    return this.tags.get(tag) ?? this.outer?.findTag(tag);
  }
}
