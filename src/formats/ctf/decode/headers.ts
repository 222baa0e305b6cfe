/** Compiles the headers of packets and events, whose fields go to registers by their roles. */
import type { IntegerType, Role, Scope, TypeId } from '../schema';
import { Code, js } from './code';
import { References } from './references';
import * as runtime from './runtime';
import { type Toolkit, Walker } from './walker';

const REGISTERS: Partial<Record<Role, number>> = {
  magic: runtime.MAGIC,
  streamClass: runtime.STREAM_CLASS,
  streamId: runtime.STREAM_ID,
  packetBits: runtime.PACKET_BITS,
  contentBits: runtime.CONTENT_BITS,
  discarded: runtime.DISCARDED,
  sequence: runtime.SEQUENCE,
  eventClass: runtime.EVENT_CLASS,
};

export interface Header {
  decode: runtime.Decode;
  references: References;
  /** The fields that it has. */
  roles: Map<Role, IntegerType>;
  /** Its end is a multiple of this. */
  endAlign: number;
}

/** It throws a phrase if the type cannot be decoded. */
export function compileHeader(kit: Toolkit, scope: Scope, id: TypeId | undefined, outer?: Header): Header {
  // The caller aligns the start, since it needs to know where that is.
  const code = new Code(scope === 'packetContext' || id === undefined ? 1 : kit.typeOf(id).align);
  const references = new References(outer?.references);
  const roles: Header['roles'] = new Map();
  new Walker(kit, code, references, {
    wantsArrays: false,
    integer({ name }, type, { value, high, low }, bits) {
      if (scope === 'packetContext' && name === 'cpu_id') code.emit(js`r[${runtime.PACKET_CPU}]=${value};`);
      for (const role of type.roles ?? []) {
        roles.set(role, type);
        const register = REGISTERS[role];
        if (role === 'time') code.emit(js`tick(r,${high}>>>0,${low},${bits});`);
        else if (role === 'endTime') code.emit(js`r[${runtime.END_CLOCK}]=${high};r[${runtime.END_CLOCK + 1}]=${low};`);
        else if (register) code.emit(js`r[${register}]=${role === 'magic' ? low : value};`);
      }
    },
    text(_field, type, _row, start) {
      if (type.kind === 'blob' && type.length === 16 && type.roles?.includes('uuid'))
        code.emit(js`r[${runtime.UUID_AT}]=${start};`);
    },
  }).scope(scope, id);
  const decode = kit.linker.link(code.finish());
  return { decode, references, roles, endAlign: code.known };
}
