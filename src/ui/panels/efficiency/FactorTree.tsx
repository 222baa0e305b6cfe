import type { ReactNode } from 'react';
import {
  ACCEPTABLE,
  caveats,
  type Efficiency,
  factorTree,
  formatFactor,
  type IdealReplay,
  modelOf,
} from '../../../engine/api';
import { counted, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Table } from '../../controls/Table';
import { sheetOf } from '../../figures/sheet';
import { selectRange } from '../../state/selection';
import { useTrace, useView } from '../../state/store';

function Notes({ times, replay }: { times: Efficiency; replay?: IdealReplay }): ReactNode {
  const [{ info }, scope] = [useTrace(), useView('scope')];
  const { initToFinalize } = times;
  const lead =
    replay?.idealNs === undefined ? 'Communication cannot be split.' : 'The split of communication is unsure.';
  return (
    <div className="efficiency-notes">
      {caveats(times).map((text) => (
        <p key={text}>{text}</p>
      ))}
      {replay && replay.doubts.length > 0 && (
        <p>
          <strong>{lead}</strong> {replay.doubts.join(' ')}
        </p>
      )}
      {initToFinalize && scope.kind === 'trace' && (
        <button type="button" className="link" onClick={() => selectRange(info, initToFinalize)}>
          Measure from MPI_Init to MPI_Finalize
        </button>
      )}
    </div>
  );
}

/** `replay` is absent while it is on its way. */
export function FactorTree({ times, replay }: { times: Efficiency; replay?: IdealReplay }): ReactNode {
  const { ranks, threadCount, runNs, hybrid, threading } = times;
  const facts = [
    counted(ranks.lane.length, 'rank'),
    hybrid && counted(threadCount, 'thread'),
    formatDuration(runNs),
    replay?.idealNs !== undefined && `${formatDuration(Math.min(runNs, replay.idealNs))} on an ideal network`,
  ];
  const factors = factorTree(modelOf(times, replay?.idealNs), threading);
  const sheet = () =>
    sheetOf(factors, [
      ['Factor', ({ label }) => label],
      ['Depth', ({ depth }) => depth],
      ['Value (fraction)', ({ value }) => value],
      ['Meaning', ({ meaning }) => meaning],
    ]);
  return (
    <div className="side left factor-side">
      <h3 className="spread">
        <span>POP efficiencies</span> <span className="muted">{facts.filter(Boolean).join(' · ')}</span>
      </h3>
      <Table className="factor-tree" label="Efficiencies" sheet={sheet}>
        <tbody>
          {factors.map(({ id, label, depth, value, meaning }) => (
            <tr key={id}>
              <th scope="row" style={{ paddingLeft: 12 * depth }} className={depth > 0 ? 'branch' : undefined}>
                {label}
              </th>
              <td>
                <span
                  className={`factor ${value < ACCEPTABLE ? 'low' : value >= ACCEPTABLE ? 'good' : ''}`}
                  title={`POP takes ${formatShare(ACCEPTABLE)} or more as acceptable`}
                >
                  {formatFactor(value)}
                </span>
              </td>
              <td className="muted">{meaning}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      <Notes {...{ times, replay }} />
    </div>
  );
}
