import type { PredictionSettings, SourceFile } from '../model/prediction';
import type { Program } from './ir/program';
import { lowerSources } from './languages';
import type { JobOptions } from './mpi/job';
import { refusalOf } from './refusal';
import { type Outcome, type PredictionProgress, runProgram } from './runProgram';

export type { Outcome, PredictionProgress };

/** The communication of the program among `files`. It can read the others. */
export function predict(
  files: SourceFile[],
  settings: PredictionSettings,
  onProgress?: (progress: PredictionProgress) => void,
  options?: JobOptions,
): Outcome {
  let program: Program;
  try {
    onProgress?.({ stage: 'reading', steps: 0 });
    program = lowerSources(files, settings);
  } catch (error) {
    return { refusal: refusalOf(error) };
  }
  return runProgram(program, files, settings, onProgress, options);
}
