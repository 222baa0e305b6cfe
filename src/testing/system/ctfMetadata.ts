/** CTF 1.8 metadata laid out as LTTng's kernel tracer lays it out. */
import { EVENT_TYPES, type EventType, type FieldKind } from './kernelEvents';

export const TRACE_UUID = Uint8Array.from({ length: 16 }, (_, i) => (0x5b + 0x3d * i) & 0xff);

/** The clock's value at time 0 of a recording, and the epoch time at which it was 0. */
export const CLOCK_START_NS = 86_400e9;
export const CLOCK_OFFSET_NS = 1_700_000_000_123_456_789n;

export interface MetadataOptions {
  header: 'compact' | 'large';
  /** System calls go to a second channel. */
  callChannel: boolean;
  /** Classes that are declared and never occur. */
  unusedClasses: number;
  hostname: string;
}

const PACKET_BYTES = 4096;
const HEADER_BYTES = 37;

export const channelOf = ({ name }: EventType, { callChannel }: MetadataOptions): number =>
  callChannel && name.startsWith('syscall_') ? 1 : 0;

/** The classes in use are spread among the others. */
export const idOf = ({ index }: EventType, { unusedClasses }: MetadataOptions): number =>
  index + Math.floor((index * unusedClasses) / EVENT_TYPES.length);

const integer = (size: number, signed = 0, base = 10, encoding = 'none'): string =>
  `integer { size = ${size}; align = 8; signed = ${signed}; encoding = ${encoding}; base = ${base}; }`;

function declaration(name: string, kind: FieldKind): string {
  if (kind === 'string') return `string _${name};`;
  if (kind === 'comm') return `${integer(8, 0, 10, 'UTF8')} _${name}[16];`;
  if (kind === 'tids') return `${integer(8)} __${name}_length;\n\t\t${integer(32)} _${name}[ __${name}_length ];`;
  if (kind === 'hex' || kind === 'heap' || kind === 'code') return `${integer(64, 0, 16)} _${name};`;
  return `${integer(Number(kind.slice(1)), kind[0] === 's' ? 1 : 0)} _${name};`;
}

const eventClass = (name: string, id: number, channel: number, fields: EventType['fields']): string => `event {
	name = "${name}";
	id = ${id};
	stream_id = ${channel};
	fields := struct {
${fields.map(({ name, kind }) => `\t\t${declaration(name, kind)}\n`).join('')}	};
};
`;

const clockType = (size: number): string => `typealias integer {
	size = ${size}; align = ${size % 8 ? 1 : 8}; signed = false;
	map = clock.monotonic.value;
} := uint${size}_clock_monotonic_t;
`;

const eventHeader = (name: string, idBits: number, timeBits: number): string => `struct event_header_${name} {
	enum : uint${idBits}_t { compact = 0 ... ${2 ** idBits - 2}, extended = ${2 ** idBits - 1} } id;
	variant <id> {
		struct { uint${timeBits}_clock_monotonic_t timestamp; } compact;
		struct { uint32_t id; uint64_clock_monotonic_t timestamp; } extended;
	} v;
} align(8);
`;

function metadataText(options: MetadataOptions): string {
  const hex = Array.from(TRACE_UUID, (byte) => byte.toString(16).padStart(2, '0')).join('');
  const used = new Map(EVENT_TYPES.map((type) => [idOf(type, options), type]));
  const classes = Array.from({ length: EVENT_TYPES.length + options.unusedClasses }, (_, id) => {
    const type = used.get(id);
    if (type) return eventClass(type.name, id, channelOf(type, options), type.fields);
    // As in a real kernel, most are system calls.
    const name = id % 3 === 0 ? `ext4_unused_${id}` : `syscall_${id % 3 === 1 ? 'entry' : 'exit'}_unused_${id}`;
    const { fields } = EVENT_TYPES[id % EVENT_TYPES.length];
    return eventClass(name, id, 0, id % 3 === 2 ? [{ name: 'ret', kind: 's64' }] : fields);
  });
  const stream = (id: number): string => `stream {
	id = ${id};
	event.header := struct event_header_${options.header};
	packet.context := struct packet_context;
};
`;
  return [
    '/* CTF 1.8 */\n',
    ...[5, 8, 16, 32, 64].map(
      (size) => `typealias integer { size = ${size}; align = ${size % 8 ? 1 : 8}; signed = false; } := uint${size}_t;`,
    ),
    `typealias integer { size = 64; align = 8; signed = false; } := unsigned long;

trace {
	major = 1;
	minor = 8;
	uuid = "${hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')}";
	byte_order = le;
	packet.header := struct { uint32_t magic; uint8_t uuid[16]; uint32_t stream_id; uint64_t stream_instance_id; };
};

env {
	hostname = "${options.hostname}";
	domain = "kernel";
	sysname = "Linux";
	kernel_release = "4.15.0-simulated";
	tracer_name = "lttng-modules";
	tracer_major = 2;
	tracer_minor = 10;
	tracer_patchlevel = 11;
};

clock {
	name = "monotonic";
	freq = 1000000000;
	offset = ${CLOCK_OFFSET_NS};
};
`,
    ...[27, 32, 64].map(clockType),
    `struct packet_context {
	uint64_clock_monotonic_t timestamp_begin;
	uint64_clock_monotonic_t timestamp_end;
	uint64_t content_size;
	uint64_t packet_size;
	uint64_t packet_seq_num;
	unsigned long events_discarded;
	uint32_t cpu_id;
};
`,
    eventHeader('compact', 5, 27),
    eventHeader('large', 16, 32),
    ...(options.callChannel ? [0, 1] : [0]).map(stream),
    ...classes,
  ].join('\n');
}

export function packetizedMetadata(options: MetadataOptions): Uint8Array {
  const text = new TextEncoder().encode(metadataText(options));
  const room = PACKET_BYTES - HEADER_BYTES;
  const bytes = new Uint8Array(Math.ceil(text.length / room) * PACKET_BYTES);
  const view = new DataView(bytes.buffer);
  for (let at = 0, from = 0; from < text.length; at += PACKET_BYTES, from += room) {
    const piece = text.subarray(from, from + room);
    view.setUint32(at, 0x75d11d57, true);
    bytes.set(TRACE_UUID, at + 4);
    view.setUint32(at + 24, 8 * (HEADER_BYTES + piece.length), true);
    view.setUint32(at + 28, 8 * PACKET_BYTES, true);
    bytes.set([1, 8], at + 35);
    bytes.set(piece, at + HEADER_BYTES);
  }
  return bytes;
}
