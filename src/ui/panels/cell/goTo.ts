/** Ways to the timeline, on whichever side of the SPEs it shows. */
import type { CellInstance, TraceInfo } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';
import { NONE } from '../../../model/trace';
import type { Selection } from '../../../share/view';
import { runsIn } from '../../state/cellRuns';
import { keysOfLanes, laneOfKey, lanesOfKeys, trackOfName } from '../../state/lookups';
import { showRange } from '../../state/navigation';
import { unfold } from '../../state/reveal';
import { select, selectRange } from '../../state/selection';
import { currentView, setView } from '../../state/store';
import { isOtherSide, type Side } from '../../timeline/sides';

/** The lanes on `side` that show what `lane` does in a range. */
function counterparts(info: TraceInfo, side: Side, lane: number, range: TimeRange): number[] {
  if (!isOtherSide(info, side, lane)) return [lane];
  const isInstant = range.startNs === range.endNs;
  const runs = runsIn(info, lane, range).filter(
    ({ startNs, endNs }) => isInstant || (startNs < range.endNs && endNs > range.startNs),
  );
  return [...new Set(runs.map((run) => (side === 'physical' ? run.speLane : run.lane)))].filter((own) => own !== NONE);
}

/** The same selection seen from `side`, if it can be. */
function carriedOver(info: TraceInfo, side: Side, selection: Selection): Selection | undefined {
  const only = (key: string, range: TimeRange) => {
    const lanes = counterparts(info, side, laneOfKey(info, key), range);
    return lanes.length === 1 ? info.lanes[lanes[0]]?.key : undefined;
  };
  if (selection.kind === 'message') {
    const sendLane = only(selection.sendLane, { startNs: selection.sendNs, endNs: selection.sendNs });
    const receiveLane = only(selection.receiveLane, { startNs: selection.receiveNs, endNs: selection.receiveNs });
    return sendLane && receiveLane ? { ...selection, sendLane, receiveLane } : undefined;
  }
  if (selection.kind === 'range') {
    const lanes = lanesOfKeys(info, selection.lanes).flatMap((lane) => counterparts(info, side, lane, selection));
    return { ...selection, lanes: keysOfLanes(info, [...new Set(lanes)]) };
  }
  const lane = only(selection.lane, selection);
  if (lane === selection.lane) return selection;
  // A physical SPE has no events, and its sub-lanes' spans are not the context's.
  const isRepeated = selection.kind === 'span' && !info.tracks[trackOfName(info, selection.track) ?? NONE]?.shown;
  return lane && isRepeated ? { ...selection, lane } : undefined;
}

export function showSide(info: TraceInfo, spes: Side): void {
  const { selection, scope } = currentView();
  const carried = selection && carriedOver(info, spes, selection);
  if (selection && !carried) select(undefined);
  setView({ spes, ...(carried && { selection: carried, scope }) });
}

/** Selects a stretch and shows it, with `margin` of its length on each side. The scope stays, if it can. */
export function goToStretch(info: TraceInfo, instance: CellInstance, margin = 1): void {
  const { spes, scope } = currentView();
  const [lane = instance.lane] = counterparts(info, spes, instance.lane, instance);
  unfold(info, lane);
  selectRange(info, instance, [lane]);
  setView({ scope: scope.kind === 'selection' ? { kind: 'trace' } : scope });
  showRange(instance, margin);
}

/** Selects a DMA command, which is an event of its context. */
export function goToCommand(info: TraceInfo, { lane, startNs }: CellInstance, marginNs: number): void {
  unfold(info, lane);
  setView({ subLanes: true });
  select({ kind: 'events', lane: info.lanes[lane].key, startNs, endNs: startNs }, { openDetails: false });
  showRange({ startNs: startNs - marginNs, endNs: startNs + marginNs }, 0);
}
