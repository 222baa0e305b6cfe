/** Makes the trace of a program that the page was given, and reports how far it is. */
import { type FileInput, isSourceName, type OpenTrace, type PredictionProgress } from '../../engine/api';
import type { SourceFile } from '../../model/prediction';
import { counted, formatQuantity } from '../../model/quantities';
import { choiceOf, type RunChoice } from '../../share/settings/prediction';
import { DEFAULT_VIEW, type View } from '../../share/view';
import { currentView, engine, type OpenProgram, useApp } from '../state/store';
import { fromCommonFolder, requestOf } from './settings';

interface Outcome {
  recorded?: OpenTrace;
  program: OpenProgram;
  choice: RunChoice;
}

export function describeProgress({ stage, steps }: PredictionProgress): string {
  if (stage === 'running') return steps > 0 ? `Running the slice: ${formatQuantity(steps)} steps` : 'Running the slice';
  return { reading: 'Reading the source', slicing: 'Slicing', building: 'Building the trace' }[stage];
}

export async function predictProgram(files: SourceFile[], view: RunChoice, signal: AbortSignal): Promise<Outcome> {
  signal.throwIfAborted();
  const [choice, stopping] = [choiceOf(view), new AbortController()];
  const { trace, program: before } = useApp.getState();
  // Cancelling goes back to the last prediction. With none, it leads to the form, where a slow run can be pinned.
  const stop = trace && before?.files === files ? undefined : () => stopping.abort();
  const title = `a run on ${counted(choice.ranks, 'rank')}`;
  const onProgress = (progress: PredictionProgress) => {
    const predicting = { words: describeProgress(progress), fraction: progress.fraction, stop };
    if (!signal.aborted) useApp.setState({ loading: { title, predicting } });
  };
  onProgress({ stage: 'reading', steps: 0 });
  try {
    const options = { forTimeline: true, signal: AbortSignal.any([signal, stopping.signal]), onProgress };
    const result = await engine.predict(...requestOf(files, choice), options);
    return 'refusal' in result
      ? { program: { files, failure: result }, choice }
      : { recorded: result.trace, program: { files }, choice };
  } catch (error) {
    if (stopping.signal.aborted) return { program: { files, failure: {} }, choice };
    throw error;
  }
}

/** A program that is edited and dropped again keeps its settings, but for the pins in files that have changed. */
function inheritedChoice(files: SourceFile[]): RunChoice | undefined {
  const textsBefore = new Map(useApp.getState().program?.files.map(({ path, text }) => [path, text]));
  if (!files.some(({ path }) => isSourceName(path) && textsBefore.has(path))) return undefined;
  const unchanged = new Set(files.filter(({ path, text }) => textsBefore.get(path) === text).map(({ path }) => path));
  return { ...currentView(), pins: currentView().pins.filter(({ file }) => unchanged.has(file)) };
}

export async function openProgram(inputs: FileInput[], view: View, signal: AbortSignal): Promise<Outcome> {
  const files = fromCommonFolder(await engine.readSources(inputs, signal));
  const isDropped = view === DEFAULT_VIEW && inputs.every((input) => 'file' in input && input.file instanceof File);
  return predictProgram(files, (isDropped && inheritedChoice(files)) || view, signal);
}
