import { StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTrace, useView } from '../state/store';
import { startNoteOn } from './noteActions';

/** For the Selection tab. */
export function NoteButton(): ReactNode {
  const [trace, selection] = [useTrace(), useView('selection')];
  return (
    selection && (
      <button
        type="button"
        className="select"
        title="Pin a note to the selection (T)"
        onClick={() => startNoteOn(trace, selection)}
      >
        <StickyNote size={13} aria-hidden /> Pin a note
      </button>
    )
  );
}
