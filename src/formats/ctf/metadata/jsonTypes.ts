import {
  type Bits,
  ENCODINGS,
  type IntegerType,
  type Member,
  MOST_DEPTH,
  type Range,
  type Reference,
  type Role,
  type Scope,
  type TypeId,
} from '../schema';
import { JsonObject } from './jsonObject';
import type { SchemaBuilder } from './schemaBuilder';

const ORIGINS = new Map<unknown, Scope>([
  ['packet-header', 'packetHeader'],
  ['packet-context', 'packetContext'],
  ['event-record-header', 'header'],
  ['event-record-common-context', 'commonContext'],
  ['event-record-specific-context', 'context'],
  ['event-record-payload', 'payload'],
]);

const ROLES = new Map<unknown, Role>([
  ['packet-magic-number', 'magic'],
  ['metadata-stream-uuid', 'uuid'],
  ['data-stream-class-id', 'streamClass'],
  ['data-stream-id', 'streamId'],
  ['packet-total-length', 'packetBits'],
  ['packet-content-length', 'contentBits'],
  ['default-clock-timestamp', 'time'],
  ['packet-end-default-clock-timestamp', 'endTime'],
  ['discarded-event-record-counter-snapshot', 'discarded'],
  ['packet-sequence-number', 'sequence'],
  ['event-record-class-id', 'eventClass'],
]);

const TRUE: Range = [1, `${2n ** 64n - 1n}`];

const rolesOf = (given: JsonObject): Role[] | undefined =>
  given.has('roles') ? given.list('roles').flatMap((role) => ROLES.get(role) ?? []) : undefined;

function referenceOf(given: JsonObject, key: string): Reference {
  const location = new JsonObject(given.get(key), key);
  const origin = ORIGINS.get(location.get('origin'));
  if (!origin && location.has('origin')) throw new Error(`${key} has an unknown origin`);
  const path: string[] = [];
  let up = 0;
  for (const item of location.list('path')) {
    if (item !== null) path.push(`${item}`);
    else if (path.pop() === undefined) up++;
  }
  return origin ? { origin, path } : { up, path };
}

function bitsOf(given: JsonObject): Bits {
  const order = given.text('byte-order');
  if (order !== 'big-endian' && order !== 'little-endian') throw new Error(`${order} is not a byte order`);
  const bigEndian = order === 'big-endian';
  const reversed = given.get('bit-order') === (bigEndian ? 'first-to-last' : 'last-to-first') || undefined;
  return { bits: given.number('length'), align: given.number('alignment', 1), bigEndian, reversed };
}

function integerOf(given: JsonObject, layout: Bits, signed: boolean): IntegerType {
  const base = ([2, 8, 16] as const).find((known) => known === given.get('preferred-display-base'));
  const mappings = given.object('mappings');
  const labels = mappings
    .keys()
    .flatMap((label) => mappings.ranges(label).map((range): [...Range, string] => [...range, label]));
  return { kind: 'integer', ...layout, signed, base, labels: labels[0] && labels, roles: rolesOf(given) };
}

/** A flag of one bit labels the value that has only that bit set. */
function flagLabels(flags: JsonObject): IntegerType['labels'] {
  return flags.keys().flatMap((flag) =>
    flags.ranges(flag).flatMap(([bit, last]): [...Range, string][] => {
      const value = 2 ** Number(bit);
      return bit === last && Number.isSafeInteger(value) ? [[value, value, flag]] : [];
    }),
  );
}

/** Parses CTF 2's field classes, and keeps their aliases. */
export class FieldClassParser {
  readonly aliases = new Map<string, TypeId>();

  constructor(private readonly schema: SchemaBuilder) {}

  optional(owner: JsonObject, key: string): TypeId | undefined {
    return owner.has(key) ? this.parse(owner, key) : undefined;
  }

  parse(owner: JsonObject, key: string, depth = 0): TypeId {
    if (depth > MOST_DEPTH) throw new Error(`field classes are nested deeper than the limit of ${MOST_DEPTH}`);
    const value = owner.get(key);
    if (typeof value !== 'string') return this.define(new JsonObject(value, key), depth + 1);
    const type = this.aliases.get(value);
    if (type === undefined) throw new Error(`the alias ${value.slice(0, 80)} is not declared`);
    return type;
  }

  private define(given: JsonObject, depth: number): TypeId {
    const { schema } = this;
    const type = given.text('type');
    const length = () =>
      type.startsWith('static') ? given.number('length') : referenceOf(given, 'length-field-location');
    const inner = (owner: JsonObject) => this.parse(owner, 'field-class', depth);
    const objects = (key: string) => given.list(key).map((item) => new JsonObject(item, `an item of ${key}`));
    switch (type) {
      case 'fixed-length-unsigned-integer':
      case 'fixed-length-signed-integer':
        return schema.integer(integerOf(given, bitsOf(given), type.includes('-signed')));
      case 'variable-length-unsigned-integer':
      case 'variable-length-signed-integer':
        return schema.add({ ...integerOf(given, { bits: 64, align: 8 }, type.includes('-signed')), variable: true });
      case 'fixed-length-boolean': {
        const labels: IntegerType['labels'] = [
          [0, 0, 'false'],
          [...TRUE, 'true'],
        ];
        return schema.integer({ kind: 'integer', ...bitsOf(given), signed: false, labels });
      }
      case 'fixed-length-bit-array':
      case 'fixed-length-bit-map': {
        const labels = given.has('flags') ? flagLabels(given.object('flags')) : undefined;
        return schema.integer({ kind: 'integer', ...bitsOf(given), signed: false, base: 16, labels });
      }
      case 'fixed-length-floating-point-number':
        return schema.float(bitsOf(given));
      case 'null-terminated-string':
      case 'static-length-string':
      case 'dynamic-length-string': {
        const name = given.text('encoding', 'utf-8');
        const encoding = (ENCODINGS as readonly string[]).indexOf(name);
        if (encoding < 0) throw new Error(`${name.slice(0, 80)} is not an encoding of CTF 2`);
        return schema.add({ kind: 'string', align: 8, encoding, length: type[0] === 'n' ? undefined : length() });
      }
      case 'static-length-blob':
      case 'dynamic-length-blob':
        return schema.add({ kind: 'blob', align: 8, length: length(), roles: rolesOf(given) });
      case 'static-length-array':
      case 'dynamic-length-array': {
        const element = this.parse(given, 'element-field-class', depth);
        return schema.array(element, length(), given.number('minimum-alignment', 1));
      }
      case 'structure': {
        const members = objects('member-classes').map((member): Member => [member.text('name'), inner(member)]);
        return schema.struct(members, given.number('minimum-alignment', 1));
      }
      case 'variant': {
        const options = objects('options').map((option, i) => ({
          name: option.text('name', `${i}`),
          type: inner(option),
          ranges: option.ranges('selector-field-ranges'),
        }));
        const selector = referenceOf(given, 'selector-field-location');
        return schema.add({ kind: 'variant', align: 1, selector, options });
      }
      case 'optional': {
        const ranges = given.has('selector-field-ranges') ? given.ranges('selector-field-ranges') : [TRUE];
        const options = [{ name: '', type: inner(given), ranges }];
        const selector = referenceOf(given, 'selector-field-location');
        return schema.add({ kind: 'variant', align: 1, selector, options, optional: true });
      }
      default:
        throw new Error(`${type.slice(0, 80)} is not a field class of CTF 2`);
    }
  }
}
