/** Keeps the page's address and its state in step, so that reload, Back and a pasted link all restore a view. */

import type { FileInput, TraceInfo } from '../../engine/api';
import { namedInputs, type PastedLink, SHARED, searchOf } from '../../share/addresses';
import { readFragment, writeFragment } from '../../share/fragment';
import { CUT_SHORT_FILE } from '../../share/htmlFile';
import { type DataLink, readDataLink } from '../../share/link';
import { CUT_SHORT } from '../../share/seal';
import { orStoredView } from '../../share/storedView';
import { withPlainAmpersands } from '../../share/unwrap';
import type { View } from '../../share/view';
import { pushAddress } from '../embed/options';
import { hasCarriedTrace, takeCarriedTrace } from '../export/carriedTrace';
import { mayKeep } from '../recent/start';
import { type DroppedFile, keyOfDrop } from './droppedFiles';
import { takePanes, withPanes } from './panes';
import { recordOnLeaving } from './reload';
import { failWithRetry } from './retry';
import {
  cancelOpening,
  closeTrace,
  currentOpening,
  inputsOf,
  namesInput,
  type Opening,
  openTrace,
  showView,
  useAligning,
} from './session';
import { currentView, ignoreFailure, useApp } from './store';
import { TAB_CRASHED, watchForTabCrash } from './tabCrash';
import { dataInAddress, hashOf, viewOfData } from './viewInAddress';
import { fitOf, tellOfFit, useUnfitView, waitingView } from './waitingView';

/** A view that has stood this long gets an entry in the history; the steps of a gesture do not. */
const SETTLE_MS = 300;

/** Dropped files cannot be put in an address, so history entries name them by a key: here, and in the browser's storage. */
const dropped = new Map<string, Opening>();
/** What an HTML export opens, unless the user has gone on to something else. */
let carried: { files: DroppedFile[]; isCarried: true } | undefined;
let settling: ReturnType<typeof setTimeout> | undefined;

const keyOf = (source: Opening): string | undefined => ('files' in source ? keyOfDrop(source.files) : undefined);

/** Of the open trace and its view. */
function addressNow(search: string): string {
  const [{ trace, view }, source] = [useApp.getState(), currentOpening()];
  const payload = source && 'link' in source ? source.link : undefined;
  return `${location.pathname}${search}${source ? hashOf(withPanes(view), trace?.info, payload) : ''}`;
}

function recordView(): void {
  const { view, trace, loading } = useApp.getState();
  useApp.setState({ settledWindow: view.window });
  const source = currentOpening();
  if (!source || loading || useAligning.getState().view) return;
  const data = dataInAddress();
  const recorded = (
    data && trace ? viewOfData(data, trace.info) : orStoredView(readFragment(location.hash).view, trace?.info.view)
  ).view;
  if (writeFragment(recorded) === writeFragment(withPanes(view))) return;
  // Neither folding a pane nor a view that has found its trace is a step to go back through.
  const isSame =
    writeFragment({ ...recorded, folded: [], fingerprint: undefined, of: view.of }) === writeFragment(view);
  // After a link that failed to open, the address names another trace than the open one.
  const search = 'search' in source ? source.search : namesInput(location.search) ? '' : location.search;
  if (isSame) history.replaceState(history.state, '', addressNow(search));
  else pushAddress(history.state, addressNow(search));
}

/** Shows a view from elsewhere on the open trace. */
export function applyAnyway(view: View): void {
  const { of, run } = currentView();
  useUnfitView.setState({ view: undefined });
  void showView(takePanes({ ...view, of, run, fingerprint: undefined }));
}

async function applyIfFitting(view: View): Promise<void> {
  const { trace } = useApp.getState();
  const fit = trace && (await fitOf(view, trace).catch(ignoreFailure));
  if (!fit || useApp.getState().trace !== trace) return;
  if (fit !== 'different') applyAnyway(view);
  tellOfFit(view, fit);
}

/** A shared link's mark has done its work once the page knows whether a fragment followed it. */
function takeSharedMark(): { lostFragment: boolean } {
  const [first, ...rest] = location.search.slice(1).split('&');
  if (first !== SHARED)
    return { lostFragment: first !== '' && SHARED.startsWith(first) && rest.length === 0 && location.hash === '' };
  history.replaceState(history.state, '', `${location.pathname}?${rest.join('&')}${location.hash}`);
  return { lostFragment: location.hash === '' };
}

function followData(data: DataLink): void {
  const [{ trace }, current] = [useApp.getState(), currentOpening()];
  const viewOn = (info: TraceInfo) => {
    const { view, problem } = viewOfData(data, info);
    useApp.setState({ linkProblem: problem });
    return view;
  };
  useApp.setState({ linkProblem: undefined, error: undefined });
  if (trace && current && 'link' in current && current.link === data.payload) {
    cancelOpening();
    applyAnyway(viewOn(trace.info));
  } else void openTrace({ link: data.payload }, viewOn);
}

async function keeping(): Promise<typeof import('../recent/keeping')> {
  const loaded = await import('../recent/keeping');
  loaded.startKeeping();
  return loaded;
}

/** Opens files from the browser's storage. If they are not there, the view waits for them on the empty page. */
async function reopen(key: string, wanted: View, open: (source: Opening, view: View) => unknown): Promise<void> {
  closeTrace(wanted);
  const loading = { title: wanted.of ?? 'the trace' };
  useApp.setState({ loading });
  const kept = await keeping()
    .then(({ findKept }) => findKept(key, wanted))
    .catch(ignoreFailure);
  if (useApp.getState().loading !== loading) return;
  if (!kept?.source) return closeTrace(kept?.view ?? wanted);
  dropped.set(key, kept.source);
  open(kept.source, kept.view);
}

function followView(): void {
  const { lostFragment } = takeSharedMark();
  const { view, problem } = readFragment(location.hash);
  useApp.setState({ linkProblem: lostFragment ? `${CUT_SHORT} Its view is lost.` : problem });
  const current = currentOpening();
  // A fragment that is typed or pasted makes an entry with no state, and is meant for the trace that is open.
  const mayFit = view.fingerprint !== undefined || (view.of ?? currentView().of) === currentView().of;
  const isPasted = history.state === null && location.hash !== '' && mayFit;
  const files = (isPasted ? current : dropped.get(history.state?.drop)) ?? (history.state ? undefined : carried);
  const source = namesInput(location.search)
    ? { search: location.search }
    : files && 'files' in files
      ? files
      : undefined;
  const isOpen =
    source === current ||
    (source && current && 'search' in source && 'search' in current && source.search === current.search);
  if (!source && mayKeep && history.state?.drop) void reopen(history.state.drop, view, openTrace);
  else if (!source) {
    closeTrace(view);
    // With no file to ask for, nothing of the link is left.
    if (problem && view.of === undefined) useApp.setState({ error: problem, linkProblem: undefined });
  } else if (!isOpen || view.run !== currentView().run) void openTrace(source, view);
  else {
    cancelOpening();
    history.replaceState({ drop: keyOf(source) }, '');
    useApp.setState({ error: undefined });
    if (view.fingerprint) void applyIfFitting(view);
    else applyAnyway(orStoredView(view, useApp.getState().trace?.info.view).view);
  }
}

function followAddress(): void {
  clearTimeout(settling);
  const plain = withPlainAmpersands(location.href);
  if (plain !== location.href) history.replaceState(history.state, '', plain);
  const data = dataInAddress();
  if (data) followData(data);
  else followView();
}

/** Resolves to whether the trace opened. */
export async function visit(source: Opening, view: View): Promise<boolean> {
  const drop = keyOf(source);
  if (drop) dropped.set(drop, source);
  if (drop && mayKeep) keeping().catch(ignoreFailure);
  const search = 'search' in source ? source.search : '';
  useApp.setState({ linkProblem: undefined });
  const isOpened = await openTrace(source, view, () => visit(source, view));
  const isRefused = currentOpening() === source && useApp.getState().program?.failure;
  if (isOpened || isRefused) pushAddress({ drop }, addressNow(search));
  return isOpened;
}

/** A recent trace opens on its `last` view, unless a link's view is waiting for its trace. */
export function visitKept(key: string, last: View): void {
  const waiting = waitingView();
  if (waiting.fingerprint) void reopen(key, waiting, (source) => visit(source, waiting));
  else void reopen(key, last, visit);
}

export function visitFiles(files: FileInput[]): void {
  void visit({ files }, waitingView());
}

/** Opens the trace again with more files, such as its symbols, and keeps the view. */
export async function addFiles(more: FileInput[]): Promise<void> {
  const source = currentOpening();
  if (!source) return;
  if ('link' in source) useApp.setState({ error: 'Files cannot be added to a trace that came in a link.' });
  else await visit({ files: [...(await inputsOf(source)), ...more] }, withPanes(currentView()));
}

export function visitUrl(url: string, view = waitingView()): void {
  void visit({ search: searchOf([{ kind: 'trace', url }]) }, view);
}

/** Follows a link as if it named this copy of the app. A view alone is tried on the open trace. */
export function visitLink({ inputs, isShared, fragment }: PastedLink): void {
  const staysOpen = inputs.length === 0 && !readDataLink(fragment) && useApp.getState().trace !== undefined;
  const search = searchOf(staysOpen ? namedInputs(location.search) : inputs);
  const marked = isShared ? search.replace('?', `?${SHARED}&`) : search;
  pushAddress(null, `${location.pathname}${marked}${fragment && `#${fragment}`}`);
  followAddress();
}

export function visitRun(run: string): void {
  const source = currentOpening();
  if (source) void visit(source, { ...waitingView(), run });
}

export function visitCarriedTrace(): void {
  if (carried) void visit(carried, waitingView());
}

export function visitEmptyPage(): void {
  pushAddress({}, location.pathname);
  followAddress();
}

export function startFollowingAddress(): void {
  if (hasCarriedTrace) {
    carried = { files: takeCarriedTrace(), isCarried: true };
    dropped.set(keyOfDrop(carried.files), carried);
  }
  addEventListener('popstate', followAddress);
  recordOnLeaving(recordView);
  useApp.subscribe((now, before) => {
    const arePanesSame = now.drawerOpen === before.drawerOpen && now.findingsOpen === before.findingsOpen;
    if (now.view === before.view && arePanesSame) return;
    clearTimeout(settling);
    settling = setTimeout(recordView, SETTLE_MS);
  });
  const hasCrashed = watchForTabCrash();
  followAddress();
  if (hasCrashed && useApp.getState().loading) {
    cancelOpening();
    failWithRetry(TAB_CRASHED, followAddress);
  }
  if (carried?.files[0].size === 0) {
    cancelOpening();
    useApp.setState({ error: CUT_SHORT_FILE });
  }
}
