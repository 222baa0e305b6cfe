/** The pass before the reading: it finds the packets, and all that one part cannot know of the others. */
import { concat } from '../../io/bytes';
import type { Chunk } from '../../io/source';
import type { Fault, FaultLog } from '../../model/diagnostics';
import { NONE } from '../../model/trace';
import { ClockSurvey, type Snapshot } from './clocks';
import { type Descriptor, readArchitecture, readProcess, readProcessTree, type Task } from './descriptors';
import { CUT_OFF, NOT_PACKETS } from './faults';
import { firstKernelStamp } from './kernelEvents';
import { contentStart, findPacket, MOST_HEAD_BYTES, PACKET, packetEnd, SEARCH_BYTES } from './packets';
import { type Checkpoint, loadUnpackers, PacketWalker } from './packetWalker';
import { Texts } from './texts';
import { INSTANT } from './trackEvent';
import { BY_ASYNC_ID, TrackNumbers } from './trackNumbers';
import type { Wire } from './wire';

/** Whole packets, one after another. Parts are made of these. */
export interface Block {
  offset: number;
  end: number;
  start: Checkpoint;
  /** With compressed packets counted as they unpack. */
  weight: number;
}

export interface TrackFacts extends Descriptor {
  host: number;
  /** Among the tracks that have events or values, its place by the first of them. */
  firstUse?: number;
  hasEvents?: boolean;
  hasValues?: boolean;
}

/** Blocks grow with the file, so that a small one can be cut finely and a large one has few checkpoints. */
const blockBytes = (position: number): number => Math.min(1 << 18, position / 64);

/** Each name of an instant is a kind of event. Those past this many share one. */
const MOST_INSTANT_NAMES = 8192;
export const MOST_HOSTS = 1024;
const NEEDS_UNPACKERS = -1;

/** The part of a stream that is not yet walked. */
class Window {
  bytes: Uint8Array = new Uint8Array();
  at = 0;
  /** Of `bytes`, in the stream. */
  offset = 0;
  isLast = false;
  private readonly chunks: AsyncIterator<Chunk>;

  constructor(stream: AsyncIterable<Chunk>) {
    this.chunks = stream[Symbol.asyncIterator]();
  }

  lacks(size: number): boolean {
    return !this.isLast && this.at + size > this.bytes.length;
  }

  /** It at least doubles, so that no byte is copied often. */
  async extend(size: number): Promise<void> {
    const parts = [this.bytes.subarray(this.at)];
    const wanted = Math.max(size, 2 * parts[0].length);
    for (let length = parts[0].length; length < wanted && !this.isLast; ) {
      const next = await this.chunks.next();
      if (next.done) this.isLast = true;
      else length += parts[parts.push(next.value.bytes) - 1].length;
    }
    this.offset += this.at;
    this.bytes = concat(parts);
    this.at = 0;
  }

  /** Moves on to the next likely packet, or to the end. */
  async skipDamage(): Promise<void> {
    for (this.at++; ; ) {
      if (this.lacks(SEARCH_BYTES + 1)) await this.extend(2 * SEARCH_BYTES);
      const to = this.bytes.length - (this.isLast ? 0 : SEARCH_BYTES);
      const found = findPacket(this.bytes, this.at, to);
      this.at = found < 0 ? to : found;
      if (found >= 0 || this.isLast) return;
    }
  }
}

export class Survey extends PacketWalker {
  readonly blocks: Block[] = [];
  readonly clocks = new ClockSurvey();
  /** By track. One that is only referred to has none. */
  readonly facts: (TrackFacts | undefined)[] = [];
  /** What the file lists beside its tracks. */
  readonly tasks: (Task & { host: number })[] = [];
  readonly hostOfMachine = new Map([[0, 0]]);
  readonly architectures: string[] = [];
  readonly instantNames = new Set<string>();
  hasKernelEvents = false;
  hasCompressed = false;
  /** Unpacked. */
  size = 0;
  private uses = 0;

  constructor() {
    super(new TrackNumbers(), new Texts());
  }

  async run(stream: AsyncIterable<Chunk>, file: string, faults: FaultLog): Promise<void> {
    const window = new Window(stream);
    for (;;) {
      const needed = this.walkWindow(window);
      if (needed === NEEDS_UNPACKERS) await loadUnpackers();
      else if (window.lacks(needed)) await window.extend(needed);
      else if (window.at >= window.bytes.length) break;
      else {
        const byte = window.offset + window.at;
        await window.skipDamage();
        const detail = `${(window.offset + window.at - byte).toLocaleString('en')} bytes`;
        faults.report(window.at < window.bytes.length ? NOT_PACKETS : CUT_OFF, { file, byte, detail });
        this.noteDamage();
      }
    }
    this.size = window.offset + window.at;
  }

  /** Stops at damage, or returns how many bytes it needs to go on, or `NEEDS_UNPACKERS`. */
  private walkWindow(window: Window): number {
    const { bytes, offset } = window;
    while (!window.lacks(MOST_HEAD_BYTES)) {
      const { at } = window;
      const end = packetEnd(bytes, at);
      const from = contentStart();
      if (end > bytes.length) return end - at;
      if (end < 0 || !this.head.read(bytes, from, end)) return 0;
      if (this.head.isCompressed && !this.hasCompressed) {
        this.hasCompressed = true;
        return NEEDS_UNPACKERS;
      }
      let block = this.blocks[this.blocks.length - 1];
      if (block?.end !== offset + at || block.weight >= blockBytes(this.position)) {
        block = { offset: offset + at, end: 0, start: this.checkpoint(), weight: 0 };
        this.blocks.push(block);
      }
      this.walkOn(at);
      block.end = offset + end;
      block.weight = this.position - block.start.position;
      window.at = end;
    }
    return MOST_HEAD_BYTES;
  }

  /** The reading meets the same faults, and reports them. */
  protected report(_fault: Fault): void {}

  protected takeEvent(): void {
    const { event, instantNames } = this;
    const facts = this.use(event.track);
    if (!facts.hasEvents && this.tracks.keyOf(event.track)[0] === BY_ASYNC_ID) facts.parent = event.writer;
    facts.hasEvents = true;
    if (event.type !== INSTANT || instantNames.size >= MOST_INSTANT_NAMES) return;
    const { name } = event;
    if (name !== NONE) instantNames.add(this.texts.text(name));
  }

  protected takeValue(track: number): void {
    this.use(track).hasValues = true;
  }

  protected override takeSnapshot(snapshot: Snapshot): void {
    this.clocks.addSnapshot(this.host(), snapshot);
  }

  protected override takeTrack(track: number, descriptor: Descriptor): void {
    const facts = this.factsOf(track);
    const name = descriptor.task?.name || facts.task?.name || '';
    Object.assign(facts, descriptor, descriptor.task && { task: { ...descriptor.task, name } });
  }

  protected takeMessage(message: Wire): void {
    const { field } = message;
    if (field === PACKET.internedData) this.texts.intern(this.sequence.generation, message);
    else if (field === PACKET.ftraceEvents) {
      this.host();
      this.hasKernelEvents = true;
      const stamp = this.clocks.wantsStamps && firstKernelStamp(message);
      if (stamp) this.clocks.addStamp(stamp);
    } else if (field === PACKET.processTree) {
      for (const task of readProcessTree(message)) this.tasks.push({ ...task, host: this.host() });
    } else if (field === PACKET.processDescriptor) this.tasks.push({ ...readProcess(message), host: this.host() });
    else if (field === PACKET.systemInfo) this.architectures[this.host()] ||= readArchitecture(message) ?? '';
  }

  private host(): number {
    const { hostOfMachine, machine } = this;
    if (machine === 0) return 0;
    if (!hostOfMachine.has(machine)) hostOfMachine.set(machine, hostOfMachine.size);
    if (hostOfMachine.size > MOST_HOSTS) throw new Error("The trace has more than 1,024 machines, Strobe's limit.");
    return hostOfMachine.get(machine) as number;
  }

  private factsOf(track: number): TrackFacts {
    while (this.facts.length <= track) this.facts.push(undefined);
    this.facts[track] ??= { host: this.host() };
    return this.facts[track];
  }

  private use(track: number): TrackFacts {
    const facts = this.facts[track] ?? this.factsOf(track);
    facts.firstUse ??= this.uses++;
    this.host();
    this.clocks.addStamp(this.stamp);
    return facts;
  }
}
