import { type ReactNode, useMemo } from 'react';
import type { TimeRange } from '../../model/scope';
import { hideTip, showTip, TipText } from '../controls/Tooltip';
import { useTrace, useView } from '../state/store';
import { OVER_SELECTION, type Overlay, useOverlay } from '../timeline/overlays';
import { describePlace, elsewhere, goToNote } from './noteActions';
import { type PinnedNote, paintNotes, pinned } from './paintNotes';

function overlayOf(notes: PinnedNote[]): Overlay {
  const tip = (lane: number, pixel: TimeRange) => {
    const reachNs = 3 * (pixel.endNs - pixel.startNs);
    const here = notes.filter(
      ({ note, lanes }) =>
        note.startNs <= pixel.endNs + reachNs &&
        note.endNs >= pixel.startNs - reachNs &&
        (note.lanes.length === 0 || lanes.has(lane)),
    );
    return here.map(({ note }) => `Note: ${note.text}`).join('\n') || undefined;
  };
  return { level: OVER_SELECTION, paint: (context, scene) => paintNotes(context, scene, notes), tip };
}

/** The notes of this run and these clocks: as pins on the overview, in which it goes, and as an overlay on the lanes. */
export function NoteMarks(): ReactNode {
  const trace = useTrace();
  const [all, run, aligned] = [useView('notes'), useView('run'), useView('aligned')];
  const notes = useMemo(
    () => all.filter((note) => !elsewhere(trace, { run, aligned }, note)).map((note) => pinned(trace.info, note)),
    [trace, all, run, aligned],
  );
  useOverlay(useMemo(() => (notes.length > 0 ? overlayOf(notes) : undefined), [notes]));
  const percent = (ns: number) => 100 * Math.max(0, Math.min(1, ns / Math.max(1, trace.info.durationNs)));
  return notes.map(({ note }, i) => (
    <button
      // biome-ignore lint/suspicious/noArrayIndexKey: notes may be alike, and a pin has no state
      key={i}
      type="button"
      className="note-pin"
      aria-label={`Note: ${note.text}`}
      style={{ left: `${percent((note.startNs + note.endNs) / 2)}%` }}
      onClick={() => void goToNote(trace, note)}
      onPointerMove={(event) => {
        event.stopPropagation();
        showTip(event, <TipText title={note.text} lines={[describePlace(trace.info, note)]} />);
      }}
      onPointerLeave={hideTip}
    />
  ));
}
