/** Gives written types their meaning. The lengths of variable arrays are computed as they are met. */
import { constant } from '../../ir/expressions';
import { Refused } from '../../refusal';
import { MAX_NESTING, tooDeep } from '../limits';
import type {
  Attribute,
  Declarator,
  EnumSyntax,
  FunctionSyntax,
  Node,
  RecordSyntax,
  Specifiers,
  TypeName,
} from '../parse/syntax';
import { quote } from '../preprocess/tokens';
import type { Lowering } from './lowering';
import { type DeclaredMember, layOut } from './records';
import {
  arrayType,
  BOOL,
  CHAR,
  type CType,
  complexType,
  DOUBLE,
  decayed,
  FLOAT,
  type FunctionType,
  foreignType,
  functionType,
  INT,
  inexactType,
  LONG,
  LONG_DOUBLE,
  LONG_LONG,
  pointerType,
  type RecordType,
  scalarOf,
  TYPE_OF_SCALAR,
  UNSIGNED,
  UNSIGNED_LONG,
  UNSIGNED_LONG_LONG,
  VOID,
} from './types';
import { converted } from './values';

const MAX_OBJECT_BYTES = 2 ** 48;

/** What `aligned` means without an argument. */
const GREATEST_ALIGNMENT = 16;

export const hasAttribute = (attributes: Attribute[], name: string): boolean =>
  attributes.some((attribute) => attribute.name === name);

function typeOfWords(words: string[]): CType {
  const has = (word: string): boolean => words.includes(word);
  const isUnsigned = has('unsigned');
  if (has('_Complex'))
    return complexType(words.length > 1 ? typeOfWords(words.filter((word) => word !== '_Complex')) : DOUBLE);
  if (has('void')) return VOID;
  if (has('_Bool')) return BOOL;
  if (has('float')) return FLOAT;
  if (has('double')) return has('long') ? LONG_DOUBLE : DOUBLE;
  if (words.some((word) => word.endsWith('128'))) return inexactType('128 bits', 16);
  if (has('char')) return isUnsigned ? TYPE_OF_SCALAR.u8 : has('signed') ? TYPE_OF_SCALAR.i8 : CHAR;
  if (has('short')) return isUnsigned ? TYPE_OF_SCALAR.u16 : TYPE_OF_SCALAR.i16;
  const longs = Math.min(2, words.filter((word) => word === 'long').length);
  return (isUnsigned ? [UNSIGNED, UNSIGNED_LONG, UNSIGNED_LONG_LONG] : [INT, LONG, LONG_LONG])[longs];
}

function bounded(cx: Lowering, type: CType): CType {
  if ((type.depth ?? 0) > MAX_NESTING) throw tooDeep('A type is', MAX_NESTING, cx.at);
  if (type.bytes > MAX_OBJECT_BYTES) throw new Refused('limit', 'A type is larger than the limit of 256 TB.', cx.at);
  return type;
}

function askedAlignment(cx: Lowering, attributes: Attribute[]): number {
  return attributes.reduce((most, { name, argument }) => {
    if (name !== 'aligned') return most;
    return Math.max(most, argument ? cx.integerConstant(argument, 'An alignment').whole : GREATEST_ALIGNMENT);
  }, 1);
}

function resolveRecord(cx: Lowering, { kind, tag, members, attributes, packBytes }: RecordSyntax): CType {
  const known = tag && (members ? cx.scope.tags.get(tag) : cx.scope.findTag(tag));
  if (known && !members) return known;
  const record: RecordType =
    known && known.kind === 'record' && !known.members
      ? known
      : {
          kind: 'record',
          name: tag ? `${kind} ${tag}` : kind,
          isUnion: kind === 'union',
          isBuiltIn: cx.scope.isLibrary,
          paths: new Map(),
          bytes: 0,
          alignment: 1,
        };
  if (tag) cx.scope.tags.set(tag, record);
  if (!members) return record;
  const declared = members.flatMap(({ specifiers, declarators }): DeclaredMember[] => {
    const base = resolveBase(cx, specifiers);
    const isAnonymous =
      declarators.length === 0 && base.kind === 'record' && 'members' in specifiers.base && !specifiers.base.tag;
    return (isAnonymous ? [{ name: '', derivations: [], attributes: [] }] : declarators).map(
      (declarator: Declarator) => {
        const own = [...specifiers.attributes, ...declarator.attributes];
        return {
          name: declarator.name,
          type: objectType(derive(cx, base, declarator, true)),
          width: declarator.bitWidth && cx.integerConstant(declarator.bitWidth, 'The width of a bit-field').whole,
          isPacked: hasAttribute(attributes, 'packed') || hasAttribute(own, 'packed'),
          alignment: askedAlignment(cx, own),
        };
      },
    );
  });
  layOut(cx, record, declared, askedAlignment(cx, attributes), packBytes);
  return bounded(cx, record);
}

/** A program that compiles declares no object of an incomplete record, so a skipped header completes it. */
export function objectType(type: CType): CType {
  if (type.kind !== 'record' || type.members) return type;
  return foreignType(`The members of ${quote(type.name)} are not declared in the files given.`);
}

function resolveEnum(cx: Lowering, { tag, constants, attributes }: EnumSyntax): CType {
  if (!constants) return cx.scope.findTag(tag ?? '') ?? UNSIGNED;
  let [least, most, next] = [0, 0, 0];
  for (const { name, value } of constants) {
    const whole = value ? cx.integerConstant(value, `The value of ${quote(name)}`).whole : next;
    const type = whole === (whole | 0) ? INT : whole === whole >>> 0 ? UNSIGNED : LONG;
    cx.scope.entities.set(name, { kind: 'constant', type, value: constant(scalarOf(type), whole) });
    [least, most, next] = [Math.min(least, whole), Math.max(most, whole), whole + 1];
  }
  const widths = hasAttribute(attributes, 'packed') ? ([8, 16, 32] as const) : ([32] as const);
  const bits = widths.find((width) => Math.max(most + 1, -least) <= 2 ** (least < 0 ? width - 1 : width)) ?? 64;
  const type = TYPE_OF_SCALAR[`${least < 0 ? 'i' : 'u'}${bits}`];
  if (tag) cx.scope.tags.set(tag, type);
  return type;
}

export function resolveBase(cx: Lowering, { base }: Specifiers): CType {
  if (base.kind === 'words') return typeOfWords(base.words);
  if (base.kind === 'typeof') return cx.typeOf(base.operand);
  if (base.kind === 'enum') return resolveEnum(cx, base);
  if (base.kind !== 'named') return resolveRecord(cx, base);
  const entity = cx.scope.find(base.name);
  return entity?.kind === 'type'
    ? entity.type
    : foreignType(`The type ${quote(base.name)} is not declared in the files given.`);
}

function resolveArray(cx: Lowering, of: CType, length: Node | undefined, isFixed: boolean): CType {
  if (!length) return arrayType(of);
  const operand = isFixed ? cx.integerConstant(length, 'The length of an array') : cx.value(length);
  const count = converted(cx, operand, LONG);
  if (count.kind !== 'constant') return arrayType(of, undefined, cx.hold(count));
  if (count.value < 0) throw cx.fault('The length of an array is negative.');
  return arrayType(of, Number(count.value));
}

export function parameterType(cx: Lowering, { specifiers, declarator }: TypeName): CType {
  const { derivations } = declarator;
  const outermost =
    derivations.at(-1)?.kind === 'array' ? [...derivations.slice(0, -1), { kind: 'pointer' as const }] : derivations;
  return decayed(derive(cx, resolveBase(cx, specifiers), { ...declarator, derivations: outermost }, false));
}

function resolveFunction(cx: Lowering, returns: CType, { parameters, isVariadic }: FunctionSyntax): FunctionType {
  // The lengths in a prototype are not computed, and a caller has no use for them.
  const types = cx.apart(() =>
    cx.scoped(() =>
      parameters.map((parameter) => {
        const type = parameterType(cx, parameter);
        cx.scope.entities.set(parameter.declarator.name, { kind: 'object', type, address: constant('ptr', 0) });
        return type;
      }),
    ),
  ).result;
  const readsOnly = types.map(
    (type, row) =>
      parameters[row].specifiers.isConst &&
      type.kind === 'pointer' &&
      type.to.kind !== 'pointer' &&
      type.to.kind !== 'record',
  );
  return { ...functionType(returns, types, isVariadic), readsOnly };
}

/** The lengths of arrays must be constants if it `isFixed`. */
export function derive(cx: Lowering, base: CType, { derivations, attributes }: Declarator, isFixed: boolean): CType {
  const isVector = hasAttribute(attributes, 'vector_size') || hasAttribute(attributes, 'mode');
  return derivations.reduce(
    (type: CType, derivation) => {
      if (derivation.kind === 'pointer') return pointerType(type);
      if (derivation.kind === 'function') return resolveFunction(cx, type, derivation);
      return bounded(cx, resolveArray(cx, objectType(type), derivation.length, isFixed));
    },
    isVector ? foreignType('The attributes vector_size and mode are not supported.') : base,
  );
}

export function resolveTypeName(cx: Lowering, { specifiers, declarator }: TypeName): CType {
  return derive(cx, resolveBase(cx, specifiers), declarator, false);
}
