/** Finds the packets of a file. It has no magic number, so its start and the end of any damage are told by their shape. */
import { BYTES, VARINT, Wire } from './wire';

export const PACKET = {
  ftraceEvents: 1,
  processTree: 2,
  trustedUid: 3,
  clockSnapshot: 6,
  timestamp: 8,
  sequence: 10,
  trackEvent: 11,
  internedData: 12,
  sequenceFlags: 13,
  stateCleared: 41,
  previousDropped: 42,
  processDescriptor: 43,
  threadDescriptor: 44,
  systemInfo: 45,
  zlibPackets: 50,
  clock: 58,
  defaults: 59,
  trackDescriptor: 60,
  machine: 98,
  zstdPackets: 133,
} as const;

const PACKET_TAG = 0x0a;
/** Perfetto's own limit. */
export const MOST_PACKET_BYTES = 2 ** 28;
export const MOST_HEAD_BYTES = 11;
/** A real one has about ten. The bound keeps a search through damage linear. */
export const MOST_FIELDS = 256;
const MOST_SOUGHT_BYTES = 2 ** 20;
/** What `findPacket` may look at, from a place that it tries. */
export const SEARCH_BYTES = 2 * (MOST_SOUGHT_BYTES + MOST_HEAD_BYTES);

const head = new Wire();
const body = new Wire();

/** Where the packet at `at` says that it ends, be that past the bytes; or -1. `contentStart` then says where it starts. */
export function packetEnd(bytes: Uint8Array, at: number): number {
  if (bytes[at] !== PACKET_TAG) return -1;
  head.open(bytes, at + 1, bytes.length).varint();
  return head.high === 0 && head.low >>> 0 <= MOST_PACKET_BYTES ? head.at + head.low : -1;
}

export const contentStart = (): number => head.at;

const NUMBERS: number[] = [PACKET.timestamp, PACKET.sequence, PACKET.trustedUid];
const MESSAGES: number[] = [
  PACKET.ftraceEvents,
  PACKET.processTree,
  PACKET.clockSnapshot,
  PACKET.trackEvent,
  PACKET.trackDescriptor,
  PACKET.zlibPackets,
  PACKET.zstdPackets,
];
/** The configuration, the trace's id and the service's notes, which may come first and alone. */
const PREAMBLES = [33, 35, 36, 69, 89, PACKET.systemInfo];

function isWellFormed(bytes: Uint8Array, from: number, to: number): boolean {
  body.open(bytes, from, to);
  for (let count = 0; body.at < to; count++) if (count === MOST_FIELDS || !body.tryNext()) return false;
  return true;
}

/** Whether its fields are sound as far as the bytes go, and some are a packet's. */
function isLikely(bytes: Uint8Array, from: number, to: number): boolean {
  let isKnown = false;
  body.open(bytes, from, to);
  for (let count = 0; body.at < Math.min(to, bytes.length); count++) {
    if (count === MOST_FIELDS || !body.tryNext()) return isKnown && to > bytes.length && body.at > bytes.length;
    const { field, type } = body;
    const isMessage = MESSAGES.includes(field) || PREAMBLES.includes(field);
    if (!isMessage && !NUMBERS.includes(field)) continue;
    if (type !== (isMessage ? BYTES : VARINT)) return false;
    isKnown = true;
  }
  return isKnown;
}

function startsPackets(bytes: Uint8Array, at: number): boolean {
  for (let count = 0; count < 2 && at < bytes.length; count++) {
    const end = packetEnd(bytes, at);
    if (end < 0 || end - at > MOST_SOUGHT_BYTES || (count === 0 && end > bytes.length)) return false;
    if (!isLikely(bytes, contentStart(), end)) return false;
    at = end;
  }
  return true;
}

/** The first place from `from` up to `to` where packets seem to start, or -1. */
export function findPacket(bytes: Uint8Array, from: number, to: number): number {
  for (let at = from; at < to; at++) if (bytes[at] === PACKET_TAG && startsPackets(bytes, at)) return at;
  return -1;
}

const ENOUGH_PACKETS = 3;
const isControl = (byte: number): boolean => byte < 9 || (byte > 13 && byte < 27);

/** A packet's tag is also a newline, so text with a blank first line must not pass. */
export function isTraceStart(start: Uint8Array): boolean {
  let likely = 0;
  for (let at = 0; at < start.length && likely < ENOUGH_PACKETS; ) {
    const end = packetEnd(start, at);
    if (end < 0) return false;
    if (isLikely(start, contentStart(), end)) likely++;
    else if (end <= start.length && !isWellFormed(start, contentStart(), end)) return false;
    at = end;
  }
  return likely > 0 && start.some(isControl);
}

/** For a file whose first packets are damaged: whether it starts with a sound one, or has a run of them soon. */
export function mayHoldPackets(start: Uint8Array): boolean {
  const end = packetEnd(start, 0);
  if (end >= 0 && isLikely(start, contentStart(), end)) return start.some(isControl);
  const found = findPacket(start, 0, start.length);
  return found >= 0 && packetEnd(start, found) < start.length && isTraceStart(start.subarray(found));
}
