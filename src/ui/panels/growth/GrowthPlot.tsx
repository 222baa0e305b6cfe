import { extent, least, max } from 'd3';
import type { ReactNode } from 'react';
import type { TrafficSummary } from '../../../model/predictedTraffic';
import { counted, formatCount } from '../../../model/quantities';
import { Keys } from '../../charts/legends';
import { Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { runWith } from '../../predict/run';
import { useView } from '../../state/store';
import { categoryColour, usePalette } from '../../theme/colours';

export type Point = TrafficSummary & { ranks: number };

interface Props {
  title: string;
  /** Ascending. */
  rankCounts: number[];
  points: Point[];
  /** The field for messages, and that for collectives. */
  fields: [keyof Point, keyof Point];
  format(value: number): string;
}

const TICK_ROOM = 38;
/** A curve this far below the other would only flatten it. */
const NEGLIGIBLE = 1e-3;

/** Both axes are logarithmic, so that a power of the number of ranks is a straight line. */
export function GrowthPlot({ title, rankCounts, points, fields, format }: Props): ReactNode {
  const [palette, shown] = [usePalette(), useView('ranks')];
  const peakOf = (field: keyof Point) => max(points, (point) => point[field]) ?? 0;
  const series = fields
    .map((field, i) => ({
      field,
      label: ['point to point', 'collective'][i],
      colour: categoryColour(palette, i === 0 ? 'p2p' : 'collective'),
      own: points.filter((point) => point[field] > 0),
    }))
    .filter(({ field }) => peakOf(field) > NEGLIGIBLE * Math.max(...fields.map(peakOf)));
  const [low = 1, high = 10] = extent(series.flatMap(({ own, field }) => own.map((point) => point[field])));
  const nearest = (ranks: number) => least(points, (point) => Math.abs(Math.log(point.ranks / ranks)));
  const everyNth = (length: number) => Math.ceil((rankCounts.length * TICK_ROOM) / length);
  return (
    <Plot
      title={title}
      label={`${title} by number of ranks`}
      note={<Keys entries={series} />}
      left={58}
      x={{
        log: true,
        domain: [rankCounts[0] / 1.25, rankCounts[rankCounts.length - 1] * 1.25],
        title: 'Ranks',
        format: formatCount,
        ticks: (length) => rankCounts.filter((_, i) => i % everyNth(length) === 0),
      }}
      y={{ log: true, domain: [low / 1.6, high * 1.6], format }}
      tip={(ranks) => {
        const point = nearest(ranks);
        if (!point) return undefined;
        const lines = [...series.map(({ label, field }) => `${format(point[field])} ${label}`), 'Click for its trace'];
        return <TipText title={counted(point.ranks, 'rank')} lines={lines} />;
      }}
      onPick={(at) => {
        const ranks = nearest(at)?.ranks ?? shown;
        if (ranks !== shown) runWith({ ranks });
      }}
    >
      {({ x, y }) =>
        series.map(({ field, colour, own }) => (
          <g key={field} fill={colour}>
            <polyline
              fill="none"
              stroke={colour}
              strokeWidth={1.75}
              points={own.map((point) => [x(point.ranks), y(point[field])]).join(' ')}
            />
            {own.map((point) => (
              <circle key={point.ranks} cx={x(point.ranks)} cy={y(point[field])} r={point.ranks === shown ? 5 : 3} />
            ))}
          </g>
        ))
      }
    </Plot>
  );
}
