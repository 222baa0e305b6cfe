/** What the system analyses are asked, and what they answer. */
import type { Scope, TimeRange } from '../../model/scope';
import type { TrackRole } from '../../model/trace';
import type { NamedSpan } from '../inspect/spanRef';
import type { Uncertainty } from './losses';

export { hostPrefix, systemLaneLabel } from './labels';
export { describeUncertainty, lossesIn, type Uncertainty } from './losses';

export interface UseRequest {
  scope: Scope;
  /** Also gives the use over time, in this many equal columns. */
  columns?: number;
}

export interface CpuTime {
  lane: number;
  busyNs: number;
  idleNs: number;
  /** The time before its first switch, if a thread ran then. It is in no other sum. */
  headNs: number;
  switches: number;
}

export interface ThreadTime {
  lane: number;
  /** The name that stands for it on the CPUs' lanes. */
  name: number;
  ns: number;
  /** How often it was given a CPU. */
  turns: number;
}

/** By column, how many CPUs were kept busy on average. */
export interface CpuOverTime extends TimeRange {
  /** By each of the first few of `threads`. */
  top: Float64Array[];
  others: Float64Array;
}

export interface CpuUse {
  /** The length of the scope. */
  durationNs: number;
  busyNs: number;
  cpus: CpuTime[];
  /** Most time first, then by id. */
  threads: ThreadTime[];
  overTime?: CpuOverTime;
  uncertain?: Uncertainty;
}

export interface LaneBytes {
  lane: number;
  read: number;
  write: number;
}

export interface Traffic {
  readBytes: number;
  writeBytes: number;
  /** Most bytes first, then by id. */
  lanes: LaneBytes[];
  /** Bytes by column. */
  overTime?: TimeRange & { read: Float64Array; write: Float64Array };
}

export interface IoUse {
  /** At the system call, by thread: pipes and sockets count too. */
  calls: Traffic;
  /** At the disks, by device. */
  disks: Traffic;
  uncertain?: Uncertainty;
}

export interface StateTimes {
  runningNs: number;
  runnableNs: number;
  blockedNs: number;
}

export interface ThreadStates extends StateTimes {
  /** Longest running first, then by id. */
  threads: (StateTimes & { lane: number })[];
  uncertain?: Uncertainty;
}

/** The tracks that each kind of latency is read from. */
export const LATENCY_ROLES = {
  syscalls: ['syscall'],
  interrupts: ['hardIrq', 'softIrq'],
  requests: ['request'],
  wakeups: ['threadState'],
} as const satisfies Record<string, TrackRole[]>;

export type LatencyKind = keyof typeof LATENCY_ROLES;

export interface LatencyRequest {
  scope: Scope;
  of: LatencyKind;
  /** Only this one of the kind's roles. */
  role?: TrackRole;
}

/** Percentiles are read off a histogram, and lie within this share of the true ones. */
export const PERCENTILE_ERROR = 0.016;

export interface Durations {
  count: number;
  totalNs: number;
  minNs: number;
  maxNs: number;
  p50Ns: number;
  p90Ns: number;
  p99Ns: number;
  /** Where a logarithmic axis begins: `minNs`, or if that is 0, somewhat below the next duration. */
  floorNs: number;
  /** Counts by `durationBin`, from that of `floorNs` to that of `maxNs`. */
  histogram: number[];
}

export interface LatencyRow extends Durations {
  /** No two rows have the same. */
  label: string;
  name: number;
  /** The thread or device, if the row is of one. */
  lane?: number;
}

export interface Latencies {
  all: Durations;
  /** Most total time first, then by label. */
  rows: LatencyRow[];
  uncertain?: Uncertainty;
}

export interface LatencyPlotRequest extends LatencyRequest, Pick<Durations, 'floorNs' | 'maxNs'> {
  /** By default all rows. */
  label?: string;
  /** List only the spans of this bar of the histogram. */
  bar?: number;
}

/** One point for each cell of a fine grid that holds a span: the slowest span in it, and how many it stands for. */
export interface LatencyPoints {
  count: Uint32Array;
  lane: Int32Array;
  track: Int32Array;
  depth: Int32Array;
  name: Int32Array;
  startNs: Float64Array;
  endNs: Float64Array;
}

export interface LatencyPlot extends TimeRange {
  /** Bars are even on a logarithmic axis. There is one more edge than there are counts. */
  edgesNs: number[];
  counts: number[];
  points: LatencyPoints;
  /** Slowest first. */
  slowest: NamedSpan[];
}
