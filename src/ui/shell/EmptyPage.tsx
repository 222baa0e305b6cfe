import { cumsum } from 'd3';
import { FileUp, FolderOpen } from 'lucide-react';
import { lazy, type ReactNode, type SyntheticEvent, useState } from 'react';
import { Aside } from '../controls/Contained';
import { hasCarriedTrace } from '../export/carriedTrace';
import { Gallery } from '../gallery/Gallery';
import { mayKeep } from '../recent/start';
import { visitText } from '../share/pasting';
import { shortTitle } from '../share/shortTitle';
import { visitCarriedTrace } from '../state/address';
import { engine, useView } from '../state/store';
import { categoryColour, usePalette } from '../theme/colours';
import { pickFiles } from './filePicker';
import { type Motif, ranksMotif } from './motifs';
import { warmUp } from './warmUp';

const RecentTraces = lazy(() => import('../recent/RecentTraces'));

const DROP_MOTIF = ranksMotif(5, 5);

const FORMATS = [
  ['Paraver', '.prv, with its .pcf and .row'],
  ['OTF2', 'the folder of the .otf2 file'],
  ['Pajé', 'text, as from SimGrid'],
  ['Open MPI monitoring', '.prof files, or a matrix'],
  ['Perfetto', '.pftrace, from Android, Linux or Chrome'],
  ['CTF', 'the folder that LTTng writes'],
  ['ftrace and perf', 'their text output'],
  ['Chrome and PyTorch', '.json, or a folder of ranks'],
  ['Cell', 'a listing, or sputrace text'],
  ['Strobe', '.strobe'],
  ...(engine.canPredict ? [['C and Fortran', 'MPI source, to predict its trace']] : []),
];

function Sketch({ motif: { rows }, className }: { motif: Motif; className: string }): ReactNode {
  const palette = usePalette();
  const ends = cumsum(rows, ({ height }) => height + 1);
  const boxes = rows.flatMap(({ height, boxes }, row) =>
    boxes.map(([category, from, to]) => ({ category, x: from, y: ends[row] - height - 1, width: to - from, height })),
  );
  return (
    <svg className={className} viewBox={`0 0 100 ${ends[rows.length - 1] - 1}`} preserveAspectRatio="none" aria-hidden>
      {boxes.map(({ category, ...box }) => (
        <rect key={`${box.x},${box.y}`} {...box} fill={categoryColour(palette, category)} />
      ))}
    </svg>
  );
}

function UrlBox(): ReactNode {
  const [url, setUrl] = useState('');
  return (
    <form
      className="url-box"
      onSubmit={(event) => {
        event.preventDefault();
        visitText(url);
      }}
    >
      <input
        type="text"
        inputMode="url"
        autoCapitalize="off"
        spellCheck={false}
        required
        aria-label="Address of a trace"
        placeholder="Or paste a Strobe link, or the address of a trace: https://…/run.tar.gz"
        value={url}
        onChange={({ target }) => setUrl(target.value)}
      />
      <button type="submit" className="button">
        Open
      </button>
    </form>
  );
}

/** Every control of this page leads to a trace. */
function warmUpAtControl({ target }: SyntheticEvent): void {
  if ((target as Element).closest('button, input')) warmUp();
}

export function EmptyPage(): ReactNode {
  const awaited = useView('of');
  const why = useView('fingerprint') ? 'here to see the view in this link' : 'again to get your view back';
  return (
    <main className="empty" onPointerOver={warmUpAtControl} onFocus={warmUpAtControl}>
      <div className="empty-column">
        <h1>See what repeats in a parallel run</h1>
        <p className="empty-lead">
          Every rank on one timeline, the loops found for you, and the few iterations that stand for them all.
        </p>
        <section className="drop-zone" aria-label="Open a trace">
          <Sketch motif={DROP_MOTIF} className="drop-motif" />
          <h2>{awaited ? `Drop ${shortTitle(awaited)} ${why}` : 'Drop a trace here'}</h2>
          <p className="muted">
            Files, a folder or an archive (.gz, .tar, .zip). It is read in this browser, and nothing is uploaded.
          </p>
          <div className="drop-buttons">
            <button type="button" className="button primary" onClick={() => pickFiles('files')}>
              <FileUp size={15} aria-hidden /> Choose files
            </button>
            <button type="button" className="button" onClick={() => pickFiles('folder')}>
              <FolderOpen size={15} aria-hidden /> Choose a folder
            </button>
            {hasCarriedTrace && (
              <button type="button" className="button" onClick={visitCarriedTrace}>
                Open this file’s own trace
              </button>
            )}
          </div>
          <dl className="formats">
            {FORMATS.map(([name, files]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{files}</dd>
              </div>
            ))}
          </dl>
        </section>
        <UrlBox />
        <Aside what="The recent traces">{mayKeep && <RecentTraces />}</Aside>
        <Gallery />
      </div>
    </main>
  );
}
