/** Duration by iteration, over a map of lane by iteration. A click on either goes to the iteration. */
import { quantile, ticks } from 'd3';
import { type ReactNode, useMemo } from 'react';
import type { IterationMap, Loop } from '../../../engine/api';
import { formatCount } from '../../../model/quantities';
import { firstAbove } from '../../../model/search';
import { bitmapOf } from '../../charts/Canvas';
import { Key, Ramp, rampPixels } from '../../charts/legends';
import { drawCells } from '../../charts/marks';
import { type AxisSpec, type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { useAveragedOver } from '../../excerpt/iterations';
import { useTrace, useView } from '../../state/store';
import { goToIteration } from '../../state/structure';
import { formatDuration, formatInstant } from '../../state/times';
import { usePalette } from '../../theme/colours';
import { LANE_AXIS_WIDTH, laneAxis, nameRow } from '../laneNames';

interface OfLoop {
  loop: Loop;
  index: number;
}

const countOf = ({ boundariesNs }: Loop): number => boundariesNs.length - 1;
const durationOf = ({ boundariesNs }: Loop, iteration: number): number =>
  boundariesNs[iteration + 1] - boundariesNs[iteration];

/** Iteration i, which users know as i + 1, covers i to i + 1; counted from `first`. */
export function iterationAxis(count: number, first = 0): AxisSpec {
  const round = (length: number) =>
    ticks(0, count, Math.min(count, length / 70)).filter((tick) => tick > 1 && Number.isInteger(tick));
  return {
    domain: [0, count],
    title: 'Iteration',
    ticks: (length) => [1, ...round(length)].map((tick) => tick - 0.5),
    format: (tick) => formatCount(first + tick + 0.5),
  };
}

export function ScopeMark({
  index,
  frame: { x, height },
  first = 0,
}: {
  index: number;
  frame: Frame;
  first?: number;
}): ReactNode {
  const scope = useView('scope');
  if (scope.kind !== 'iteration' || scope.loop !== index) return null;
  const at = scope.iteration - first;
  if (at < 0 || at >= x.domain()[1]) return null;
  const [left, right] = [x(at), x(at + 1)];
  return (
    <rect
      x={left - 1}
      width={right - left + 2}
      height={height}
      fill="none"
      stroke="var(--text)"
      strokeWidth={1.5}
      rx={1}
    />
  );
}

/** The longest of the iterations that share the pixel at `at`. */
function iterationNear(loop: Loop, at: number, { width }: Frame): number {
  const count = countOf(loop);
  const reach = count > width / 3 ? (1.5 * count) / width : 0;
  let longest = Math.max(0, Math.min(count - 1, Math.floor(at - reach)));
  for (let i = longest + 1; i <= Math.min(count - 1, at + reach); i++)
    if (durationOf(loop, i) > durationOf(loop, longest)) longest = i;
  return longest;
}

export function DurationPlot({ loop, index, unusual }: OfLoop & { unusual: number[] }): ReactNode {
  const palette = usePalette();
  const count = countOf(loop);
  const [{ excerpt, timeAxis }, averaged] = [useTrace().info, useAveragedOver(index)];
  const what = timeAxis === 'logical' ? 'Logical length' : 'Duration';
  const longestNs = useMemo(
    () => loop.boundariesNs.reduce((most, _, i) => (durationOf(loop, i) > most ? durationOf(loop, i) : most), 0),
    [loop],
  );
  const draw = (context: CanvasRenderingContext2D, { x, y, width, height }: Frame) => {
    const together = Math.ceil(count / width);
    const gap = width / count >= 4 ? 1 : 0;
    const bar = (first: number, end: number, ns: number, least: number) => {
      const [left, right] = [Math.round(x(first)), Math.round(x(end))];
      context.fillRect(left, y(ns), Math.max(least, right - left - gap), height - y(ns));
    };
    context.fillStyle = palette.accent;
    context.globalAlpha = 0.38;
    for (let first = 0; first < count; first += together) {
      let mostNs = 0;
      for (let i = first; i < Math.min(count, first + together); i++) mostNs = Math.max(mostNs, durationOf(loop, i));
      bar(first, Math.min(count, first + together), mostNs, 1);
    }
    context.globalAlpha = 1;
    context.fillStyle = palette.warning;
    for (const iteration of unusual) bar(iteration, iteration + 1, durationOf(loop, iteration), 2);
    const { firstIteration, iterations } = loop.representative;
    context.fillStyle = palette.accent;
    for (let i = firstIteration; i < firstIteration + iterations; i++) bar(i, i + 1, durationOf(loop, i), 2);
  };
  return (
    <Plot
      className="durations"
      title={averaged > 1 ? `${what}, as the mean of each ${formatCount(averaged)} iterations` : `${what} by iteration`}
      note={
        <>
          <Key colour={palette.accent}>representative</Key>{' '}
          {unusual.length > 0 && <Key colour={palette.warning}>unusual</Key>}
        </>
      }
      label={`${what} by iteration`}
      left={LANE_AXIS_WIDTH}
      // The map below lends its axis, unless it is missing, or of an excerpt's iterations alone.
      x={excerpt || timeAxis === 'logical' ? iterationAxis(count) : { domain: [0, count] }}
      alone={{ x: iterationAxis(count) }}
      y={{ domain: [0, longestNs], format: (ns) => formatInstant(ns, longestNs / 100) }}
      draw={draw}
      tip={(at, _, frame) => {
        const iteration = iterationNear(loop, at, frame);
        const ns = durationOf(loop, iteration);
        return (
          <TipText
            title={`Iteration ${formatCount(iteration + 1)}`}
            lines={[`${formatDuration(ns)}, ${(ns / loop.periodNs).toFixed(2)}× the median`]}
          />
        );
      }}
      onPick={(at, _, frame) => goToIteration(index, iterationNear(loop, at, frame))}
    >
      {(frame) => <ScopeMark {...{ index, frame }} />}
    </Plot>
  );
}

/** Cells far from the rest do not set the scale, or a few slow iterations would wash out all the others. */
function scaleOf(sample: Float32Array): { low: number; high: number; isCut: boolean } {
  const [least = 0, lower = 0, upper = 0, most = 0] = [0, 0.1, 0.9, 1].map((share) => quantile(sample, share));
  const high = upper > lower ? Math.min(most, 2 * upper - lower) : most;
  return { low: least, high, isCut: high < most };
}

export function HeatMap({
  index,
  first,
  map,
  title,
  format,
}: {
  index: number;
  first: number;
  map: IterationMap;
  title: string;
  format(value: number): string;
}): ReactNode {
  const { info } = useTrace();
  const palette = usePalette();
  const { rows, columnStarts, values } = map;
  const columns = columnStarts.length - 1;
  const count = columnStarts[columns];
  const { picture, low, high, isCut } = useMemo(() => {
    const every = Math.ceil(values.length / 20_000) | 1;
    const sample = values.filter((value, i) => i % every === 0 && !Number.isNaN(value));
    const { low, high, isCut } = scaleOf(sample);
    const ramp = rampPixels(palette.ramp);
    const picture = bitmapOf(columns, rows.length, (pixels) => {
      for (let i = 0; i < values.length; i++) {
        if (!Number.isNaN(values[i]))
          pixels[i] = ramp[Math.max(0, Math.min(255, Math.round((255 * (values[i] - low)) / (high - low || 1))))];
      }
    });
    return { picture, low, high, isCut };
  }, [values, columns, rows, palette]);
  const columnAt = (at: number) => Math.max(0, Math.min(columns - 1, firstAbove(columnStarts, at) - 1));
  return (
    <Plot
      className="heat-map"
      title={title}
      note={<Ramp low={format(low)} high={`${isCut ? '≥ ' : ''}${format(high)}`} colours={palette.ramp} />}
      label={title}
      left={LANE_AXIS_WIDTH}
      x={iterationAxis(count, first)}
      y={laneAxis(info, rows)}
      draw={(context, frame) => drawCells(context, picture, frame)}
      tip={(at, down) => {
        const [row, column] = [Math.max(0, Math.min(rows.length - 1, Math.floor(down))), columnAt(at)];
        const [from, end] = [first + columnStarts[column], first + columnStarts[column + 1]];
        const which =
          end - from > 1 ? `iterations ${formatCount(from + 1)}–${formatCount(end)}` : `iteration ${formatCount(end)}`;
        return (
          rows[row] && (
            <TipText title={format(values[row * columns + column])} lines={[`${nameRow(info, rows[row])}, ${which}`]} />
          )
        );
      }}
      onPick={(at) => goToIteration(index, first + Math.min(count - 1, Math.floor(at)))}
    >
      {(frame) => <ScopeMark {...{ index, frame, first }} />}
    </Plot>
  );
}
