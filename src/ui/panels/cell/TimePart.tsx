import type { ReactNode } from 'react';
import { CELL_TIMES, type CellReport, type CellTimeKind, type TraceInfo } from '../../../engine/api';
import { categoryLabels } from '../../../model/category';
import { formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Placeholder } from '../../controls/Contained';
import { hideTip, showTip, TipText } from '../../controls/Tooltip';
import { revealLane } from '../../state/reveal';
import { useTrace } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';
import { Part } from '../system/Part';
import { type Column, SortedTable } from '../system/SortedTable';
import { goToStretch } from './goTo';
import { type LaneRow, useLaneRows } from './laneRows';

const KINDS = Object.keys(CELL_TIMES) as CellTimeKind[];

const timeKind = (info: TraceInfo, kind: CellTimeKind) =>
  kind === 'compute' ? { ...CELL_TIMES.compute, label: categoryLabels(info).compute } : CELL_TIMES[kind];

/** All bars have the scope as their length, so one that ends early shows a lane that does. */
function Bar({ row, report }: { row: LaneRow; report: CellReport }): ReactNode {
  const [{ info }, palette] = [useTrace(), usePalette()];
  const piece = (kind: CellTimeKind) => {
    const { label, category } = timeKind(info, kind);
    const [share, colour] = [row.ns[kind] / report.scopeNs, categoryColour(palette, category)];
    const { longest } = report.calls.find((call) => call.lane === row.lane && call.kind === kind) ?? {};
    const lines = [
      `${formatDuration(row.ns[kind])} on ${row.label}, ${formatShare(share)} of the scope`,
      longest ? 'Click to see a longest call' : 'Click to see the lane',
    ];
    return (
      <i
        key={kind}
        aria-hidden
        style={{ width: `${100 * share}%`, background: colour }}
        onPointerMove={(event) => showTip(event, <TipText title={label} colour={colour} lines={lines} />)}
        onPointerLeave={hideTip}
        onClick={(event) => {
          if (!longest) return;
          event.stopPropagation();
          goToStretch(info, longest);
        }}
      />
    );
  };
  return <span className="cell-bar">{KINDS.filter((kind) => row.ns[kind] > 0).map(piece)}</span>;
}

export function TimePart({ report }: { report: CellReport }): ReactNode {
  const [{ info }, palette] = [useTrace(), usePalette()];
  const rows = useLaneRows(report);
  if (rows.length === 0) return <Placeholder>The scope has no SPE, context or PPE thread.</Placeholder>;
  const columns = KINDS.filter((kind) => rows.some(({ ns }) => ns[kind] > 0)).map((kind): Column<LaneRow> => {
    const { label, category } = timeKind(info, kind);
    return {
      title: label,
      colour: categoryColour(palette, category),
      width: 36 + 6.2 * label.length,
      amount: ({ ns }) => ns[kind],
      saved: [
        [`${label} (ns)`, ({ ns }) => ns[kind]],
        [`${label} (fraction)`, ({ ns }) => ns[kind] / report.scopeNs],
      ],
      cell: ({ ns }) =>
        ns[kind] > 0 && <span title={formatDuration(ns[kind])}>{formatShare(ns[kind] / report.scopeNs)}</span>,
    };
  });
  const bars = { title: 'Where the time goes', cell: (row: LaneRow) => <Bar {...{ row, report }} />, saved: [] };
  const table = (
    <SortedTable
      label="Time by lane"
      head="Lane"
      rows={rows}
      columns={[bars, ...columns]}
      onChoose={({ lane }) => revealLane(info, lane)}
    />
  );
  return <Part name="cell-time" table={table} />;
}
