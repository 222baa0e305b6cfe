import type { ReactNode } from 'react';
import { fullLaneName } from '../../../model/lanes';
import { formatDuration } from '../../../model/time';
import { Keys } from '../../charts/legends';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { useTrace } from '../../state/store';

export interface RankBar {
  lane: number;
  /** Stacked from the axis up. */
  parts: { label: string; colour: string; ns: number }[];
  pick(): void;
}

const WIDEST_BAR = 40;

const heightOf = ({ parts }: RankBar): number => parts.reduce((sum, { ns }) => sum + ns, 0);

/** A bar for each rank. Where several share a pixel, or a rank has several threads, the tallest shows. */
export function RankBars({ title, note, bars }: { title: string; note: ReactNode; bars: RankBar[] }): ReactNode {
  const { lanes, rankCount } = useTrace().info;
  const columnOf = (rank: number, width: number) => Math.floor((rank * Math.min(rankCount, width)) / rankCount);
  const tallest = ({ width }: Frame): Map<number, RankBar> => {
    const columns = new Map<number, RankBar>();
    for (const bar of bars) {
      const column = columnOf(lanes[bar.lane].rank, width);
      const known = columns.get(column);
      if (heightOf(bar) > (known ? heightOf(known) : 0)) columns.set(column, bar);
    }
    return columns;
  };
  const barAt = (x: number, frame: Frame) => tallest(frame).get(columnOf(Math.round(x), frame.width));
  const topNs = bars.reduce((most, bar) => Math.max(most, heightOf(bar)), 1);
  const kinds = bars[0]?.parts.filter((_, part) => bars.some(({ parts }) => parts[part].ns > 0)) ?? [];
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
      y={{ domain: [0, 1.05 * topNs], format: formatDuration }}
      draw={(context, frame) => {
        const room = frame.width / rankCount;
        const width = room >= 4 ? Math.min(WIDEST_BAR, 0.8 * room) : Math.max(1, room);
        for (const { lane, parts } of tallest(frame).values()) {
          let belowNs = 0;
          for (const { colour, ns } of parts) {
            const top = frame.y(belowNs + ns);
            context.fillStyle = colour;
            context.fillRect(frame.x(lanes[lane].rank) - width / 2, top, width, frame.y(belowNs) - top);
            belowNs += ns;
          }
        }
      }}
      tip={(x, _, frame) => {
        const bar = barAt(x, frame);
        const lines = bar?.parts.map(({ label, ns }) => ns > 0 && `${label}: ${formatDuration(ns)}`);
        return bar && <TipText title={fullLaneName(lanes, bar.lane)} lines={lines ?? []} />;
      }}
      onPick={(x, _, frame) => barAt(x, frame)?.pick()}
    />
  );
}
