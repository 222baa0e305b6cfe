import { Refused } from '../../refusal';
import { isFault } from '../limits';
import { parseDeclaration, skipEmptyDeclaration } from './declarations';
import type { Parser } from './parser';
import type { Node, Statement } from './syntax';

const NOTHING: Statement = { kind: 'block', body: [] };

/** Leaves the block that it is in: there is no statement to go on after. */
class Unclosed extends Refused {}

export function parseBlock(parser: Parser): Statement[] {
  const open = parser.token;
  parser.expect('{');
  return parser.scoped(() => {
    const body: Statement[] = [];
    while (!parser.accept('}')) {
      if (parser.token.kind === 'end') throw new Unclosed('source', 'The file ends before this block is closed.', open);
      body.push(parseOrSkip(parser));
    }
    return body;
  });
}

/** What cannot be read matters only if its function is called. */
function parseOrSkip(parser: Parser): Statement {
  const start = parser.position;
  const first = parser.token;
  try {
    return parseStatement(parser);
  } catch (error) {
    if (!isFault(error) || error instanceof Unclosed) throw error;
    parser.position = start;
    for (let isOver = false; !isOver && !parser.sees('}'); ) {
      isOver = parser.sees(';') || parser.sees('{');
      if (!parser.trySkip()) throw new Unclosed('source', error.message, error.refusal.places[0] ?? first);
    }
    return { kind: 'unreadable', at: parser.placeFrom(start), reason: error.message };
  }
}

function parseLabel(parser: Parser): Statement | undefined {
  const start = parser.position;
  if (parser.accept('case') || parser.accept('default')) {
    const value = parser.sees(':') ? undefined : parser.conditional();
    const lastValue = parser.accept('...') ? parser.conditional() : undefined;
    parser.expect(':');
    return { kind: 'case', at: parser.placeFrom(start), value, lastValue };
  }
  if (!parser.seesName() || parser.peek(1).text !== ':') return undefined;
  const name = parser.name();
  parser.expect(':');
  return { kind: 'label', name };
}

/** The body of a compound statement, with its labels. */
function parseBody(parser: Parser, isLink = false): Statement {
  return parser.nested(() => {
    const body = [parseStatement(parser)];
    while (/^(?:label|case)$/.test(body[body.length - 1].kind)) body.push(parseStatement(parser));
    return body.length === 1 ? body[0] : { kind: 'block', body };
  }, isLink || parser.sees('{'));
}

function parseBracketed(parser: Parser): Node {
  parser.expect('(');
  const value = parser.expression();
  parser.expect(')');
  return value;
}

function parseUpTo(parser: Parser, end: string): Node | undefined {
  const value = parser.sees(end) ? undefined : parser.expression();
  parser.expect(end);
  return value;
}

function parseStatement(parser: Parser): Statement {
  const start = parser.position;
  const label = parseLabel(parser);
  if (label) return label;
  if (skipEmptyDeclaration(parser)) return NOTHING;
  if (parser.sees('{')) return { kind: 'block', body: parser.nested(() => parseBlock(parser)) };
  const { text } = parser.take();
  switch (text) {
    case 'if': {
      const head = { condition: parseBracketed(parser), at: parser.placeFrom(start) };
      const ifTrue = parseBody(parser);
      const ifFalse = parser.accept('else') ? parseBody(parser, parser.sees('if')) : undefined;
      return { kind: 'if', ...head, ifTrue, ifFalse };
    }
    case 'while':
      return { kind: 'for', condition: parseBracketed(parser), at: parser.placeFrom(start), body: parseBody(parser) };
    case 'for':
      return parser.scoped(() => {
        parser.expect('(');
        const first = parser.seesType() ? parseDeclaration(parser) : parseUpTo(parser, ';');
        const head = { start: first, condition: parseUpTo(parser, ';'), step: parseUpTo(parser, ')') };
        return { kind: 'for', ...head, at: parser.placeFrom(start), body: parseBody(parser) };
      });
    case 'do': {
      const body = parseBody(parser);
      const tail = parser.position;
      parser.expect('while');
      const condition = parseBracketed(parser);
      parser.expect(';');
      return { kind: 'do', body, condition, at: parser.placeFrom(tail) };
    }
    case 'switch':
      return { kind: 'switch', value: parseBracketed(parser), at: parser.placeFrom(start), body: parseBody(parser) };
    case 'goto': {
      if (parser.sees('*')) throw new Refused('unsupported', 'A computed goto is not supported.', parser.token);
      const name = parser.name();
      parser.expect(';');
      return { kind: 'goto', name, at: parser.placeFrom(start) };
    }
    case 'break':
    case 'continue':
      parser.expect(';');
      return { kind: text, at: parser.placeFrom(start) };
    case 'return':
      return { kind: 'return', value: parseUpTo(parser, ';'), at: parser.placeFrom(start) };
    case 'asm':
      return { kind: 'assembly', ...parseAssembly(parser), at: parser.placeFrom(start) };
  }
  if (text !== '__extension__') parser.position = start;
  if (parser.seesType()) return parseDeclaration(parser);
  const value = parser.expression();
  parser.expect(';');
  return { kind: 'expression', value, at: parser.placeFrom(start) };
}

function parseAssembly(parser: Parser): { outputs: Node[]; inputs: Node[] } {
  while (parser.accept('volatile') || parser.accept('inline'));
  parser.expect('(');
  const outputs: Node[] = [];
  const inputs: Node[] = [];
  for (let section = 0; !parser.accept(')'); ) {
    if (parser.accept(':')) section++;
    else if (parser.sees('(')) (section === 1 ? outputs : inputs).push(parseBracketed(parser));
    else parser.skip();
  }
  parser.expect(';');
  return { outputs, inputs };
}
