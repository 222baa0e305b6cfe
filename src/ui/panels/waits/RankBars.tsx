import type { ReactNode } from 'react';
import { fullLaneName } from '../../../model/lanes';
import { formatDuration, formatInstant } from '../../../model/time';
import { Keys } from '../../charts/legends';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { useTrace } from '../../state/store';

interface Props<Row> {
  title: string;
  note: ReactNode;
  rows: Row[];
  /** Stacked from the axis up. */
  parts: { label: string; colour: string; nsOf(row: Row): number }[];
  onPick(row: Row): void;
}

const WIDEST_BAR = 40;

/** A bar for each rank. Where several share a pixel, or a rank has several threads, the tallest shows. */
export function RankBars<Row extends { lane: number }>({ title, note, rows, parts, onPick }: Props<Row>): ReactNode {
  const { lanes, rankCount } = useTrace().info;
  const columnOf = (rank: number, width: number) => Math.floor((rank * Math.min(rankCount, width)) / rankCount);
  const heightNs = new Float64Array(rows.length);
  for (const { nsOf } of parts) for (let i = 0; i < rows.length; i++) heightNs[i] += nsOf(rows[i]);
  /** By column: a place in `rows`. */
  const tallest = ({ width }: Frame): Map<number, number> => {
    const columns = new Map<number, number>();
    for (let i = 0; i < rows.length; i++) {
      const column = columnOf(lanes[rows[i].lane].rank, width);
      const known = columns.get(column);
      if (heightNs[i] > (known === undefined ? 0 : heightNs[known])) columns.set(column, i);
    }
    return columns;
  };
  const rowAt = (x: number, frame: Frame): Row | undefined => {
    const at = tallest(frame).get(columnOf(Math.round(x), frame.width));
    return at === undefined ? undefined : rows[at];
  };
  const topNs = heightNs.reduce((most, ns) => Math.max(most, ns), 1);
  const kinds = parts.filter(({ nsOf }) => rows.some((row) => nsOf(row) > 0));
  return (
    <Plot
      {...{ title, note }}
      label={`${title}, by rank`}
      alone={{ legend: <Keys entries={kinds} /> }}
      left={58}
      x={{
        domain: [-0.5, rankCount - 0.5],
        format: (rank) => (rank === 0 ? 'Rank 0' : `${rank}`),
        ticks(length) {
          const step = 2 ** Math.max(0, Math.ceil(Math.log2((44 * rankCount) / length)));
          return Array.from({ length: Math.ceil(rankCount / step) }, (_, i) => i * step);
        },
      }}
      y={{ domain: [0, 1.05 * topNs], format: (ns) => formatInstant(ns, topNs / 100) }}
      draw={(context, frame) => {
        const room = frame.width / rankCount;
        const width = room >= 4 ? Math.min(WIDEST_BAR, 0.8 * room) : Math.max(1, room);
        for (const at of tallest(frame).values()) {
          let belowNs = 0;
          for (const { colour, nsOf } of kinds) {
            const ns = nsOf(rows[at]);
            const top = frame.y(belowNs + ns);
            context.fillStyle = colour;
            context.fillRect(frame.x(lanes[rows[at].lane].rank) - width / 2, top, width, frame.y(belowNs) - top);
            belowNs += ns;
          }
        }
      }}
      tip={(x, _, frame) => {
        const row = rowAt(x, frame);
        if (!row) return undefined;
        const lines = parts.map(({ label, nsOf }) => nsOf(row) > 0 && `${label}: ${formatDuration(nsOf(row))}`);
        return <TipText title={fullLaneName(lanes, row.lane)} lines={lines} />;
      }}
      onPick={(x, _, frame) => {
        const row = rowAt(x, frame);
        if (row) onPick(row);
      }}
    />
  );
}
