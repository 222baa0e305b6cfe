/** In CTF 1.8 a field's name gives it its meaning. Here those fields get the roles that CTF 2 spells out. */
import { type Member, MOST_HEADER_FIELDS, type Role, type TypeId } from '../schema';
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
  let visits = 0;

  function copy(name: string, id: TypeId): TypeId {
    if (++visits > MOST_HEADER_FIELDS)
      throw new Error(`a header has more than the limit of ${MOST_HEADER_FIELDS} fields`);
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
    if (type.kind === 'struct') {
      const members = type.members.map(([member, inner]): Member => [member, copy(member, inner)]);
      return schema.add({ ...type, members });
    }
    if (type.kind === 'variant') {
      const options = type.options.map((option) => ({ ...option, type: copy(option.name, option.type) }));
      return schema.add({ ...type, options });
    }
    return id;
  }

  return root === undefined ? undefined : copy('', root);
}
