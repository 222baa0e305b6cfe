import { type ReactNode, useMemo } from 'react';
import { type CellReport, heavilyTraced, MOST_TRACING_SHARE } from '../../../engine/api';
import { formatCount, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Placeholder } from '../../controls/Contained';
import { revealLane } from '../../state/reveal';
import { useTrace } from '../../state/store';
import { Part } from '../system/Part';
import { amountColumn, type Column, SortedTable } from '../system/SortedTable';
import { type LaneRow, useLaneRows } from './laneRows';

const COLUMNS: Column<LaneRow>[] = [
  amountColumn('Records', ({ records }) => records, formatCount, { width: 80 }),
  amountColumn('Their cost', ({ tracingShare, activeNs }) => tracingShare * activeNs, formatDuration, { width: 90 }),
  amountColumn('Lane’s time', ({ activeNs }) => activeNs, formatDuration, { width: 96 }),
  amountColumn('Overhead', ({ tracingShare }) => tracingShare, formatShare, { width: 130, hasBar: true }),
];

export function TracingPart({ report }: { report: CellReport }): ReactNode {
  const { info } = useTrace();
  const lanes = useLaneRows(report);
  const rows = useMemo(() => lanes.toSorted((a, b) => b.tracingShare - a.tracingShare), [lanes]);
  const { ppeRecordNs = 0, speRecordNs = 0 } = info.cell ?? {};
  if (ppeRecordNs + speRecordNs === 0) {
    return <Placeholder>The listing has no #record-cost-ns header, so what tracing costs is not known.</Placeholder>;
  }
  const heavy = heavilyTraced(report).length;
  const table = (
    <SortedTable
      label="Tracing overhead by lane"
      head="Lane"
      rows={rows}
      columns={COLUMNS}
      onChoose={({ lane }) => revealLane(info, lane)}
    />
  );
  return (
    <Part name="cell-tracing" table={table}>
      <p>
        {heavy > 0 ? `Tracing distorts ${formatCount(heavy)} of the lanes, taking` : 'On no lane does tracing take'}{' '}
        over {formatShare(MOST_TRACING_SHARE)} of the time.
      </p>
      <p className="muted">
        A record costs an SPE {formatDuration(speRecordNs)} and the PPE {formatDuration(ppeRecordNs)}. The Time part
        takes that off compute; the timeline shows it as compute. A DMA transfer goes on while a record is written, so
        short waits are hidden.
      </p>
    </Part>
  );
}
