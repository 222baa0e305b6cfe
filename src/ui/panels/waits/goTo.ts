/** Ways from the Waiting tab to the timeline. */
import type { Delay, LaneRange, TraceInfo, WaitInstance } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';
import { showRange } from '../../state/navigation';
import { revealLane } from '../../state/reveal';
import { selectRange } from '../../state/selection';
import { currentView, setView } from '../../state/store';

/** The selection only points, so the tab keeps its figures. One that is the scope is left alone. */
function pointAt(info: TraceInfo, range: TimeRange, lanes: number[], margin: number): void {
  const { scope } = currentView();
  if (scope.kind !== 'selection') {
    selectRange(info, range, [...new Set(lanes)]);
    setView({ scope });
  }
  for (const lane of lanes.toSorted((a, b) => b - a)) revealLane(info, lane);
  showRange(range, margin);
}

export function goToWait(info: TraceInfo, wait: WaitInstance): void {
  setView({ showWaits: true });
  pointAt(info, wait, [wait.lane, wait.causeLane], 1);
}

export function goToDelay(info: TraceInfo, delay: Delay): void {
  setView({ showWaits: true });
  pointAt(info, delay, [delay.lane, delay.wait.lane], 0.4);
}

export function goToPath(info: TraceInfo, piece: LaneRange): void {
  setView({ showCriticalPath: true });
  pointAt(info, piece, [piece.lane], 1);
}
