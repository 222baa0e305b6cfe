/** Cuts streams into parts, and works out what each needs to know of the packets before it. */
import { FaultLog } from '../../../model/diagnostics';
import type { Part } from '../../reader';
import type { StreamDecoders, TraceDecoders } from '../decode/decoders';
import { type Decoder, DecoderCache, EventCursor } from '../decode/eventCursor';
import { compileEvent } from '../decode/events';
import { NO_TEXTS, PacketHead } from '../decode/packetHead';
import { CLOCK_FALLS_BACK, PACKET_REPEATED } from '../faults';
import type { CtfPart, PacketLoss } from '../part';
import type { Role } from '../schema';
import { type FileWindow, viewOf, windowOn } from './fileWindow';
import { readFirstHead, type StreamFile } from './openTrace';
import { readIndex } from './packetIndex';
import { hop, type Packet, type Report } from './packets';

export interface PlannedFile extends StreamFile {
  trace: number;
  decoders: TraceDecoders;
}

/** From the index if there is a sound one. */
export async function* packetsOf(
  file: StreamFile,
  window: FileWindow,
  head: PacketHead,
  report: Report,
): AsyncIterable<Packet[]> {
  const { index, stream, source } = file;
  const { size } = window;
  const isIndexed = index && size && stream?.packetsStandAlone && (await readFirstHead(source, head));
  const indexed = isIndexed && (await readIndex(index, size, head));
  if (indexed) yield indexed;
  else yield* hop(window, head, report);
}

/** How far a counter has gone. One that wraps is taken to have gone the shorter way, and a step back counts as none. */
function stepOf(before: number, now: number, stream: StreamDecoders, role: Role): number {
  if (now >= before) return now - before;
  const period = 2 ** (stream.context.roles.get(role)?.bits ?? 64);
  const step = now - before + period;
  return step < period / 2 || period < 2 ** 32 ? step || 0 : 0;
}

const STREAM_START = { discarded: 0, sequence: 0, endNs: Number.NaN };

const skippers = new WeakMap<StreamDecoders, DecoderCache<Decoder>>();

function skipperOf(stream: StreamDecoders): DecoderCache<Decoder> {
  const skipper =
    skippers.get(stream) ??
    new DecoderCache(stream, (event) => ({
      ...compileEvent(stream.kit, stream.type, stream.header, event, 'none', () => {}),
      values: new Float64Array(),
    }));
  skippers.set(stream, skipper);
  return skipper;
}

/** Cuts the files of one stream, in order. */
export class StreamCutter {
  private last?: Packet;
  private shiftNs = 0;
  private faults = new FaultLog();

  constructor(
    private readonly source: Pick<CtfPart, 'host' | 'stream'>,
    private readonly baseNs: bigint,
    private readonly partBytes: number,
  ) {}

  async *cut(file: PlannedFile): AsyncIterable<Part<CtfPart>> {
    const window = windowOn(file.source);
    const head = new PacketHead(file.decoders, this.baseNs);
    const report: Report = (fault, byte, detail) => this.faults.report(fault, { file: file.name, byte, detail });
    const { size } = window;
    const target = size ? size / Math.max(1, Math.round(size / this.partBytes)) : this.partBytes;
    let label: CtfPart | undefined;
    let end = 0;
    async function* finish(): AsyncIterable<Part<CtfPart>> {
      if (label) yield { piece: await window.piece(label.offset, end), label };
      label = undefined;
    }

    let isFirst = true;
    let standsAlone = true;
    for await (const batch of packetsOf(file, window, head, report)) {
      if (batch.length === 0) yield* finish();
      const { stream } = head;
      for (const packet of batch) {
        const { last } = this;
        if (isFirst && last && packet.beginNs <= last.beginNs && packet.sequence <= last.sequence) {
          report(PACKET_REPEATED, packet.offset);
          continue;
        }
        standsAlone &&= !Number.isNaN(packet.beginNs);
        const loss = this.lossBefore(packet, stream);
        if (label && last && standsAlone) {
          const falls = packet.beginNs < last.beginNs;
          if (falls) await this.shiftPast(last, packet, window, file, report);
          if (falls || Math.floor(label.offset / target) < Math.floor(packet.offset / target)) {
            yield* finish();
            window.release(packet.offset);
          }
        }
        label ??= this.startLabel(file, packet.offset);
        if (loss) label.losses.push({ ...loss, packet: label.packets.length / 2 });
        label.packets.push(packet.offset - label.offset, packet.size);
        end = packet.offset + packet.size;
        this.last = packet;
        isFirst = false;
      }
    }
    yield* finish();
    label = this.startLabel(file, end);
    if (label.faults.length > 0) yield { piece: { offset: end, content: new Uint8Array(), storedBytes: 0 }, label };
  }

  private startLabel({ trace, name }: PlannedFile, offset: number): CtfPart {
    const faults = this.faults.tallies();
    this.faults = new FaultLog();
    return { ...this.source, trace, file: name, offset, packets: [], losses: [], faults, shiftNs: this.shiftNs };
  }

  /** A recording that starts in the middle of a stream does not answer for what was lost before. */
  private lossBefore(packet: Packet, stream: StreamDecoders): Omit<PacketLoss, 'packet'> | undefined {
    const last = this.last ?? (packet.sequence === 0 ? STREAM_START : packet);
    const events = stepOf(last.discarded, packet.discarded, stream, 'discarded');
    const packets = Math.max(0, stepOf(last.sequence, packet.sequence, stream, 'sequence') - 1);
    return events + packets > 0 ? { events, packets, sinceNs: last.endNs + this.shiftNs } : undefined;
  }

  /** The clock fell back in `last` or just after it. Only its events say by how much. */
  private async shiftPast(last: Packet, next: Packet, window: FileWindow, file: PlannedFile, report: Report) {
    const view = viewOf((await window.look(last.offset, last.size, last.size)).subarray(0, last.size));
    const head = new PacketHead(file.decoders, this.baseNs);
    if (head.read(view) !== 'whole') return;
    const cursor = new EventCursor(head, skipperOf(head.stream), NO_TEXTS);
    cursor.shiftNs = this.shiftNs;
    cursor.open(view);
    while (cursor.next());
    // A packet without events says when it was, unless its time is wild.
    const lastNs = cursor.ns > -Infinity ? cursor.ns : last.beginNs + this.shiftNs;
    const shiftNs = Math.max(cursor.shiftNs, lastNs - next.beginNs);
    if (!(shiftNs < 2 ** 52)) return;
    if (cursor.falls === 0) report(CLOCK_FALLS_BACK, next.offset);
    this.shiftNs = shiftNs;
  }
}
