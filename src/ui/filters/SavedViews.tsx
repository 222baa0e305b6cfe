import { Download, Trash2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { decodeText } from '../../engine/api';
import { MOST_FILE_BYTES, readSavedView, type SavedView, savedViewOf, writeSavedView } from '../../share/savedView';
import { download } from '../export/saveFile';
import { currentView, useTrace } from '../state/store';
import { useAnalysis } from '../state/useAnalysis';
import { applyView } from './applyView';
import { forgetView, keepView, keptViews } from './keptViews';

const downloadView = (saved: SavedView): void =>
  download(`${saved.name.replace(/[^\p{L}\p{N}]+/gu, '-')}.strobe-view.json`, [new Blob([writeSavedView(saved)])]);

export function SavedViews(): ReactNode {
  const { info } = useTrace();
  const { value: communicators = [], pending } = useAnalysis('communicators', null);
  const [views, setViews] = useState(keptViews);
  const [name, setName] = useState('');
  const [said, say] = useState<{ text: string; isProblem?: boolean }>();
  const picker = useRef<HTMLInputElement>(null);
  const current = () => savedViewOf(name.trim() || 'View', currentView(), communicators);
  const save = () => {
    const isKept = keepView(current());
    say(
      isKept
        ? { text: `Saved “${current().name}” in this browser.` }
        : { text: 'This browser will not store it. Save it as a file.', isProblem: true },
    );
    setViews(keptViews());
  };
  const open = async (file: File) => {
    try {
      if (file.size > MOST_FILE_BYTES) throw new Error('This file is too large to be a saved view.');
      const saved = readSavedView(decodeText(new Uint8Array(await file.arrayBuffer())));
      say({ text: applyView(saved, info, communicators) });
      setName(saved.name);
    } catch (error) {
      say({ text: (error as Error).message, isProblem: true });
    }
  };
  return (
    <section aria-label="Saved views" aria-busy={pending}>
      <h3>Saved views</h3>
      <p className="muted">The rules, filters, search, colours and Profile grouping, to apply to any trace.</p>
      <ul className="saved-views">
        {views.map((saved) => (
          <li key={saved.name}>
            <span className="clip">{saved.name}</span>
            <button
              type="button"
              className="button"
              aria-label={`Apply ${saved.name}`}
              disabled={pending}
              onClick={() => say({ text: applyView(saved, info, communicators) })}
            >
              Apply
            </button>
            <button
              type="button"
              className="icon-button"
              aria-label={`Download ${saved.name}`}
              title="Download"
              onClick={() => downloadView(saved)}
            >
              <Download size={14} />
            </button>
            <button
              type="button"
              className="icon-button"
              aria-label={`Delete ${saved.name}`}
              title="Delete"
              onClick={() => {
                forgetView(saved);
                setViews(keptViews());
              }}
            >
              <Trash2 size={14} />
            </button>
          </li>
        ))}
      </ul>
      <form
        className="filters-row"
        onSubmit={(event) => {
          event.preventDefault();
          save();
        }}
      >
        <input
          className="field"
          aria-label="Name of the view"
          placeholder="Name of this view"
          maxLength={100}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <button type="submit" className="button" disabled={pending || name.trim() === ''}>
          {views.some((saved) => saved.name === name.trim()) ? 'Replace' : 'Save'}
        </button>
        <button type="button" className="button" disabled={pending} onClick={() => downloadView(current())}>
          Save as a file
        </button>
        <button type="button" className="button" disabled={pending} onClick={() => picker.current?.click()}>
          Apply a file…
        </button>
        <input
          ref={picker}
          type="file"
          accept=".json,application/json"
          hidden
          onChange={({ target }) => {
            if (target.files?.[0]) void open(target.files[0]);
            target.value = '';
          }}
        />
      </form>
      <p role="status" className={said?.isProblem ? 'filters-problem' : 'muted'}>
        {said?.text}
      </p>
    </section>
  );
}
