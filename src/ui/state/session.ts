/** Opening and closing traces. */

import * as v from 'valibot';
import { create } from 'zustand';
import {
  type FileInput,
  isMishap,
  isSourceNotTrace,
  type OpenTrace,
  type Progress,
  type TraceInfo,
} from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { isSameRun, type RunChoice } from '../../share/settings/prediction';
import { orStoredView } from '../../share/storedView';
import { DEFAULT_VIEW, type View } from '../../share/view';
import { hasCarriedTrace } from '../export/carriedTrace';
import { memoryBudget } from '../stream/budget';
import { firstOpenLanes } from '../timeline/firstLanes';
import { titleOfTrace } from './lookups';
import { takePanes, withPanes } from './panes';
import { failWithRetry } from './retry';
import { type AppState, currentView, engine, type OpenProgram, useApp } from './store';
import { fitOf, tellOfFit, useUnfitView } from './waitingView';

export interface GivenFiles {
  files: FileInput[];
  /** From the page that sent them. */
  title?: string;
  /** They are part of this page, an HTML export. */
  isCarried?: boolean;
}

/** What to open: files that the user gave, what the page's address names, or the payload of a link that carries data. */
export type Opening = GivenFiles | { search: string } | { link: string };

let opening: AbortController | undefined;
let opened: Opening | undefined;

/** What the open trace came from. */
export const currentOpening = (): Opening | undefined => opened;

const FILE_LIST = v.array(
  v.object({
    path: v.string(),
    url: v.string(),
    size: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
    companion: v.optional(v.boolean()),
  }),
);

/** `strobe open` lists its files, so that they are read where they lie and not downloaded whole. */
async function listedFiles(address: string, signal?: AbortSignal): Promise<FileInput[]> {
  if (!URL.canParse(address, location.href)) throw new Error(`${address} is not an address.`);
  const list = new URL(address, location.href);
  const response = await fetch(list, { signal }).catch(() => undefined);
  const files = v.safeParse(FILE_LIST, await response?.json().catch(() => undefined));
  if (!files.success || !files.output.every(({ url }) => URL.canParse(url, list.href)))
    throw new Error('The list of files cannot be read. Is "strobe open" still running?');
  return files.output.map(({ url, ...file }) => ({ ...file, file: new URL(url, list).href }));
}

export function namesInput(search: string): boolean {
  const parameters = new URLSearchParams(search);
  return Boolean(parameters.get('trace') || parameters.get('files'));
}

export async function inputsOf(source: Exclude<Opening, { link: string }>, signal?: AbortSignal): Promise<FileInput[]> {
  if ('files' in source) return source.files;
  if (hasCarriedTrace) throw new Error('An HTML export uses no network. Download the trace, and drop it here.');
  const parameters = new URLSearchParams(source.search);
  const urls = parameters
    .getAll('trace')
    .map((url) => ({ url: URL.canParse(url, location.href) ? new URL(url, location.href).href : url }));
  const listed = await Promise.all(parameters.getAll('files').map((address) => listedFiles(address, signal)));
  return [...urls, ...listed.flat()];
}

function titleOf(source: Opening): string {
  if ('link' in source) return 'the link';
  const paths =
    'files' in source
      ? source.files.map((input) => ('url' in input ? input.url : input.path))
      : new URLSearchParams(source.search).getAll('trace');
  return paths.length > 1 ? `${paths.length.toLocaleString('en')} files` : (paths[0]?.split('/').pop() ?? 'the trace');
}

/** What was worked out for another trace no longer holds. */
function showing(trace: OpenTrace, view: View): Partial<AppState> {
  const fresh = trace !== useApp.getState().trace && { trace, isDrawn: false, structure: { pending: true } };
  return { view, settledWindow: view.window, ...fresh };
}

/** The trace is not yet shown, so it is closed if `work` on it fails or the opening is cancelled. */
async function orClose<T>(recorded: OpenTrace, signal: AbortSignal, work: Promise<T>): Promise<T> {
  const close = () => engine.close(recorded.handle);
  signal.addEventListener('abort', close);
  try {
    return await work;
  } catch (error) {
    close();
    throw error;
  } finally {
    signal.removeEventListener('abort', close);
  }
}

/** The view that waits for the open trace to be aligned. */
export const useAligning = create<{ view?: View }>(() => ({}));

/** Runs the open program as `view` says. */
export async function predictAgain(view: View): Promise<void> {
  if (opened) await openTrace(opened, withPanes({ ...view, of: undefined }));
}

/** Shows a view of the open trace, on the clocks that it asks for. Only a program is ever run again. */
export async function showView(view: View): Promise<void> {
  const { trace, program } = useApp.getState();
  if (program && !isSameRun(view, currentView())) return predictAgain(view);
  if (program?.failure) return useApp.setState({ view });
  if (!trace) return;
  const recorded = trace.recorded ?? trace;
  const mustWait = view.aligned && !currentView().aligned;
  useAligning.setState({ view: mustWait ? view : undefined });
  if (!mustWait) return useApp.setState(showing(view.aligned ? trace : recorded, view));
  const change = await engine.align(recorded).then(
    (aligned) => showing(aligned, view),
    ({ message }: Error) => ({ error: `The clocks could not be aligned. ${message}` }),
  );
  if (useAligning.getState().view !== view) return;
  useAligning.setState({ view: undefined });
  if (useApp.getState().trace === trace) useApp.setState(change);
}

/** What the view names by its exact times, or by the number of a loop, is not the same thing on other clocks. */
export function chooseAligned(aligned: boolean): void {
  const view = currentView();
  const selection = view.selection?.kind === 'range' ? view.selection : undefined;
  const scope = 'loop' in view.scope || 'phase' in view.scope ? DEFAULT_VIEW.scope : view.scope;
  const marker = view.marker?.kind === 'span' ? { ...view.marker, at: undefined } : view.marker;
  void showView(
    aligned === view.aligned
      ? view
      : { ...view, aligned, selection, scope, marker, loop: undefined, wakePath: undefined },
  );
}

interface Read {
  recorded?: OpenTrace;
  program?: OpenProgram;
  choice?: RunChoice;
}

/** The trace in the input or, if that is a program, the one predicted from it. */
async function read(source: Opening, given: View, title: string, signal: AbortSignal): Promise<Read> {
  const known = source === opened && useApp.getState().program?.files;
  const predicting = import.meta.env.MODE === 'viewer' ? undefined : () => import('../predict/predictProgram');
  if (known && predicting) return (await predicting()).predictProgram(known, given, signal);
  const inputs = 'link' in source ? [] : await inputsOf(source, signal);
  try {
    const recorded = await engine.open('link' in source ? [source] : inputs, {
      run: given.run,
      // A view that waits for its files may be given others.
      orFirstRun: given.of !== undefined,
      title: 'files' in source ? source.title : undefined,
      forTimeline: true,
      memoryBytes: memoryBudget(),
      signal,
      onProgress: (progress) => useApp.setState({ loading: { title, progress } }),
    });
    return { recorded };
  } catch (error) {
    if (!isSourceNotTrace(error)) throw error;
    if (!predicting) throw new Error('This file holds only the viewer. Predicting from source needs the whole app.');
    return (await predicting()).openProgram(inputs, given, signal);
  }
}

function failToOpen({ message }: Error, again: () => void): void {
  if (isMishap(message)) failWithRetry(message, again);
  else useApp.setState({ loading: undefined, error: message });
}

/** Resolves to whether the trace opened. A `view` of another trace is set aside for the user to decide on. */
export async function openTrace(
  source: Opening,
  wanted: View | ((info: TraceInfo) => View),
  again = (): unknown => openTrace(source, wanted),
): Promise<boolean> {
  const given = typeof wanted === 'function' ? DEFAULT_VIEW : wanted;
  opening?.abort();
  opening = new AbortController();
  const { signal } = opening;
  const title = titleOf(source);
  useApp.setState({ loading: { title }, error: undefined });
  try {
    const { recorded, program, choice } = await read(source, given, title, signal);
    if (!recorded) {
      signal.throwIfAborted();
      closeTrace({ ...given, ...choice, of: undefined, fingerprint: undefined, step: undefined }, program);
      opened = source;
      return false;
    }
    const { view, problem } =
      typeof wanted === 'function' ? { view: wanted(recorded.info) } : orStoredView(wanted, recorded.info.view);
    const fit = await orClose(recorded, signal, fitOf(view, recorded));
    const fresh = { ...DEFAULT_VIEW, run: view.run && recorded.run };
    const own: View = {
      ...(fit === 'different' ? orStoredView(fresh, recorded.info.view).view : view),
      ...(view === DEFAULT_VIEW && { expanded: firstOpenLanes(recorded.info) }),
      ...choice,
      fingerprint: undefined,
      of: 'files' in source ? titleOfTrace(recorded.info) : undefined,
    };
    const trace = own.aligned ? await orClose(recorded, signal, engine.align(recorded)) : recorded;
    const previous = useApp.getState().trace;
    opened = source;
    useApp.setState({ ...showing(trace, view === DEFAULT_VIEW ? own : takePanes(own)), program, loading: undefined });
    if (problem) useApp.setState({ linkProblem: problem });
    tellOfFit(view, fit);
    if (previous) engine.close(previous.handle);
    return true;
  } catch (error) {
    if (!signal.aborted) failToOpen(error as Error, again);
    return false;
  }
}

/** Shows another window of the streamed trace that is open, with the view as it is. */
export async function openWindow(window: TimeRange): Promise<void> {
  const { trace: previous } = useApp.getState();
  if (!previous?.streamed) return;
  opening?.abort();
  opening = new AbortController();
  const { signal } = opening;
  const { title } = previous.info;
  useApp.setState({ loading: { title }, error: undefined });
  try {
    const onProgress = (progress: Progress) => useApp.setState({ loading: { title, progress } });
    const trace = await engine.openWindow(previous, window, { signal, onProgress });
    useApp.setState({ ...showing(trace, { ...currentView(), window }), loading: undefined });
    engine.close(previous.handle);
  } catch (error) {
    if (!signal.aborted) failToOpen(error as Error, () => openWindow(window));
  }
}

export function cancelOpening(): void {
  opening?.abort();
  useApp.setState({ loading: undefined });
}

/** `view` waits on the empty page for its trace, or on the page of a `program` that gave none. */
export function closeTrace(view: View, program?: OpenProgram): void {
  cancelOpening();
  const { trace } = useApp.getState();
  opened = undefined;
  useUnfitView.setState({ view: undefined });
  useApp.setState({ trace: undefined, program, view, error: undefined, isDrawn: false, dialog: undefined });
  if (trace) engine.close(trace.handle);
}

engine.onLoss = (handle, { message }) => {
  const [{ trace }, source, view] = [useApp.getState(), opened, withPanes(currentView())];
  if (trace?.handle !== handle || !source) return;
  closeTrace(view);
  failWithRetry(`${titleOfTrace(trace.info)} had to be closed. ${message}`, () => openTrace(source, view));
};
