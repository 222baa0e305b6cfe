/** A slicer's worker lives for one request. */
import { proxy, type Remote, wrap } from 'comlink';
import { unlessAborted } from '../jobs';
import { crashError, inPlainWords } from '../mishaps';
import type { Host, StartedWorker } from '../workers';
import type { PredictionProgress, SourceInput } from './results';
import type { SlicerWorker } from './slicerWorker';

export interface SlicerOptions {
  /** Aborting ends the slicer's worker. */
  signal?: AbortSignal;
  onProgress?(progress: PredictionProgress): void;
}

/** `stopped` aborts with `signal`, and if the worker dies. */
export async function withSlicer<Result>(
  host: Host,
  signal: AbortSignal | undefined,
  use: (worker: StartedWorker, stopped: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const crashed = new AbortController();
  const worker = host.startSlicer?.((cause) => crashed.abort(crashError(cause)));
  if (!worker) throw new Error('This file holds only the viewer. Predicting from source needs the whole app.');
  try {
    return await use(worker, AbortSignal.any([crashed.signal, ...(signal ? [signal] : [])]));
  } catch (error) {
    throw inPlainWords(error);
  } finally {
    worker.end();
  }
}

export function askSlicer<Result>(
  host: Host,
  inputs: SourceInput[],
  { signal, onProgress }: SlicerOptions,
  ask: (slicer: Remote<SlicerWorker>, report: (progress: PredictionProgress) => void) => Promise<Result>,
): Promise<Result> {
  return withSlicer(host, signal, ({ port }, stopped) => {
    const slicer = wrap<SlicerWorker>(port);
    let isAsking = true;
    const report = proxy((progress: PredictionProgress) => void (isAsking && onProgress?.(progress)));
    const answer = slicer.read(inputs).then(() => ask(slicer, report));
    return unlessAborted(answer, stopped).finally(() => {
      isAsking = false;
    });
  });
}
