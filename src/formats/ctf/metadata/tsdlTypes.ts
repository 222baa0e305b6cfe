import {
  type IntegerType,
  type Member,
  MOST_DEPTH,
  type Reference,
  type TypeId,
  type VariantType,
  wholeOf,
} from '../schema';
import type { SchemaBuilder } from './schemaBuilder';
import { Attributes, type Tokens } from './tsdlTokens';

const ORIGINS: [prefix: string, origin: Reference['origin']][] = [
  ['trace.packet.header.', 'packetHeader'],
  ['stream.packet.context.', 'packetContext'],
  ['stream.event.header.', 'header'],
  ['stream.event.context.', 'commonContext'],
  ['event.context.', 'context'],
  ['event.fields.', 'payload'],
  ['env.', 'env'],
];

const MOST_ALIAS_WORDS = 8;

function referenceTo(path: string): Reference {
  const [prefix, origin] = ORIGINS.find(([start]) => path.startsWith(start)) ?? [''];
  return { origin, path: path.slice(prefix.length).split('.') };
}

function baseOf(word: string): IntegerType['base'] {
  if (/^(16|x|p|hex.*)$/.test(word)) return 16;
  if (/^(8|o|oct.*)$/.test(word)) return 8;
  return /^(2|b|bin.*)$/.test(word) ? 2 : undefined;
}

/** Parses TSDL's types, and keeps the names that are declared for them. */
export class TypeParser {
  /** Innermost last. Structures, enumerations and variants have their keyword in front of the name. */
  private readonly scopes: (Map<string, TypeId> | undefined)[] = [undefined];
  /** By their text. A few dozen of them, repeated, are most of a kernel's metadata. */
  private readonly integers = new Map<string, TypeId>();
  private longestInteger = 0;

  constructor(
    private readonly tokens: Tokens,
    private readonly schema: SchemaBuilder,
  ) {}

  /** Parses `{ entry; … }` in a scope of its own. Aliases are taken care of. */
  block(entry: () => void): void {
    const { tokens, scopes } = this;
    tokens.expect('{');
    if (scopes.length > MOST_DEPTH) throw new Error(`types are nested deeper than the limit of ${MOST_DEPTH}`);
    scopes.push(undefined);
    try {
      while (!tokens.accept('}')) {
        if (!this.alias()) entry();
        tokens.expect(';');
      }
    } finally {
      scopes.pop();
    }
  }

  /** Parses a `typealias` or a `typedef`, if one is next. */
  alias(): boolean {
    const { tokens } = this;
    if (tokens.accept('typedef')) {
      const type = this.type();
      do this.declare(tokens.word(), this.dimensions(type));
      while (tokens.accept(','));
    } else if (tokens.accept('typealias')) {
      const type = this.dimensions(this.type());
      tokens.expect(':=');
      const words = [tokens.word()];
      while (tokens.isWord || tokens.token === '*') words.push(tokens.next());
      this.declare(words.filter((word) => word !== 'const').join(' '), type);
    } else return false;
    return true;
  }

  type(): TypeId {
    const { tokens, schema } = this;
    tokens.accept('const');
    if (tokens.token === 'integer') return this.integer();
    if (tokens.accept('struct')) return this.struct();
    if (tokens.accept('enum')) return this.enumeration();
    if (tokens.accept('variant')) return this.variant();
    if (tokens.accept('string')) {
      if (tokens.token === '{') this.attributes();
      return schema.add({ kind: 'string', align: 8, encoding: 0 });
    }
    if (!tokens.accept('floating_point')) return this.aliased();
    const given = this.attributes();
    const bits = given.number('exp_dig') + given.number('mant_dig');
    return schema.float({ bits, align: given.number('align', bits % 8 ? 1 : 8), bigEndian: given.isBigEndian() });
  }

  private declare(name: string, type: TypeId): TypeId {
    const innermost = this.scopes.length - 1;
    this.scopes[innermost] = (this.scopes[innermost] ?? new Map()).set(name, type);
    return type;
  }

  private find(name: string): TypeId | undefined {
    return this.scopes.findLast((scope) => scope?.has(name))?.get(name);
  }

  private named(name: string): TypeId {
    const type = this.find(name);
    if (type !== undefined) return type;
    if (this.tokens.token === '') this.tokens.fail('a type');
    throw new Error(`the type ${name.slice(0, 80)} is not declared`);
  }

  /** The longest run of words that is an alias. */
  private aliased(): TypeId {
    const { tokens } = this;
    let words = tokens.word();
    let [name, end] = [words, tokens.start];
    for (let count = 1; count < MOST_ALIAS_WORDS && (tokens.isWord || tokens.token === '*'); count++) {
      words += ` ${tokens.next()}`;
      if (this.find(words) !== undefined) [name, end] = [words, tokens.start];
    }
    tokens.seek(end);
    return this.named(name);
  }

  private attributes(): Attributes {
    const given = new Attributes();
    this.block(() => {
      const key = this.tokens.word();
      this.tokens.expect('=');
      given.set(key, this.tokens.value());
    });
    return given;
  }

  private integer(): TypeId {
    const { tokens } = this;
    const start = tokens.end;
    const ahead = tokens.text.slice(start, start + this.longestInteger);
    const text = ahead.slice(0, ahead.indexOf('}') + 1);
    const known = this.integers.get(text);
    if (known !== undefined) {
      tokens.seek(start + text.length);
      return known;
    }
    tokens.next();
    const given = this.attributes();
    const bits = given.number('size');
    const type = this.schema.integer({
      kind: 'integer',
      bits,
      align: given.number('align', bits % 8 ? 1 : 8),
      signed: ['1', 'true'].includes(given.keyword('signed')),
      bigEndian: given.isBigEndian(),
      base: baseOf(given.keyword('base')),
      isCharacter: ['utf8', 'ascii'].includes(given.keyword('encoding')) || undefined,
      clock: /^clock\.(.+)\.value$/.exec(`${given.get('map')}`)?.[1],
    });
    const parsed = tokens.text.slice(start, tokens.start).trimEnd();
    if (parsed.length < 1024) this.longestInteger = Math.max(this.longestInteger, parsed.length);
    this.integers.set(parsed, type);
    return type;
  }

  private dimensions(element: TypeId): TypeId {
    const { tokens, schema } = this;
    if (tokens.token !== '[') return element;
    const lengths: (number | Reference)[] = [];
    while (tokens.accept('[')) {
      lengths.push(tokens.isWord ? referenceTo(tokens.path()) : Number(tokens.integer()));
      tokens.expect(']');
    }
    return lengths.reduceRight((inner: TypeId, length) => {
      const type = schema.types[inner];
      const isText = type.kind === 'integer' && type.isCharacter && type.bits === 8 && type.align === 8;
      return isText ? schema.add({ kind: 'string', align: 8, encoding: 0, length }) : schema.array(inner, length);
    }, element);
  }

  private members(): Member[] {
    const { tokens } = this;
    const members: Member[] = [];
    this.block(() => {
      const type = this.type();
      if (tokens.token === ';') return;
      do members.push([tokens.word(), this.dimensions(type)]);
      while (tokens.accept(','));
    });
    return members;
  }

  private optionalName(keyword: string): string | undefined {
    return this.tokens.isWord ? `${keyword}:${this.tokens.next()}` : undefined;
  }

  private struct(): TypeId {
    const { tokens } = this;
    const name = this.optionalName('struct');
    if (name && tokens.token !== '{') return this.named(name);
    const members = this.members();
    const { start } = tokens;
    let align = 1;
    if (tokens.accept('align')) {
      if (tokens.accept('(')) {
        align = Number(tokens.integer());
        tokens.expect(')');
      } else tokens.seek(start);
    }
    const type = this.schema.struct(members, align);
    return name ? this.declare(name, type) : type;
  }

  private enumeration(): TypeId {
    const { tokens, schema } = this;
    const name = this.optionalName('enum');
    if (name && tokens.token !== '{' && tokens.token !== ':') return this.named(name);
    const hasContainer = tokens.accept(':');
    if (tokens.token === 'enum') tokens.fail('an integer type');
    const container = schema.types[hasContainer ? this.type() : this.named('int')];
    if (container.kind !== 'integer') throw new Error('an enumeration is not based on an integer');
    const labels: IntegerType['labels'] = [];
    tokens.expect('{');
    for (let most = -1n; !tokens.accept('}'); ) {
      const label = `${tokens.value()}`;
      const least = tokens.accept('=') ? tokens.integer() : most + 1n;
      most = tokens.accept('...') ? tokens.integer() : least;
      labels.push([wholeOf(least), wholeOf(most), label]);
      if (tokens.token !== '}') tokens.expect(',');
    }
    const type = schema.add({ ...container, isCharacter: undefined, labels });
    return name ? this.declare(name, type) : type;
  }

  private variant(): TypeId {
    const { tokens, schema } = this;
    const name = this.optionalName('variant');
    const selector = tokens.accept('<') ? referenceTo(tokens.path()) : undefined;
    if (selector) tokens.expect('>');
    if (name && tokens.token !== '{') {
      const declared = this.named(name);
      return selector ? schema.add({ ...(schema.types[declared] as VariantType), selector }) : declared;
    }
    const options = this.members().map(([option, type]) => ({ name: option, type }));
    const type = schema.add({ kind: 'variant', align: 1, selector, options });
    return name ? this.declare(name, type) : type;
  }
}
