/** In CTF 1.8 a field's name gives it its meaning. Here those fields get the roles that CTF 2 spells out. */
import { type Member, MOST_DEPTH, type Role, type TypeId } from '../schema';
import type { SchemaBuilder } from './schemaBuilder';

const ROLES: Record<'packetHeader' | 'packetContext' | 'header', Map<string, Role>> = {
  packetHeader: new Map([
    ['magic', 'magic'],
    ['uuid', 'uuid'],
    ['stream_id', 'streamClass'],
    ['stream_instance_id', 'streamId'],
  ]),
  packetContext: new Map([
    ['packet_size', 'packetBits'],
    ['content_size', 'contentBits'],
    ['timestamp_begin', 'time'],
    ['timestamp_end', 'endTime'],
    ['events_discarded', 'discarded'],
    ['packet_seq_num', 'sequence'],
  ]),
  header: new Map([
    ['id', 'eventClass'],
    ['timestamp', 'time'],
  ]),
};

/** Copies a scope's type, with roles. The clocks that its times are mapped to are added to `clocks`. */
export function withRoles(
  schema: SchemaBuilder,
  scope: keyof typeof ROLES,
  root: TypeId | undefined,
  clocks: string[] = [],
): TypeId | undefined {
  const copies = new Map<TypeId, TypeId>();

  function copy(name: string, id: TypeId, depth: number): TypeId {
    if (depth > MOST_DEPTH) throw new Error(`types are nested deeper than the limit of ${MOST_DEPTH}`);
    const type = schema.types[id];
    const named = ROLES[scope].get(name.replace(/^_/, ''));
    if (type.kind === 'integer') {
      const role = named ?? (scope === 'header' && type.clock !== undefined ? 'time' : undefined);
      if (role === 'time' && type.clock !== undefined) clocks.push(type.clock);
      return role && role !== 'uuid' ? schema.add({ ...type, roles: [role] }) : id;
    }
    if (type.kind === 'array' && named === 'uuid' && type.length === 16) {
      const element = schema.types[type.element];
      const isBytes = element.kind === 'integer' && element.bits === 8 && element.align === 8;
      return isBytes ? schema.add({ kind: 'blob', align: 8, length: 16, roles: [named] }) : id;
    }
    if (copies.has(id)) return copies.get(id) as TypeId;
    if (type.kind === 'struct') {
      const members = type.members.map(([member, inner]): Member => [member, copy(member, inner, depth + 1)]);
      copies.set(id, schema.add({ ...type, members }));
    } else if (type.kind === 'variant') {
      const options = type.options.map((option) => ({ ...option, type: copy(option.name, option.type, depth + 1) }));
      copies.set(id, schema.add({ ...type, options }));
    }
    return copies.get(id) ?? id;
  }

  return root === undefined ? undefined : copy('', root, 0);
}
