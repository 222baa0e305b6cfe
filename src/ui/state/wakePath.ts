/** Choosing the wake path that the view shows, and keeping the store's answer in step with it. */
import { useEffect } from 'react';
import type { PathRequest, TraceInfo, WakePath } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { NONE } from '../../model/trace';
import { FITTING_ROW } from '../timeline/layout';
import { keysOfLanes, laneOfKey } from './lookups';
import { showRange } from './navigation';
import { select } from './selection';
import { type Answer, currentView, setView, useApp, useTrace, useView } from './store';
import { useAnalysis } from './useAnalysis';

/** Among more lanes than this, most of a path would be scrolled out of sight. */
const LANES_ON_SCREEN = 24;

export const hasStates = ({ contents, tracks }: TraceInfo, lane: number): boolean =>
  contents[lane].rows.some(({ track }) => tracks[track].role === 'threadState');

export function openWakePathTab(): void {
  setView({ tab: 'wakePath' });
  useApp.setState({ drawerOpen: true });
}

export function showWakePath({ lanes }: TraceInfo, lane: number, { startNs, endNs }: TimeRange): void {
  // A selected range would veil the other threads of the path.
  if (currentView().selection?.kind === 'range') select(undefined);
  setView({ wakePath: { lane: lanes[lane].key, startNs, endNs } });
  if (lanes.length > LANES_ON_SCREEN && !useApp.getState().keepsAllLanes) showOnlyPathLanes();
  openWakePathTab();
}

export function goToWakePath(info: TraceInfo, lane: number, range: TimeRange): void {
  showWakePath(info, lane, range);
  showRange(range);
}

export function clearWakePath(): void {
  if (useApp.getState().lanesBeforePath) showAllLanes();
  setView({ wakePath: undefined });
}

/** The lanes to hide so that only the path's are left. Hiding a lane hides those below it. */
export function lanesOffPath(info: TraceInfo, { lane: root, steps }: WakePath): string[] {
  const kept = new Set([NONE]);
  for (const start of [root, ...steps.map(({ lane }) => lane)]) {
    for (let lane = start; !kept.has(lane); lane = info.lanes[lane].parent) kept.add(lane);
  }
  return keysOfLanes(
    info,
    info.lanes.flatMap(({ parent }, lane) => (!kept.has(lane) && kept.has(parent) ? [lane] : [])),
  );
}

/** From now on the lanes follow the path, whichever is chosen. */
export function showOnlyPathLanes(): void {
  const { hidden, collapsed, threads, top, rowHeight } = currentView();
  useApp.setState(({ lanesBeforePath = { hidden, collapsed, threads, top, rowHeight } }) => ({ lanesBeforePath }));
}

export function showAllLanes(): void {
  const before = useApp.getState().lanesBeforePath;
  useApp.setState({ lanesBeforePath: undefined });
  setView(before ?? { hidden: [], rowHeight: undefined });
}

/** The view's path. Nothing is asked if it names no thread of this trace. */
export function useWakePath(): Answer<WakePath> {
  const { info } = useTrace();
  const chosen = useView('wakePath');
  const lane = chosen ? laneOfKey(info, chosen.lane) : NONE;
  return useAnalysis('wakePath', chosen && lane !== NONE && hasStates(info, lane) ? { ...chosen, lane } : undefined);
}

/** The view's path and, if pieces of it were joined, the part around the window in more detail. */
export function useDrawnPath(): { whole?: WakePath; near?: WakePath } {
  const { info } = useTrace();
  const answer = useWakePath();
  const whole = answer.pending ? undefined : answer.value;
  const window = useApp((state) =>
    whole && whole.pieceCount > whole.pieces.step.length ? state.settledWindow : undefined,
  );
  let request: PathRequest | undefined;
  if (whole && window) {
    const spareNs = (window.endNs - window.startNs) / 2;
    const startNs = Math.max(whole.startNs, window.startNs - spareNs);
    const endNs = Math.min(whole.endNs, window.endNs + spareNs);
    if (startNs < endNs && endNs - startNs < whole.endNs - whole.startNs)
      request = { lane: whole.lane, startNs, endNs };
  }
  const near = useAnalysis('wakePath', request).value;

  const followsPath = useApp((state) => state.lanesBeforePath !== undefined);
  useEffect(() => {
    if (!whole || !followsPath) return;
    const hidden = lanesOffPath(info, whole);
    setView({ hidden, collapsed: [], threads: true, top: undefined, rowHeight: FITTING_ROW });
    // Whoever changes the hidden lanes in another way takes them over.
    return useApp.subscribe(({ view, lanesBeforePath }) => {
      if (!lanesBeforePath || view.hidden === hidden) return;
      useApp.setState({ lanesBeforePath: undefined });
      if (view.hidden.length === 0 && view.rowHeight === FITTING_ROW) setView({ rowHeight: lanesBeforePath.rowHeight });
    });
  }, [info, whole, followsPath]);
  return { whole, near: near?.lane === whole?.lane ? near : undefined };
}
