/** From the selection to the thread and the stretch whose wake path is wanted. */
import type { OpenTrace } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import { hasRole } from '../../model/system';
import type { TrackRole } from '../../model/trace';
import type { Selection } from '../../share/view';
import { lanesOfKeys, spanOfSelection } from '../state/lookups';
import { currentWindow, showRange } from '../state/navigation';
import { rangeOfSelection } from '../state/selection';
import { currentView, engine } from '../state/store';
import { hasStates, openWakePathTab, showWakePath } from '../state/wakePath';

/** The main span of a role in a range, or the one that starts at an instant. */
async function spanOfRole({ handle, info }: OpenTrace, lane: number, role: TrackRole, { startNs, endNs }: TimeRange) {
  const track = info.tracks.findIndex((candidate) => candidate.role === role);
  const pixel = { lane, track, depth: 0, startNs, endNs: Math.max(endNs, startNs + 1) };
  return track < 0 ? undefined : (await engine.query(handle, 'spanAt', pixel))?.span;
}

/** The selection's first thread, the one that its CPU ran, or the one that its arrow wakes. */
async function threadOf(trace: OpenTrace, selection: Selection): Promise<number | undefined> {
  const { info } = trace;
  const lanes = lanesOfKeys(
    info,
    selection.kind === 'range'
      ? selection.lanes
      : [selection.kind === 'message' ? selection.receiveLane : selection.lane],
  );
  const thread = lanes.find((lane) => hasStates(info, lane));
  if (thread !== undefined || lanes.length !== 1) return thread;
  const occupant = await spanOfRole(trace, lanes[0], 'occupant', rangeOfSelection(selection));
  return occupant && info.names[occupant.name].lane;
}

/** A thread that runs waits for nothing, so a state is taken together with the wait that led to it. */
async function withItsWait(trace: OpenTrace, lane: number, range: TimeRange): Promise<TimeRange | undefined> {
  const { handle, info } = trace;
  let span = await spanOfRole(trace, lane, 'threadState', range);
  const wait = span && { startNs: span.startNs, endNs: span.endNs };
  while (wait && span && info.names[span.name].state !== 'blocked') {
    span = await engine.query(handle, 'neighbourSpan', { span, step: -1 });
    if (!span || info.names[span.name].state === 'running') break;
    wait.startNs = span.startNs;
  }
  return wait;
}

/** A range or a call is taken as it is. If the selection has no thread, the tab offers some. */
export async function askWakePath(trace: OpenTrace): Promise<void> {
  const { info } = trace;
  if (!hasRole(info, 'threadState')) return;
  const { selection } = currentView();
  const lane = selection && (await threadOf(trace, selection));
  if (!selection || lane === undefined) return openWakePathTab();
  const selected = rangeOfSelection(selection);
  const span = spanOfSelection(info, selection);
  const isCall = span?.lane === lane && info.tracks[span.track].role !== 'threadState';
  const isTaken = (selection.kind === 'range' || isCall) && selected.startNs < selected.endNs;
  const range = isTaken ? selected : await withItsWait(trace, lane, selected);
  if (!range) return openWakePathTab();
  showWakePath(info, lane, range);
  if (range.startNs < Math.min(selected.startNs, currentWindow().startNs)) showRange(range);
}
