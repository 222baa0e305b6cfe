import type { OpenTrace, TraceInfo } from '../../engine/api';
import { fullLaneName } from '../../model/lanes';
import { counted } from '../../model/quantities';
import { MOST_NOTE_LANES, type Note } from '../../share/settings/story';
import { DEFAULT_VIEW, type Selection, type View } from '../../share/view';
import { lanesOfKeys } from '../state/lookups';
import { currentWindow } from '../state/navigation';
import { unfold } from '../state/reveal';
import { rangeOfSelection } from '../state/selection';
import { currentView, useApp } from '../state/store';
import { formatDuration, formatInstant } from '../state/times';
import { pointer } from '../timeline/gestures';
import { edit } from './edits';
import { isOpenRun, runOf, travelTo } from './places';

type Place = Pick<Note, 'startNs' | 'endNs' | 'lanes' | 'span'>;

function placeOf(selection: Selection): Place {
  const range = rangeOfSelection(selection);
  if (selection.kind === 'message')
    return { ...range, lanes: [...new Set([selection.sendLane, selection.receiveLane])] };
  if (selection.kind === 'range')
    return { ...range, lanes: selection.lanes.length > MOST_NOTE_LANES ? [] : selection.lanes };
  if (selection.kind === 'events') return { ...range, lanes: [selection.lane] };
  return { ...range, lanes: [selection.lane], span: { track: selection.track, depth: selection.depth } };
}

/** Asks for the text of a note on the selection or, if none is in sight, at the pointer's time or in the window's middle. */
export function startNote(): void {
  const { trace, view } = useApp.getState();
  if (!trace) return;
  const { startNs, endNs } = currentWindow();
  const ns = Math.round(startNs + (pointer.at ?? 0.5) * (endNs - startNs));
  const selected = view.selection && placeOf(view.selection);
  const isInSight = selected && selected.endNs >= startNs && selected.startNs <= endNs;
  pinNote(trace, isInSight ? selected : { startNs: ns, endNs: ns, lanes: [] });
}

export const startNoteOn = (trace: OpenTrace, selection: Selection): void => pinNote(trace, placeOf(selection));

function pinNote(trace: OpenTrace, place: Place): void {
  editNote({ text: '', ...place, aligned: currentView().aligned, run: runOf(trace) });
}

export const editNote = (note: Note): void => useApp.setState({ dialog: { kind: 'note', note } });

/** `note` is one of the view's, or a new one. They are kept in the order of their times. */
export function saveNote(note: Note, text: string): void {
  const others = currentView().notes.filter((other) => other !== note);
  edit({ notes: [...others, { ...note, text }].sort((a, b) => a.startNs - b.startNs) });
}

export function deleteNote(note: Note): void {
  edit({ notes: currentView().notes.filter((other) => other !== note) }, 'The note was deleted.');
}

/** Why a note is not on the timeline, if it is not: its times would point at something else there. */
export function elsewhere(trace: OpenTrace, view: Pick<View, 'run' | 'aligned'>, note: Note): string | undefined {
  if (!isOpenRun(trace, view, note.run)) return `In ${note.run}`;
  return note.aligned === view.aligned ? undefined : `On the ${note.aligned ? 'aligned' : 'recorded'} clocks`;
}

export function describePlace(info: TraceInfo, { startNs, endNs, lanes }: Place): string {
  const [first] = lanesOfKeys(info, lanes.slice(0, 1));
  const where =
    lanes.length === 1 && first !== undefined ? fullLaneName(info.lanes, first) : counted(lanes.length, 'lane');
  const from = formatInstant(startNs, (endNs - startNs) / 10 || info.durationNs / 1e4);
  const when = endNs > startNs ? `${formatDuration(endNs - startNs)} from ${from}` : `At ${from}`;
  return lanes.length > 0 ? `${when} · ${where}` : when;
}

/** A time has no length to zoom to, so the window keeps its own, up to this share of the run. */
const WIDEST_AROUND_TIME = 0.1;

export async function goToNote(trace: OpenTrace, note: Note): Promise<void> {
  const { startNs, endNs, lanes, span, aligned, run } = note;
  const [now, shown] = [currentView(), currentWindow()];
  const widthNs = Math.min(shown.endNs - shown.startNs, WIDEST_AROUND_TIME * trace.info.durationNs);
  const spareNs = endNs - startNs || widthNs / 2;
  const around = elsewhere(trace, now, note) ? DEFAULT_VIEW : now;
  const hasArrived = await travelTo({
    ...around,
    run,
    aligned,
    window: { startNs: startNs - spareNs, endNs: endNs + spareNs },
    selection: span && lanes.length === 1 ? { kind: 'span', lane: lanes[0], ...span, startNs, endNs } : undefined,
    scope: around.scope.kind === 'selection' ? DEFAULT_VIEW.scope : around.scope,
    top: lanes[0] ?? around.top,
  });
  const info = useApp.getState().trace?.info;
  if (hasArrived && info) for (const lane of lanesOfKeys(info, lanes.slice(0, 1))) unfold(info, lane);
}
