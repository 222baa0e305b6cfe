/** The syntax tree. Names and types in it are as they were written: lowering gives them their meaning. */
import type { Comparison, Place } from '../../ir/program';

export type Node =
  | { kind: 'name'; name: string }
  | { kind: 'integer'; value: bigint; isUnsigned: boolean; longs: number; isDecimal: boolean }
  | { kind: 'floating'; value: number; suffix: string }
  /** Without the final zero. */
  | { kind: 'string'; units: number[]; unitBytes: number }
  | { kind: 'unary'; operator: string; operand: Node }
  | { kind: 'step'; operator: '+' | '-'; operand: Node; isPostfix: boolean }
  | { kind: 'binary'; operator: string; left: Node; right: Node }
  /** The operator of a plain assignment is empty. */
  | { kind: 'assign'; operator: string; target: Node; value: Node }
  | { kind: 'conditional'; condition: Node; ifTrue?: Node; ifFalse: Node }
  | { kind: 'cast' | 'nextArgument'; type: TypeName; operand: Node }
  | { kind: 'compoundLiteral'; type: TypeName; value: InitialiserList }
  | { kind: 'sizeof' | 'alignof'; operand: Node | TypeName }
  | { kind: 'call'; callee: Node; args: Node[] }
  | { kind: 'index'; base: Node; index: Node }
  | { kind: 'member'; base: Node; name: string; isIndirect: boolean }
  | { kind: 'statements'; body: Statement[] }
  | { kind: 'generic'; operand: Node; choices: { type?: TypeName; value: Node }[] };

export type NodeOf<Kind extends Node['kind']> = Node & { kind: Kind };

export const isComparison = (operator: string): operator is Comparison => /^(?:[<>]=?|[=!]=)$/.test(operator);

/** What the user would call the target of an assignment. */
export function nameOf(node: Node): string {
  if (node.kind === 'name') return node.name;
  if (node.kind === 'member') return `${nameOf(node.base)}${node.isIndirect ? '->' : '.'}${node.name}`;
  if (node.kind === 'index') return `${nameOf(node.base)}[]`;
  return node.kind === 'unary' || node.kind === 'cast' ? nameOf(node.operand) : '';
}

export type Designator = { member: string } | { index: Node; lastIndex?: Node };

export interface InitialiserList {
  kind: 'list';
  items: { designators: Designator[]; value: Initialiser }[];
}

export type Initialiser = Node | InitialiserList;

/** GNU's, without the underscores around the name. `_Alignas` is given as `aligned`. */
export interface Attribute {
  name: string;
  argument?: Node;
}

export interface RecordSyntax {
  kind: 'struct' | 'union';
  tag?: string;
  members?: Declaration[];
  attributes: Attribute[];
  packBytes?: number;
}

export interface EnumSyntax {
  kind: 'enum';
  tag?: string;
  constants?: { name: string; value?: Node }[];
  attributes: Attribute[];
}

export type BaseType =
  | { kind: 'words'; words: string[] }
  | { kind: 'named'; name: string }
  | { kind: 'typeof'; operand: Node | TypeName }
  | RecordSyntax
  | EnumSyntax;

export interface Specifiers {
  base: BaseType;
  storage?: 'typedef' | 'extern' | 'static';
  isInline: boolean;
  isConst: boolean;
  attributes: Attribute[];
}

export interface FunctionSyntax {
  kind: 'function';
  parameters: TypeName[];
  isVariadic: boolean;
  hasPrototype: boolean;
}

export type Derivation = { kind: 'pointer' } | { kind: 'array'; length?: Node } | FunctionSyntax;

export interface Declarator {
  /** Empty if there is none. */
  name: string;
  /** From the base type outwards, so the last says what is declared. */
  derivations: Derivation[];
  attributes: Attribute[];
  value?: Initialiser;
  bitWidth?: Node;
}

export interface TypeName {
  kind: 'type';
  specifiers: Specifiers;
  declarator: Declarator;
}

export interface Declaration {
  kind: 'declaration';
  at: Place;
  specifiers: Specifiers;
  declarators: Declarator[];
}

export interface FunctionDefinition {
  kind: 'definition';
  at: Place;
  specifiers: Specifiers;
  declarator: Declarator;
  parameters: TypeName[];
  body: Statement[];
}

export type Statement =
  | Declaration
  | { kind: 'block'; body: Statement[] }
  /** A label stands before the statement that follows it in a block. */
  | { kind: 'label'; name: string }
  | ({ at: Place } & (
      | { kind: 'expression'; value: Node }
      | { kind: 'if'; condition: Node; ifTrue: Statement; ifFalse?: Statement }
      | { kind: 'for'; start?: Declaration | Node; condition?: Node; step?: Node; body: Statement }
      | { kind: 'do'; body: Statement; condition: Node }
      | { kind: 'switch'; value: Node; body: Statement }
      /** `default` has no value. */
      | { kind: 'case'; value?: Node; lastValue?: Node }
      | { kind: 'goto'; name: string }
      | { kind: 'break' | 'continue' }
      | { kind: 'return'; value?: Node }
      | { kind: 'assembly'; outputs: Node[]; inputs: Node[] }
      | { kind: 'unreadable'; reason: string }
    ));

export type StatementOf<Kind extends Statement['kind']> = Statement & { kind: Kind };

export type Unit = (Declaration | FunctionDefinition)[];
