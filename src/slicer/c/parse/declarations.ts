import { MAX_NESTING, tooDeep } from '../limits';
import { IDLE_QUALIFIERS, SPECIFIERS, TYPE_WORDS } from './keywords';
import type { Parser } from './parser';
import type {
  Attribute,
  BaseType,
  Declaration,
  Declarator,
  Derivation,
  Designator,
  EnumSyntax,
  FunctionDefinition,
  FunctionSyntax,
  Initialiser,
  InitialiserList,
  Node,
  RecordSyntax,
  Specifiers,
  TypeName,
} from './syntax';

const IMPLICIT_INT: Specifiers = {
  base: { kind: 'words', words: [] },
  isInline: false,
  isConst: false,
  attributes: [],
};

function parseAttributes(parser: Parser, attributes: Attribute[] = []): Attribute[] {
  while (parser.accept('__attribute__')) {
    parser.expect('(');
    parser.expect('(');
    parser.list(')', () => {
      const name = parser.take().text.replace(/^__|__$/g, '');
      const argument = name === 'aligned' && parser.sees('(') ? parser.conditional() : undefined;
      if (parser.sees('(')) parser.skip();
      attributes.push({ name, argument });
    });
    parser.expect(')');
  }
  return attributes;
}

function parseTypeOrExpression(parser: Parser): Node | TypeName {
  parser.expect('(');
  const operand = parser.seesType() ? parseTypeName(parser) : parser.expression();
  parser.expect(')');
  return operand;
}

/** Where `mustBeType`, a name that was never declared is taken for a type. */
function parseSpecifiers(parser: Parser, mustBeType: boolean): Specifiers {
  const words: string[] = [];
  const specifiers: Specifiers = { ...IMPLICIT_INT, attributes: [] };
  let base: BaseType | undefined;
  for (;;) {
    const { text } = parser.token;
    const next = parser.peek(1).text;
    if (TYPE_WORDS.has(text)) words.push(parser.take().text);
    else if (text === 'typeof' || (text === '_Atomic' && next === '(')) {
      parser.take();
      base = { kind: 'typeof', operand: parser.nested(() => parseTypeOrExpression(parser)) };
    } else if (IDLE_QUALIFIERS.has(text)) parser.take();
    else if (parser.accept('const')) specifiers.isConst = true;
    else if (parser.accept('inline')) specifiers.isInline = true;
    else if (text === 'typedef' || text === 'extern' || text === 'static') {
      parser.take();
      specifiers.storage = text;
    } else if (text === '__attribute__') parseAttributes(parser, specifiers.attributes);
    else if (parser.accept('_Alignas')) {
      const operand = parser.nested(() => parseTypeOrExpression(parser));
      const argument: Node = operand.kind === 'type' ? { kind: 'alignof', operand } : operand;
      specifiers.attributes.push({ name: 'aligned', argument });
    } else if (text === 'struct' || text === 'union') base = parser.nested(() => parseRecord(parser, text));
    else if (parser.accept('enum')) base = parseEnum(parser);
    else if (base || words.length > 0 || !parser.seesName()) break;
    else if (parser.isType(text) === undefined && (TYPE_WORDS.has(next) || parser.isType(next))) {
      // An annotation that a skipped header would have defined.
      parser.take();
    } else if (parser.seesType() || (mustBeType && parser.isType(text) === undefined)) {
      base = { kind: 'named', name: parser.name() };
    } else break;
  }
  specifiers.base = base ?? { kind: 'words', words };
  return specifiers;
}

function parseRecord(parser: Parser, kind: RecordSyntax['kind']): RecordSyntax {
  const { packBytes } = parser.take();
  const attributes = parseAttributes(parser);
  const tag = parser.sees('{') ? undefined : parser.name();
  if (!parser.accept('{')) return { kind, tag, attributes };
  const members: Declaration[] = [];
  while (!parser.accept('}')) {
    if (skipEmptyDeclaration(parser)) continue;
    const start = parser.position;
    const specifiers = parseSpecifiers(parser, true);
    const declarators = parser.list(';', () => {
      const declarator = parseDeclarator(parser);
      if (parser.accept(':')) declarator.bitWidth = parser.conditional();
      parseAttributes(parser, declarator.attributes);
      return declarator;
    });
    members.push({ kind: 'declaration', at: parser.placeFrom(start), specifiers, declarators });
  }
  return { kind, tag, members, packBytes, attributes: parseAttributes(parser, attributes) };
}

function parseEnum(parser: Parser): EnumSyntax {
  const attributes = parseAttributes(parser);
  const tag = parser.sees('{') ? undefined : parser.name();
  if (!parser.accept('{')) return { kind: 'enum', tag, attributes };
  const constants = parser.list('}', () => {
    const name = parser.name();
    parseAttributes(parser);
    parser.declare(name, false);
    return { name, value: parser.accept('=') ? parser.conditional() : undefined };
  });
  return { kind: 'enum', tag, constants, attributes: parseAttributes(parser, attributes) };
}

function skipQualifiers(parser: Parser): void {
  while (IDLE_QUALIFIERS.has(parser.token.text) || parser.sees('const') || parser.sees('static')) parser.take();
}

/** The name may be left out. */
function parseDeclarator(parser: Parser): Declarator {
  const attributes = parseAttributes(parser);
  const pointers: Derivation[] = [];
  while (parser.accept('*')) {
    pointers.push({ kind: 'pointer' });
    skipQualifiers(parser);
    parseAttributes(parser);
    skipQualifiers(parser);
  }
  let inner: Declarator = { name: '', derivations: [], attributes };
  const next = parser.peek(1).text;
  const opensParameters = next === ')' || parser.isType(next) || (SPECIFIERS.has(next) && next !== '__attribute__');
  if (parser.seesName()) inner.name = parser.name();
  else if (!opensParameters && parser.accept('(')) {
    inner = parser.nested(() => parseDeclarator(parser));
    parser.expect(')');
  }
  const suffixes: Derivation[] = [];
  while (parser.sees('(') || parser.sees('[')) {
    suffixes.push(parser.take().text === '(' ? parser.nested(() => parseParameters(parser)) : parseArray(parser));
  }
  if (parser.accept('asm')) parser.skip();
  const derivations = [...pointers, ...suffixes.reverse(), ...inner.derivations];
  if (derivations.length > MAX_NESTING) throw tooDeep('A type is', MAX_NESTING, parser.token);
  return { name: inner.name, derivations, attributes: parseAttributes(parser, attributes) };
}

function parseArray(parser: Parser): Derivation {
  skipQualifiers(parser);
  if (parser.peek(1).text === ']') parser.accept('*');
  const length = parser.sees(']') ? undefined : parser.assignment();
  parser.expect(']');
  return { kind: 'array', length };
}

function seesBareNames(parser: Parser): boolean {
  let ahead = 0;
  for (; parser.seesName(ahead) && !parser.isType(parser.peek(ahead).text); ahead += 2) {
    if (parser.peek(ahead + 1).text !== ',') return parser.peek(ahead + 1).text === ')';
  }
  return ahead === 0 && parser.sees(')');
}

function parseParameters(parser: Parser): FunctionSyntax {
  if (seesBareNames(parser)) {
    const parameters = parser.list(
      ')',
      (): TypeName => ({ kind: 'type', specifiers: IMPLICIT_INT, declarator: parseDeclarator(parser) }),
    );
    return { kind: 'function', parameters, isVariadic: false, hasPrototype: false };
  }
  if (parser.peek(1).text === ')') parser.accept('void');
  const items = parser.scoped(() =>
    parser.list(')', () => {
      if (parser.accept('...')) return undefined;
      const parameter = parseTypeName(parser);
      parser.declare(parameter.declarator.name, false);
      return parameter;
    }),
  );
  const parameters = items.filter((item) => item !== undefined);
  return { kind: 'function', parameters, isVariadic: parameters.length < items.length, hasPrototype: true };
}

export function parseTypeName(parser: Parser): TypeName {
  const start = parser.position;
  const specifiers = parseSpecifiers(parser, true);
  if (parser.position === start) throw parser.expected('A type');
  return { kind: 'type', specifiers, declarator: parseDeclarator(parser) };
}

function parseInitialiser(parser: Parser): Initialiser {
  return parser.sees('{') ? parser.nested(() => parseInitialiserList(parser)) : parser.assignment();
}

export function parseInitialiserList(parser: Parser): InitialiserList {
  parser.expect('{');
  const items = parser.list('}', () => {
    const designators: Designator[] = [];
    for (;;) {
      if (parser.accept('.')) designators.push({ member: parser.name() });
      else if (parser.accept('[')) {
        designators.push({
          index: parser.conditional(),
          lastIndex: parser.accept('...') ? parser.conditional() : undefined,
        });
        parser.expect(']');
      } else break;
    }
    if (designators.length > MAX_NESTING) throw tooDeep('An initialiser is', MAX_NESTING, parser.token);
    if (designators.length > 0) parser.accept('=');
    return { designators, value: parseInitialiser(parser) };
  });
  return { kind: 'list', items };
}

/** A static assertion is the compiler's business. */
export function skipEmptyDeclaration(parser: Parser): boolean {
  if (!parser.accept('_Static_assert')) return parser.accept(';');
  parser.skip();
  return true;
}

function parseNamedDeclarator(parser: Parser, specifiers: Specifiers): Declarator {
  const declarator = parseDeclarator(parser);
  if (declarator.name === '') throw parser.expected('A declaration');
  parser.declare(declarator.name, specifiers.storage === 'typedef');
  return declarator;
}

function finishDeclaration(parser: Parser, start: number, specifiers: Specifiers, first?: Declarator): Declaration {
  const declarators: Declarator[] = [];
  for (let declarator = first; declarator; ) {
    if (parser.accept('=')) declarator.value = parseInitialiser(parser);
    declarators.push(declarator);
    declarator = parser.accept(',') ? parseNamedDeclarator(parser, specifiers) : undefined;
  }
  parser.expect(';');
  return { kind: 'declaration', at: parser.placeFrom(start), specifiers, declarators };
}

export function parseDeclaration(parser: Parser): Declaration {
  const start = parser.position;
  const specifiers = parseSpecifiers(parser, false);
  const first = parser.sees(';') ? undefined : parseNamedDeclarator(parser, specifiers);
  return finishDeclaration(parser, start, specifiers, first);
}

/** An old-style definition declares its parameters before its body. */
function parseParameterDeclarations(parser: Parser, names: TypeName[]): TypeName[] {
  const declared = new Map<string, TypeName>();
  while (!parser.sees('{')) {
    const { specifiers, declarators } = parseDeclaration(parser);
    for (const declarator of declarators) declared.set(declarator.name, { kind: 'type', specifiers, declarator });
  }
  return names.map((parameter) => declared.get(parameter.declarator.name) ?? parameter);
}

export function parseExternal(parser: Parser): Declaration | FunctionDefinition | undefined {
  if (parser.accept('asm')) parser.skip();
  if (skipEmptyDeclaration(parser)) return undefined;
  const start = parser.position;
  const specifiers = parseSpecifiers(parser, false);
  const declarator = parser.sees(';') ? undefined : parseNamedDeclarator(parser, specifiers);
  const head = declarator?.derivations.at(-1);
  if (!declarator || head?.kind !== 'function' || !(parser.sees('{') || (!head.hasPrototype && parser.seesType()))) {
    return finishDeclaration(parser, start, specifiers, declarator);
  }
  const at = parser.placeFrom(start);
  return parser.scoped(() => {
    head.parameters = parseParameterDeclarations(parser, head.parameters);
    for (const parameter of head.parameters) parser.declare(parameter.declarator.name, false);
    return { kind: 'definition', at, specifiers, declarator, parameters: head.parameters, body: parser.block() };
  });
}
