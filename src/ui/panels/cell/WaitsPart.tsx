import { type ReactNode, useMemo } from 'react';
import { CELL_TIMES, type CellLock, type CellReport, type CellWaits } from '../../../engine/api';
import { formatCount, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Placeholder } from '../../controls/Contained';
import { useTrace } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';
import { Part } from '../system/Part';
import { amountColumn, type Column, type LabelledRow, SortedTable } from '../system/SortedTable';
import { goToStretch } from './goTo';

const longestNs = ({ longest }: CellWaits): number => (longest ? longest.endNs - longest.startNs : 0);

const CALL_COLUMNS: Column<CellWaits & LabelledRow>[] = [
  amountColumn('Calls', ({ count }) => count, formatCount, { width: 56 }),
  amountColumn('Total', ({ totalNs }) => totalNs, formatDuration, { width: 80, hasBar: true }),
  amountColumn('Mean', ({ totalNs, count }) => totalNs / Math.max(1, count), formatDuration),
  amountColumn('Longest', longestNs, formatDuration, { width: 72 }),
];

const LOCK_COLUMNS: Column<CellLock & LabelledRow>[] = [
  amountColumn('Calls', ({ calls }) => calls, formatCount, { width: 56 }),
  amountColumn('Missed', ({ calls, misses }) => misses.count / Math.max(1, calls), formatShare, {
    hint: 'The calls that found the lock taken',
  }),
  amountColumn('Waited', ({ misses }) => misses.totalNs, formatDuration, { width: 76, hasBar: true }),
  amountColumn('Switches', ({ holderSwitches }) => holderSwitches, formatCount, {
    width: 76,
    hint: 'How often a context lost its SPE while it held the lock',
  }),
];

export function WaitsPart({ report }: { report: CellReport }): ReactNode {
  const [{ info }, palette] = [useTrace(), usePalette()];
  const calls = useMemo(
    () =>
      report.calls.map((row) => ({
        ...row,
        label: `${info.lanes[row.lane].name} · ${row.name}`,
        colour: categoryColour(palette, CELL_TIMES[row.kind].category),
      })),
    [info, palette, report],
  );
  const locks = useMemo(() => report.locks.map((lock) => ({ ...lock, label: lock.address })), [report]);
  if (calls.length === 0) return <Placeholder>No mailbox, signal, lock or DaCS call is in the scope.</Placeholder>;
  const show = ({ longest }: CellWaits) => longest && goToStretch(info, longest);
  const table = (
    <SortedTable
      label="Waits by call"
      head="Lane and call"
      rows={calls}
      columns={CALL_COLUMNS}
      onChoose={(row) => show(row)}
    />
  );
  return (
    <Part name="cell-waits" table={table}>
      {locks.length > 0 && (
        <SortedTable
          label="Waits by lock"
          head="Lock"
          rows={locks}
          columns={LOCK_COLUMNS}
          onChoose={({ misses }) => show(misses)}
        />
      )}
    </Part>
  );
}
