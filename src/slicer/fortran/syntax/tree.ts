/** What the parser makes of a program. Names are in lower case. */
import type { Place } from '../../ir/program';

export interface Argument {
  keyword?: string;
  value: Term;
}

export interface LoopRange {
  variable: string;
  from: Term;
  to: Term;
  step?: Term;
}

export interface Range {
  kind: 'range';
  from?: Term;
  to?: Term;
  step?: Term;
}

export type Term =
  | { kind: 'integer'; digits: string; kindOf?: Term }
  | { kind: 'real'; digits: string; kindOf?: Term }
  | { kind: 'logical'; value: boolean; kindOf?: Term }
  | { kind: 'bits'; value: bigint }
  | { kind: 'string'; text: string }
  | { kind: 'complex'; real: Term; imaginary: Term }
  | { kind: 'name'; name: string }
  /** A call, an element, a section or a substring: only declarations can tell. */
  | { kind: 'apply'; base: Term; args: Argument[] }
  | { kind: 'member'; base: Term; name: string }
  | { kind: 'operation'; operator: string; operands: Term[] }
  | { kind: 'parentheses'; inner: Term }
  | { kind: 'array'; items: Term[]; type?: TypeSpec }
  | { kind: 'loop'; items: Term[]; range: LoopRange }
  | Range
  /** With a label, an alternate return. */
  | { kind: 'star'; label?: number };

export interface TypeSpec {
  base: 'integer' | 'real' | 'complex' | 'logical' | 'character' | 'derived';
  kindOf?: Term;
  /** A `star` is assumed, and a `range` deferred. */
  length?: Term;
  name?: string;
  isClass?: boolean;
}

export interface Declared {
  name: string;
  /** Each is an upper bound, a `range` or a `star`. */
  bounds?: Term[];
  length?: Term;
  initial?: Term;
}

export interface DataSet {
  targets: Term[];
  values: { repeat?: Term; value: Term }[];
}

export interface Declaration {
  kind: 'declare';
  type?: TypeSpec;
  /** The interface that a `procedure` statement names. */
  like?: string;
  /** An intent is `in`, `out` or `inout`. */
  attributes: string[];
  /** The dummy that `pass` names. */
  passes?: string;
  entities: Declared[];
  data?: DataSet[];
}

export interface Use {
  kind: 'use';
  module: string;
  only: boolean;
  names: { local: string; remote: string }[];
}

export type Specification =
  | Declaration
  | Use
  | { kind: 'implicit'; rules: { type: TypeSpec; letters: string }[] }
  | { kind: 'common' | 'namelist'; groups: { name: string; members: Declared[] }[] }
  | { kind: 'equivalence'; sets: Term[][] }
  | { kind: 'data'; sets: DataSet[] }
  | { kind: 'access'; isPublic: boolean; names: string[] }
  | { kind: 'enumerators'; entities: Declared[] };

export interface ConcurrentHead {
  ranges: LoopRange[];
  mask?: Term;
}

export type Executable =
  | { kind: 'assign' | 'point'; target: Term; value: Term }
  | { kind: 'call'; callee: Term; args: Argument[] }
  | { kind: 'if'; condition: Term; action: Executable }
  | { kind: 'ifThen' | 'elseIf'; condition: Term }
  | { kind: 'else' | 'block' | 'continue' | 'endConstruct' }
  | { kind: 'arithmeticIf'; value: Term; labels: number[] }
  | { kind: 'do'; endLabel?: number; range?: LoopRange; condition?: Term; concurrent?: ConcurrentHead }
  | { kind: 'exit' | 'cycle'; name?: string }
  | { kind: 'select'; value: Term }
  /** The default has no values. */
  | { kind: 'case'; values: Term[] }
  | { kind: 'associate'; names: Argument[] }
  | { kind: 'where'; mask: Term; action?: Executable }
  | { kind: 'elseWhere'; mask?: Term }
  | { kind: 'forall'; head: ConcurrentHead; action?: Executable }
  | { kind: 'goto'; label: number }
  | { kind: 'computedGoto'; labels: number[]; value: Term }
  | { kind: 'assignLabel'; label: number; variable: Term }
  | { kind: 'assignedGoto'; variable: Term }
  | { kind: 'return'; alternate?: Term }
  | { kind: 'stop'; code?: Term; isError: boolean }
  | { kind: 'allocate' | 'deallocate' | 'nullify'; args: Argument[]; type?: TypeSpec }
  | { kind: 'io'; verb: string; controls: Map<string, Term>; items: Term[] }
  | { kind: 'entry'; name: string; dummies: string[]; result?: string }
  /** It `opens` a construct if an END belongs to it, and `divides` one as an ELSE does. */
  | { kind: 'unknown'; reason: string; opens?: boolean; divides?: boolean };

export interface Located<Kind> {
  statement: Kind;
  at: Place;
}

export interface BodyStatement extends Located<Executable> {
  label?: number;
  /** The name of the construct that it opens. */
  name?: string;
  /** Those of a BLOCK. */
  declarations?: Declarations;
}

export interface TypeDefinition {
  name: string;
  at: Place;
  parent?: string;
  /** `public` or `private`, if its first line says so. */
  access?: string;
  components: Located<Declaration>[];
  bindings: Map<string, { procedure: string; passes?: string; noPass: boolean }>;
  generics: Map<string, string[]>;
  /** Why the type cannot be used. */
  fault?: string;
}

export interface Declarations {
  specifications: Located<Specification>[];
  types: TypeDefinition[];
  interfaces: { generic?: string; specifics: string[]; bodies: Unit[]; at: Place }[];
  /** The declarations that were not understood. */
  faults: { reason: string; text: string; at: Place }[];
}

export interface UnitHead {
  kind: 'program' | 'module' | 'subroutine' | 'function' | 'blockData';
  name: string;
  /** An alternate return is `*`. */
  dummies: string[];
  prefixes: string[];
  result?: string;
  type?: TypeSpec;
}

export interface Unit extends UnitHead, Declarations {
  at: Place;
  body: BodyStatement[];
  formats: Map<number, string>;
  contained: Unit[];
}

export function subterms(term: Term): Term[] {
  switch (term.kind) {
    case 'complex':
      return [term.real, term.imaginary];
    case 'apply':
      return [term.base, ...term.args.map(({ value }) => value)];
    case 'member':
      return [term.base];
    case 'operation':
      return term.operands;
    case 'parentheses':
      return [term.inner];
    case 'array':
      return term.items;
    case 'loop':
      return [...term.items, ...rangeTerms(term.range)];
    case 'range':
      return rangeTerms(term);
    default:
      return [];
  }
}

export function rangeTerms({ from, to, step }: LoopRange | Range): Term[] {
  return [from, to, step].filter((term) => term !== undefined);
}

export function someTerm(term: Term, test: (term: Term) => boolean): boolean {
  return test(term) || subterms(term).some((inner) => someTerm(inner, test));
}

/** The variable that a designator is a part of. */
export function rootName(term: Term): string | undefined {
  if (term.kind === 'apply' || term.kind === 'member') return rootName(term.base);
  return term.kind === 'name' ? term.name : undefined;
}

/** Equal for terms that are written alike. */
export function termKey(term: Term): string {
  return JSON.stringify(term, (_, value: unknown) => (typeof value === 'bigint' ? `${value}` : value));
}

export const named = (name: string): Term => ({ kind: 'name', name });

export const whole = (value: number): Term => ({ kind: 'integer', digits: `${value}` });
