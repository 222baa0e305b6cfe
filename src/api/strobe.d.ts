/** Strobe's API for Node. Times are nanoseconds from the trace's first event. */
import type { Table } from 'apache-arrow';

/**
 * Reads files, folders or archives, or a link that carries data, as the command line does. The trace's threads keep the
 * process alive until it is closed.
 */
export function openTrace(paths: string | readonly string[], options?: OpenOptions): Promise<Trace>;

export interface OpenOptions {
  /** Which run, if the input holds several: its path, or the end of it. By default the first. */
  run?: string;
  /** Corrects the clocks, if any message arrives before it is sent. */
  align?: boolean;
  /** Threads to read and analyse with; by default one a core, up to 32. */
  workers?: number;
  /** A trace that would take more is refused. By default 3/4 of what the machine has. */
  memoryBytes?: number;
  /** Stops the reading. */
  signal?: AbortSignal;
  /** `fraction` is of that stage. */
  onProgress?(progress: { stage: string; fraction: number }): void;
}

export interface Trace {
  /** A copy of the rows that reach into the window, uncut. It outlasts the trace. */
  table(name: TableName, window?: TimeWindow): Promise<Table>;
  /** The value that `strobe report --json` has for that key. */
  analyse<Name extends keyof Analyses>(name: Name, options?: AnalysisOptions): Promise<Analyses[Name]>;
  /** Ends its threads and frees its memory. Calls that are still waiting fail. */
  close(): void;
}

export type TableName =
  'spans' | 'messages' | 'sends' | 'receives' | 'collectives' | 'counters' | 'events' | 'iterations' | 'lanes';

/** An end that is left out is the trace's. */
export interface TimeWindow {
  startNs?: number;
  endNs?: number;
}

export interface AnalysisOptions extends TimeWindow {
  /** How loops are found. */
  method?: 'auto' | 'sequence' | 'signal' | 'published';
}

/** Results by the name of their analysis. The manual describes those that are `unknown` here. */
export interface Analyses {
  summary: Summary;
  /** By name. */
  profile: Record<string, ProfileEntry>;
  matrix: Matrix;
  waits: Waits;
  /** Null if no rank computes. */
  efficiency: (Efficiency & { initToFinalize?: Efficiency & Required<TimeWindow> }) | null;
  /** The outermost, in time order. */
  loops: Loop[];
  /** The most costly first. */
  findings: Finding[];
  /** What was repaired or dropped in reading. */
  warnings: Warning[];
  /** Counts by name. */
  events: Record<string, number>;
  /** Counts by name. */
  samples: Record<string, number>;
  callTree: unknown;
  callers: unknown;
  internalMatrix: unknown;
  traffic: unknown;
  criticalPath: unknown;
  gpu: unknown;
  cpu: unknown;
  threadStates: unknown;
  io: unknown;
  syscalls: unknown;
  irq: unknown;
  block: unknown;
  lost: unknown;
  cell: unknown;
  clock: unknown;
  excerpt: unknown;
}

export interface Summary {
  format: string;
  title: string;
  timeAxis: 'real' | 'logical' | 'none';
  /** The first event on the recorded clock, in decimal. */
  originNs: string;
  durationNs: number;
  ranks: number;
  nodes: number;
  cpus: number;
  /** Of a system. */
  hosts?: string[];
  /** Of a system. */
  threads?: number;
  spans: number;
  messages: number;
  /** Null if the trace has no sizes. */
  messageBytes: number | null;
  /** Of an input without time. */
  totals?: { kind: string; isModelled: boolean; pairs: number; messages: number; bytes: number }[];
}

export interface ProfileEntry {
  count: number;
  /** With the spans within. */
  totalNs: number;
  selfNs: number;
  minNs: number;
  maxNs: number;
  category: string;
  track: string;
}

/** Point-to-point sends: a row for each sender or, above 1,024 ranks, a list. */
export type Matrix =
  | { messages: number[][]; bytes: number[][] }
  | { entries: [source: number, target: number, messages: number, bytes: number][] };

export type WaitPattern =
  'lateSender' | 'lateReceiver' | 'waitAtBarrier' | 'waitAtNxN' | 'lateBroadcast' | 'earlyReduce';

export type WaitTimes = Record<`${WaitPattern}Ns`, number>;

export interface Waits extends WaitTimes {
  totalNs: number;
  /** Of the ranks' time. */
  share: number;
  /** What the trace lacks for these figures to be whole. */
  incomplete: { code: string; count: number; isSerious: boolean; message: string }[];
  ranks: (WaitTimes & { rank: number; lane: string; causedNs: number })[];
  calls: (WaitTimes & { call: string; place?: string; count: number })[];
  causes: { rank: number; lane: string; region: string; ns: number; passedOnNs: number }[];
  causesAreSampled: boolean;
  longest: (Required<TimeWindow> & {
    pattern: WaitPattern;
    rank: number;
    lane: string;
    call: string;
    causeRank: number;
  })[];
}

/** POP's factors, as fractions. One that has no time to divide by is null. */
export interface Factors {
  parallel: number | null;
  loadBalance: number | null;
  communication: number | null;
  serialisation?: number | null;
  transfer?: number | null;
}

export interface Efficiency extends Factors {
  hybrid?: Factors & { mpi: Factors; openMp: Factors };
  runNs: number;
  meanUsefulNs: number;
  maxUsefulNs: number;
  /** The run's time on an ideal network. */
  idealNs?: number;
  ranks: number;
  threads: number;
  notes: string[];
}

export interface Loop extends Required<TimeWindow> {
  iterations: number;
  /** The median. */
  periodNs: number;
  method: string;
  confidence: number;
  evidence: string;
  /** Slower rhythms, in iterations. */
  rhythms: number[];
  /** The few iterations that stand for all. */
  representative: Required<TimeWindow> & {
    /** From 0. */
    firstIteration: number;
    iterations: number;
    durationError: number;
    /** By category. */
    shares: Record<string, { part: number; loop: number }>;
    spans: number;
    shareOfSpans: number;
  };
  inner: Loop[];
}

export interface Finding {
  id: string;
  title: string;
  /** Of the run, or of the window. */
  share: number;
  evidence: string;
  advice?: string;
  window: Required<TimeWindow>;
}

export interface Warning {
  code: string;
  count: number;
  message: string;
  first: { file?: string; line?: number; byte?: number; lane?: string; detail?: string };
}
