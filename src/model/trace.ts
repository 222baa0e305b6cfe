/**
 * The one data model. Times are float64 nanoseconds from `originNs`, exact for 104 days. A reference to another table
 * is its row number, or `NONE`. Large tables are typed arrays in one record batch per lane, which `arrow.ts` wraps.
 */
import type { Category } from './category';
import type { CellTable } from './cell';
import { type Batch, FLOAT64, INT32, UINT8 } from './columns';
import type { Diagnostic } from './diagnostics';
import type { Excerpt } from './excerpt';
import type { Naming } from './naming';
import type { Prediction } from './prediction';
import type { SpanArguments } from './spanArguments';
import type { Loss, ThreadState, WakeCause } from './system';
import type { TrafficTotals } from './traffic';

export const NONE = -1;

export const LANE_KINDS = [
  'group',
  'node',
  'rank',
  'process',
  'thread',
  'gpu',
  'metric',
  'cpu',
  'device',
  'stream',
  'context',
  'spe',
] as const;

export type LaneKind = (typeof LANE_KINDS)[number];

/** Lanes are in depth-first order. A rank's or process's lane holds its main thread; other threads are its children. */
export interface Lane {
  /** Names the lane in links. It follows from the file, not from the row number. */
  key: string;
  name: string;
  kind: LaneKind;
  parent: number;
  /** The world rank that this lane is, or is a thread of. */
  rank: number;
  /** The operating system's number for a CPU, a thread or a device; or that of an SPE, its context, or a stream's GPU. */
  id?: number;
  /** Of a node: how many cores it has, if the trace says. */
  cores?: number;
  /** Of a rank: the logical core of its node that it was bound to, if it was. */
  core?: number;
  /** It shows from another angle what other lanes show, so a scope has it only if it names it. */
  repeats?: boolean;
  /** Lanes of one clock domain were stamped by the same clock. */
  clock: number;
  /** The name that stands for the time between `firstNs` and `lastNs` in which no span is open. */
  restName: number;
  /** Both NaN if the lane has no record. */
  firstNs: number;
  lastNs: number;
}

/**
 * What a name is to a program that drives a GPU. On a CPU thread: a framework's `operator`, and a call of the GPU's
 * `runtime`. On a `gpu` lane, which is one stream: a `kernel` (a collective one has that category), and a `copy` or
 * fill of memory. On either, an `annotation` is a range that the program named; on a stream it is on a `values` track,
 * since the stream may be idle in it. A `step` is an annotation on a CPU thread that is one iteration of the program.
 */
export const NAME_ROLES = ['operator', 'runtime', 'kernel', 'copy', 'annotation', 'step'] as const;

export type NameRole = (typeof NAME_ROLES)[number];

export interface Name {
  text: string;
  category: Category;
  /** The tracer's own category for it. */
  group?: string;
  role?: NameRole;
  file?: string;
  line?: number;
  /** The tracer is writing its buffer, which disturbs the run. */
  flush?: boolean;
  /** One end of its spans was not recorded. They are drawn, but the system analyses leave them out. */
  partial?: boolean;
  /** On an `occupant` track, or an SPE's: the lane of the thread or context that it stands for. Idle time has none. */
  lane?: number;
  /** On a `threadState` track. */
  state?: ThreadState;
  /** What ended a `blocked` state, if the trace shows it. */
  cause?: WakeCause;
}

/**
 * What a track means to the analyses. A `range` track has spans that the program named, beside its activity, such as
 * async slices. `model/system.ts` describes the others.
 */
export const TRACK_ROLES = [
  'occupant',
  'softIrq',
  'hardIrq',
  'threadState',
  'syscall',
  'request',
  'sampled',
  'range',
] as const;

export type TrackRole = (typeof TRACK_ROLES)[number];

/**
 * A `stack` nests calls, and a `state` track says what the lane is really doing: together they are its activity.
 * `values` follow one event type as a step function.
 */
export interface Track {
  name: string;
  kind: 'stack' | 'state' | 'values';
  role?: TrackRole;
  /** The timeline shows it under its lane even while the lane is closed. */
  shown?: boolean;
}

export interface Frame {
  function?: string;
  file?: string;
  line?: number;
}

/** Where a call was made: its callers, innermost first. */
export type Site = Frame[];

export const COUNTER_ROLES = ['instructions', 'cycles', 'bytesRead', 'bytesWritten'] as const;

export interface Counter {
  name: string;
  description?: string;
  unit?: string;
  /**
   * A `delta` is the increase over the interval that ends at the sample, a `total` has run since the start, and a
   * `level` holds until the next sample.
   */
  mode: 'delta' | 'total' | 'level';
  role?: (typeof COUNTER_ROLES)[number];
}

/**
 * `position` is the event's byte offset in its file, which orders the events of one instant. `thread` is the id of the
 * thread that recorded it. `stack` has the functions of its call stack, innermost first, one to a line.
 */
export const FIELD_ROLES = ['position', 'thread', 'stack'] as const;

/** An event that lacks the field has NaN there, or `NONE` for a text. */
export interface EventField {
  name: string;
  /** A `text` field holds a row of `texts`. Integers too long for a float64 are kept exactly that way. */
  type: 'number' | 'text';
  role?: (typeof FIELD_ROLES)[number];
  /** The base in which it is shown, if not 10. */
  base?: 2 | 8 | 16;
  /** It is an unsigned 64-bit integer, and a negative value stands for 2^64 more. Kernel addresses stay exact so. */
  wraps?: boolean;
  labels?: [least: number, most: number, label: string][];
}

/** Several classes may have one name. */
export interface EventClass {
  name: string;
  fields: EventField[];
  /** Its events are a profiler's samples, not things that happened. */
  isSample?: boolean;
}

export interface Communicator {
  name: string;
  /** World ranks, in the communicator's order. Empty if each rank has it to itself. */
  ranks: number[];
}

export const SPAN_SCHEMA = { startNs: FLOAT64, endNs: FLOAT64, name: INT32 };

/** Spans `first` to `end` (exclusive) of a lane share a track and a depth: they are sorted and do not overlap. */
export interface SpanRow {
  track: number;
  depth: number;
  first: number;
  end: number;
}

/** Sorted by track, depth and start. `site` is empty on a lane that has no call sites. */
export type Spans = Batch<typeof SPAN_SCHEMA> & { site: Int32Array; args?: SpanArguments };

/**
 * A `wakeup` goes from the thread, or the CPU in an interrupt, that woke a thread, to that thread. It takes no time.
 * `model/cell.ts` describes a `mailbox` message. `model/oneSided.ts` describes a `oneSided` one.
 * A `flow` says that one span led to another, and a `launch` is the flow from a call of a GPU's runtime to the work that
 * it queued there. Neither has a size, a tag or a communicator.
 */
export const MESSAGE_KINDS = ['p2p', 'wakeup', 'mailbox', 'oneSided', 'flow', 'launch'] as const;

export const P2P = MESSAGE_KINDS.indexOf('p2p');
export const WAKEUP = MESSAGE_KINDS.indexOf('wakeup');
export const MAILBOX = MESSAGE_KINDS.indexOf('mailbox');
export const ONE_SIDED = MESSAGE_KINDS.indexOf('oneSided');
export const FLOW = MESSAGE_KINDS.indexOf('flow');
export const LAUNCH = MESSAGE_KINDS.indexOf('launch');

export const isFlow = (kind: number): boolean => kind === FLOW || kind === LAUNCH;

/** The time of a missing end is NaN. `sendSpan` is on the sending lane; the other two spans are on the receiving one. */
export const MESSAGE_SCHEMA = {
  sendNs: FLOAT64,
  receiveNs: FLOAT64,
  bytes: FLOAT64,
  /** The lane at the other end. */
  peer: INT32,
  tag: INT32,
  communicator: INT32,
  sendSpan: INT32,
  postSpan: INT32,
  receiveSpan: INT32,
  kind: UINT8,
};

export type Messages = Batch<typeof MESSAGE_SCHEMA>;

export const COLLECTIVE_SCHEMA = {
  sentBytes: FLOAT64,
  receivedBytes: FLOAT64,
  span: INT32,
  communicator: INT32,
  /** The n-th collective on a communicator is the same one on all its members. */
  instance: INT32,
  /** The root's lane. */
  root: INT32,
  /** An index in `COLLECTIVE_OPERATIONS`. */
  operation: UINT8,
};

export type Collectives = Batch<typeof COLLECTIVE_SCHEMA>;

/** Counters that were read together share one `timeNs` column. */
export interface CounterSeries {
  counter: number;
  timeNs: Float64Array;
  value: Float64Array;
}

export interface EventSeries {
  eventClass: number;
  timeNs: Float64Array;
  fields: Float64Array[];
}

/** One lane's record batch of each large table. */
export interface LaneBatch {
  rows: SpanRow[];
  spans: Spans;
  /** Messages that this lane sends, by send time. */
  sent: Messages;
  /** Receives of this lane for which the trace has no send. */
  unmatched: Messages;
  collectives: Collectives;
  counters: CounterSeries[];
  events: EventSeries[];
}

/** Which part of its run a cut is, in the run's own times. The cut keeps the run's title. */
export interface CutOf {
  startNs: number;
  endNs: number;
  runDurationNs: number;
}

export interface Trace {
  format: string;
  title: string;
  /** The program that wrote the trace, if it says. */
  creator?: string;
  timeAxis: 'real' | 'logical' | 'none';
  originNs: bigint;
  durationNs: number;
  cutOf?: CutOf;
  /** It has only this part of the run, in the run's own times. */
  excerpt?: Excerpt;
  /** The view that it opens on, with its notes and story, as a link's fragment. Only `share/` reads it. */
  view?: string;
  rankCount: number;
  cpuCount: number;
  lanes: Lane[];
  names: Name[];
  tracks: Track[];
  sites: Site[];
  counters: Counter[];
  eventClasses: EventClass[];
  texts: string[];
  communicators: Communicator[];
  diagnostics: Diagnostic[];
  /** For a trace of whole systems: their names, by `Lane.clock`. */
  hosts?: string[];
  /** At most one for each kind. A trace that has them has no messages, and no time axis. */
  totals?: TrafficTotals[];
  /** Its messages do not say their size, and have 0 bytes. */
  lacksSizes?: boolean;
  /** By start. */
  losses?: Loss[];
  /** For a run of a Cell processor. */
  cell?: CellTable;
  /** For a run that was predicted from its source. It holds that source, so no file or link may carry it. */
  prediction?: Prediction;
  /** Set only while a question is answered with some names hidden or grouped. */
  naming?: Naming;
  /** By lane. */
  batches: LaneBatch[];
}

/** The row that holds one of a lane's spans. */
export function rowOfSpan(batch: LaneBatch, span: number): SpanRow {
  const row = batch.rows.find(({ end }) => span < end);
  if (!row) throw new RangeError(`no span ${span} on this lane`);
  return row;
}

export function describeFrame({ function: name, file, line }: Frame): string {
  const place = file && line ? `${file}:${line}` : file;
  return name && place ? `${name} (${place})` : (name ?? place ?? 'unknown');
}
