import { proxy, wrap } from 'comlink';
import { TraceBuilder } from '../../model/build/traceBuilder';
import { FaultLog } from '../../model/diagnostics';
import type { PredictionSettings } from '../../model/prediction';
import { type BuildContext, buildLanes } from '../buildTrace';
import { unlessAborted } from '../jobs';
import type { Loaded } from '../load';
import { joinWork, nowMs, WorkLog } from '../workLog';
import type { Counted, NoPrediction, PredictionProgress, SourceInput } from './results';
import type { Recorded, SlicerWorker } from './slicerWorker';

export interface SlicerRequest {
  /** To the slicer's worker, whose records so pass by the page's thread. */
  slicerPort: MessagePort;
  inputs: SourceInput[];
  settings: PredictionSettings;
}

/** The slicer's worker has done its part once the stage `building` is reported. */
export async function loadPredicted(
  { slicerPort, inputs, settings }: SlicerRequest,
  context: Omit<BuildContext, 'log' | 'onProgress'>,
  report: (progress: PredictionProgress) => void,
): Promise<(Loaded & Counted) | NoPrediction> {
  const { pool, signal } = context;
  const slicer = wrap<SlicerWorker>(slicerPort);
  const [log, sinceMs] = [new WorkLog(), nowMs()];
  let isSlicing = true;
  const relay = proxy((progress: PredictionProgress) => void (isSlicing && report(progress)));
  await unlessAborted(slicer.read(inputs), signal);
  const recorded = await unlessAborted<Recorded | NoPrediction>(slicer.record(settings, relay), signal);
  isSlicing = false;
  if ('refusal' in recorded) return recorded;
  log.note('plan', sinceMs, 'Running the slice');

  const { layout, parts, prediction, traffic } = recorded;
  const onProgress = ({ fraction }: { fraction: number }) =>
    report({ stage: 'building', steps: prediction.steps, fraction });
  onProgress({ fraction: 0 });
  const faults = new FaultLog();
  faults.append(recorded.faults);
  const builder = new TraceBuilder(layout, faults);
  for (const part of parts.splice(0)) builder.addPart(part);
  const built = await buildLanes(builder, [], { ...context, log, onProgress });
  const done = await unlessAborted(
    pool.tellAll((worker) => worker.takeLog()),
    signal,
  );
  const [run, work] = [layout.title, joinWork(sinceMs, log.items, done)];
  return { ...built, trace: { ...built.trace, prediction }, run, runs: [run], work, prediction, traffic };
}
