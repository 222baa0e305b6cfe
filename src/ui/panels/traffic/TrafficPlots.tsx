import { max, range, sum } from 'd3';
import type { ReactNode } from 'react';
import { type KindVolume, leastOfSizeClass, type TrafficOverTime } from '../../../engine/api';
import { counted, formatBytes, formatCount, formatQuantity } from '../../../model/quantities';
import { TICK_NS } from '../../../model/time';
import { Keys } from '../../charts/legends';
import { pixelRatio } from '../../charts/magnification';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { useTrace } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { COLUMNS, columnAt, describeColumn, showColumn, TimePlot } from '../system/TimePlot';
import { describeVolume, kindColour, kindLabel } from './wording';

const LEFT = 62;
const LEAST_CLASSES = 10;
/** In pixels. The last label is moved inwards by half its width. */
const LABEL_ROOM = 70;

/** Size classes are powers of two, so their edges are round only in binary units. */
function formatEdge(bytes: number): string {
  const power = Math.floor(Math.log2(bytes || 1) / 10);
  return `${bytes / 1024 ** power} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'][power]}`;
}

/** Bar i spans i to i + 1 in `xOf`'s terms. A bar that has anything is never too low to see. */
function drawStacked(
  context: CanvasRenderingContext2D,
  { y, height }: Frame,
  xOf: (bar: number) => number,
  layers: { colour: string; values: ArrayLike<number> }[],
  gap: number,
): void {
  const tops: number[] = [];
  for (const { colour, values } of layers) {
    context.fillStyle = colour;
    for (let bar = 0; bar < values.length; bar++) {
      if (!(values[bar] > 0)) continue;
      const tall = Math.max(1, height - y(values[bar]));
      const [left, right] = [xOf(bar), xOf(bar + 1)].map((x) => Math.round(x * pixelRatio()) / pixelRatio());
      tops[bar] = (tops[bar] ?? height) - tall;
      context.fillRect(left, tops[bar], Math.max(0.5, right - left - gap), tall);
    }
  }
}

export function SizePlot({ kinds, of }: { kinds: KindVolume[]; of?: string }): ReactNode {
  const palette = usePalette();
  const sized = kinds.flatMap((kind) => (kind.sizes?.some(Boolean) ? [{ ...kind, sizes: kind.sizes }] : []));
  if (sized.length === 0) return null;
  const totals = range(max(sized, ({ sizes }) => sizes.length) ?? 0).map((i) => sum(sized, ({ sizes }) => sizes[i]));
  const [lowest, highest] = [totals.findIndex(Boolean), totals.findLastIndex(Boolean)];
  const first = Math.max(0, Math.min(lowest, Math.floor((lowest + highest + 1 - LEAST_CLASSES) / 2)));
  const end = Math.max(highest + 1, first + LEAST_CLASSES);
  const isJoint = sized.some(({ sizesIncludeCollective }) => sizesIncludeCollective);
  const labelOf = (kind: KindVolume) =>
    kind.sizesIncludeCollective ? 'Point-to-point and collective' : kindLabel(kind);
  const layers = sized.map((kind) => ({
    label: labelOf(kind),
    colour: kind.sizesIncludeCollective ? palette.muted : kindColour(palette, kind.kind),
    values: kind.sizes,
  }));
  return (
    <Plot
      title="Message sizes"
      note={`messages${of ? `, ${of}` : ''}${isJoint ? ', with collectives' : ''}`}
      label="Message sizes"
      alone={{ legend: <Keys entries={layers} /> }}
      left={LEFT}
      right={14}
      x={{
        domain: [first, end],
        title: 'Size',
        format: (edge) => formatEdge(leastOfSizeClass(edge)),
        ticks: (width) =>
          range(first, end + 1).filter((edge) => (edge - 1) % Math.ceil((LABEL_ROOM * (end - first)) / width) === 0),
      }}
      y={{
        domain: [0, Math.max(...totals)],
        format: (count) => (Number.isInteger(count) ? formatQuantity(count) : ''),
      }}
      draw={(context, frame) => drawStacked(context, frame, frame.x, layers, 1)}
      tip={(x) => {
        const bar = Math.max(first, Math.min(end - 1, Math.floor(x)));
        const [least, most] = [leastOfSizeClass(bar), leastOfSizeClass(bar + 1) - 1];
        const title = least === most ? counted(least, 'byte') : `${formatCount(least)} to ${formatCount(most)} bytes`;
        const lines = sized.map(
          (kind) => kind.sizes[bar] > 0 && `${labelOf(kind)}: ${counted(kind.sizes[bar], 'message')}`,
        );
        return <TipText title={title} lines={totals[bar] > 0 ? lines : ['No messages']} />;
      }}
    />
  );
}

interface OverTimeProps {
  overTime: TrafficOverTime;
  kinds: KindVolume[];
  measure: 'bytes' | 'messages';
  of?: string;
}

export function OverTimePlot({ overTime: { extent, series }, kinds, measure, of }: OverTimeProps): ReactNode {
  const palette = usePalette();
  const columnNs = (extent.endNs - extent.startNs) / COLUMNS;
  const isLogical = useTrace().info.timeAxis === 'logical';
  const layers = series.map((each) => ({
    colour: kindColour(palette, each.kind),
    values: each[measure].map((value) => (value * (isLogical ? TICK_NS : 1e9)) / columnNs),
  }));
  const peak = max(range(COLUMNS), (column) => sum(layers, ({ values }) => values[column]));
  const format = measure === 'bytes' ? formatBytes : formatQuantity;
  return (
    <TimePlot
      title="Over time"
      note={`${measure} sent a ${isLogical ? 'tick' : 'second'}${of ? `, ${of}` : ''}`}
      label="Traffic over time"
      alone={{
        title: 'Traffic over time',
        legend: (
          <Keys entries={kinds.map((kind) => ({ label: kindLabel(kind), colour: kindColour(palette, kind.kind) }))} />
        ),
      }}
      extent={extent}
      left={LEFT}
      y={{ domain: [0, peak || 1], format: (rate) => (rate === 0 ? '0' : `${format(rate)}${isLogical ? '' : '/s'}`) }}
      draw={(context, frame) => drawStacked(context, frame, (column) => (column * frame.width) / COLUMNS, layers, 0)}
      tip={(ns) => {
        const at = columnAt(extent, ns);
        const lines = kinds.flatMap((kind) => {
          const own = series.find((each) => each.kind === kind.kind);
          const volume = { messages: own?.messages[at.column] ?? 0, bytes: Math.round(own?.bytes[at.column] ?? 0) };
          return volume.messages > 0 ? [`${kindLabel(kind)}: ${describeVolume(volume)}`] : [];
        });
        return <TipText title={describeColumn(at)} lines={[...lines, 'Click to show it on the timeline']} />;
      }}
      onPick={(ns) => showColumn(columnAt(extent, ns))}
    />
  );
}
