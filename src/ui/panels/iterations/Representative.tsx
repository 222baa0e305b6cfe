import type { ReactNode } from 'react';
import type { Loop } from '../../../engine/api';
import { categoryLabels } from '../../../model/category';
import { coverage } from '../../../model/excerpt';
import { counted, formatCount, formatShare } from '../../../model/quantities';
import { Table } from '../../controls/Table';
import { sheetOf } from '../../figures/sheet';
import { showRange } from '../../state/navigation';
import { useApp, useTrace } from '../../state/store';
import { formatDuration } from '../../state/times';
import { categoryColour, usePalette } from '../../theme/colours';

type Part = Loop['representative'];

export function nameIterations({ firstIteration, iterations }: Part): string {
  const first = formatCount(firstIteration + 1);
  return iterations > 1 ? `Iterations ${first}–${formatCount(firstIteration + iterations)}` : `Iteration ${first}`;
}

const signed = (share: number): string =>
  `${share <= -0.0005 ? '−' : share >= 0.0005 ? '+' : '±'}${(100 * Math.abs(share)).toFixed(1)}%`;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export const describeRepresentative = ({ startNs, endNs, spans, shareOfSpans, durationError }: Part): string =>
  `${formatDuration(endNs - startNs)} and ${counted(spans, 'span')}, ${formatShare(shareOfSpans)} of the loop. Mean duration ${signed(durationError)}.`;

const LEAST_SHARE_LISTED = 0.002;

/** The iterations that stand for a loop, and how far they are from the whole of it. */
export function Representative({ part }: { part: Part }): ReactNode {
  const { info } = useTrace();
  const [palette, labels] = [usePalette(), categoryLabels(info)];
  const isTimed = info.timeAxis === 'real';
  return (
    <section className="representative" aria-label="Representative part">
      <h3>
        {nameIterations(part)} stand{part.iterations > 1 ? '' : 's'} for it
      </h3>
      <p className="muted">{isTimed ? describeRepresentative(part) : `${counted(part.spans, 'call')}.`}</p>
      <p>
        <button type="button" className="link" onClick={() => showRange(part, 0.05)}>
          Show
        </button>
        {' · '}
        {coverage(info, part) !== 'all' ? (
          <span className="muted">not all in this excerpt</span>
        ) : (
          <button
            type="button"
            className="link"
            onClick={() => useApp.setState({ dialog: { kind: 'save', range: part } })}
          >
            Save as a cut
          </button>
        )}
      </p>
      {isTimed && (
        <Table
          label="Shares of time"
          sheet={() =>
            sheetOf(part.shares, [
              ['Category', ({ category }) => labels[category]],
              ['Part (fraction)', (share) => share.part],
              ['Loop (fraction)', ({ loop }) => loop],
            ])
          }
        >
          <thead>
            <tr className="muted">
              <th>Share of time</th>
              <th>Part</th>
              <th>Loop</th>
            </tr>
          </thead>
          <tbody>
            {part.shares
              .filter(({ part: own, loop }) => Math.max(own, loop) >= LEAST_SHARE_LISTED)
              .map(({ category, part: own, loop }) => (
                <tr key={category}>
                  <th>
                    <i className="swatch" style={{ background: categoryColour(palette, category) }} />{' '}
                    {labels[category]}
                  </th>
                  <td>{percent(own)}</td>
                  <td>{percent(loop)}</td>
                </tr>
              ))}
          </tbody>
        </Table>
      )}
    </section>
  );
}
