/** LTTng's `index/*.idx`, which lists a file's packets. */
import { MAX_WHOLE_BYTES } from '../../../io/limits';
import { readStart } from '../../../io/pieces';
import type { Source } from '../../../io/source';
import type { PacketHead } from '../decode/packetHead';
import { INDEX_MAGIC } from '../magic';
import { viewOf } from './fileWindow';
import { type Packet, packetAt } from './packets';

const HEADER_BYTES = 16;
/** Offsets in an entry, whose fields are all of 64 bits. */
const [OFFSET, PACKET_BITS, BEGIN, END, DISCARDED, LEAST_ENTRY_BYTES, SEQUENCE] = [0, 8, 24, 32, 40, 56, 64];

/**
 * The packets, if they tile the file, follow each other in time, and start with the one that `head` has just read.
 * Any other index is stale or damaged.
 */
export async function readIndex(index: Source, fileSize: number, head: PacketHead): Promise<Packet[] | undefined> {
  const first = packetAt(0, head);
  const view = viewOf(await readStart(index, Math.min(HEADER_BYTES + 2 * fileSize, MAX_WHOLE_BYTES)));
  if (view.byteLength < HEADER_BYTES || view.getUint32(0) !== INDEX_MAGIC || view.getUint32(4) !== 1) return undefined;
  const step = view.getUint32(12);
  const hasSequence = !Number.isNaN(first.sequence);
  if (step < (hasSequence ? SEQUENCE + 8 : LEAST_ENTRY_BYTES)) return undefined;
  const number = (at: number) => view.getUint32(at) * 2 ** 32 + view.getUint32(at + 4);
  const clock = new Uint32Array(2);
  function time(at: number): number {
    clock[0] = view.getUint32(at);
    clock[1] = view.getUint32(at + 4);
    return head.scale.ns(clock, 0);
  }

  const packets: Packet[] = [];
  let [offset, earlierNs] = [0, first.beginNs];
  for (let at = HEADER_BYTES; at + step <= view.byteLength; at += step) {
    const [size, beginNs] = [number(at + PACKET_BITS) / 8, time(at + BEGIN)];
    if (number(at + OFFSET) !== offset || size === 0 || !Number.isInteger(size) || !(beginNs >= earlierNs))
      return undefined;
    packets.push({
      offset,
      size,
      beginNs,
      endNs: number(at + END) === 0 ? Number.NaN : time(at + END),
      discarded: Number.isNaN(first.discarded) ? Number.NaN : number(at + DISCARDED),
      sequence: hasSequence ? number(at + SEQUENCE) : Number.NaN,
    });
    offset += size;
    earlierNs = beginNs;
  }
  const agrees = (key: keyof Packet) => Object.is(packets[0][key], first[key]);
  return offset === fileSize && (['size', 'beginNs', 'discarded', 'sequence'] as const).every(agrees)
    ? packets
    : undefined;
}
