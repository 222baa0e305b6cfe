/** POP's efficiencies (https://co-design.pop-coe.eu/metrics/), and what the page and the report both say of them. */
import { isFrameworkRun } from '../../model/gpu';
import type { Scope, TimeRange } from '../../model/scope';
import { type Lane, NONE, type Trace } from '../../model/trace';

/** POP takes a factor from this on as acceptable. */
export const ACCEPTABLE = 0.8;

export interface EfficiencyRequest {
  scope: Scope;
  /** Where each iteration starts, and where the last one ends. The scope's ranges do not limit them. */
  boundariesNs?: Float64Array;
}

/** Useful time over ranks or threads. */
export interface Spread<T = number> {
  meanNs: T;
  maxNs: T;
}

/** What the factors are ratios of: for a scope, or in columns by iteration. */
export interface Times<T = number> {
  runNs: T;
  /** Of the ranks' main threads. */
  useful: Spread<T>;
  /** For a run with threads: the main threads' time outside MPI, and all threads' time outside both runtimes. */
  hybrid?: { outsideMpi: Spread<T>; threads: Spread<T> };
}

export interface Efficiency extends Times {
  /** By rank, in the order of the lanes. The times are those of its main thread, but for the mean of its threads. */
  ranks: { lane: Int32Array; usefulNs: Float64Array; mpiNs: Float64Array; threadMeanNs?: Float64Array };
  threadCount: number;
  /** What the threads' factors are called. */
  threading: 'OpenMP' | 'Thread';
  /**
   * The mean share of the scope that a rank spends in MPI_Init and MPI_Finalize, and that it has no record of. Neither
   * has the time by which a rank is done before the last one, which is imbalance.
   */
  startUpShare: number;
  untracedShare: number;
  /** From the earliest exit of MPI_Init to the latest entry of MPI_Finalize, if the trace has both. */
  initToFinalize?: TimeRange;
  /** When the first rank leaves MPI_Init, also in a trace that stops before MPI_Finalize. */
  initEndNs?: number;
  iterations?: Times<Float64Array>;
}

/** The run on a network without latency and of infinite bandwidth. */
export interface IdealReplay {
  /** How long the scope would take, or `undefined` if the trace cannot tell. */
  idealNs?: number;
  iterationsNs?: Float64Array;
  /** Sentences on why there is no result, or why it is unsure. */
  doubts: string[];
  /** Some waits are missing from the replay. Clocks that disagree matter less: they only move the ends of a window. */
  lacksRecords: boolean;
}

/** `parallel` is the product of the other two. NaN where there is no time to divide by. */
export interface Factors {
  parallel: number;
  loadBalance: number;
  communication: number;
}

/** Their product is `communication`. */
export interface Split {
  serialisation: number;
  transfer: number;
}

export interface Model extends Factors, Partial<Split> {
  /** POP's multiplicative model: each factor of all threads is that of MPI times that of OpenMP. */
  hybrid?: Factors & { mpi: Factors & Partial<Split>; openMp: Factors };
}

function factors({ meanNs, maxNs }: Spread, runNs: number, idealNs?: number): Factors & Partial<Split> {
  const main = { parallel: meanNs / runNs, loadBalance: meanNs / maxNs, communication: maxNs / runNs };
  if (idealNs === undefined) return main;
  // Only clocks that disagree, or states that overlap calls, can take a replay past these bounds.
  const boundedNs = Math.min(runNs, Math.max(maxNs, idealNs));
  return { ...main, serialisation: maxNs / boundedNs, transfer: boundedNs / runNs };
}

export function modelOf({ runNs, useful, hybrid }: Times, idealNs?: number): Model {
  const main = factors(useful, runNs, idealNs);
  if (!hybrid) return main;
  const all = factors(hybrid.threads, runNs);
  const mpi = factors(hybrid.outsideMpi, runNs, idealNs);
  const openMp = {
    parallel: all.parallel / mpi.parallel,
    loadBalance: all.loadBalance / mpi.loadBalance,
    communication: all.communication / mpi.communication,
  };
  return { ...main, hybrid: { ...all, mpi, openMp } };
}

/** Some iterations taken together, each with its own busiest rank. */
export function iterationModel(
  times: Times<Float64Array>,
  idealNs: Float64Array | undefined,
  first: number,
  end = first + 1,
): Model {
  const sum = (column: Float64Array) => column.subarray(first, end).reduce((total, ns) => total + ns, 0);
  const spread = ({ meanNs, maxNs }: Spread<Float64Array>) => ({ meanNs: sum(meanNs), maxNs: sum(maxNs) });
  const { runNs, useful, hybrid } = times;
  return modelOf(
    {
      runNs: sum(runNs),
      useful: spread(useful),
      hybrid: hybrid && { outsideMpi: spread(hybrid.outsideMpi), threads: spread(hybrid.threads) },
    },
    idealNs && sum(idealNs),
  );
}

type Outline = Pick<Trace, 'lanes' | 'names' | 'rankCount' | 'timeAxis'>;

export const usesOpenMp = ({ names }: Pick<Trace, 'names'>): boolean =>
  names.some(({ text }) => /^(!\$omp |OpenMP )/.test(text));

/** Which lanes share the work: the ranks or, in an OpenMP run without MPI, the processes. */
export function isMember(trace: Outline): (lane: Lane) => boolean {
  if (trace.rankCount > 0) return ({ kind, rank }) => kind === 'rank' && rank !== NONE;
  const isThreaded = usesOpenMp(trace);
  return ({ kind }) => isThreaded && kind === 'process';
}

export const hasEfficiency = (trace: Outline): boolean =>
  trace.timeAxis === 'real' &&
  !isFrameworkRun(trace) &&
  trace.lanes.some(isMember(trace)) &&
  trace.names.some(({ category }) => category === 'compute');
