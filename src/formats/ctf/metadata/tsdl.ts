/** CTF 1.8's metadata language. */
import { type Clock, PLAIN_CLOCK, type Schema, type TypeId } from '../schema';
import { makeClock, type SchemaBuilder } from './schemaBuilder';
import { withRoles } from './tsdlRoles';
import { Attributes, Tokens } from './tsdlTokens';
import { TypeParser } from './tsdlTypes';

const BLOCKS = new Set(['trace', 'env', 'clock', 'stream', 'event', 'callsite']);
const DECLARATIONS = new Set(['struct', 'enum', 'variant']);
const NEXT_BLOCK = /^(?:event|stream)\s*\{/gm;
const MOST_DAMAGE = 100;

interface Block {
  values: Attributes;
  types: Map<string, TypeId>;
}

class TsdlParser {
  private readonly tokens: Tokens;
  private readonly types: TypeParser;
  private readonly clocks = new Map<string, Clock>();
  private readonly streams: Block[] = [];
  private trace?: Block;

  constructor(
    text: string,
    private readonly schema: SchemaBuilder,
  ) {
    this.tokens = new Tokens(text);
    this.types = new TypeParser(this.tokens, schema);
  }

  /** A damaged event class is skipped. Any other declaration may be needed to read all events rightly. */
  parse(): void {
    const { tokens, schema } = this;
    while (tokens.token !== '') {
      const { token, end } = tokens;
      try {
        this.statement();
      } catch (error) {
        const line = tokens.text.slice(0, tokens.start).split('\n').length;
        const cause = `line ${line}: ${(error as Error).message}`;
        const isSpare = token === 'event' || (tokens.token === '' && schema.events.size > 0);
        if (!isSpare || schema.damage.push(cause) > MOST_DAMAGE) throw new Error(cause);
        NEXT_BLOCK.lastIndex = end;
        tokens.seek(NEXT_BLOCK.exec(tokens.text)?.index ?? tokens.text.length);
      }
    }
  }

  finish(packetsAreBigEndian?: boolean): Schema {
    const { schema, trace, clocks } = this;
    if (!trace) throw new Error('it has no trace block, so it may be cut off');
    schema.packetHeader = withRoles(schema, 'packetHeader', trace.types.get('packet.header'));
    schema.uuid = /^[\da-f]{32}$/.exec(trace.values.keyword('uuid').replaceAll('-', ''))?.[0];
    const onlyClock = clocks.size === 1 ? [...clocks.values()][0] : PLAIN_CLOCK;
    for (const { values, types } of this.streams) {
      const id = values.number('id', 0);
      const mapped: string[] = [];
      const header = withRoles(schema, 'header', types.get('event.header'), mapped);
      const packetContext = withRoles(schema, 'packetContext', types.get('packet.context'), mapped);
      const clock = clocks.get(mapped[0]) ?? onlyClock;
      schema.addStream({ id, clock, header, packetContext, commonContext: types.get('event.context') });
    }
    if (schema.streams.size === 0 && schema.events.size > 0) schema.addStream({ id: 0, clock: onlyClock });
    // An event need not name the only stream.
    const [only] = schema.streams.keys();
    if (schema.streams.size === 1 && !schema.events.has(only)) schema.events.set(only, schema.events.get(0) ?? []);
    const bigEndian = trace.values.isBigEndian() ?? packetsAreBigEndian;
    if (bigEndian === undefined) throw new Error('its trace block gives no byte order');
    return schema.finish(1, bigEndian);
  }

  private statement(): void {
    const { tokens, types } = this;
    if (BLOCKS.has(tokens.token)) this.define(tokens.next(), this.block());
    else if (!types.alias()) {
      do types.type();
      while (DECLARATIONS.has(tokens.token));
    }
    tokens.expect(';');
  }

  private block(): Block {
    const { tokens, types } = this;
    const block: Block = { values: new Attributes(), types: new Map() };
    types.block(() => {
      if (DECLARATIONS.has(tokens.token)) return void types.type();
      const key = tokens.path();
      if (tokens.accept(':=')) return void block.types.set(key, types.type());
      tokens.expect('=');
      block.values.set(key, tokens.value());
    });
    return block;
  }

  private define(kind: string, block: Block): void {
    const { schema } = this;
    const { values, types } = block;
    if (kind === 'event') {
      const id = values.number('id', 0);
      const name = `${values.get('name') ?? `event ${id}`}`;
      const event = { id, name, context: types.get('context'), payload: types.get('fields') };
      schema.addEvent(values.number('stream_id', 0), event);
    } else if (kind === 'clock') {
      const [seconds, cycles] = [values.integer('offset_s', 0n), values.integer('offset', 0n)];
      const hertz = values.integer('freq', PLAIN_CLOCK.hertz);
      this.clocks.set(`${values.get('name')}`, makeClock(hertz, seconds, cycles, values.keyword('uuid') || undefined));
    } else if (kind === 'env') {
      for (const [key, value] of values) schema.env.set(key, typeof value === 'bigint' ? Number(value) : value);
    } else if (kind === 'stream') this.streams.push(block);
    else if (kind === 'trace') this.trace = block;
  }
}

export function parseTsdl(text: string, schema: SchemaBuilder, packetsAreBigEndian?: boolean): Schema {
  const parser = new TsdlParser(text, schema);
  parser.parse();
  return parser.finish(packetsAreBigEndian);
}
