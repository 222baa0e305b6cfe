/**
 * For formats of slices, such as Chrome's and Perfetto's: lanes are found while reading, records come in any order,
 * and some are tied to others by an id. `model/build/slices/` builds them.
 *
 * On a lane, `span` is a whole slice (unfinished if it ends at `UNFINISHED`), `enter` opens one, and `leave` closes the
 * innermost open one on its region's track. `args` may follow each. Counters and events are `read` as in any format.
 */
import type { Arena } from './columns';
import type { FaultLog } from './diagnostics';
import type { Layout, PlannedLane } from './sink';
import type { Communicator, LaneBatch, Name, Track } from './trace';

export const SLICE_TRACK: Track = { name: 'Slices', kind: 'stack' };
export const ASYNC_TRACK: Track = { name: 'Async', kind: 'values', role: 'range' };

/** As the end of a `span`: it lasts until the trace ends. */
export const UNFINISHED = Number.NEGATIVE_INFINITY;

/** An async slice lies on the lane where it begins. An end closes the last open one of its key. */
export const ASYNC_BEGIN = 0;
export const ASYNC_END = 1;
/** The points of one key are joined in time order. A start breaks off what came before, and an end what comes after. */
export const FLOW_START = 2;
export const FLOW_STEP = 3;
export const FLOW_END = 4;
/** An end that belongs to the next slice to start. The others belong to the innermost slice around them. */
export const FLOW_END_AT_NEXT = 5;
/** An end that takes from the last start of its key, which other such ends may do too. */
export const FLOW_IN = 6;

export interface SliceSink {
  /** A number for `Sink.lane` and `mark`, which holds for this part. `SliceRules.arrange` gets the keys. */
  findLane(key: string): number;
  /**
   * A record that is tied to others by a 64-bit key. `region` names an async slice. For a flow it is `NONE`, or the
   * region of the slice that starts or ends at `ns` and carries the point, or the family by which one is left there.
   */
  mark(kind: number, lane: number, ns: number, keyHigh: number, keyLow: number, region: number): void;
  /** As `LaneSink.args`, for the mark just made. */
  markArgs(text: Uint8Array, from: number, to: number): void;
  /** Plain data for `SliceRules`. */
  note(note: unknown): void;
}

/** `laneOfKey` and `shiftNs`, which is added to a found lane's times, are by key. Several keys may share a lane. */
export interface Arrangement extends Partial<Pick<Layout, 'baseNs' | 'creator' | 'communicators'>> {
  lanes: PlannedLane[];
  laneOfKey: number[];
  shiftNs?: number[];
}

/** What a flow is if it is more than that: one of `MESSAGE_KINDS`, with its facts. */
export interface FlowMessage {
  kind: number;
  bytes: number;
  tag: number;
  communicator: number;
  /** From the flow's start. `postNs` is NaN if it is not known. */
  sendNs: number;
  receiveNs: number;
  postNs: number;
}

export interface SliceRules {
  /** Once all parts are read. Keys and notes are in the order of the input. */
  arrange(keys: string[], notes: unknown[], faults: FaultLog): Arrangement;
  /** Given the arguments of a flow's start, as JSON. */
  messageOf?(args: string): FlowMessage | undefined;
  /** Fills in the lanes' `collectives` from their spans, and returns all communicators. */
  findCollectives?(batches: LaneBatch[], names: Name[], arena: Arena, faults: FaultLog): Communicator[];
}
