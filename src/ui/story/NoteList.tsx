import { Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTrace, useView } from '../state/store';
import { IconButton } from './IconButton';
import { deleteNote, describePlace, editNote, elsewhere, goToNote, startNote } from './noteActions';

export function NoteList(): ReactNode {
  const trace = useTrace();
  const [notes, run, aligned] = [useView('notes'), useView('run'), useView('aligned')];
  return (
    <section className="story-part" aria-label="Notes">
      <div className="story-heading">
        <h3>Notes</h3>
        <button type="button" className="button" onClick={startNote}>
          <Plus size={14} aria-hidden /> Add a note
        </button>
      </div>
      {notes.length === 0 && (
        <p className="muted">
          Select a span or a range, or point at a time, and press <kbd>T</kbd>.
        </p>
      )}
      <ol>
        {notes.map((note, i) => {
          const where = elsewhere(trace, { run, aligned }, note);
          return (
            // biome-ignore lint/suspicious/noArrayIndexKey: notes may be alike, and a row has no state
            <li key={i} className="note">
              <button type="button" className="note-go" title="Go there" onClick={() => void goToNote(trace, note)}>
                <span>{note.text}</span>
                <span className="muted">{where ? `${where}: click to go there` : describePlace(trace.info, note)}</span>
              </button>
              <IconButton icon={Pencil} label="Edit the note" onClick={() => editNote(note)} />
              <IconButton icon={Trash2} label="Delete the note" onClick={() => deleteNote(note)} />
            </li>
          );
        })}
      </ol>
    </section>
  );
}
