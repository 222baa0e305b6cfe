import type { Fault } from '../../model/diagnostics';
import type { Sink } from '../../model/sink';
import type { SystemSink } from '../../model/systemSink';
import { NONE } from '../../model/trace';
import { DROPPED_EVENTS, FAR_TIME } from '../linux/faults';
import { type BundleListener, BundleReader } from './bundle';
import { type Conversion, traceNs } from './clocks';
import type { PerfettoContext, PerfettoLabel } from './context';
import { UNKNOWN_NAME, UNRELATED_CLOCK } from './faults';
import { KernelWriter } from './kernelWriter';
import { contentStart, PACKET, packetEnd } from './packets';
import { PacketWalker } from './packetWalker';
import { keyOf } from './places';
import { SliceWriter } from './slices';
import { Texts } from './texts';
import { END } from './trackEvent';
import { TrackNumbers } from './trackNumbers';
import type { Wire } from './wire';

/** Half of what a float64 holds to the nanosecond, since events may lie on both sides of the base. */
const MOST_NS = 50 * 86_400e9;

const UNKNOWN = NONE - 1;

const tracksOfContext = new WeakMap<PerfettoContext, TrackNumbers>();

function tracksOf(context: PerfettoContext): TrackNumbers {
  const tracks = tracksOfContext.get(context) ?? new TrackNumbers(context.trackKeys);
  tracksOfContext.set(context, tracks);
  return tracks;
}

/** Reads one part into the sink. */
export class PartReader extends PacketWalker implements BundleListener {
  private readonly slices: SliceWriter;
  private readonly bundles = new BundleReader(this);
  private readonly laneOfOwner: Int32Array;
  private kernel?: KernelWriter;
  private open?: { host: number; system: SystemSink };

  constructor(
    private readonly context: PerfettoContext,
    private readonly sink: Sink,
  ) {
    super(tracksOf(context), new Texts(context.interned));
    this.laneOfOwner = new Int32Array(context.owners.length).fill(UNKNOWN);
    this.slices = new SliceWriter(context, sink, this.texts, (owner) => this.laneOf(owner));
  }

  read({ offset, start, tasks = [] }: PerfettoLabel, bytes: Uint8Array): void {
    this.resume(start);
    if (this.context.isSystem) this.system(0);
    for (const { host, pid, tid, name } of tasks) {
      const system = this.system(host);
      if (tid !== NONE) system.setProcess(tid, pid);
      if (name && tid !== pid)
        system.nameThread(Number.POSITIVE_INFINITY, tid === NONE ? pid : tid, system.label(name));
      else if (name) system.nameThread(Number.NEGATIVE_INFINITY, tid, system.label(name));
    }
    for (let at = 0, end = packetEnd(bytes, 0); end >= 0 && end <= bytes.length; end = packetEnd(bytes, at)) {
      this.offset = offset + at;
      this.walk(bytes, at, contentStart(), end);
      at = end;
    }
  }

  conversionOf(clock: number): Conversion {
    const { clocks } = this.context;
    const conversion = clocks.conversions[this.host()].get(clock);
    if (!conversion) this.report(UNRELATED_CLOCK);
    return conversion ?? clocks.asItStands;
  }

  admits(ns: number): boolean {
    const isNear = Math.abs(ns) < MOST_NS;
    if (!isNear) this.report(FAR_TIME);
    return isNear;
  }

  lose(cpu: number, ns: number): void {
    this.report(DROPPED_EVENTS);
    this.system(this.host()).lose(cpu, Number.NaN, ns, 0, 0);
  }

  protected report(fault: Fault): void {
    this.sink.report(fault, { file: this.context.file, byte: this.offset });
  }

  protected takeEvent(): void {
    const { event } = this;
    const ns = this.timeNs();
    if (!this.admits(ns) || (event.legacy.durationUs > 0 && !this.admits(ns + 1000 * event.legacy.durationUs))) return;
    // A legacy track goes by its category, which the survey has not known if the file defines it too late.
    const place = this.context.places[event.track];
    if (!place || (event.type !== END && event.hasName && event.name === NONE)) this.report(UNKNOWN_NAME);
    if (place) this.slices.event(event, place, ns, this.sequence.generation, this.packetPosition);
  }

  protected takeValue(track: number, value: number, sum: number): void {
    const ns = this.timeNs();
    if (this.admits(ns)) this.slices.value(track, ns, value, sum);
  }

  protected takeMessage(message: Wire, position: number): void {
    if (message.field !== PACKET.ftraceEvents) return;
    const host = this.host();
    const system = this.system(host);
    if (this.kernel?.bytes !== message.bytes || this.kernel.host !== host) {
      this.kernel = new KernelWriter(message.bytes, host, this.context.architectures[host] ?? '', this.sink, system);
    }
    this.bundles.read(message, position, this.kernel);
  }

  private timeNs(): number {
    const { clock, high, low, afterNs } = this.stamp;
    return traceNs(this.conversionOf(clock), high, low, afterNs);
  }

  private host(): number {
    return this.machine === 0 ? 0 : (this.context.hostOfMachine.get(this.machine) ?? 0);
  }

  private system(host: number): SystemSink {
    if (this.open?.host !== host) this.open = { host, system: this.sink.system({ host, stream: 0 }) };
    return this.open.system;
  }

  private laneOf(owner: number): number {
    let lane = this.laneOfOwner[owner];
    if (lane === UNKNOWN) {
      const { context } = this;
      const own = context.owners[owner];
      if (context.isSystem) this.system(own.host).setProcess(own.tid, own.pid);
      lane = context.isSystem ? this.system(own.host).findThread(own.tid) : this.sink.slices().findLane(keyOf(own));
      this.laneOfOwner[owner] = lane;
    }
    return lane;
  }
}
