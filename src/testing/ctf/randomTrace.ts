/** A CTF trace with random metadata, and the events that it holds. */
import { seededRandom } from '../random';
import { BitWriter } from './bitWriter';
import type { ListedEvent } from './listEvents';
import { Dice, randomStruct, ValueWriter } from './randomFields';
import { type IntegerShape, jsonOf, jsonSequence, type Shape, tsdlOf } from './shapes';

export interface RandomTrace {
  files: Record<string, Uint8Array>;
  /** By CPU, then in order. `end` is the byte after an event's last bit. */
  events: (ListedEvent & { end: number })[];
}

interface Design {
  version: number;
  bigEndian: boolean;
  hertz: bigint;
  offset: bigint;
  idBits: number;
  timeBits: number;
  hasBegin: boolean;
  context: Shape;
  classes: { id: number; name: string; payload: Shape }[];
}

const field = (bits: number, role?: string, align = 8): IntegerShape => ({ kind: 'integer', bits, align, role });
const struct = (members: [string, Shape][]): Shape => ({ kind: 'struct', align: 8, members });

function metadataOf({
  version,
  bigEndian,
  hertz,
  offset,
  idBits,
  timeBits,
  hasBegin,
  context,
  classes,
}: Design): string {
  const packetHeader = struct([['magic', field(32, 'packet-magic-number')]]);
  const begin: [string, Shape] = ['timestamp_begin', field(64, 'default-clock-timestamp')];
  const packetContext = struct([
    ['packet_size', field(32, 'packet-total-length')],
    ['content_size', field(32, 'packet-content-length')],
    ['cpu_id', field(8)],
    ...(hasBegin ? [begin] : []),
  ]);
  const header = struct([
    ['id', field(idBits, 'event-record-class-id', 1)],
    ['timestamp', field(timeBits, 'default-clock-timestamp', 1)],
  ]);
  if (version === 1) {
    return `/* CTF 1.8 */
      trace { major = 1; minor = 8; byte_order = ${bigEndian ? 'be' : 'le'}; packet.header := ${tsdlOf(packetHeader)}; };
      clock { name = main; freq = ${hertz}; offset = ${offset}; };
      stream { packet.context := ${tsdlOf(packetContext)}; event.header := ${tsdlOf(header)}; event.context := ${tsdlOf(context)}; };
${classes.map(({ id, name, payload }) => `event { id = ${id}; name = "${name}"; fields := ${tsdlOf(payload)}; };\n`).join('')}`;
  }
  const json = (shape: Shape) => jsonOf(shape, bigEndian);
  return jsonSequence([
    { type: 'trace-class', 'packet-header-field-class': json(packetHeader) },
    { type: 'clock-class', id: 'main', frequency: hertz, 'offset-from-origin': { cycles: offset } },
    {
      type: 'data-stream-class',
      'default-clock-class-id': 'main',
      'packet-context-field-class': json(packetContext),
      'event-record-header-field-class': json(header),
      'event-record-common-context-field-class': json(context),
    },
    ...classes.map(({ id, name, payload }) => ({
      type: 'event-record-class',
      id,
      name,
      'payload-field-class': json(payload),
    })),
  ]);
}

/** Metadata in packets that hold `size` bytes of it each. */
export function packetized(text: string, size: number, bigEndian: boolean, version = 1): Uint8Array {
  const bytes = new TextEncoder().encode(text);
  const out = new BitWriter(bigEndian);
  for (let at = 0; at < bytes.length; at += size) {
    const content = bytes.subarray(at, at + size);
    out.integer(0x75d11d57, 32).raw(new Uint8Array(20));
    out.integer(8 * (37 + content.length), 32).integer(8 * (40 + content.length), 32);
    out.raw([0, 0, 0, version, version === 1 ? 8 : 0, ...content, 0, 0, 0]);
  }
  return out.finish();
}

function writeStream(dice: Dice, design: Design, cpu: number, events: RandomTrace['events']): Uint8Array {
  const { hertz, offset, idBits, timeBits, hasBegin } = design;
  const bytes: number[] = [];
  // Just short of where the clock's halves carry, and of where a float64 ends.
  let clock = hasBegin || timeBits === 64 ? (1n << 60n) - 5000n : 0n;
  for (let packets = 1 + dice.below(5); packets > 0; packets--) {
    const out = new BitWriter(design.bigEndian).integer(0xc1fc1fc1, 32).integer(0, 64).integer(cpu, 8);
    if (hasBegin) out.integer(clock, 64);
    for (let left = dice.below(6); left > 0; left--) {
      const { id, name, payload } = dice.pick(...design.classes);
      clock += BigInt(dice.pick(0, dice.below(2 ** Math.min(timeBits, 35))));
      const start = bytes.length + out.align(8).position / 8;
      out.integer(id, idBits).integer(clock, timeBits);
      const values = new ValueWriter(dice, out);
      values.write(design.context, '');
      values.write(payload, '');
      const ns = ((offset + clock) * 1_000_000_000n) / hertz;
      events.push({
        cpu,
        offset: start,
        ns,
        name,
        fields: values.fields,
        end: bytes.length + Math.ceil(out.position / 8),
      });
    }
    out.patch(64, out.position, 32);
    out.align(dice.pick(8, 512));
    out.patch(32, out.position, 32);
    for (const byte of out.finish()) bytes.push(byte);
  }
  return Uint8Array.from(bytes);
}

export function randomTrace(seed: number): RandomTrace {
  const dice = new Dice(seededRandom(seed));
  const version = dice.pick(1, 2);
  const idBits = dice.pick(3, 5, 16, 32);
  const design: Design = {
    version,
    bigEndian: dice.pick(true, false),
    hertz: dice.pick(1_000_000_000n, 1_000_000_000n, 2_500_000_000n, 125_000_000n),
    offset: dice.pick(0n, 1_700_000_000_123_456_789n),
    idBits,
    timeBits: dice.pick(11, 27, 32, 34, 48, 64),
    hasBegin: dice.below(4) > 0,
    context: randomStruct(dice, version, 'c', 2),
    classes: [0, 2, 2 ** idBits - 1].map((id) => ({
      id,
      name: `class ${id}`,
      payload: randomStruct(dice, version, 'p'),
    })),
  };
  const text = metadataOf(design);
  const metadata = dice.below(3) ? new TextEncoder().encode(text) : packetized(text, 200, design.bigEndian, version);
  const trace: RandomTrace = { files: { 'run/metadata': metadata }, events: [] };
  for (let cpu = 0; cpu < 2; cpu++) trace.files[`run/stream_${cpu}`] = writeStream(dice, design, cpu, trace.events);
  return trace;
}
