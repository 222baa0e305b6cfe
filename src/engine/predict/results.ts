/** What the page and the CLI give to the slicer, and get from it. */
import type { PredictedTraffic, TrafficSummary } from '../../model/predictedTraffic';
import type { Caveat, Prediction, Refusal, Slice, SourceFile } from '../../model/prediction';
import type { FileInput } from '../load';

export const MOST_PREDICTED_RANKS = 65_536;

/** A file, an archive or a URL; or a text that is already at hand. */
export type SourceInput = FileInput | SourceFile;

export interface PredictionProgress {
  stage: 'reading' | 'slicing' | 'running' | 'building';
  /** Of this run of the slice. How many there will be is not known. */
  steps: number;
  /** Of `building`. */
  fraction?: number;
}

export interface NoPrediction {
  refusal: Refusal;
  /** There is none if the source could not be read. */
  slice?: Slice;
}

export interface Counted {
  prediction: Prediction;
  traffic: PredictedTraffic;
}

export type SweepPoint = { ranks: number } & ((TrafficSummary & { caveats: Caveat[] }) | { refusal: Refusal });
