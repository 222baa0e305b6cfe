/** Reads a trace's metadata, and the first packet header of each of its files. */
import { readStart } from '../../../io/pieces';
import type { Source } from '../../../io/source';
import { splitPath } from '../../../io/text';
import { FaultLog } from '../../../model/diagnostics';
import { NONE } from '../../../model/trace';
import { type StreamDecoders, TraceDecoders } from '../decode/decoders';
import { NO_FIELDS, NO_TEXTS, PacketHead } from '../decode/packetHead';
import { CLOCK, PACKET_CPU, STREAM_ID, UUID_AT } from '../decode/runtime';
import { FOREIGN_FILE, NO_TIMES } from '../faults';
import { hex } from '../magic';
import { readSchema } from '../metadata/readSchema';
import type { Schema } from '../schema';
import { idOf } from '../systemEvents';
import { isPlainText, type TraceFiles } from '../traceFiles';
import { viewOf } from './fileWindow';

const LONG_HEAD_BYTES = 1 << 20;

export interface StreamFile {
  source: Source;
  index?: Source;
  /** For messages. */
  name: string;
  /** Undefined if its first packet is damaged. */
  stream?: StreamDecoders;
  /** Files of one host that have the same key continue each other. */
  key?: string;
  cpu: number;
  /** From the clock's origin, and rounded to a float64. NaN if it is not known. */
  startNs: number;
}

export interface OpenTrace {
  folder: string;
  schema: Schema;
  decoders: TraceDecoders;
  files: StreamFile[];
  faults: FaultLog;
}

/** The first packet's begin, or else the first event's time. NaN if `bytes` has neither. */
function firstTime(head: PacketHead, bytes: Uint8Array): number {
  for (let at = 0; at < bytes.length && head.read(viewOf(bytes, at)) === 'whole'; at += head.bytes) {
    const { stream, scale, words } = head;
    const start = Math.ceil(head.end / stream.eventAlign) * stream.eventAlign;
    const end = Math.min(8 * (bytes.length - at), head.contentBits);
    if (
      stream.context.roles.has('time') ||
      stream.header.decode(viewOf(bytes, at), start, end, NO_FIELDS, NO_TEXTS) >= 0
    )
      return scale.ns(words, CLOCK);
  }
  return Number.NaN;
}

async function startOf(source: Source, head: PacketHead): Promise<number> {
  const startNs = firstTime(head, source.head);
  return Number.isNaN(startNs) ? firstTime(head, await readStart(source, LONG_HEAD_BYTES)) : startNs;
}

/** Reads a file's first packet header into `head`, and gives the bytes that hold it. */
export async function readFirstHead(source: Source, head: PacketHead): Promise<Uint8Array | undefined> {
  const state = head.read(viewOf(source.head));
  if (state !== 'cut') return state === 'whole' ? source.head : undefined;
  const more = await readStart(source, LONG_HEAD_BYTES);
  return head.read(viewOf(more)) === 'whole' ? more : undefined;
}

/** Paths in messages start after `root`. It throws a sentence if the metadata is of no use. */
export async function openTrace({ folder, metadata, streams, indexes }: TraceFiles, root: string): Promise<OpenTrace> {
  const faults = new FaultLog();
  const nameOf = ({ path }: Source) => path.slice(root.length).replace(/^\//, '');
  const schema = await readSchema(metadata, nameOf(metadata), faults);
  let decoders: TraceDecoders;
  try {
    decoders = new TraceDecoders(schema);
  } catch (cause) {
    throw new Error(`${metadata.path} declares a header that cannot be read: ${(cause as Error).message}.`, { cause });
  }

  const files: StreamFile[] = [];
  for (const source of streams) {
    const name = nameOf(source);
    const head = new PacketHead(decoders, 0n);
    const bytes = await readFirstHead(source, head);
    const { stream, registers } = head;
    const uuid = bytes && registers[UUID_AT] >= 0 && hex(bytes.subarray(registers[UUID_AT], registers[UUID_AT] + 16));
    if (isPlainText(source)) faults.report(FOREIGN_FILE, { file: name });
    else if (uuid && schema.uuid && uuid !== schema.uuid)
      faults.report(FOREIGN_FILE, { file: name, detail: "it has another trace's UUID" });
    else if (!bytes) files.push({ source, name, cpu: NONE, startNs: Number.NaN });
    else {
      if (!stream.hasTimes) faults.report(NO_TIMES, { file: name });
      const [id, cpu] = [registers[STREAM_ID], idOf(registers[PACKET_CPU])];
      const key =
        stream.packetsStandAlone && id >= 0 ? `${schema.uuid ?? folder} ${stream.type.id} ${id} ${cpu}` : undefined;
      const index = indexes.get(splitPath(source.path).name);
      const startNs = stream.hasTimes ? await startOf(source, head) : Number.NaN;
      files.push({ source, index, name, stream, key, cpu, startNs });
    }
  }
  return { folder, schema, decoders, files, faults };
}
