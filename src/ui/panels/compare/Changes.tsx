import type { ReactNode } from 'react';
import { type ChangeFinding, changeOfRow, formatChange, noChanges, summaryTable } from '../../../engine/api';
import { FigureTable } from './FigureTable';
import { showPlace } from './goTo';
import { LETTERS } from './SideSelect';
import type { Compared } from './useComparison';

function Card({ finding, sides, comparison }: Compared & { finding: ChangeFinding }): ReactNode {
  const { title, share, evidence, name } = finding;
  const show = (side: number) => {
    const { stretch } = side === 0 ? comparison.before : comparison.after;
    const isLoop = stretch.loop && stretch.loop.only === undefined && !sides[side].info.excerpt;
    showPlace(
      sides,
      side,
      isLoop && stretch.loop ? sides[side].structure.loops[stretch.loop.index].representative : stretch,
      name,
    );
  };
  return (
    <li className="finding">
      <h3>
        <span>{title}</span>
        {share !== 0 && (
          <span className={share > 0 ? 'cost' : 'cost saving'} title={`Of A's time for ${comparison.unit}`}>
            {formatChange({ before: 1, after: 1 + share })}
          </span>
        )}
      </h3>
      <p className="muted">{evidence}</p>
      <p className="finding-links">
        {LETTERS.map(
          (letter, side) =>
            sides[side].info.timeAxis !== 'none' && (
              <button key={letter} type="button" className="link" onClick={() => show(side)}>
                Show in {letter}
              </button>
            ),
        )}
      </p>
    </li>
  );
}

export function Changes({ sides, comparison }: Compared): ReactNode {
  const { findings, notes, before, after } = comparison;
  const columns = [before, after].map(({ stretch }, side) => ({
    title: LETTERS[side],
    name: `${LETTERS[side]}: ${sides[side].name}, ${stretch.label}`,
  }));
  return (
    <div className="compare-split">
      <FigureTable label="A and B" columns={columns} rows={summaryTable(comparison)} change={changeOfRow} />
      <section className="compare-changes" aria-label="Changes">
        {findings.length === 0 && <p>{noChanges(comparison)}</p>}
        <ul>
          {findings.map((finding) => (
            <Card key={finding.title + finding.name} {...{ finding, sides, comparison }} />
          ))}
        </ul>
        {notes.map((note) => (
          <p key={note} className="muted">
            {note}
          </p>
        ))}
      </section>
    </div>
  );
}
