/** CTF 2's metadata: a sequence of JSON fragments. */
import { hex } from '../magic';
import { type Clock, PLAIN_CLOCK, type Schema } from '../schema';
import { JsonObject, parseLosslessly } from './jsonObject';
import { FieldClassParser } from './jsonTypes';
import { makeClock, type SchemaBuilder } from './schemaBuilder';

function readPreamble(given: JsonObject, schema: SchemaBuilder): void {
  if (given.get('type') !== 'preamble') throw new Error('it is not the preamble');
  const version = given.number('version');
  if (version !== 2) throw new Error(`it is of CTF ${version}, and Strobe reads CTF 1.8 and 2`);
  const extensions = given.object('extensions');
  const needed = extensions.keys().find((space) => extensions.object(space).keys().length > 0);
  if (needed !== undefined) throw new Error(`it needs an extension from ${needed.slice(0, 80)}, which Strobe lacks`);
  const bytes = given.list('uuid').map(Number);
  if (bytes.length === 16) schema.uuid = hex(bytes);
}

export function parseJson(text: string, schema: SchemaBuilder): Schema {
  const types = new FieldClassParser(schema);
  const clocks = new Map<string, Clock>();

  function define(given: JsonObject): void {
    const kind = given.text('type');
    if (kind === 'event-record-class') {
      const id = given.number('id', 0);
      schema.addEvent(given.number('data-stream-class-id', 0), {
        id,
        name: given.text('name', `event ${id}`),
        context: types.optional(given, 'specific-context-field-class'),
        payload: types.optional(given, 'payload-field-class'),
      });
    } else if (kind === 'field-class-alias') {
      types.aliases.set(given.text('name'), types.parse(given, 'field-class'));
    } else if (kind === 'trace-class') {
      const env = given.object('environment');
      for (const key of env.keys()) {
        const value = env.get(key);
        if (typeof value === 'string' || typeof value === 'number') schema.env.set(key, value);
      }
      schema.packetHeader = types.optional(given, 'packet-header-field-class');
    } else if (kind === 'clock-class') {
      const offset = given.object('offset-from-origin');
      const [seconds, cycles] = [offset.integer('seconds', 0), offset.integer('cycles', 0)];
      const uuid = given.text('uid', '') || undefined;
      clocks.set(given.text('id'), makeClock(given.integer('frequency'), seconds, cycles, uuid));
    } else if (kind === 'data-stream-class') {
      const id = given.number('id', 0);
      const clock = given.has('default-clock-class-id')
        ? clocks.get(given.text('default-clock-class-id'))
        : PLAIN_CLOCK;
      if (!clock) throw new Error('its clock is not declared');
      schema.addStream({
        id,
        clock,
        packetContext: types.optional(given, 'packet-context-field-class'),
        header: types.optional(given, 'event-record-header-field-class'),
        commonContext: types.optional(given, 'event-record-common-context-field-class'),
      });
    } else throw new Error(`${kind.slice(0, 80)} is not a fragment of CTF 2`);
  }

  const fragments = text.split('\x1e').filter((fragment) => fragment.trim() !== '');
  for (const [i, fragment] of fragments.entries()) {
    try {
      const given = new JsonObject(parseLosslessly(fragment), 'it');
      if (i === 0) readPreamble(given, schema);
      else define(given);
    } catch (error) {
      const notJson = i === fragments.length - 1 ? 'it is not whole JSON, so it may be cut off' : 'it is not JSON';
      const cause = `fragment ${i + 1}: ${error instanceof SyntaxError ? notJson : (error as Error).message}`;
      // Each fragment stands alone, so once a stream is declared there is something to read without this one.
      if (schema.streams.size === 0) throw new Error(cause);
      schema.damage.push(cause);
    }
  }
  return schema.finish(2, false);
}
