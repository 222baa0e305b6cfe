/** Keeps the page's address and its state in step, so that reload, Back and a pasted link all restore a view. */
import type { Input } from '../../engine/api';
import { readFragment, writeFragment } from '../../share/fragment';
import { DEFAULT_VIEW, type View } from '../../share/view';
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
import { currentView, useApp } from './store';

/** A view that has stood this long gets an entry in the history; the steps of a gesture do not. */
const SETTLE_MS = 300;

/** Dropped files cannot be put in an address, so history entries name them by a key, for as long as the page lives. */
const dropped = new Map<string, Opening>();
let settling: ReturnType<typeof setTimeout> | undefined;

function addressOf(search: string, view: View): string {
  const fragment = writeFragment(view);
  return `${location.pathname}${search}${fragment && `#${fragment}`}`;
}

function recordView(): void {
  const { view, trace, loading } = useApp.getState();
  useApp.setState({ settledWindow: view.window });
  if (!trace || loading || useAligning.getState().view) return;
  if (writeFragment(readFragment(location.hash).view) === writeFragment(view)) return;
  history.pushState(history.state, '', addressOf(location.search, view));
}

function followAddress(): void {
  clearTimeout(settling);
  const { view, problem } = readFragment(location.hash);
  useApp.setState({ linkProblem: problem });
  const current = currentOpening();
  // A fragment that is typed or pasted makes an entry with no state, and is meant for the trace that is open.
  const isPasted = history.state === null && location.hash !== '' && (view.of ?? currentView().of) === currentView().of;
  const files = isPasted ? current : dropped.get(history.state?.drop);
  const source = namesInput(location.search)
    ? { search: location.search }
    : files && 'files' in files
      ? files
      : undefined;
  const isOpen =
    source === current ||
    (source && current && 'search' in source && 'search' in current && source.search === current.search);
  if (!source) closeTrace(view);
  else if (!isOpen || view.run !== currentView().run) void openTrace(source, view);
  else {
    cancelOpening();
    history.replaceState({ drop: [...dropped].find(([, given]) => given === current)?.[0] }, '');
    useApp.setState({ error: undefined });
    void showView({ ...view, of: currentView().of });
  }
}

async function visit(source: Opening, view: View): Promise<void> {
  const drop = 'files' in source ? String(Math.random()) : undefined;
  if (drop) dropped.set(drop, source);
  const search = 'search' in source ? source.search : '';
  useApp.setState({ linkProblem: undefined });
  if (await openTrace(source, view)) history.pushState({ drop }, '', addressOf(search, currentView()));
}

/** On the empty page, a view from the address is waiting for its file. */
export function visitFiles(files: Input[]): void {
  const { trace, view } = useApp.getState();
  void visit({ files }, trace || view.of === undefined ? DEFAULT_VIEW : view);
}

/** Opens the trace again with more files, such as its symbols, and keeps the view. */
export async function addFiles(more: Input[]): Promise<void> {
  const source = currentOpening();
  if (source) await visit({ files: [...(await inputsOf(source)), ...more] }, currentView());
}

export function visitUrl(url: string): void {
  void visit(
    { search: `?trace=${encodeURIComponent(url).replaceAll('%2F', '/').replaceAll('%3A', ':')}` },
    DEFAULT_VIEW,
  );
}

export function visitRun(run: string): void {
  const source = currentOpening();
  if (source) void visit(source, { ...DEFAULT_VIEW, run });
}

export function visitEmptyPage(): void {
  history.pushState({}, '', location.pathname);
  followAddress();
}

export function startFollowingAddress(): void {
  addEventListener('popstate', followAddress);
  addEventListener('beforeunload', recordView);
  useApp.subscribe((now, before) => {
    if (now.view === before.view) return;
    clearTimeout(settling);
    settling = setTimeout(recordView, SETTLE_MS);
  });
  followAddress();
}
