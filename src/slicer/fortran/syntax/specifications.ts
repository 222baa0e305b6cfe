/** Parses the statements that declare. */
import { unsupported } from '../fault';
import type { Cursor } from './cursor';
import {
  canonicalOperator,
  parseDesignator,
  parseLength,
  parsePrimary,
  parseSubscript,
  parseTerm,
  parseType,
} from './terms';
import { type DataSet, type Declaration, type Declared, named, type Specification, type Term, type Use } from './tree';

const ATTRIBUTE =
  /allocatable|asynchronous|contiguous|dimension|external|intrinsic|optional|pointer|protected|save|target|value|volatile|intent\((in|out|inout)\)/y;

/** A name, or the `operator(+)` or `assignment(=)` that stands for one. */
export function parseGenericName(cursor: Cursor): string {
  const match = cursor.match(/(operator|assignment|read|write)\(([^)]+)\)/y);
  return match ? `${match[1]}(${canonicalOperator(match[2])})` : cursor.name();
}

const parseBounds = (cursor: Cursor): Term[] | undefined =>
  cursor.sees('(') ? cursor.tuple(() => parseSubscript(cursor)) : undefined;

function parseDeclared(cursor: Cursor): Declared {
  const declared: Declared = { name: cursor.name(), bounds: parseBounds(cursor) };
  if (cursor.sees('[')) unsupported('A coarray');
  if (cursor.accept('*')) declared.length = parseLength(cursor);
  declared.bounds ??= parseBounds(cursor);
  if (cursor.match(/=>?/y)) declared.initial = parseTerm(cursor);
  return declared;
}

function parseDataValues(cursor: Cursor): DataSet['values'] {
  const signed = (): Term => {
    const operator = cursor.match(/[-+]/y)?.[0];
    return operator ? { kind: 'operation', operator, operands: [parsePrimary(cursor)] } : parsePrimary(cursor);
  };
  cursor.expect('/');
  const values = cursor.list(() => {
    const first = signed();
    return cursor.accept('*') ? { repeat: first, value: signed() } : { value: first };
  });
  cursor.expect('/');
  return values;
}

/** What follows the type of a declaration, or the interface of a `procedure` statement. */
export function parseEntities(cursor: Cursor, head: Pick<Declaration, 'type' | 'like' | 'attributes'>): Declaration {
  const declaration: Declaration = { kind: 'declare', ...head, entities: [] };
  const hasAttributes = cursor.text.includes('::');
  let bounds: Term[] | undefined;
  while (cursor.accept(',') && hasAttributes) {
    const attribute = cursor.name();
    if (attribute === 'dimension') bounds = parseBounds(cursor);
    else if (attribute === 'codimension') unsupported('A coarray');
    else if (attribute === 'intent') declaration.attributes.push(cursor.inParentheses(() => cursor.name()));
    else if (attribute === 'pass' && cursor.sees('(')) declaration.passes = cursor.inParentheses(() => cursor.name());
    else declaration.attributes.push(attribute);
    cursor.skipBrackets();
  }
  cursor.accept('::');
  declaration.entities = cursor.list(() => {
    const declared = parseDeclared(cursor);
    if (cursor.sees('/')) {
      declaration.data ??= [];
      declaration.data.push({ targets: [named(declared.name)], values: parseDataValues(cursor) });
    }
    return { ...declared, bounds: declared.bounds ?? bounds };
  });
  return declaration;
}

function parseUse(cursor: Cursor): Use {
  cursor.match(/(,(non_)?intrinsic)?::/y);
  const module = cursor.name();
  const only = cursor.accept(',only:');
  if (!only) cursor.accept(',');
  const rename = (): Use['names'][number] => {
    const local = parseGenericName(cursor);
    return { local, remote: cursor.accept('=>') ? parseGenericName(cursor) : local };
  };
  return { kind: 'use', module, only, names: cursor.isDone ? [] : cursor.list(rename) };
}

function parseImplicit(cursor: Cursor): Specification {
  if (cursor.accept('none')) {
    cursor.skipBrackets();
    return { kind: 'implicit', rules: [] };
  }
  const rules = cursor.list(() => {
    const afterWord = cursor.position + (cursor.peek(/[a-z]*/y)?.[0].length ?? 0);
    const type = parseType(cursor, cursor.text[cursor.afterBrackets(afterWord)] === '(') ?? cursor.reject();
    const spans = cursor.tuple(() => cursor.match(/([a-z$_])(?:-([a-z]))?/y) ?? cursor.reject());
    const isNamed = (letter: string): boolean => spans.some(([, from, to]) => letter >= from && letter <= (to ?? from));
    return { type, letters: [...'abcdefghijklmnopqrstuvwxyz'].filter(isNamed).join('') };
  });
  return { kind: 'implicit', rules };
}

function parseGroups(cursor: Cursor, kind: 'common' | 'namelist'): Specification {
  const groups: { name: string; members: Declared[] }[] = [];
  while (!cursor.isDone) {
    const name = cursor.match(/\/([\w$]*)\//y)?.[1];
    if (name !== undefined || groups.length === 0) groups.push({ name: name ?? '', members: [] });
    groups[groups.length - 1].members.push({ name: cursor.name(), bounds: parseBounds(cursor) });
    cursor.accept(',');
  }
  return { kind, groups };
}

function parseData(cursor: Cursor): Specification {
  const sets: DataSet[] = [];
  while (!cursor.isDone) {
    sets.push({ targets: cursor.list(() => parsePrimary(cursor)), values: parseDataValues(cursor) });
    cursor.accept(',');
  }
  return { kind: 'data', sets };
}

function parseAttributeStatement(cursor: Cursor, attribute: string): Specification {
  if (attribute === 'pointer' && cursor.sees('(')) unsupported('A Cray pointer');
  cursor.accept('::');
  if (cursor.isDone) return { kind: 'declare', attributes: [attribute], entities: [] };
  const entities = cursor.list((): Declared => {
    const block = cursor.match(/\/[\w$]*\//y);
    return block ? { name: block[0] } : parseDeclared(cursor);
  });
  return { kind: 'declare', attributes: [attribute], entities };
}

export function parseProcedureDeclaration(cursor: Cursor): Declaration {
  const attributes = ['external'];
  if (!cursor.sees('(') || cursor.accept('()')) return parseEntities(cursor, { attributes });
  const head = cursor.inParentheses(() =>
    cursor.peek(/(integer|real|complex|logical|doubleprecision)[(*)]/y)
      ? { type: parseType(cursor) }
      : { like: cursor.name() },
  );
  return parseEntities(cursor, { ...head, attributes });
}

/** Undefined, with the cursor unmoved, if the statement is of another kind. */
export function parseSpecification(cursor: Cursor): Specification | undefined {
  const type = parseType(cursor);
  if (type) return parseEntities(cursor, { type, attributes: [] });
  const attribute = cursor.match(ATTRIBUTE);
  if (attribute) return parseAttributeStatement(cursor, attribute[1] ?? attribute[0]);
  const word = cursor.match(
    /use|implicit|parameter|common|namelist|equivalence|data|public|private|procedure|enumerator/y,
  )?.[0];
  switch (word) {
    case 'use':
      return parseUse(cursor);
    case 'implicit':
      return parseImplicit(cursor);
    case 'parameter':
      return { kind: 'declare', attributes: [word], entities: cursor.tuple(() => parseDeclared(cursor)) };
    case 'common':
    case 'namelist':
      return parseGroups(cursor, word);
    case 'equivalence':
      return { kind: word, sets: cursor.list(() => cursor.tuple(() => parseDesignator(cursor))) };
    case 'data':
      return parseData(cursor);
    case 'public':
    case 'private': {
      cursor.accept('::');
      const names = cursor.isDone ? [] : cursor.list(() => parseGenericName(cursor));
      return { kind: 'access', isPublic: word === 'public', names };
    }
    case 'procedure':
      return parseProcedureDeclaration(cursor);
    case 'enumerator':
      cursor.accept('::');
      return { kind: 'enumerators', entities: cursor.list(() => parseDeclared(cursor)) };
    default:
      return undefined;
  }
}
