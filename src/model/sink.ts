/** What a reader says, and to whom. Readers only decode: nesting, matching and sorting happen behind the sink. */
import type { CellTable } from './cell';
import type { Fault, Place } from './diagnostics';
import type { SliceRules, SliceSink } from './sliceSink';
import type { SystemSink, SystemSource } from './systemSink';
import type { Communicator, Counter, EventClass, Lane, Name, Site, Track } from './trace';
import type { TrafficTotals } from './traffic';

export interface PlannedLane extends Omit<Lane, 'restName' | 'firstNs' | 'lastNs'> {
  /** The rank within its job, or `NONE`. */
  rank: number;
  /** One trace may hold several programs. Only those that communicate count as having ranks. */
  job: number;
  /** The name for time in which no span is open, where such time is known to be computation. */
  rest?: Name;
}

/** What a reader knows of a trace before any part is read. */
export interface Layout {
  format: string;
  title: string;
  creator?: string;
  /** Readers give times as nanoseconds from this moment, which must be within 104 days of all of them. */
  baseNs: bigint;
  cpuCount: number;
  /** In depth-first order. */
  lanes: PlannedLane[];
  /** Ranks here count within `job`. */
  communicators: (Communicator & { job: number })[];
  /**
   * `recorded`: each lane's records come as they happened, a step back in time is a fault, and so is a call that is
   * left but never entered. `any`: records are sorted by time, and the trace may be a cut that starts inside calls.
   * `unsorted`: records are sorted by time, but the trace is a whole run.
   */
  order: 'recorded' | 'any' | 'unsorted';
  /** Collectives do not say their communicator. Those that all ranks can be seen to make together get this one. */
  assumedWorld?: number;
  /** Messages do not say their size. */
  lacksSizes?: boolean;
  /** Each of the program's messages is written as two links. */
  repeatsLinks?: boolean;
  /** Where a span ends that is never closed: at the last record of its lane, or of the trace. */
  openSpansEnd: 'lane' | 'trace';
  /** For a trace of whole systems, whose lanes are found while reading: their names, by `SystemSource.host`. */
  hosts?: string[];
  /** For a trace of slices, whose lanes are found while reading. Its `order` is `unsorted`. With `hosts`, the slices lie on the system's lanes, and nothing is arranged. */
  slices?: SliceRules;
  /** It goes into the trace as it is, so the reader's times must start at 0. */
  cell?: CellTable;
  /** The times say in what order records came, and not when. */
  isLogical?: boolean;
  /** With them the trace has no time axis, and no records. */
  totals?: TrafficTotals[];
  /** Given the labels of all functions that the `SystemSink` heard of, the names to show for them. */
  nameFunctions?(labels: string[]): string[];
}

/** A name on a track. */
export interface Region {
  name: Name;
  track: Track;
  /** Leaving a region closes the innermost open span of the same family. By default a name is its own family. */
  family?: string;
  /** Entering it first closes the open span of its family. */
  replaces?: boolean;
}

/** The values of one record: counters that are read together, or the fields of an event. */
export type Reading = { counters: Counter[] } | { event: EventClass };

/** How much of each event a sink wants: `times` lets a reader leave out the fields, and `none` the event too. */
export type EventDetail = 'none' | 'times' | 'fields';

/** Takes one lane's records. Lanes and communicators are the layout's rows; other numbers come from the `Sink`. */
export interface LaneSink {
  enter(ns: number, region: number): void;
  leave(ns: number, region: number): void;
  /** Leaves every open span on the region's track or, with `NONE`, on the lane. */
  leaveAll(ns: number, region: number): void;
  /** A span whose two ends are known. One that overlaps another on its track gets a deeper row: on a stack, it nests. */
  span(startNs: number, endNs: number, region: number): void;
  /**
   * Arguments of the span that the record just before entered, left or gave whole: `text` from `from` to `to`, which is
   * copied. It is a JSON object in UTF-8, not empty, with no white space between tokens. A span's are merged.
   */
  args(text: Uint8Array, from: number, to: number): void;
  /** The call site of the span entered at `ns`, be that just before or just after. */
  site(ns: number, site: number): void;
  /** One value for each counter or field of `reading`. */
  read(ns: number, reading: number, values: Float64Array, count: number): void;
  /** Adds to the last value of a reading of one counter, which starts at 0. */
  adjust(ns: number, reading: number, step: number): void;
  /** A record that only shows that the lane was alive. */
  touch(ns: number): void;

  /** A send by the innermost open span. `request` is NaN if the call blocks. */
  send(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number): void;
  /** A non-blocking receive takes its place in the matching order. */
  post(ns: number, request: number): void;
  /** With `peer` NONE the record was garbled: the receive is complete, but meets no send. */
  receive(ns: number, peer: number, communicator: number, tag: number, bytes: number, request: number): void;
  cancel(ns: number, request: number): void;
  /** A message from this lane that the tracer has matched. Its calls are found by their times. By default it is `P2P`. */
  message(
    sendNs: number,
    postNs: number,
    receiveNs: number,
    peer: number,
    tag: number,
    bytes: number,
    kind?: number,
  ): void;

  /**
   * The two ends of a message that share a 64-bit key, and do not name each other's lane. One without the other is
   * dropped. A trace that has links has no other messages.
   */
  startLink(ns: number, keyHigh: number, keyLow: number, tag: number, bytes: number): void;
  endLink(ns: number, keyHigh: number, keyLow: number): void;

  /**
   * The innermost open span starts a one-sided transfer with the lane `target`; `model/oneSided.ts` has the operations.
   * It lasts until its `window` and `id` are completed.
   */
  transfer(
    ns: number,
    target: number,
    communicator: number,
    operation: number,
    bytes: number,
    window: number,
    id: number,
  ): void;
  completeTransfer(ns: number, window: number, id: number): void;

  /** The innermost open span takes part in a collective. */
  collective(ns: number, operation: number): void;
  /** Facts about the collective at `ns`, in any number of calls: `NONE` leaves one as it is. */
  describeCollective(ns: number, communicator: number, root: number, sentBytes: number, receivedBytes: number): void;
}

/**
 * Takes the records of one part. Definitions return a number that holds for this part alone, so parts need not agree
 * on anything; a reader keeps it for the part's length.
 */
export interface Sink {
  readonly eventDetail: EventDetail;
  lane(lane: number): LaneSink;
  /** Starts the records of one part of a system's trace. The sink of an earlier call may not be used after it. */
  system(source: SystemSource): SystemSink;
  /** For a trace of slices. */
  slices(): SliceSink;
  defineRegion(region: Region): number;
  /** A number to `leave` by, for formats whose exits do not say what they close. */
  defineFamily(family: Pick<Region, 'track' | 'family'>): number;
  defineSite(site: Site): number;
  /** `NONE` if the sink has no use for it, in which case the reader need not `read` it. */
  defineReading(reading: Reading): number;
  defineText(text: string): number;
  report(fault: Fault, place: Place, count?: number): void;
  /** How many lines of `file` the part held, so that line numbers in later parts can be counted from its start. */
  countLines(file: string, lines: number): void;
}
