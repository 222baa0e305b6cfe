/** Lists a file's packets by hopping from header to header. */
import { CHUNK_BYTES } from '../../../io/bytes';
import type { Fault } from '../../../model/diagnostics';
import type { PacketHead } from '../decode/packetHead';
import { DISCARDED, SEQUENCE } from '../decode/runtime';
import { amount, FOREIGN_FILE, PACKET_DAMAGED, STREAM_CUT_OFF, ZERO_PADDING } from '../faults';
import { magicOrder, PACKET_MAGIC } from '../magic';
import { type FileWindow, viewOf } from './fileWindow';

const PROBE_BYTES = 512;
const MOST_HEAD_BYTES = 1 << 20;

/** What it does not say is NaN. */
export interface Packet {
  offset: number;
  /** As far as the file has it. */
  size: number;
  beginNs: number;
  endNs: number;
  discarded: number;
  sequence: number;
}

export type Report = (fault: Fault, byte: number, detail?: string) => void;

export function packetAt(offset: number, head: PacketHead): Packet {
  const { bytes, beginNs, endNs, registers } = head;
  return { offset, size: bytes, beginNs, endNs, discarded: registers[DISCARDED], sequence: registers[SEQUENCE] };
}

/** The next magic number after `start` that opens a sound header, or else the end of the file. */
async function skipDamage(window: FileWindow, head: PacketHead, start: number, release: boolean) {
  const hasMagic = head.trace.packetHeader.roles.has('magic');
  let isZeros = true;
  for (let offset = start; ; ) {
    const bytes = await window.look(offset, 2 * PROBE_BYTES, CHUNK_BYTES);
    const isLast = bytes.length < 2 * PROBE_BYTES;
    const searched = isLast ? bytes.length : bytes.length - PROBE_BYTES;
    for (let at = 0; at < searched; at++) {
      const isCandidate = bytes[at] === 0xc1 && hasMagic && offset + at > start && magicOrder(bytes, PACKET_MAGIC, at);
      if (isCandidate && head.read(viewOf(bytes, at)) === 'whole') return { end: offset + at, isZeros, isLast: false };
      if (bytes[at] !== 0) isZeros = false;
    }
    offset += searched;
    if (isLast) return { end: offset, isZeros, isLast };
    if (release) window.release(offset);
  }
}

/** Gives packets in batches. An empty one tells that damage follows, and that no earlier byte will be looked at. */
export async function* hop(window: FileWindow, head: PacketHead, report: Report): AsyncIterable<Packet[]> {
  let [least, wanted] = [PROBE_BYTES, PROBE_BYTES];
  let standsAlone = true;
  for (let offset = 0; ; ) {
    const start = offset;
    const bytes = await window.look(start, least, wanted);
    if (bytes.length === 0) return;
    const batch: Packet[] = [];
    let state = head.read(viewOf(bytes));
    while (state === 'whole') {
      batch.push(packetAt(offset, head));
      standsAlone &&= head.stream.packetsStandAlone;
      offset += head.bytes;
      if (offset >= start + bytes.length) break;
      state = head.read(viewOf(bytes, offset - start));
    }
    const last = batch.at(-1);
    if (last) {
      wanted = last.size < window.readCostBytes ? CHUNK_BYTES : PROBE_BYTES;
      offset = await window.reach(offset);
      last.size = offset - last.offset;
      yield batch;
    } else if (state === 'cut' && bytes.length >= least && least < MOST_HEAD_BYTES) least *= 8;
    else {
      const isCut = state === 'cut' && bytes.length < least;
      if (standsAlone) yield [];
      const { end, isZeros, isLast } = await skipDamage(window, head, start, standsAlone);
      const size = amount(end - start, 'byte');
      if (isZeros) report(ZERO_PADDING, start, size);
      else if (isCut && isLast) report(STREAM_CUT_OFF, start, `${size} of a packet's header dropped`);
      else report(start === 0 && isLast ? FOREIGN_FILE : PACKET_DAMAGED, start, size);
      offset = end;
    }
  }
}
