import type { ComponentProps, ReactNode } from 'react';
import { lossesIn } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';
import { timeAxis } from '../../charts/durations';
import { Key } from '../../charts/legends';
import { type Frame, Plot } from '../../charts/Plot';
import { showRange, useWindow } from '../../state/navigation';
import { useTrace } from '../../state/store';
import { formatInstant } from '../../state/times';
import { usePalette } from '../../theme/colours';

/** How many columns a plot over time asks for. */
export const COLUMNS = 240;

/** One of the `COLUMNS` equal parts of `extent`. */
export function columnAt(extent: TimeRange, ns: number): TimeRange & { column: number } {
  const widthNs = (extent.endNs - extent.startNs) / COLUMNS;
  const column = Math.max(0, Math.min(COLUMNS - 1, Math.floor((ns - extent.startNs) / widthNs)));
  const startNs = extent.startNs + column * widthNs;
  return { column, startNs, endNs: startNs + widthNs };
}

export function describeColumn({ startNs, endNs }: TimeRange): string {
  return [startNs, endNs].map((ns) => formatInstant(ns, (endNs - startNs) / 10)).join(' to ');
}

export const showColumn = (column: TimeRange): void => showRange(column, 1);

/** A component of its own, so that moving the timeline does not draw the plot again. */
function WindowMark({ frame: { x, width, height } }: { frame: Frame }): ReactNode {
  const { startNs, endNs } = useWindow();
  const [left, right] = [Math.max(0, x(startNs)), Math.min(width, x(endNs))];
  if (right < left || right - left > width - 1) return null;
  return <rect className="window-mark on-screen" x={left - 1} width={right - left + 2} height={height} rx={1} />;
}

function LossMarks({ extent, frame: { x, width } }: { extent: TimeRange; frame: Frame }): ReactNode {
  const { info } = useTrace();
  const pixels = lossesIn(info, { ranges: [extent] }).map(({ startNs, endNs }) => {
    const left = Math.floor(Math.max(0, x(startNs)));
    return `M${left},0H${Math.ceil(Math.max(left + 2, Math.min(width, x(endNs))))}`;
  });
  return <path className="loss-mark" d={[...new Set(pixels)].join('')} />;
}

type Props = Omit<ComponentProps<typeof Plot>, 'x' | 'children'> & { extent: TimeRange };

/** A plot over the scope's time, which marks the timeline's window and where records were lost. */
export function TimePlot({ extent, alone, ...plot }: Props): ReactNode {
  const [{ info }, palette] = [useTrace(), usePalette()];
  const legend = (
    <>
      {alone?.legend}
      {lossesIn(info, { ranges: [extent] }).length > 0 && (
        <Key colour={palette.warning}>records lost, marked above</Key>
      )}
    </>
  );
  return (
    <Plot {...plot} alone={{ ...alone, legend }} right={14} x={timeAxis(extent)}>
      {(frame) => (
        <>
          <LossMarks {...{ extent, frame }} />
          <WindowMark frame={frame} />
        </>
      )}
    </Plot>
  );
}
