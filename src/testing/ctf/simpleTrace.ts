/** A trace shaped like LTTng's, whose classes of event follow from the events given. */
import { concat } from '../../io/bytes';
import { BitWriter } from './bitWriter';

/** A number is a signed 64-bit integer, and a bigint an unsigned one. */
export type Values = Record<string, number | bigint | string>;

export type SimpleEvent = [ns: number, name: string, payload?: Values, context?: Values];

export interface SimplePacket {
  events: SimpleEvent[];
  cpu?: number;
  /** By default the times of its first and last events. */
  begin?: number;
  end?: number;
  discarded?: number;
  /** By default its place in its file. */
  sequence?: number;
}

export interface SimpleOptions {
  folder?: string;
  env?: Values;
  /** One hexadecimal digit each, which fills the UUID of the trace and that of its clock. */
  uuid?: string;
  boot?: string;
  offsetSeconds?: number;
  index?: boolean;
}

export const PACKET_HEAD_BYTES = 84;

const typeOf = (value: Values[string]): string =>
  typeof value === 'string' ? 'string' : typeof value === 'number' ? 's64' : 'u64';

const structOf = (values: Values = {}): string =>
  `struct { ${Object.entries(values)
    .map(([name, value]) => `${typeOf(value)} _${name}; `)
    .join('')}}`;

const classOf = ([, name, payload, context]: SimpleEvent): string =>
  `name = ${JSON.stringify(name)}; context := ${structOf(context)}; fields := ${structOf(payload)};`;

function metadataOf(classes: string[], { env = {}, uuid = 'a', boot = 'b', offsetSeconds = 0 }: SimpleOptions): string {
  const dashed = (digit: string) => [8, 4, 4, 4, 12].map((length) => digit.repeat(length)).join('-');
  return `/* CTF 1.8 */
typealias integer { size = 8; } := u8;
typealias integer { size = 32; } := u32;
typealias integer { size = 64; } := u64;
typealias integer { size = 64; signed = true; } := s64;
trace {
  major = 1; minor = 8; byte_order = le; uuid = "${dashed(uuid)}";
  packet.header := struct { u32 magic; u8 uuid[16]; u32 stream_id; u64 stream_instance_id; };
};
env { ${Object.entries(env)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}; `)
    .join('')}};
clock { name = monotonic; uuid = "${dashed(boot)}"; offset_s = ${offsetSeconds}; };
typealias integer { size = 64; map = clock.monotonic.value; } := time;
stream {
  packet.context := struct {
    time timestamp_begin; time timestamp_end; u64 content_size; u64 packet_size;
    u64 packet_seq_num; u64 events_discarded; u32 cpu_id;
  };
  event.header := struct { u32 id; time timestamp; };
};
${classes.map((body, id) => `event { id = ${id}; ${body} };\n`).join('')}`;
}

/** File contents by path, for `readTrace`. `streams` has the packets of each file. */
export function simpleTrace(
  streams: Record<string, SimplePacket[]>,
  options: SimpleOptions = {},
): Record<string, Uint8Array> {
  const { folder = 'trace', uuid = 'a' } = options;
  const classes: string[] = [];
  const files: Record<string, Uint8Array> = {};
  for (const [name, packets] of Object.entries(streams)) {
    const index = new BitWriter(true).integer(0xc1f1dcc1, 32).integer(1, 32).integer(1, 32).integer(72, 32);
    let offset = 0;
    const written = packets.map(({ events, cpu = 0, discarded = 0, ...given }, place) => {
      const { begin = events[0][0], end = events.at(-1)?.[0] ?? begin, sequence = place } = given;
      const out = new BitWriter()
        .integer(0xc1fc1fc1, 32)
        .integer(BigInt(`0x${uuid.repeat(32)}`), 128)
        .integer(0, 32);
      for (const value of [cpu, begin, end, 0, 0, sequence, discarded]) out.integer(value, 64);
      out.integer(cpu, 32);
      for (const event of events) {
        if (!classes.includes(classOf(event))) classes.push(classOf(event));
        out.integer(classes.indexOf(classOf(event)), 32).integer(event[0], 64);
        for (const value of [event[3], event[2]].flatMap((values) => Object.values(values ?? {})))
          if (typeof value === 'string') out.text(value);
          else out.integer(value, 64);
      }
      const bits = out.position;
      out.patch(8 * 48, bits, 64);
      out.patch(8 * 56, bits, 64);
      for (const value of [offset, bits, bits, begin, end, discarded, 0, cpu, sequence]) index.integer(value, 64);
      offset += bits / 8;
      return out.finish();
    });
    files[`${folder}/${name}`] = concat(written);
    if (options.index) files[`${folder}/index/${name}.idx`] = index.finish();
  }
  return { ...files, [`${folder}/metadata`]: new TextEncoder().encode(metadataOf(classes, options)) };
}
