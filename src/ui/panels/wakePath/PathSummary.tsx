import { rollups, sum } from 'd3';
import type { ReactNode } from 'react';
import type { WakePath } from '../../../engine/api';
import { counted, formatShare } from '../../../model/quantities';
import { hasRole } from '../../../model/system';
import { formatDuration } from '../../../model/time';
import { showRange } from '../../state/navigation';
import { useTrace } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';
import { goToPiece } from './goToPiece';
import { describePath, KINDS } from './wording';

/** The path in a sentence, what makes it doubtful, and its time by cause alone. */
export function PathSummary({ path }: { path: WakePath }): ReactNode {
  const trace = useTrace();
  const { info } = trace;
  const palette = usePalette();
  const { steps, firstLoss, losses, pieceCount } = path;
  const threads = new Set(steps.map(({ lane }) => lane)).size;
  const kinds = rollups(
    steps,
    (own) => ({ ns: sum(own, ({ ns }) => ns), main: own[0] }),
    ({ kind }) => KINDS[kind],
  )
    .map(([{ label, category }, total]) => ({ ...total, label, background: categoryColour(palette, category) }))
    .sort((a, b) => b.ns - a.ns);
  return (
    <header className="wake-summary">
      <p>
        <strong>{describePath(info, path)}</strong>{' '}
        <button type="button" className="link" title="Show the whole path" onClick={() => showRange(path)}>
          {counted(pieceCount, 'piece')} on {counted(threads, 'thread')}
        </button>
      </p>
      {firstLoss && (
        <p className="wake-doubt">
          The path is uncertain: the tracer lost records in {counted(losses, 'place')}, and a wake-up may be among them.{' '}
          <button type="button" className="link" onClick={() => showRange(firstLoss, 1)}>
            Show the first
          </button>
        </p>
      )}
      {threads > 1 && !hasRole(info, 'hardIrq') && !hasRole(info, 'softIrq') && (
        <p className="wake-doubt">
          Interrupts were not recorded, so a wake-up by one may be put down to the thread that it interrupted.
        </p>
      )}
      <div className="wake-bar" aria-hidden>
        {kinds.map(({ label, ns, background }) => (
          <i
            key={label}
            title={`${label}: ${formatDuration(ns)}`}
            style={{ background, flexGrow: (1000 * ns) / kinds[0].ns }}
          />
        ))}
      </div>
      <ul className="wake-kinds" aria-label="Time by cause">
        {kinds.map(({ label, ns, main, background }) => (
          <li key={label}>
            <button
              type="button"
              title="Show a long piece of it"
              onClick={() => goToPiece(trace, main.lane, main.longest)}
            >
              <i className="swatch" style={{ background }} /> {label}{' '}
              <span className="muted">
                {formatDuration(ns)}, {formatShare(ns / (path.endNs - path.startNs))}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </header>
  );
}
