import { sum } from 'd3';
import { type ReactNode, useMemo } from 'react';
import { greatestEntries } from '../../../engine/api';
import { counted, formatShare } from '../../../model/quantities';
import type { SparseMatrix } from '../../charts/matrixCells';
import { Table } from '../../controls/Table';
import { sheetOf } from '../../figures/sheet';
import { setView } from '../../state/store';
import { useVirtualRows } from '../useVirtualRows';
import type { TrafficView } from './useTrafficView';
import { MEASURES } from './wording';

const MOST_LISTED = 500;

/** The matrix's greatest cells. */
export function PairList({
  matrix,
  view: { measure, groups, nameOf },
}: {
  matrix: SparseMatrix;
  view: TrafficView;
}): ReactNode {
  const { source, target, value } = matrix;
  const [entries, total] = useMemo(() => [greatestEntries(value, MOST_LISTED), sum(value)] as const, [value]);
  const { box, rows } = useVirtualRows(entries.length);
  const { label, format } = MEASURES[measure];
  const endOf = (index: number) => (groups ? nameOf(index) : index);
  const sheet = () =>
    sheetOf(
      Uint32Array.from(value, (_, entry) => entry).sort((a, b) => value[b] - value[a]),
      [
        ['Sender', (entry) => endOf(source[entry])],
        ['Receiver', (entry) => endOf(target[entry])],
        [measure === 'wait' ? `${label} (ns)` : label, (entry) => value[entry]],
        ['Share (fraction)', (entry) => value[entry] / total],
      ],
    );
  return (
    <div ref={box} className="table-scroller">
      <Table className="table" label="Heaviest pairs" sheet={sheet}>
        <thead>
          <tr>
            <th>
              {entries.length < MOST_LISTED
                ? `${counted(value.length, 'pair')}, heaviest first`
                : `${counted(value.length, 'pair')}, heaviest ${MOST_LISTED}`}
            </th>
            <th style={{ width: 76 }}>{label}</th>
            <th style={{ width: 56 }}>Share</th>
          </tr>
        </thead>
        {rows((row) => {
          const entry = entries[row];
          return (
            <tr key={entry} onClick={() => setView({ pair: [source[entry], target[entry]] })}>
              <th scope="row">
                <button type="button" className="clip">
                  {nameOf(source[entry])} → {groups ? nameOf(target[entry]) : target[entry]}
                </button>
              </th>
              <td>{format(value[entry])}</td>
              <td>{formatShare(value[entry] / total)}</td>
            </tr>
          );
        })}
      </Table>
    </div>
  );
}
