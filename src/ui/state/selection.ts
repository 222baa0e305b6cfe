import type { MessageRef, SpanRef, TraceInfo } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import type { ScopeChoice, Selection } from '../../share/view';
import { keysOfLanes } from './lookups';
import { showRange } from './navigation';
import { currentView, setView, useApp } from './store';

/** A range becomes the scope, and stops being it when it goes. Anything else opens its details. */
export function select(selection: Selection | undefined, { openDetails = true } = {}): void {
  const { scope: before, tab } = currentView();
  const isRange = selection?.kind === 'range';
  const scope: ScopeChoice = isRange ? { kind: 'selection' } : before.kind === 'selection' ? { kind: 'trace' } : before;
  const opens = selection !== undefined && !isRange && openDetails;
  setView({ selection, scope, tab: opens ? 'selection' : tab });
  if (opens) useApp.setState({ drawerOpen: true });
}

export function selectSpan(info: TraceInfo, span: SpanRef, options?: { openDetails: boolean }): void {
  const { depth, startNs, endNs } = span;
  select(
    { kind: 'span', lane: info.lanes[span.lane].key, track: info.tracks[span.track].name, depth, startNs, endNs },
    options,
  );
}

export function selectMessage({ lanes }: TraceInfo, { sendLane, receiveLane, sendNs, receiveNs }: MessageRef): void {
  select({ kind: 'message', sendLane: lanes[sendLane].key, receiveLane: lanes[receiveLane].key, sendNs, receiveNs });
}

/** With no lanes, all of them. */
export function selectRange(info: TraceInfo, { startNs, endNs }: TimeRange, lanes: number[] = []): void {
  select({ kind: 'range', startNs, endNs, lanes: keysOfLanes(info, lanes) });
}

export { rangeOfSelection } from '../../share/view';

/** Selects a span and zooms to it, with room to see what is around it. */
export function goToSpan(info: TraceInfo, span: SpanRef, options?: { openDetails: boolean }): void {
  selectSpan(info, span, options);
  showRange(span, 1);
}
