/** Charts of how long things take, on a logarithmic axis. */

import { bisectRight } from 'd3';
import type { ReactNode } from 'react';
import { counted, formatQuantity } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import { TipText } from '../controls/Tooltip';
import { formatDuration, formatInstant } from '../state/times';
import { type AxisSpec, Plot } from './Plot';

export const durationAxis = (lowNs: number, highNs: number): AxisSpec => ({
  domain: [lowNs, highNs],
  log: true,
  title: 'Duration',
  format: (ns) => formatInstant(ns, ns / 100),
});

export const timeAxis = ({ startNs, endNs }: TimeRange): AxisSpec => ({
  domain: [startNs, endNs],
  title: 'Time',
  format: (ns) => formatInstant(ns, (endNs - startNs) / 100),
});

export const describeBar = (edgesNs: number[], bar: number): string =>
  `${formatDuration(edgesNs[bar])} to ${formatDuration(edgesNs[bar + 1])}`;

interface HistogramProps {
  edgesNs: number[];
  counts: number[];
  /** What is counted, in the singular. */
  noun: string;
  colour: string;
  chosen?: number;
  onChoose(bar: number | undefined): void;
}

/** Both axes are logarithmic, so that one slow span shows beside a million quick ones. */
export function DurationHistogram({ edgesNs, counts, noun, colour, chosen, onChoose }: HistogramProps): ReactNode {
  const barAt = (ns: number) => Math.max(0, Math.min(counts.length - 1, bisectRight(edgesNs, ns) - 1));
  return (
    <Plot
      title="Histogram"
      note={`${noun}s`}
      label="Histogram of the durations"
      left={50}
      x={durationAxis(edgesNs[0], edgesNs[counts.length])}
      y={{
        domain: [0.6, Math.max(10, ...counts)],
        log: true,
        format: (count) => (Number.isInteger(count) ? formatQuantity(count) : ''),
      }}
      draw={(context, { x, y, height }) => {
        context.fillStyle = colour;
        counts.forEach((count, bar) => {
          if (count === 0) return;
          const tall = Math.max(2, height - y(count));
          context.globalAlpha = chosen === undefined || chosen === bar ? 1 : 0.35;
          context.fillRect(x(edgesNs[bar]), height - tall, x(edgesNs[bar + 1]) - x(edgesNs[bar]) - 0.7, tall);
        });
      }}
      tip={(ns) => {
        const bar = barAt(ns);
        const hint = counts[bar] > 0 && (bar === chosen ? 'Click to list all again' : 'Click to list them');
        return <TipText title={counted(counts[bar], noun)} lines={[describeBar(edgesNs, bar), hint]} />;
      }}
      onPick={(ns) => onChoose(barAt(ns) === chosen || counts[barAt(ns)] === 0 ? undefined : barAt(ns))}
    />
  );
}

const SPARK_HEIGHT = 16;

interface SparkProps {
  counts: number[];
  /** The place of the first count on an axis of `bars` bars, which the rows of a table share. */
  firstBar: number;
  bars: number;
  width: number;
  colour: string;
  label: string;
}

/** A histogram that fits in a table's cell. */
export function Spark({ counts, firstBar, bars, width, colour, label }: SparkProps): ReactNode {
  const step = width / bars;
  const most = Math.max(...counts);
  const outlines = counts.map((count, i) => {
    const height = count === 0 ? 0 : Math.max(1.5, SPARK_HEIGHT * Math.sqrt(count / most));
    return `M${(firstBar + i) * step},${SPARK_HEIGHT}v${-height}h${Math.max(1, step - 0.6)}v${height}z`;
  });
  return (
    <svg width={width} height={SPARK_HEIGHT} className="spark" role="img" aria-label={label}>
      <path d={outlines.join('')} fill={colour} />
    </svg>
  );
}
