/** What the spectral method finds, with the data of its plots. */
import type { Scope, TimeRange } from '../../model/scope';

export const SIGNAL_KINDS = ['duration', 'rootDuration', 'running', 'p2p', 'bandwidth', 'ipc'] as const;

export type SignalKind = (typeof SIGNAL_KINDS)[number];

export interface PhasesRequest {
  scope: Scope;
  signal: SignalKind;
}

/** Values that are evenly spaced over a stretch of time. */
export interface Series extends TimeRange {
  values: Float32Array;
}

/** Which period is present when. */
export interface Scalogram extends TimeRange {
  /** Ascending, and evenly spaced on a logarithmic axis. */
  periodsNs: Float64Array;
  columns: number;
  /** Period after period, each with `columns` values from 0 to 1. */
  power: Float32Array;
}

/** A stretch that repeats. */
export interface Repetition {
  /** Where each iteration starts, and where the last one ends. */
  boundariesNs: Float64Array;
  periodNs: number;
  /** How alike the iterations are, from 0 to 1. */
  strength: number;
}

/** A region that the wavelet step picked, and what its autocorrelation says. */
export interface PhaseRegion extends TimeRange {
  /** Its longest piece without a flush, which is what was analysed. */
  analysed: TimeRange;
  /** Normalised, from lag 0. */
  autocorrelation: { lagStepNs: number; values: Float32Array };
  /** The autocorrelation's highest peaks, highest first. */
  peaks: { lagNs: number; height: number }[];
  /** Amplitudes from 0 to 1, by ascending period. */
  spectrum: { periodsNs: Float64Array; amplitudes: Float32Array };
  /** Absent if no peak is convincing. */
  period?: Repetition & {
    /** Whether there are peaks at its multiples too. */
    hasHarmonics: boolean;
    /** Chosen by cross-correlation with a sine. */
    representative: TimeRange;
    /** What repeats within the first representative period. */
    inner: Repetition[];
  };
  /** One sentence for the user: why the period was accepted, or why none was. */
  verdict: string;
}

export interface Phases {
  /** Averaged down for drawing. Empty if the scope has nothing to make it from. */
  signal: Series;
  /** Where tracer flushes disturb the run. */
  perturbed: TimeRange[];
  /** The finest Haar details of the number of lanes computing, and the level above which they count. */
  wavelet: Series & { threshold: number };
  scalogram: Scalogram;
  /** In time order. */
  regions: PhaseRegion[];
}
