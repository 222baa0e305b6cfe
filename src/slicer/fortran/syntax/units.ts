/** Groups statements into program units, with their types, interfaces and contained procedures. */
import type { Place } from '../../ir/program';
import { Refused } from '../../refusal';
import { attempt } from '../fault';
import type { SourceStatement } from '../source/forms';
import { Cursor } from './cursor';
import { isAssignment, parseDummies, parseExecutable, parseResult } from './executables';
import { parseGenericName, parseProcedureDeclaration, parseSpecification } from './specifications';
import { parseType } from './terms';
import type { Declarations, Declared, TypeDefinition, TypeSpec, Unit, UnitHead } from './tree';

const MAX_NESTING = 32;
const UNIT_END = /^end((program|module|submodule|subroutine|function|procedure|blockdata)[\w$]*)?$/;
const TYPE_START = /^type(?!is\()(,.*::|::)?([a-z][\w$]*)(\(.*\))?$/;

function parseProcedureHead(text: string): UnitHead | undefined {
  const cursor = new Cursor(text);
  const parse = (): UnitHead | undefined => {
    const prefixes: string[] = [];
    let type: TypeSpec | undefined;
    for (;;) {
      const prefix = cursor.match(/recursive|non_recursive|pure|impure|elemental|module/y)?.[0];
      const typed = prefix || type ? undefined : parseType(cursor);
      if (prefix) prefixes.push(prefix);
      else if (typed) type = typed;
      else break;
    }
    const kind = cursor.accept('function') ? 'function' : !type && cursor.accept('subroutine') && 'subroutine';
    if (!kind) return undefined;
    const name = cursor.name();
    if (kind === 'function' && !cursor.sees('(')) return undefined;
    return cursor.finish({ kind, name, prefixes, type, dummies: parseDummies(cursor), result: parseResult(cursor) });
  };
  return attempt(parse, () => undefined);
}

function parseOuterHead(text: string): UnitHead | undefined {
  const match = /^(program|module|blockdata)([\w$]*)$/.exec(text);
  if (!match) return parseProcedureHead(text);
  const kind = match[1] === 'blockdata' ? 'blockData' : match[1] === 'module' ? 'module' : 'program';
  return { kind, name: match[2], dummies: [], prefixes: [] };
}

const noDeclarations = (): Declarations => ({ specifications: [], types: [], interfaces: [], faults: [] });

export function emptyUnit(head: UnitHead, at: Place): Unit {
  return { ...head, ...noDeclarations(), at, body: [], formats: new Map(), contained: [] };
}

function addToType(definition: TypeDefinition, cursor: Cursor, at: Place, isBinding: boolean): void {
  if (!isBinding) {
    const statement = cursor.finish(parseSpecification(cursor));
    if (statement?.kind === 'declare') definition.components.push({ statement, at });
  } else if (cursor.accept('procedure')) {
    const { entities, attributes, passes } = cursor.finish(parseProcedureDeclaration(cursor));
    for (const { name, initial } of entities) {
      const procedure = initial?.kind === 'name' ? initial.name : name;
      definition.bindings.set(name, { procedure, passes, noPass: attributes.includes('nopass') });
    }
  } else if (cursor.match(/generic(,\w+)?::/y)) {
    const name = parseGenericName(cursor);
    cursor.expect('=>');
    definition.generics.set(name, [...(definition.generics.get(name) ?? []), ...cursor.list(() => cursor.name())]);
  } else definition.fault = `The type ${definition.name} has a FINAL procedure, which is not supported.`;
}

class UnitParser {
  private position = 0;
  private depth = 0;

  constructor(private readonly statements: SourceStatement[]) {}

  parseAll(): Unit[] {
    const units: Unit[] = [];
    while (this.position < this.statements.length) {
      const { text, at } = this.statements[this.position];
      if (/^submodule\([\w:]+\)\w+$/.test(text)) throw new Refused('unsupported', 'A submodule is not supported.', at);
      const head = parseOuterHead(text);
      if (head) this.position++;
      units.push(this.parseUnit(head ?? { kind: 'program', name: 'main', dummies: [], prefixes: [] }, at));
    }
    return units;
  }

  private next(what: string, start: Place): SourceStatement {
    if (this.position < this.statements.length) return this.statements[this.position++];
    throw new Refused('source', `The ${what} that starts here has no END.`, start);
  }

  private parseUnit(head: UnitHead, at: Place): Unit {
    if (++this.depth > MAX_NESTING) throw new Refused('limit', `Procedures nest more than ${MAX_NESTING} deep.`, at);
    const unit = emptyUnit(head, at);
    /** Declarations go to the latest BLOCK until something runs in it. */
    let declarations: Declarations = unit;
    let hasBlocks = false;
    let contains = false;
    for (;;) {
      const source = this.next(head.kind === 'blockData' ? 'block data' : head.kind, at);
      const { text, label } = source;
      const endsBlock = hasBlocks && text.startsWith('endblock');
      if (UNIT_END.test(text) && !endsBlock) {
        if (label !== undefined) unit.body.push({ statement: { kind: 'continue' }, label, at: source.at });
        break;
      }
      const cursor = new Cursor(text);
      const name = cursor.match(/([a-z][\w$]*):(?!:)/y)?.[1];
      const assigns = isAssignment(cursor);
      if (contains) unit.contained.push(this.parseProcedure(source));
      else if (text === 'contains') contains = true;
      else if (label !== undefined && !assigns && text.startsWith('format(')) unit.formats.set(label, text.slice(6));
      else if (assigns || name || !this.parseDeclaration(declarations, source, cursor)) {
        const statement = parseExecutable(cursor);
        const own = statement.kind === 'block' ? noDeclarations() : undefined;
        declarations = own ?? unit;
        if (own) hasBlocks = true;
        unit.body.push({ statement, label, name, at: source.at, declarations: own });
      }
    }
    this.depth--;
    return unit;
  }

  private parseProcedure({ text, at }: SourceStatement): Unit {
    const head = parseProcedureHead(text);
    if (!head) throw new Refused('source', 'A SUBROUTINE, a FUNCTION or an END is expected here.', at);
    return this.parseUnit(head, at);
  }

  /** False if the statement is no declaration. */
  private parseDeclaration(into: Declarations, { text, at }: SourceStatement, cursor: Cursor): boolean {
    if (/^(import|bind\(|(type|class)is\(|classdefault)/.test(text)) return true;
    const type = TYPE_START.exec(text);
    const parse = (): boolean => {
      if (type) into.types.push(this.parseTypeDefinition(type, at));
      else if (cursor.match(/(abstract)?interface/y)) {
        into.interfaces.push(this.parseInterface(cursor.isDone ? undefined : parseGenericName(cursor), at));
      } else if (text.startsWith('enum,')) into.specifications.push(this.parseEnumeration(at));
      else {
        const statement = parseSpecification(cursor);
        if (!statement) return false;
        into.specifications.push({ statement: cursor.finish(statement), at });
      }
      return true;
    };
    return attempt(parse, (reason) => {
      into.faults.push({ reason, text, at });
      return true;
    });
  }

  private parseEnumeration(at: Place): Declarations['specifications'][number] {
    let entities: Declared[] = [];
    for (let line = this.next('enum', at); line.text !== 'endenum'; line = this.next('enum', at)) {
      const statement = parseSpecification(new Cursor(line.text));
      if (statement?.kind === 'enumerators') entities = entities.concat(statement.entities);
    }
    return { statement: { kind: 'enumerators', entities }, at };
  }

  private parseTypeDefinition([, attributes = '', name, parameters]: RegExpExecArray, at: Place): TypeDefinition {
    const parent = /extends\(([\w$]+)\)/.exec(attributes)?.[1];
    const definition: TypeDefinition = { name, at, parent, components: [], bindings: new Map(), generics: new Map() };
    if (parameters) definition.fault = 'A type with parameters is not supported.';
    definition.access = /,(public|private)/.exec(attributes)?.[1];
    let isBinding = false;
    for (let line = this.next('type', at); !line.text.startsWith('endtype'); line = this.next('type', at)) {
      const { text, at: lineAt } = line;
      if (text === 'contains') isBinding = true;
      else if (text !== 'private' && text !== 'sequence') {
        attempt(
          () => addToType(definition, new Cursor(text), lineAt, isBinding),
          (reason) => {
            definition.fault = `The type ${name} cannot be used, because of line ${lineAt.line}. ${reason}`;
          },
        );
      }
    }
    return definition;
  }

  private parseInterface(generic: string | undefined, at: Place): Declarations['interfaces'][number] {
    const specifics: string[] = [];
    const bodies: Unit[] = [];
    for (;;) {
      const line = this.next('interface', at);
      if (line.text.startsWith('endinterface')) break;
      const listed = /^(?:module)?procedure(?:::)?([\w$,]+)$/.exec(line.text);
      if (listed) for (const name of listed[1].split(',')) specifics.push(name);
      else bodies.push(this.parseProcedure(line));
    }
    return { generic, specifics: specifics.concat(bodies.map(({ name }) => name)), bodies, at };
  }
}

export function parseUnits(statements: SourceStatement[]): Unit[] {
  return new UnitParser(statements).parseAll();
}
