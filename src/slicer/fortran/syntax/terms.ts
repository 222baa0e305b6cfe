/** Parses expressions, and the types that they can name. */
import { unsupported } from '../fault';
import type { Cursor } from './cursor';
import { type Argument, type LoopRange, named, type Term, type TypeSpec, whole } from './tree';

const SYNONYMS = new Map([
  ['.eq.', '=='],
  ['.ne.', '/='],
  ['.lt.', '<'],
  ['.le.', '<='],
  ['.gt.', '>'],
  ['.ge.', '>='],
  ['.xor.', '.neqv.'],
]);

const LEVELS = [['.eqv.', '.neqv.'], ['.or.'], ['.and.'], ['.not.'], ['==', '/=', '<', '<=', '>', '>='], ['//']]
  .concat([['+', '-'], ['*', '/'], ['**']])
  .flatMap((operators, index) => operators.map((operator) => [operator, index + 1] as const));

/** A defined operator has none, and binds least. */
const PRECEDENCE = new Map(LEVELS);
const precedenceOf = (operator: string): number => PRECEDENCE.get(operator) ?? 0;

const OPERATOR = /\*\*|\/\/(?!\))|==|\/=|<=|>=|[-+*<>]|\/(?!\))|\.[a-z]+\./y;
const PREFIX = /[-+]|\.(?!true\.|false\.)[a-z]+\./y;
const NUMBER = /(\d+(?:\.(?![a-z]+\.)\d*)?|\.\d+)([edq][-+]?\d+)?/y;
const BITS = /([bozx])(?:'([\da-fA-F]+)'|"([\da-fA-F]+)")|'([\da-fA-F]+)'([bozx])(?![a-z\d])/y;
const KEYWORD = /([a-z][a-z0-9_$]*)=(?![=>])/y;
const TYPE_NAME = /integer|real|doubleprecision|doublecomplex|complex|logical|character|byte|(?:type|class)(?=\()/y;

export const canonicalOperator = (operator: string): string => SYNONYMS.get(operator) ?? operator;

export function parseTerm(cursor: Cursor, least = 0): Term {
  const { depth } = cursor;
  cursor.deepen(3);
  let left = parsePrefixed(cursor, least);
  for (;;) {
    const written = cursor.peek(OPERATOR)?.[0];
    const operator = canonicalOperator(written ?? '');
    const level = precedenceOf(operator);
    if (!written || level < least) break;
    cursor.accept(written);
    cursor.deepen();
    left = { kind: 'operation', operator, operands: [left, parseTerm(cursor, operator === '**' ? level : level + 1)] };
  }
  cursor.depth = depth;
  return left;
}

function parsePrefixed(cursor: Cursor, least: number): Term {
  const operator = cursor.match(PREFIX)?.[0];
  if (!operator) return parsePrimary(cursor);
  const level = PRECEDENCE.get(operator) ?? precedenceOf('**');
  return { kind: 'operation', operator, operands: [parseTerm(cursor, Math.max(level + 1, least))] };
}

function parseKindSuffix(cursor: Cursor): Term | undefined {
  if (!cursor.accept('_')) return undefined;
  const digits = cursor.optionalNumber();
  return digits === undefined ? named(cursor.name()) : whole(digits);
}

function parseString(cursor: Cursor): Term {
  const quote = cursor.text[cursor.position];
  const pieces: string[] = [];
  while (cursor.accept(quote)) {
    const end = cursor.text.indexOf(quote, cursor.position);
    if (end < 0) cursor.reject();
    pieces.push(cursor.text.slice(cursor.position, end));
    cursor.position = end + 1;
  }
  return { kind: 'string', text: pieces.join(quote) };
}

function parseBits(cursor: Cursor, match: RegExpExecArray): Term {
  const letter = match[1] ?? match[5];
  const digits = match[2] ?? match[3] ?? match[4];
  if ((letter === 'b' && /[^01]/.test(digits)) || (letter === 'o' && /[^0-7]/.test(digits))) cursor.reject();
  return { kind: 'bits', value: BigInt(`0${letter === 'z' ? 'x' : letter}${digits.slice(-64)}`) };
}

export function parsePrimary(cursor: Cursor): Term {
  const number = cursor.match(NUMBER)?.[0];
  if (number) return { kind: /\D/.test(number) ? 'real' : 'integer', digits: number, kindOf: parseKindSuffix(cursor) };
  const bits = cursor.match(BITS);
  if (bits) return parseBits(cursor, bits);
  const truth = cursor.match(/\.(true|false)\./y);
  if (truth) return { kind: 'logical', value: truth[1] === 'true', kindOf: parseKindSuffix(cursor) };
  if (cursor.match(/(?:[a-z]\w*_)?(?=['"])/y)) return parseSelectors(cursor, parseString(cursor));
  if (cursor.accept('(/')) return parseArray(cursor, '/)');
  if (cursor.accept('[')) return parseArray(cursor, ']');
  return cursor.sees('(') ? parseParenthesised(cursor) : parseDesignator(cursor);
}

/** An expression in parentheses, a complex constant or an implied DO. */
function parseParenthesised(cursor: Cursor): Term {
  return cursor.inParentheses((): Term => {
    const items = [parseTerm(cursor)];
    while (cursor.accept(',')) {
      if (cursor.peek(KEYWORD)) return { kind: 'loop', items, range: parseLoopRange(cursor, ',') };
      items.push(parseTerm(cursor));
    }
    if (items.length > 2) cursor.reject();
    const [real, imaginary] = items;
    return imaginary ? { kind: 'complex', real, imaginary } : { kind: 'parentheses', inner: real };
  });
}

export function parseLoopRange(cursor: Cursor, separator: ',' | ':'): LoopRange {
  const variable = cursor.name();
  cursor.expect('=');
  const from = parseTerm(cursor);
  cursor.expect(separator);
  const to = parseTerm(cursor);
  return { variable, from, to, step: cursor.accept(separator) ? parseTerm(cursor) : undefined };
}

/** The `type ::` that may start a constructor, an ALLOCATE or a FORALL. */
export function parseTypePrefix(cursor: Cursor): TypeSpec | undefined {
  const word = cursor.peek(/[a-z]\w*(\*\d+)?/y)?.[0];
  if (!word) return undefined;
  const next = cursor.position + word.length;
  if (!cursor.text.startsWith('::', cursor.text[next] === '(' ? cursor.afterBrackets(next) : next)) return undefined;
  const isIntrinsic = cursor.peek(TYPE_NAME)?.[0] === word.replace(/\*.*/, '');
  const type: TypeSpec | undefined = isIntrinsic ? parseType(cursor) : { base: 'derived', name: cursor.name() };
  cursor.expect('::');
  return type;
}

function parseArray(cursor: Cursor, closing: string): Term {
  const type = parseTypePrefix(cursor);
  const items = cursor.sees(closing) ? [] : cursor.list(() => parseTerm(cursor));
  cursor.expect(closing);
  return { kind: 'array', items, type };
}

export function parseDesignator(cursor: Cursor): Term {
  return parseSelectors(cursor, named(cursor.name()));
}

function parseSelectors(cursor: Cursor, root: Term): Term {
  const { depth } = cursor;
  let base = root;
  for (; ; cursor.deepen()) {
    if (cursor.sees('(')) base = { kind: 'apply', base, args: parseArguments(cursor) };
    else if (cursor.accept('%')) base = { kind: 'member', base, name: cursor.name() };
    else if (cursor.sees('[')) unsupported('A coarray');
    else break;
  }
  cursor.depth = depth;
  return base;
}

export function parseArguments(cursor: Cursor): Argument[] {
  return cursor.tuple(() => parseArgument(cursor));
}

export function parseArgument(cursor: Cursor): Argument {
  return { keyword: cursor.match(KEYWORD)?.[1], value: parseSubscript(cursor) };
}

/** An expression, a range or a star. */
export function parseSubscript(cursor: Cursor): Term {
  const part = (): Term | undefined => {
    if (cursor.match(/[*&]/y)) return { kind: 'star', label: cursor.optionalNumber() };
    return cursor.peek(/[:,)]/y) ? undefined : parseTerm(cursor);
  };
  const from = part();
  if (!cursor.accept(':')) return from ?? cursor.reject();
  return { kind: 'range', from, to: part(), step: cursor.accept(':') ? part() : undefined };
}

/** What follows the star of `character*8` or `name*(*)`. */
export function parseLength(cursor: Cursor): Term {
  return cursor.sees('(') ? cursor.inParentheses(() => parseSubscript(cursor)) : whole(cursor.number());
}

/** In IMPLICIT, the last parentheses hold letters and not a kind: there `hasSelector` is false. */
export function parseType(cursor: Cursor, hasSelector = true): TypeSpec | undefined {
  const word = cursor.match(TYPE_NAME)?.[0];
  if (!word) return undefined;
  if (word === 'type' || word === 'class') {
    return cursor.inParentheses(() => {
      if (cursor.peek(/(integer|real|complex|logical|character)[()]/y)) return parseType(cursor);
      return { base: 'derived', name: cursor.accept('*') ? '*' : cursor.name(), isClass: word === 'class' };
    });
  }
  if (word === 'byte') return { base: 'integer', kindOf: whole(1) };
  if (word === 'doubleprecision') return { base: 'real', kindOf: whole(8) };
  if (word === 'doublecomplex') return { base: 'complex', kindOf: whole(8) };
  const base = word as TypeSpec['base'];
  if (cursor.accept('*')) {
    if (base === 'character') return { base, length: parseLength(cursor) };
    return { base, kindOf: whole(cursor.number() / (base === 'complex' ? 2 : 1)) };
  }
  if (!hasSelector || !cursor.sees('(')) return { base };
  const args = parseArguments(cursor);
  if (base !== 'character') return { base, kindOf: args[0]?.value };
  return { base, length: args.find(({ keyword }, index) => (keyword ? keyword === 'len' : index === 0))?.value };
}
