import { isFrameworkRun } from '../../model/gpu';
import type { TimeRange } from '../../model/scope';
import type { Trace } from '../../model/trace';

/** Scalasca's wait states. Columns and tallies hold a place in this list. */
export const WAIT_PATTERNS = [
  'lateSender',
  'lateReceiver',
  'waitAtBarrier',
  'waitAtNxN',
  'lateBroadcast',
  'earlyReduce',
] as const;

export type WaitPattern = (typeof WAIT_PATTERNS)[number];

export const WAIT_LABELS: Record<WaitPattern, string> = {
  lateSender: 'Late sender',
  lateReceiver: 'Late receiver',
  waitAtBarrier: 'Wait at barrier',
  waitAtNxN: 'Wait at N×N',
  lateBroadcast: 'Late broadcast',
  earlyReduce: 'Early reduce',
};

export const WAIT_MEANINGS: Record<WaitPattern, string> = {
  lateSender: 'A receive waits for its send to start',
  lateReceiver: 'A blocking send waits for its receive to be posted',
  waitAtBarrier: 'A barrier waits for its last rank',
  waitAtNxN: 'An all-reduce, all-gather or all-to-all waits for its last rank',
  lateBroadcast: 'A broadcast or scatter waits for its root',
  earlyReduce: 'The root of a reduce or gather waits for its last rank',
};

/** Whether a trace has ranks that could wait for each other. */
export const canWait = (trace: Pick<Trace, 'rankCount' | 'timeAxis' | 'names'>): boolean =>
  trace.rankCount > 1 && trace.timeAxis === 'real' && !isFrameworkRun(trace);

/** A reason why the figures of a trace are incomplete. */
export interface WaitGap {
  code: 'no-messages' | 'no-collectives' | 'unmatched' | 'no-posts' | 'unpaired' | 'no-roots' | 'clocks';
  count: number;
  /** It touches enough of the trace to change what should be concluded. */
  isSerious: boolean;
  message: string;
}

/** One wait, whole, even if the scope holds only a part of it. */
export interface WaitInstance extends TimeRange {
  pattern: WaitPattern;
  lane: number;
  /** The waiting call's name. */
  name: number;
  /** The lane that came late, and the name of the call that it came to. */
  causeLane: number;
  causeName: number;
}

export interface WaitSum {
  ns: number;
  count: number;
  /** In the order of `WAIT_PATTERNS`. */
  byPattern: number[];
  /** Absent where nothing waited. */
  worst?: WaitInstance;
}

export interface LaneWaits extends WaitSum {
  lane: number;
  /** The waiting, of any lane, whose root cause is this one. */
  causedNs: number;
}

/** The calls of one name from one place. */
export interface CallWaits extends WaitSum {
  name: number;
  /** The call site if the trace has sites, or else the calling function if it has that. */
  place?: string;
}

/** Time that a lane spent, and the one that waited for it did not, since the two were last in step. */
export interface Delay extends TimeRange {
  lane: number;
  /** The wait that it caused first, and from where the lane made the call that ended that wait. */
  wait: WaitInstance;
  place?: string;
}

/** The waiting whose root cause is one region on one lane. */
export interface WaitCause {
  lane: number;
  /** `NONE` for time of which the trace says nothing, as before a rank's first record. */
  name: number;
  ns: number;
  /** The part of `ns` that reached the waiter through other ranks' waits. */
  passedOnNs: number;
  worst: Delay;
}

export interface Waits {
  /** The scope's length times its ranks, and times any other threads that wait: what waiting is a share of. */
  laneTimeNs: number;
  total: WaitSum;
  /** In the order of `WAIT_PATTERNS`, whichever pattern was asked for. */
  patterns: WaitSum[];
  /** In the order of the lanes. Those that neither wait nor cause waiting are left out. */
  lanes: LaneWaits[];
  /** These three have the most costly first. */
  calls: CallWaits[];
  causes: WaitCause[];
  /** With those that the request left out. */
  causeCount: number;
  longest: WaitInstance[];
  /** Each lane's `causedNs` is exact, but its split by region comes from a sample of the delays. */
  isSampled: boolean;
  /** Of the whole trace. */
  gaps: WaitGap[];
}

/** Stretches of time that follow each other, each on one lane. */
export interface PathPieces {
  lane: Int32Array;
  startNs: Float64Array;
  endNs: Float64Array;
}

export interface PathRegion {
  /** `NONE` for time of which the trace says nothing. */
  name: number;
  ns: number;
  /** What a rank spends in it on average, without waits. */
  meanNs: number;
  imbalanceNs: number;
  /** The lane that has most of `ns`, and how much. */
  lane: number;
  laneNs: number;
  /** Its longest stretch on the path. */
  longest: LaneRange;
}

export interface LaneRange extends TimeRange {
  lane: number;
}

export interface PathLane {
  lane: number;
  ns: number;
  longest: LaneRange;
}

/** The part of the run's critical path that lies in a scope's time. */
export interface CriticalPath {
  lengthNs: number;
  /** How often it moves to another lane. */
  moves: number;
  /** Both have the longest first. */
  regions: PathRegion[];
  lanes: PathLane[];
  gaps: WaitGap[];
}

/** Waits in cells of equal length. Each column has `cells` values for each strip, strip after strip. */
export interface WaitCells {
  /** The part of the cell that is waiting, in 255ths. */
  cover: Uint8Array;
  /** The rest describe the wait that stands for the cell. */
  pattern: Uint8Array;
  causeLane: Int32Array;
  waitNs: Float32Array;
}

export interface WaitMarks {
  startNs: number;
  cellNs: number;
  cells: number;
  waits: WaitCells;
  /** No more than a piece a cell: where the path moves faster, a cell goes to the lane that has most of it. */
  path?: PathPieces;
}

/** A region's name in a profile of causes or of the path. */
export const regionText = ({ names }: { names: { text: string }[] }, name: number): string =>
  names[name]?.text ?? 'Not traced';
