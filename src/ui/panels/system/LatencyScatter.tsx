import { interpolateLab, max } from 'd3';
import { type ReactNode, useMemo } from 'react';
import { type LatencyPlot, type LatencyPoints, type NamedSpan, systemLaneLabel } from '../../../engine/api';
import { counted, formatQuantity } from '../../../model/quantities';
import { formatDuration, formatInstant } from '../../../model/time';
import { NONE } from '../../../model/trace';
import { durationAxis } from '../../charts/durations';
import { Ramp } from '../../charts/legends';
import type { Frame } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { spanOfSelection } from '../../state/lookups';
import { revealSpan } from '../../state/reveal';
import { useTrace, useView } from '../../state/store';
import { usePalette } from '../../theme/colours';
import { TimePlot } from './TimePlot';

const SHADES = 8;
const REACH_PIXELS = 9;

const spanOf = ({ lane, track, depth, name, startNs, endNs }: LatencyPoints, i: number): NamedSpan => ({
  lane: lane[i],
  track: track[i],
  depth: depth[i],
  name: name[i],
  startNs: startNs[i],
  endNs: endNs[i],
});

/** The points by shade, which grows with the logarithm of how many spans each stands for. */
function shadesOf({ count }: LatencyPoints): { most: number; shades: number[][] } {
  const most = max(count) ?? 1;
  const shades = Array.from({ length: SHADES }, (): number[] => []);
  count.forEach(
    (own, i) => void shades[Math.round(((SHADES - 1) * Math.log(own)) / Math.log(Math.max(SHADES, most)))].push(i),
  );
  return { most: Math.max(SHADES, most), shades };
}

interface Props {
  plot: LatencyPlot;
  title: string;
  noun: string;
  colour: string;
}

/** Every point is a real span at its exact place. Where spans crowd, the slowest stands for the others. */
export function LatencyScatter({ plot, title, noun, colour }: Props): ReactNode {
  const [{ info }, palette] = [useTrace(), usePalette()];
  const selected = spanOfSelection(info, useView('selection'));
  const { points, edgesNs, counts } = plot;
  const { most, shades } = useMemo(() => shadesOf(points), [points]);
  // A lone point in a pale colour would not show.
  const colours = interpolateLab(interpolateLab(colour, palette.text)(0.2), palette.text);
  const across = ({ x }: Frame, i: number) => x(points.startNs[i]);
  const down = ({ y }: Frame, i: number) => y(Math.max(edgesNs[0] * 1.1, points.endNs[i] - points.startNs[i]));
  const nearest = (atNs: number, ns: number, frame: Frame): number => {
    const [left, top] = [frame.x(atNs), frame.y(ns)];
    let [best, least] = [NONE, REACH_PIXELS];
    for (let i = 0; i < points.count.length; i++) {
      const dx = across(frame, i) - left;
      const distance = Math.abs(dx) < least ? Math.hypot(dx, down(frame, i) - top) : least;
      if (distance < least) [best, least] = [i, distance];
    }
    return best;
  };
  const draw = (context: CanvasRenderingContext2D, frame: Frame) => {
    const side = points.count.length < 300 ? 4 : points.count.length < 3000 ? 2.5 : 2;
    shades.forEach((members, shade) => {
      context.fillStyle = colours(shade / (SHADES - 1));
      for (const i of members) context.fillRect(across(frame, i) - side / 2, down(frame, i) - side / 2, side, side);
    });
    const ringed = points.startNs.findIndex((ns, i) => ns === selected?.startNs && points.lane[i] === selected.lane);
    if (ringed < 0) return;
    context.strokeStyle = palette.warning;
    context.lineWidth = 1.5;
    context.arc(across(frame, ringed), down(frame, ringed), 5, 0, 2 * Math.PI);
    context.stroke();
  };
  return (
    <TimePlot
      extent={plot}
      className="scatter"
      title={title}
      note={
        <>
          <span className="clip">duration by start</span>
          <Ramp low="1" high={`${formatQuantity(most)} ${noun}s`} colours={colours} />
        </>
      }
      label="Durations over time"
      left={50}
      y={durationAxis(edgesNs[0] / 1.2, edgesNs[counts.length] * 1.2)}
      draw={draw}
      tip={(...at) => {
        const i = nearest(...at);
        if (i === NONE) return undefined;
        const { name, lane, startNs, endNs } = spanOf(points, i);
        const lines = [
          systemLaneLabel(info.lanes, lane),
          `at ${formatInstant(startNs, (plot.endNs - plot.startNs) / 1e5)}`,
          points.count[i] > 1 && `The slowest of ${counted(points.count[i], noun)} here`,
        ];
        return <TipText title={`${info.names[name].text}: ${formatDuration(endNs - startNs)}`} lines={lines} />;
      }}
      onPick={(...at) => {
        const i = nearest(...at);
        if (i !== NONE) revealSpan(info, spanOf(points, i));
      }}
    />
  );
}
