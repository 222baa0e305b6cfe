/** Ways from a panel back to the timeline. */
import type { SpanRef, TraceInfo } from '../../engine/api';
import { isContainer } from '../../model/lanes';
import { NONE } from '../../model/trace';
import { showsThreads } from '../timeline/rows';
import { sideOfLane } from '../timeline/sides';
import { goToSpan } from './selection';
import { currentView, setView } from './store';

/** Gives a lane a row of its own, whatever hid it or folded it away. */
export function unfold(info: TraceInfo, lane: number): void {
  const { lanes } = info;
  const { collapsed, expanded, hidden, threads, spes } = currentView();
  const above = [];
  for (let parent = lanes[lane].parent; parent !== NONE; parent = lanes[parent].parent) above.push(lanes[parent]);
  const path = new Set([lanes[lane], ...above].map(({ key }) => key));
  const owners = showsThreads(info, threads) ? [] : above.filter((owner) => !isContainer(owner));
  setView({
    spes: sideOfLane(info, lane) ?? spes,
    collapsed: collapsed.filter((key) => !path.has(key)),
    hidden: hidden.filter((key) => !path.has(key)),
    expanded: [...new Set([...expanded, ...owners.map(({ key }) => key)])],
  });
}

/** Scrolls a lane to the top of the timeline. */
export function revealLane(info: TraceInfo, lane: number): void {
  unfold(info, lane);
  setView({ top: info.lanes[lane].key });
}

export function revealSpan(info: TraceInfo, span: SpanRef): void {
  unfold(info, span.lane);
  goToSpan(info, span, { openDetails: false });
}
