import { Refused } from '../../refusal';
import { quote, type Token } from '../preprocess/tokens';
import { parseCharacter, parseNumber, parseString } from './literals';
import type { Parser } from './parser';
import type { Node } from './syntax';

const PRECEDENCE = new Map(
  ['||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'].flatMap((operators, level) =>
    operators.split(' ').map((operator) => [operator, level] as const),
  ),
);

const ASSIGNMENTS = new Set('= += -= *= /= %= &= |= ^= <<= >>='.split(' '));
const PREFIXES = new Set('& * + - ~ ! __real__ __imag__'.split(' '));

export function parseExpression(parser: Parser): Node {
  let left = parseAssignment(parser);
  while (parser.accept(',')) left = { kind: 'binary', operator: ',', left, right: parseAssignment(parser) };
  return left;
}

export function parseAssignment(parser: Parser): Node {
  const target = parseConditional(parser);
  if (!ASSIGNMENTS.has(parser.token.text)) return target;
  const operator = parser.take().text.slice(0, -1);
  return { kind: 'assign', operator, target, value: parser.nested(() => parseAssignment(parser), true) };
}

export function parseConditional(parser: Parser): Node {
  const condition = parseBinary(parser, 0);
  if (!parser.accept('?')) return condition;
  const ifTrue = parser.sees(':') ? undefined : parser.nested(() => parseExpression(parser));
  parser.expect(':');
  return { kind: 'conditional', condition, ifTrue, ifFalse: parser.nested(() => parseConditional(parser), true) };
}

function parseBinary(parser: Parser, lowest: number): Node {
  let left = parseUnary(parser);
  for (;;) {
    const level = PRECEDENCE.get(parser.token.text) ?? -1;
    if (level < lowest) return left;
    const operator = parser.take().text;
    left = { kind: 'binary', operator, left, right: parser.nested(() => parseBinary(parser, level + 1), true) };
  }
}

function seesBracketedType(parser: Parser): boolean {
  return parser.sees('(') && parser.seesType(1) && parser.peek(1).text !== '__extension__';
}

function parseUnary(parser: Parser): Node {
  return parser.nested((): Node => {
    while (parser.accept('__extension__'));
    const { text } = parser.token;
    if (PREFIXES.has(text)) return { kind: 'unary', operator: parser.take().text, operand: parseUnary(parser) };
    if (parser.accept('++') || parser.accept('--')) {
      return { kind: 'step', operator: text === '++' ? '+' : '-', operand: parseUnary(parser), isPostfix: false };
    }
    const isQuery = parser.accept('sizeof') || parser.accept('_Alignof');
    const query = text === 'sizeof' ? 'sizeof' : 'alignof';
    if (!seesBracketedType(parser)) {
      return isQuery ? { kind: query, operand: parseUnary(parser) } : parsePostfix(parser, parsePrimary(parser));
    }
    parser.expect('(');
    const type = parser.typeName();
    parser.expect(')');
    if (!parser.sees('{'))
      return isQuery ? { kind: query, operand: type } : { kind: 'cast', type, operand: parseUnary(parser) };
    const literal = parsePostfix(parser, { kind: 'compoundLiteral', type, value: parser.initialiserList() });
    return isQuery ? { kind: query, operand: literal } : literal;
  });
}

function parsePostfix(parser: Parser, first: Node): Node {
  for (let base = first; ; ) {
    const { text } = parser.token;
    if (parser.accept('('))
      base = { kind: 'call', callee: base, args: parser.list(')', () => parseAssignment(parser)) };
    else if (parser.accept('[')) {
      base = { kind: 'index', base, index: parseExpression(parser) };
      parser.expect(']');
    } else if (parser.accept('.') || parser.accept('->')) {
      base = { kind: 'member', base, name: parser.name(), isIndirect: text === '->' };
    } else if (parser.accept('++') || parser.accept('--')) {
      base = { kind: 'step', operator: text === '++' ? '+' : '-', operand: base, isPostfix: true };
    } else return base;
  }
}

function parsePrimary(parser: Parser): Node {
  const { token } = parser;
  if (token.kind === 'character') return parseCharacter(parser.take());
  if (token.kind === 'number') {
    const number = parseNumber(parser.take().text);
    if (!number) throw new Refused('source', `${quote(token.text)} is not a number.`, token);
    return number;
  }
  if (token.kind === 'string') {
    const adjacent: Token[] = [];
    while (parser.token.kind === 'string') adjacent.push(parser.take());
    return parseString(adjacent);
  }
  if (parser.accept('(')) {
    const inner: Node = parser.sees('{') ? { kind: 'statements', body: parser.block() } : parseExpression(parser);
    parser.expect(')');
    return inner;
  }
  if (parser.accept('_Generic')) {
    const operand = parseFirstOperand(parser);
    const choices = parser.list(')', () => {
      const type = parser.accept('default') ? undefined : parser.typeName();
      parser.expect(':');
      return { type, value: parseAssignment(parser) };
    });
    return { kind: 'generic', operand, choices };
  }
  if (parser.accept('__builtin_va_arg')) {
    const node: Node = { kind: 'nextArgument', operand: parseFirstOperand(parser), type: parser.typeName() };
    parser.expect(')');
    return node;
  }
  if (!parser.seesName()) throw parser.expected('An expression');
  return { kind: 'name', name: parser.name() };
}

function parseFirstOperand(parser: Parser): Node {
  parser.expect('(');
  const operand = parseAssignment(parser);
  parser.expect(',');
  return operand;
}
