import { Download } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { formatBytes } from '../../model/quantities';
import { writeFragment } from '../../share/fragment';
import { describeOutside } from '../../share/parts';
import { download } from '../export/saveFile';
import { type HtmlFile as Made, makeHtml } from '../export/saveHtml';
import { useTrace } from '../state/store';
import { usePart } from './usePart';
import { useSharedView } from './useSharedView';

/** The file is made as soon as it is chosen, so that its size is known before it is saved. */
export function HtmlFile(): ReactNode {
  const [trace, view] = [useTrace(), useSharedView()];
  const [part, partControl] = usePart('all');
  const [state, setState] = useState<{ bytes?: number; file?: Made; error?: string; isSaved?: boolean }>({});
  const range = part.value === 'all' ? undefined : part.range;
  const key = JSON.stringify([range, writeFragment(view)]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the range and the view
  useEffect(() => {
    const making = new AbortController();
    const tell = (now: typeof state) => void (making.signal.aborted || setState(now));
    tell({});
    makeHtml(trace, { range, signal: making.signal, onProgress: (bytes) => tell({ bytes }) }).then(
      (file) => tell({ file }),
      ({ message }: Error) => tell({ error: message }),
    );
    return () => making.abort();
  }, [trace, key]);
  const { bytes, file, error, isSaved } = state;
  const warning = error ?? (range && describeOutside(view, range));
  const save = (own: Made) => {
    download(own.name, own.parts);
    setState({ file: own, isSaved: true });
  };
  return (
    <>
      <div className="share-options">{partControl}</div>
      {warning && <p className="share-warning">{warning}</p>}
      <footer aria-busy={!file && !error}>
        <span className="muted" role="status">
          {file
            ? `${isSaved ? 'Saved ' : ''}${file.name}, ${formatBytes(file.size)}`
            : !error && `Making it… ${bytes ? formatBytes(bytes) : ''}`}
        </span>
        <button type="button" className="button primary" disabled={!file} onClick={() => file && save(file)}>
          <Download size={14} aria-hidden /> Save the file
        </button>
      </footer>
    </>
  );
}
