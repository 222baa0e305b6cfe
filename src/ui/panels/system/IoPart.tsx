import { max } from 'd3';
import { type ReactNode, useMemo } from 'react';
import { type IoUse, type LaneBytes, systemLaneLabel, type Traffic } from '../../../engine/api';
import { formatBytes } from '../../../model/quantities';
import { hasRole } from '../../../model/system';
import { Key } from '../../charts/legends';
import { Awaited, Placeholder } from '../../controls/Contained';
import { TipText } from '../../controls/Tooltip';
import { revealLane } from '../../state/reveal';
import { useScope } from '../../state/scope';
import { useTrace } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import { categoryColour, usePalette } from '../../theme/colours';
import { Part } from './Part';
import { amountColumn, type Column, type LabelledRow, SortedTable } from './SortedTable';
import { COLUMNS, columnAt, describeColumn, showColumn, TimePlot } from './TimePlot';

const BYTE_COLUMNS: Column<LaneBytes & LabelledRow>[] = [
  amountColumn('Read', ({ read }) => read, formatBytes, { width: 80 }),
  amountColumn('Written', ({ write }) => write, formatBytes, { width: 80 }),
  amountColumn('Both', ({ read, write }) => read + write, formatBytes, { width: 90, hasBar: true }),
];

const formatRate = (bytesPerSecond: number): string => `${formatBytes(bytesPerSecond)}/s`;

/** Reads go up from the axis and writes go down, on one scale. */
function TrafficPlot({ title, traffic }: { title: string; traffic: Traffic }): ReactNode {
  const palette = usePalette();
  const { overTime, readBytes, writeBytes } = traffic;
  if (!overTime) return null;
  const { read, write, startNs, endNs } = overTime;
  const perSecond = (1e9 * COLUMNS) / (endNs - startNs);
  const [readColour, writeColour] = [categoryColour(palette, 'io'), categoryColour(palette, 'collective')];
  const [up, down] = [read, write].map((bytes) => (max(bytes) ?? 0) * perSecond);
  return (
    <TimePlot
      extent={overTime}
      title={title}
      note={
        <>
          <Key colour={readColour}>{formatBytes(readBytes)} read</Key>
          <Key colour={writeColour}>{formatBytes(writeBytes)} written</Key>
        </>
      }
      label={`${title}: bytes over time`}
      left={72}
      y={{
        domain: [-down, up + down > 0 ? up : 1],
        format: (rate) => (rate === 0 ? '0' : up + down > 0 ? formatRate(Math.abs(rate)) : ''),
      }}
      draw={(context, { y, width }) => {
        context.fillStyle = palette.rule;
        context.fillRect(0, Math.round(y(0)) - 0.5, width, 1);
        for (const [columns, colour, sign] of [
          [read, readColour, 1],
          [write, writeColour, -1],
        ] as const) {
          context.beginPath();
          columns.forEach((bytes, column) => {
            const tall = bytes > 0 ? Math.max(1, y(0) - y(bytes * perSecond)) : 0;
            context.rect((column * width) / COLUMNS, y(0), width / COLUMNS, -sign * tall);
          });
          context.fillStyle = colour;
          context.fill();
        }
      }}
      tip={(ns) => {
        const { column, ...times } = columnAt(overTime, ns);
        const moved = (verb: string, bytes: number) =>
          `${verb} ${formatBytes(bytes)}, ${formatRate(bytes * perSecond)}`;
        return (
          <TipText title={describeColumn(times)} lines={[moved('Read', read[column]), moved('Wrote', write[column])]} />
        );
      }}
      onPick={(ns) => showColumn(columnAt(overTime, ns))}
    />
  );
}

function Movers({ head, traffic }: { head: string; traffic: Traffic }): ReactNode {
  const { info } = useTrace();
  const rows = useMemo(
    () => traffic.lanes.map((bytes) => ({ ...bytes, label: systemLaneLabel(info.lanes, bytes.lane) })),
    [info, traffic],
  );
  if (rows.length === 0) return <Placeholder>No {head.toLowerCase()} read or wrote in the scope.</Placeholder>;
  return (
    <SortedTable
      label={`Bytes by ${head.toLowerCase()}`}
      head={head}
      rows={rows}
      columns={BYTE_COLUMNS}
      onChoose={({ lane }) => revealLane(info, lane)}
    />
  );
}

export function IoPart(): ReactNode {
  const { info } = useTrace();
  const answer = useAnalysis('ioUse', { scope: useScope(), columns: COLUMNS });
  const [hasCalls, hasDisks] = [hasRole(info, 'syscall'), hasRole(info, 'request')];
  const tables = ({ calls, disks }: IoUse) => (
    <div className="system-tables">
      {hasCalls && <Movers head="Thread" traffic={calls} />}
      {hasDisks && <Movers head="Disk" traffic={disks} />}
    </div>
  );
  return (
    <Awaited answer={answer}>
      {(use) => (
        <Part name="io" uncertain={use.uncertain} table={tables(use)}>
          {hasCalls && <TrafficPlot title="At the system call" traffic={use.calls} />}
          {hasDisks && <TrafficPlot title="At the disks" traffic={use.disks} />}
        </Part>
      )}
    </Awaited>
  );
}
