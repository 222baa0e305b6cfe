import type { ReadExtent } from '../../io/source';
import { splitPath } from '../../io/text';
import type { PartRecords } from '../../model/build/tableSink';
import type { FaultTally } from '../../model/diagnostics';
import type { Caveat, Prediction, PredictionSettings, SourceFile } from '../../model/prediction';
import { counted } from '../../model/quantities';
import type { Layout } from '../../model/sink';
import { isSourceName } from '../../model/sourceNames';
import { faultsOf, layoutOf } from '../../slicer/mpi/layout';
import { type Outcome, predict } from '../../slicer/predict';
import { moving } from '../transfer';
import { type ReadSources, readSources } from './readSources';
import {
  type Counted,
  MOST_PREDICTED_RANKS,
  type NoPrediction,
  type PredictionProgress,
  type SourceInput,
  type SweepPoint,
} from './results';

export interface Recorded extends Counted {
  layout: Layout;
  parts: PartRecords[];
  faults: FaultTally[];
}

type Report = (progress: PredictionProgress) => void;

const PROGRESS_EVERY_MS = 100;

/** The program would not find such a file, and might go on with its defaults. */
function namedButIgnored(ignored: string[], { slice, settings }: Prediction): Caveat[] {
  return ignored.flatMap((path) => {
    const { name } = splitPath(path);
    const isNamed =
      settings.args.some((word) => splitPath(word).name === name) ||
      slice.files.some(({ text }) => [`"${name}"`, `'${name}'`].some((quoted) => text.includes(quoted)));
    const message = `${path} is binary or too large, so the program cannot open it.`;
    return isNamed ? [{ kind: 'environment', message, file: '', line: 0 }] : [];
  });
}

/** After the file that calls `MPI_Init`. */
function titleOf({ slice, settings }: Prediction): string {
  const units = slice.files.filter(({ path }) => isSourceName(path));
  const main = units.find(({ statements }) => statements.some(({ call }) => call?.startsWith('MPI_Init'))) ?? units[0];
  return `${splitPath(main?.path ?? 'A program').name} on ${counted(settings.ranks, 'rank')}`;
}

/** Holds one program's files, and runs its slices. A run cannot be interrupted: to cancel it, end the worker. */
export class SlicerWorker {
  private sources: ReadSources = { files: [], ignored: [] };

  constructor(private readonly readExtent: ReadExtent) {}

  async read(inputs: SourceInput[]): Promise<void> {
    this.sources = await readSources(inputs, this.readExtent);
  }

  files(): SourceFile[] {
    return this.sources.files;
  }

  record(settings: PredictionSettings, report: Report): Recorded | NoPrediction {
    const outcome = this.run(settings, report, false);
    if ('refusal' in outcome) return outcome;
    const { prediction, job } = outcome;
    const { traffic, parts } = job;
    const [layout, faults] = [layoutOf(job, titleOf(prediction)), faultsOf(prediction.caveats)];
    return moving(
      { prediction, traffic, layout, parts, faults },
      parts.map(({ runs }) => runs.map(({ words }) => words)),
    );
  }

  count(settings: PredictionSettings, report: Report): Counted | NoPrediction {
    const outcome = this.run(settings, report, true);
    return 'refusal' in outcome ? outcome : { prediction: outcome.prediction, traffic: outcome.job.traffic };
  }

  summarize(settings: PredictionSettings, report: Report): SweepPoint {
    const [{ ranks }, outcome] = [settings, this.count(settings, report)];
    if ('refusal' in outcome) return { ranks, refusal: outcome.refusal };
    const { messages, bytes, collectiveCalls, collectiveBytes, mostPartners } = outcome.traffic;
    return {
      ranks,
      messages,
      bytes,
      collectiveCalls,
      collectiveBytes,
      mostPartners,
      caveats: outcome.prediction.caveats,
    };
  }

  private run(settings: PredictionSettings, report: Report, countsOnly: boolean): Outcome {
    const { ranks } = settings;
    if (!(Number.isInteger(ranks) && ranks >= 1 && ranks <= MOST_PREDICTED_RANKS)) {
      const message = `The number of ranks must be from 1 to ${MOST_PREDICTED_RANKS.toLocaleString('en')}.`;
      return { refusal: { kind: 'limit', message, places: [] } };
    }
    let nextReportAt = 0;
    const onProgress: Report = (progress) => {
      if (progress.steps > 0 && performance.now() < nextReportAt) return;
      nextReportAt = performance.now() + PROGRESS_EVERY_MS;
      report(progress);
    };
    const outcome = predict(this.sources.files, settings, onProgress, { countsOnly });
    if ('prediction' in outcome)
      outcome.prediction.caveats.push(...namedButIgnored(this.sources.ignored, outcome.prediction));
    return outcome;
  }
}
