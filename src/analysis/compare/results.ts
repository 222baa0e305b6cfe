/** What is measured of a run, and what comes of setting runs side by side. No name or lane is a row number here. */
import type { Category } from '../../model/category';
import type { ScalingKind } from '../../model/part';
import type { TimeRange } from '../../model/scope';
import type { NamedTree } from '../callTree/results';
import type { Factors, Split } from '../efficiency/model';
import type { Matrix } from '../matrix/matrix';

/** A part of a run, in its times. */
export interface Stretch extends TimeRange {
  /** `loop 1`, `iteration 7`, `the whole run`. */
  label: string;
  /** Of the loop that it is, or is an iteration of. */
  loop?: {
    index: number;
    boundariesNs: Float64Array;
    /** The number of the first of them in the loop, which an excerpt may hold only a part of. */
    first: number;
    rhythms: number[];
    /** The one iteration, counted from the first boundary. The others then only tell how much it may vary. */
    only?: number;
  };
}

/** An amount for one iteration, or for a stretch that does not repeat. */
export interface Amount {
  mean: number;
  /** The median over some blocks of iterations of their means. One stall does not move it, and frequent ones do. */
  middle: number;
  /** The standard deviation between the bulk of the iterations. NaN if nothing repeats. */
  spread: number;
  /** How far chance could have moved `middle`. */
  margin: number;
}

export interface MeasuredName {
  text: string;
  category: Category;
  /** It is a state, such as Paraver's Running, and not something that is called. */
  isState: boolean;
  /** The lanes that have it, or the ranks if they are more. */
  laneCount: number;
  /** Means over those. Time is self time. */
  ns: Amount;
  calls: Amount;
}

export interface MeasuredLane {
  key: string;
  name: string;
  /** The time in which it does not wait for others, and the few names that have most of that. */
  workNs: Amount;
  mostIn: [text: string, ns: number][];
}

/** Summed over all who share the work, for one iteration. */
export interface UsefulWork {
  ns: number;
  instructions?: number;
  cycles?: number;
}

export interface Measured {
  stretch: Stretch;
  /** What was counted: the stretch without the iterations in which the tracer flushed. */
  ranges: TimeRange[];
  /** How many iterations that is; 1 if nothing repeats. */
  iterations: number;
  flushed: number;
  /** How many of the iterations that were found are taken as one, to match the other run. */
  group: number;
  /** Whether its durations are real. */
  hasTime: boolean;
  runNs: number;
  ranks: number;
  /** The ranks or, with OpenMP, their threads. */
  workers: number;
  /** The median iteration, or the whole of a stretch that does not repeat. */
  periodNs: number;
  durationNs: Amount;
  names: MeasuredName[];
  lanes: MeasuredLane[];
  /** Point-to-point, by all ranks. */
  messages: Amount;
  bytes: Amount;
  matrix: Matrix;
  factors?: Factors & Partial<Split>;
  useful?: UsefulWork;
}

export interface Change {
  before: number;
  after: number;
  /** A difference up to this says nothing. */
  noise: number;
  isBeyondNoise: boolean;
}

export interface NameChange extends Pick<MeasuredName, 'text' | 'category' | 'isState'> {
  ns: Change;
  calls: Change;
}

/** All pairs that send in either run, in order of source and then target. */
export interface MatrixChange {
  ranks: number;
  source: Int32Array;
  target: Int32Array;
  messages: [before: Float64Array, after: Float64Array];
  bytes: [before: Float64Array, after: Float64Array];
}

export const OUTSIDE_CALLS = '(outside these calls)';

/** The paths of either side. Amounts are by side and then by node, for one worker and one iteration. */
export interface TreeChange extends NamedTree {
  totalNs: Float64Array[];
  selfNs: Float64Array[];
  count: Float64Array[];
}

export interface ChangeFinding {
  id: 'slower' | 'faster' | 'time' | 'lanes' | 'calls' | 'traffic' | 'partners';
  title: string;
  /** The time that it adds, or if negative saves, as a share of A's iteration; 0 for one that only informs. */
  share: number;
  evidence: string;
  /** The name that it is about. */
  name?: string;
}

export type Side = Omit<Measured, 'names' | 'lanes' | 'matrix'>;

export interface Comparison {
  before: Side;
  after: Side;
  /** What amounts are of: `an iteration`, `the run` or `the part`. */
  unit: string;
  /** The median iteration; or the mean, where slow iterations changed and the median hides it. */
  time?: Change & { of: 'median' | 'mean' };
  /** The greatest change first. */
  names: NameChange[];
  messages: Change;
  bytes: Change;
  matrix: MatrixChange;
  findings: ChangeFinding[];
  /** Sentences on how to read it. */
  notes: string[];
}

/** All ratios are to the run with the fewest workers. One that cannot be known is left out. */
export interface ScalingRow extends Partial<Factors & Split> {
  /** Its place among the runs that were given. */
  run: number;
  ranks: number;
  workers: number;
  periodNs: number;
  /** For weak scaling, it counts the larger problem. */
  speedUp: number;
  idealSpeedUp: number;
  efficiency: number;
  /** The product of the next three. */
  computation?: number;
  instructions?: number;
  ipcScaling?: number;
  frequency?: number;
  ipc?: number;
}

export interface Scaling {
  kind: ScalingKind;
  /** By workers. */
  rows: ScalingRow[];
  /** Whether the times are of an iteration, and not of whole runs. */
  isByIteration: boolean;
  /** Why it is of that kind, and what limits the largest run. */
  notes: string[];
}

/** `+12%`, `−0.4%`; `new` or `gone` if one side is nothing. */
export function formatChange({ before, after }: Pick<Change, 'before' | 'after'>): string {
  if (before === after) return '0%';
  if (before === 0 || after === 0) return before === 0 ? 'new' : 'gone';
  const percent = Math.abs(100 * (after / before - 1));
  const digits = percent >= 9.95 ? Math.round(percent).toLocaleString('en') : percent.toFixed(1);
  return percent < 0.05 ? '0%' : `${after > before ? '+' : '−'}${digits}%`;
}

export const signed = (value: number, format: (size: number) => string): string =>
  value === 0 ? '0' : `${value > 0 ? '+' : '−'}${format(Math.abs(value))}`;
