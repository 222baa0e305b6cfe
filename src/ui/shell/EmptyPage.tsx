import { range } from 'd3';
import { ArrowRight, FileUp, FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Category } from '../../model/category';
import { visitUrl } from '../state/address';
import { useView } from '../state/store';
import { categoryColour, usePalette } from '../theme/colours';
import { pickFiles } from './filePicker';
import { SAMPLES } from './samples';

/** A sketch of ranks that compute, exchange and wait for the slowest, over and over. */
function Motif({ ranks, steps, className }: { ranks: number; steps: number; className: string }): ReactNode {
  const palette = usePalette();
  const cells = range(steps).flatMap((step) =>
    range(ranks).flatMap((rank) => {
      const work = (rank === 0 ? 22 : 52) + 9 * Math.sin(rank * 2.1) + 3 * Math.sin(step * 1.7 + rank);
      const parts: [Category, number, number][] = [
        ['compute', 0, work],
        ['p2p', work, work + 7],
        ['wait', work + 7, 76],
        ['compute', 76, 88],
        ['collective', 88, 99],
      ];
      return parts.map(([category, from, to]) => ({ category, x: 100 * step + from, y: 10 * rank, width: to - from }));
    }),
  );
  return (
    <svg className={className} viewBox={`0 0 ${100 * steps} ${10 * ranks - 2}`} preserveAspectRatio="none" aria-hidden>
      {cells.map(({ category, ...box }) => (
        <rect key={`${box.x},${box.y}`} {...box} height={8} fill={categoryColour(palette, category)} />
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
        visitUrl(url.trim());
      }}
    >
      <input
        type="url"
        required
        aria-label="Address of a trace"
        placeholder="Or the address of a trace: https://…/run.tar.gz"
        value={url}
        onChange={({ target }) => setUrl(target.value)}
      />
      <button type="submit" className="button">
        Open
      </button>
    </form>
  );
}

export function EmptyPage(): ReactNode {
  const awaited = useView('of');
  return (
    <main className="empty">
      <div className="empty-column">
        <h1>See what repeats in a parallel run</h1>
        <p className="empty-lead">
          Every rank on one timeline, the loops found for you, and the few iterations that stand for them all.
        </p>
        <section className="drop-zone" aria-label="Open a trace">
          <Motif ranks={5} steps={5} className="drop-motif" />
          <h2>{awaited ? `Drop ${awaited} again to get your view back` : 'Drop a trace here'}</h2>
          <p className="muted">Files, a folder or an archive. It is read in this browser, and nothing is uploaded.</p>
          <div className="drop-buttons">
            <button type="button" className="button primary" onClick={() => pickFiles('files')}>
              <FileUp size={15} aria-hidden /> Choose files
            </button>
            <button type="button" className="button" onClick={() => pickFiles('folder')}>
              <FolderOpen size={15} aria-hidden /> Choose a folder
            </button>
          </div>
          <dl className="formats">
            <div>
              <dt>Paraver</dt>
              <dd>.prv, with its .pcf and .row</dd>
            </div>
            <div>
              <dt>OTF2</dt>
              <dd>the folder of the .otf2 file</dd>
            </div>
            <div>
              <dt>Strobe</dt>
              <dd>.strobe</dd>
            </div>
            <div>
              <dt>Packed</dt>
              <dd>.gz, .tar, .tar.gz, .zip</dd>
            </div>
          </dl>
        </section>
        <UrlBox />
        {SAMPLES.length > 0 && <h2 className="samples-title">Or try a sample</h2>}
        {SAMPLES.map(({ title, facts, about, url }) => (
          <button key={url} type="button" className="sample" onClick={() => visitUrl(url)}>
            <Motif ranks={8} steps={2} className="sample-motif" />
            <span>
              <strong>{title}</strong> <span className="muted">{facts}</span>
              <span className="sample-about muted">{about}</span>
            </span>
            <ArrowRight size={18} aria-hidden />
          </button>
        ))}
      </div>
    </main>
  );
}
