import type { Pin } from '../../model/prediction';

export interface PredictOptions {
  ranks: number[];
  define?: string[];
  include?: string[];
  pin?: Pin[];
  input?: string;
  output?: string;
  maxSteps?: number;
  maxMemory?: number;
  showSlice?: boolean;
  json?: boolean;
}
