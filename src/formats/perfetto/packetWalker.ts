/**
 * Follows the state of each sequence from packet to packet. The survey walks the whole file with it, and a worker walks
 * a part again from the state that the survey noted, so the two must not differ in anything that changes state.
 */
import type { Fault } from '../../model/diagnostics';
import { MONOTONIC, readSnapshot, type Snapshot, Stamp } from './clocks';
import { type Descriptor, readThread, readTrack } from './descriptors';
import { BAD_COMPRESSION, BAD_PACKET, LOST_PACKETS, NO_TIME, STATE_LOST } from './faults';
import { NEEDS_STATE, PacketHead, STATE_CLEARED } from './packetHead';
import { contentStart, PACKET, packetEnd } from './packets';
import {
  clearDefaults,
  clearSequence,
  copySequence,
  countsTime,
  newSequence,
  type Sequence,
  Sum,
  setPrivateClocks,
  stampOn,
} from './sequence';
import type { Texts } from './texts';
import { COUNTER, EVENT, METADATA, TrackEvent } from './trackEvent';
import { BY_THREAD, type TrackNumbers } from './trackNumbers';
import { fieldsOf, MALFORMED, VARINT, Wire, WORD } from './wire';

const RECENT_SLOTS = 256;

let unpack: typeof import('./compressed').unpack | undefined;

/** Before a compressed packet is walked. Few traces have any, and opening any file loads this reader. */
export async function loadUnpackers(): Promise<void> {
  unpack ??= (await import('./compressed')).unpack;
}

/** All that a walk needs to start between two packets. */
export interface Checkpoint {
  /** Bytes of packets so far, compressed ones counting as they unpack. */
  position: number;
  damages: number;
  /** Those that the stretch has packets of. One that starts in it has no state. */
  sequences: Map<number, Sequence | undefined>;
}

export abstract class PacketWalker {
  /** In the file: where the packet starts, or the compressed one that holds it. */
  protected offset = 0;
  protected position = 0;
  protected packetPosition = 0;
  protected machine = 0;
  protected sequence = newSequence(0, 0);
  protected readonly head = new PacketHead();
  protected readonly stamp = new Stamp();
  protected readonly event: TrackEvent;
  private damages = 0;
  private sequences: Checkpoint['sequences'] = new Map();
  private noted?: Checkpoint;
  /** In front of `sequences`, by the low bits of a key: those met since the last checkpoint. */
  private readonly recentKeys = new Float64Array(RECENT_SLOTS).fill(Number.NaN);
  private readonly recent = new Array<Sequence>(RECENT_SLOTS).fill(this.sequence);

  constructor(
    readonly tracks: TrackNumbers,
    readonly texts: Texts,
  ) {
    this.event = new TrackEvent(tracks, texts);
  }

  protected abstract report(fault: Fault): void;
  /** `event` and `stamp` are set for these two. `sum` is of the track's values since the state was cleared. */
  protected abstract takeEvent(): void;
  protected abstract takeValue(track: number, value: number, sum: number): void;
  /** Any other content of a packet, and its interned data. `position` is that of its first byte. */
  protected abstract takeMessage(message: Wire, position: number): void;
  protected takeSnapshot(_snapshot: Snapshot): void {}
  protected takeTrack(_track: number, _descriptor: Descriptor): void {}

  /** The state here. It is filled in as the walk goes on, until the next call. */
  protected checkpoint(): Checkpoint {
    this.noted = { position: this.position, damages: this.damages, sequences: new Map() };
    this.recentKeys.fill(Number.NaN);
    return this.noted;
  }

  protected resume({ position, damages, sequences }: Checkpoint): void {
    this.position = position;
    this.damages = damages;
    this.sequences = new Map([...sequences].map(([key, sequence]) => [key, sequence && copySequence(sequence)]));
  }

  /** Packets of unknown sequences are missing here. */
  protected noteDamage(): void {
    this.damages++;
  }

  /** The packet whose tag is at `at`, and whose content lies between `from` and `to`. */
  protected walk(bytes: Uint8Array, at: number, from: number, to: number, isInner = false): void {
    if (this.head.read(bytes, from, to)) this.walkOn(at, isInner);
    else {
      // Its sequence is not known.
      this.noteDamage();
      this.position += to - at;
      this.report(BAD_PACKET);
    }
  }

  /** The same, once `head` has read the packet. */
  protected walkOn(at: number, isInner = false): void {
    const shift = this.position - at;
    this.packetPosition = this.position;
    this.position += this.head.wire.end - at;
    try {
      this.readPacket(shift, isInner);
    } catch (error) {
      if (error !== MALFORMED) throw error;
      this.report(BAD_PACKET);
    }
  }

  private readPacket(shift: number, isInner: boolean): void {
    const { head } = this;
    const { payload, start, flags, isAfterLoss } = head;
    this.machine = head.machine;
    if (head.isCompressed) {
      if (isInner) throw MALFORMED;
      this.walkCompressed(payload);
      return;
    }

    // A sequence's first packet always says that it follows a loss.
    if (this.turnTo((this.machine & 0xfffff) * WORD + (head.sequence >>> 0), shift + start) && isAfterLoss)
      this.report(LOST_PACKETS);
    const { sequence } = this;
    if (isAfterLoss || (sequence.damages !== this.damages && countsTime(sequence))) sequence.isLost = true;
    sequence.damages = this.damages;
    if (flags & STATE_CLEARED) clearSequence(sequence, shift + start);
    if (flags & NEEDS_STATE && sequence.isLost) {
      this.report(STATE_LOST);
      return;
    }
    if (head.hasState) this.readState(head.wire, start, shift);
    const hasTime =
      head.hasTime && stampOn(sequence, head.clock || sequence.clock, head.high >>> 0, head.low >>> 0, this.stamp);
    if (payload.field === PACKET.trackEvent) this.readEvent(hasTime);
    else if (payload.field === PACKET.trackDescriptor) this.describe(...readTrack(payload, this.tracks));
    else if (payload.field === PACKET.threadDescriptor) this.readOwnThread();
    else if (payload.field !== 0) this.takeMessage(payload, shift + payload.from);
  }

  /** Says whether the sequence was met before. */
  private turnTo(key: number, position: number): boolean {
    const slot = key & (RECENT_SLOTS - 1);
    if (key === this.recentKeys[slot]) {
      this.sequence = this.recent[slot];
      return true;
    }
    const known = this.sequences.get(key);
    this.recentKeys[slot] = key;
    this.recent[slot] = this.sequence = known ?? newSequence(position, this.damages);
    if (!known) this.sequences.set(key, this.sequence);
    if (this.noted?.sequences.has(key) === false) this.noted.sequences.set(key, known && copySequence(known));
    return known !== undefined;
  }

  private readState(wire: Wire, start: number, shift: number): void {
    for (wire.at = start; wire.next(); ) {
      if (wire.field === PACKET.defaults) this.readDefaults(wire);
      else if (wire.field === PACKET.clockSnapshot) {
        const snapshot = readSnapshot(wire);
        setPrivateClocks(this.sequence, snapshot);
        this.takeSnapshot(snapshot);
      } else if (wire.field === PACKET.internedData) this.takeInterned(wire, shift);
    }
  }

  /** Only the survey reads it, so its damage must not end the packet. */
  private takeInterned(wire: Wire, shift: number): void {
    try {
      this.takeMessage(wire, shift + wire.from);
    } catch (error) {
      if (error !== MALFORMED) throw error;
    }
  }

  private readDefaults(outer: Wire): void {
    const { sequence, tracks } = this;
    clearDefaults(sequence);
    for (const defaults of fieldsOf(outer)) {
      if (defaults.field === PACKET.clock) sequence.clock = defaults.low;
      if (defaults.field !== PACKET.trackEvent) continue;
      for (const wire of fieldsOf(defaults)) {
        if (wire.field === EVENT.track) sequence.track = tracks.ofUuid(wire);
        if (wire.field !== EVENT.extraTracks && wire.field !== EVENT.extraFractionalTracks) continue;
        const extras = sequence.extraTracks[wire.field === EVENT.extraTracks ? 0 : 1];
        for (const list = new Wire().enterList(wire, VARINT); list.nextItem(); ) extras.push(tracks.ofUuid(list));
      }
    }
  }

  private describe(track: number, descriptor: Descriptor): void {
    if (descriptor.task) this.sequence.pid = descriptor.task.pid;
    this.takeTrack(track, descriptor);
  }

  private readOwnThread(): void {
    const task = readThread(this.head.payload);
    this.sequence.thread = this.tracks.find(BY_THREAD, task.pid, task.tid, this.machine);
    this.sequence.microseconds = task.referenceUs;
    this.describe(this.sequence.thread, { task });
  }

  private readEvent(hasTime: boolean): void {
    const { event, sequence, stamp } = this;
    event.read(this.head.payload, sequence, this.machine);
    if (event.type === METADATA) return;
    if (!Number.isNaN(event.microseconds)) {
      stampOn(sequence, MONOTONIC, 0, 0, stamp);
      stamp.afterNs = 1000 * event.microseconds;
    } else if (!hasTime) {
      this.report(NO_TIME);
      return;
    }
    if (event.type === COUNTER) this.addValue(event.track, event.value);
    for (let kind = 0; kind < 2; kind++) {
      const values = event.extraValues[kind];
      if (values.length === 0) continue;
      const own = event.extraTracks[kind];
      const tracks = own.length > 0 ? own.items : sequence.extraTracks[kind];
      const count = Math.min(values.length, own.length || tracks.length);
      for (let i = 0; i < count; i++) this.addValue(tracks[i], values.items[i]);
    }
    if (event.type !== COUNTER) this.takeEvent();
  }

  /** Every track has a sum, since the descriptor that says whether it is wanted may come later. */
  private addValue(track: number, value: number): void {
    const { sums } = this.sequence;
    let cell = sums.get(track);
    if (!cell) {
      cell = new Sum(0);
      sums.set(track, cell);
    }
    cell.sum += value;
    this.takeValue(track, value, cell.sum);
  }

  private walkCompressed({ bytes: outer, from, to, field }: Wire): void {
    if (!unpack) throw new RangeError('the unpackers were not loaded');
    const { bytes, isWhole } = unpack(outer.subarray(from, to), field === PACKET.zstdPackets);
    let at = 0;
    for (let end = packetEnd(bytes, at); end >= 0 && end <= bytes.length; end = packetEnd(bytes, at)) {
      this.walk(bytes, at, contentStart(), end, true);
      at = end;
    }
    if (isWhole && at === bytes.length) return;
    this.noteDamage();
    this.report(BAD_COMPRESSION);
  }
}
