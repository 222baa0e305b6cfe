import type { TraceInfo } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { keysOfLanes } from './lookups';
import { revealLane } from './reveal';
import { currentView, setView } from './store';

/** Outlines a stretch of a lane and leaves the scope as it is, so that the panel that led there does not change. */
export function pointOut(info: TraceInfo, lane: number, { startNs, endNs }: TimeRange): void {
  revealLane(info, lane);
  if (currentView().scope.kind === 'selection') return;
  setView({ selection: { kind: 'range', startNs, endNs, lanes: keysOfLanes(info, [lane]) } });
}
