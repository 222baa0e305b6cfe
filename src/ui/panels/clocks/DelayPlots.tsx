/** The delays of all pairs before and after aligning, on one axis that is logarithmic on either side of 0. */
import { least, range } from 'd3';
import type { ReactNode } from 'react';
import type { ClockRepair, DelayBin } from '../../../engine/api';
import { counted, formatQuantity } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { Key } from '../../charts/legends';
import { type AxisSpec, type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { usePalette } from '../../theme/colours';
import { goToPair } from './goToPair';

/** In decades: the room on each side of 0 for delays below the first tick. */
const MIDDLE = 0.6;
const TICK_WIDTH = 58;

interface DelayAxis extends AxisSpec {
  place(bin: DelayBin): [left: number, right: number];
}

const signed = (ns: number, format: (ns: number) => string): string => `${ns < 0 ? '−' : ''}${format(Math.abs(ns))}`;

function delayAxis(bins: DelayBin[]): DelayAxis {
  const sizes = bins.map(({ fromNs, toNs }) => Math.min(Math.abs(fromNs), Math.abs(toNs))).filter((ns) => ns > 0);
  const firstDecade = sizes.length > 0 ? Math.floor(Math.log10(Math.min(...sizes)) + 1e-9) : 0;
  const at = (ns: number) => Math.sign(ns) * Math.max(MIDDLE / 3, MIDDLE + Math.log10(Math.abs(ns)) - firstDecade);
  const place = ({ fromNs, toNs }: DelayBin): [number, number] =>
    fromNs === 0 ? [0, MIDDLE / 3] : toNs === 0 ? [-MIDDLE / 3, 0] : [at(fromNs), at(toNs)];
  const edges = bins.flatMap(place);
  const [left, right] = [Math.min(0, ...edges) - 0.3, Math.max(MIDDLE + 1, ...edges) + 0.3];
  return {
    domain: [left, right],
    place,
    ticks(length) {
      const room = (TICK_WIDTH * (right - left)) / length;
      const side = (end: number) => range(MIDDLE + Math.max(0, Math.ceil(0.75 * room - MIDDLE)), end, Math.ceil(room));
      return [...side(-left).map((tick) => -tick), 0, ...side(right)];
    },
    format: (tick) => signed(Math.sign(tick) * 10 ** Math.round(Math.abs(tick) - MIDDLE + firstDecade), formatInstant),
  };
}

function Delays({ title, bins, axis }: { title: string; bins: DelayBin[]; axis: DelayAxis }): ReactNode {
  const palette = usePalette();
  const reversed = bins.reduce((sum, bin) => sum + (bin.fromNs < 0 ? bin.count : 0), 0);
  const draw = (context: CanvasRenderingContext2D, { x, y, height }: Frame) => {
    for (const bin of bins) {
      const [left, right] = axis.place(bin).map((edge) => Math.round(x(edge)));
      const top = Math.min(y(bin.count), height - 2);
      context.fillStyle = bin.fromNs < 0 ? palette.warning : palette.accent;
      context.fillRect(left, top, Math.max(1, right - left - 1), height - top);
    }
  };
  const binAt = (at: number) =>
    least(bins, (bin) => Math.abs(axis.place(bin)[0] + axis.place(bin)[1] - 2 * at)) as DelayBin;
  return (
    <Plot
      title={title}
      label={title}
      note={
        <>
          {reversed > 0 && <Key colour={palette.warning}>{formatQuantity(reversed)} reversed</Key>}
          <Key colour={palette.accent}>{reversed === 0 && 'all '}in order</Key>
        </>
      }
      x={axis}
      y={{
        domain: [0, Math.max(2, ...bins.map((bin) => bin.count))],
        format: (pairs) => (Number.isInteger(pairs) ? formatQuantity(pairs) : ''),
      }}
      draw={draw}
      tip={(at) => {
        const { fromNs, toNs, count } = binAt(at);
        const delays = `Delay ${signed(fromNs, formatDuration)} to ${signed(toNs, formatDuration)}`;
        return <TipText title={counted(count, 'pair')} lines={[delays, 'Click to see one']} />;
      }}
      onPick={(at) => goToPair(binAt(at).example)}
    >
      {({ x, height }) => <line className="axis" x1={x(0)} x2={x(0)} y2={height} />}
    </Plot>
  );
}

export function DelayPlots({ repair: { delays, model } }: { repair: ClockRepair }): ReactNode {
  const axis = delayAxis([...delays.recorded, ...delays.aligned]);
  return (
    <div className="delay-plots">
      <Delays title="Recorded delays" bins={delays.recorded} axis={axis} />
      {model !== 'none' && <Delays title="Aligned delays" bins={delays.aligned} axis={axis} />}
    </div>
  );
}
