/** Compiles the headers of packets and events, whose fields go to registers by their roles. */
import type { IntegerType, Role, Scope, TypeId } from '../schema';
import { Code, type Js, js } from './code';
import type { Integer } from './integers';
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

/** What `tick` does, spelled out for the usual sizes, since every event needs it. */
function setClock({ bits, variable }: IntegerType, { high, low }: Integer, size: Js, old: Js): Js {
  const [upper, lower] = [js`w[${runtime.CLOCK}]`, js`w[${runtime.CLOCK + 1}]`];
  if (variable || (bits > 32 && bits < 64)) return js`tick(w,${high},${low},${size});`;
  if (bits === 64) return js`${upper}=${high};${lower}=${low};`;
  return js`${old}=${lower}|0;${lower}=${old}+((${low}|0)-${old}&${(2 ** bits - 1) | 0});if(${lower}<${old}>>>0)${upper}++;`;
}

/** It throws a phrase if the type cannot be decoded. */
export function compileHeader(kit: Toolkit, scope: Scope, id: TypeId | undefined, outer?: Header): Header {
  // The caller aligns the start, since it needs to know where that is.
  const code = new Code(scope === 'packetContext' || id === undefined ? 1 : kit.typeOf(id).align);
  const references = new References(outer?.references);
  const roles: Header['roles'] = new Map();
  new Walker(kit, code, references, {
    wantsArrays: false,
    integer({ name }, type, read, bits) {
      const { value, high, low } = read;
      if (scope === 'packetContext' && name === 'cpu_id') code.emit(js`r[${runtime.PACKET_CPU}]=${value};`);
      for (const role of type.roles ?? []) {
        roles.set(role, type);
        const register = REGISTERS[role];
        if (role === 'time') code.emit(setClock(type, read, bits, code.variable()));
        else if (role === 'endTime') code.emit(js`w[${runtime.END_CLOCK}]=${high};w[${runtime.END_CLOCK + 1}]=${low};`);
        else if (register !== undefined) code.emit(js`r[${register}]=${role === 'magic' ? low : value};`);
        if (role !== 'eventClass') continue;
        const isNarrow = !type.signed && 2 ** type.bits <= runtime.SMALL_IDS;
        const isSmall = isNarrow ? js`true` : js`${high}===0&&${low}<${runtime.SMALL_IDS}`;
        code.emit(js`w[${runtime.SMALL_ID}]=${isSmall}?${low}|0:${runtime.SMALL_IDS};`);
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
