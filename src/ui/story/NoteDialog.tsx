import { type ReactNode, useEffect, useRef, useState } from 'react';
import { LONGEST_TEXT, MOST_NOTES, type Note } from '../../share/settings/story';
import { closeDialog, Dialog } from '../controls/Dialog';
import { useTrace, useView } from '../state/store';
import { tidyText } from './edits';
import { describePlace, saveNote } from './noteActions';

export function NoteDialog({ note }: { note: Note }): ReactNode {
  const { info } = useTrace();
  const notes = useView('notes');
  const [text, setText] = useState(note.text);
  const field = useRef<HTMLTextAreaElement>(null);
  // After the dialog's own effect, which gives the focus to its first button.
  useEffect(() => field.current?.focus(), []);
  const isNew = !notes.includes(note);
  const canSave = tidyText(text) !== '';
  const save = () => {
    if (canSave) saveNote(note, tidyText(text));
    closeDialog();
  };
  return (
    <Dialog title={isNew ? 'Pin a note' : 'Edit the note'}>
      {isNew && notes.length >= MOST_NOTES ? (
        <p>A trace can have {MOST_NOTES} notes. Delete one to pin another.</p>
      ) : (
        <div className="note-form">
          <p className="muted">{describePlace(info, note)}</p>
          <textarea
            ref={field}
            aria-label="Text of the note"
            rows={3}
            maxLength={LONGEST_TEXT}
            value={text}
            onChange={({ target }) => setText(target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
              event.preventDefault();
              save();
            }}
          />
          <footer>
            <span className="muted">
              {text.length} of {LONGEST_TEXT} characters
            </span>
            <button type="button" className="button primary" disabled={!canSave} onClick={save}>
              {isNew ? 'Pin it' : 'Save'}
            </button>
          </footer>
        </div>
      )}
    </Dialog>
  );
}
