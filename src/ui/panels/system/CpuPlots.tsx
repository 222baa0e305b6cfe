import { max, range, sum } from 'd3';
import type { ReactNode } from 'react';
import { type CpuOverTime, type CpuUse, hostPrefix, systemLaneLabel } from '../../../engine/api';
import { counted, formatQuantity, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { Key, Keys } from '../../charts/legends';
import { pixelRatio } from '../../charts/magnification';
import { type Frame, Plot } from '../../charts/Plot';
import { TipText } from '../../controls/Tooltip';
import { revealLane } from '../../state/reveal';
import { useTrace } from '../../state/store';
import { categoryColour, colourOfName, usePalette } from '../../theme/colours';
import { COLUMNS, columnAt, describeColumn, showColumn, TimePlot } from './TimePlot';

interface Layer {
  label: string;
  colour: string;
  lane?: number;
  cpus: Float64Array;
}

function drawStack(context: CanvasRenderingContext2D, { y, width }: Frame, layers: Layer[]): void {
  const edge = (column: number) => Math.round((pixelRatio() * column * width) / COLUMNS) / pixelRatio();
  const below = new Float64Array(COLUMNS);
  for (const { colour, cpus } of layers) {
    context.beginPath();
    cpus.forEach((own, column) => {
      const bottom = y(below[column]);
      below[column] += own;
      context.rect(edge(column), bottom, edge(column + 1) - edge(column), y(below[column]) - bottom);
    });
    context.fillStyle = colour;
    context.fill();
  }
}

/** The threads that used most, from the bottom up. The table beside it is its legend. */
export function CpuStack({ use, overTime }: { use: CpuUse; overTime: CpuOverTime }): ReactNode {
  const [{ info }, palette] = [useTrace(), usePalette()];
  const othersColour = `${palette.muted}66`;
  const layers: Layer[] = overTime.top.map((cpus, place) => {
    const { lane, name } = use.threads[place];
    return { lane, cpus, label: systemLaneLabel(info.lanes, lane), colour: colourOfName(info, palette, 'name', name) };
  });
  layers.push({ label: 'Other threads', colour: othersColour, cpus: overTime.others });
  const busyIn = (column: number) => sum(layers, ({ cpus }) => cpus[column]);
  const layerAt = (column: number, height: number) => {
    let top = 0;
    return layers.find(({ cpus }) => {
      top += cpus[column];
      return cpus[column] > 0 && height <= top;
    });
  };
  const mean = formatQuantity(use.busyNs / use.durationNs);
  return (
    <TimePlot
      extent={overTime}
      title="CPUs busy"
      note={
        <>
          {mean} of {use.cpus.length} on average, by thread
          {use.threads.length > overTime.top.length && (
            <Key colour={othersColour}>all but the top {overTime.top.length}</Key>
          )}
        </>
      }
      label="CPU use over time"
      alone={{ legend: <Keys entries={layers.slice(0, -1)} /> }}
      y={{ domain: [0, max(range(COLUMNS), busyIn) || 1], format: formatQuantity }}
      draw={(context, frame) => drawStack(context, frame, layers)}
      tip={(ns, height) => {
        const { column, ...times } = columnAt(overTime, ns);
        const layer = layerAt(column, height);
        const busy = `${formatQuantity(busyIn(column))} of ${counted(use.cpus.length, 'CPU')} busy`;
        const lines = [layer && `${formatShare(layer.cpus[column])} of one CPU`, layer && busy, describeColumn(times)];
        return <TipText title={layer?.label ?? busy} colour={layer?.colour} lines={lines} />;
      }}
      onPick={(ns, height) => {
        const times = columnAt(overTime, ns);
        const lane = layerAt(times.column, height)?.lane;
        if (lane !== undefined) revealLane(info, lane);
        showColumn(times);
      }}
    />
  );
}

const LABEL_WIDTH = 26;
const WIDEST_BAR = 56;
/** On a system that is nearly idle, an axis up to 100% would show nothing. */
const AXIS_TOPS = [0.01, 0.05, 0.2, 1];

export function CpuBars({ use: { cpus, durationNs } }: { use: CpuUse }): ReactNode {
  const [{ info }, palette] = [useTrace(), usePalette()];
  const [busy, idle] = [categoryColour(palette, 'compute'), categoryColour(palette, 'idle')];
  const inferred = `${busy}70`;
  const busiest = (max(cpus, ({ busyNs, headNs }) => busyNs + headNs) ?? 0) / durationNs;
  const top = AXIS_TOPS.find((share) => share >= busiest) ?? 1;
  // A bar that is cut off would pass for the whole.
  const showsIdle = top === 1;
  const cpuAt = (place: number) => cpus[Math.max(0, Math.min(cpus.length - 1, Math.floor(place)))];
  const labelAt = (place: number) => `${hostPrefix(info.lanes, cpuAt(place).lane)}${info.lanes[cpuAt(place).lane].id}`;
  return (
    <Plot
      className="cpu-bars"
      title="By CPU"
      note={
        <>
          <Key colour={busy}>busy</Key>
          {cpus.some(({ headNs }) => headNs > 0) && <Key colour={inferred}>busy before its first switch</Key>}
          {showsIdle && <Key colour={idle}>idle</Key>}
        </>
      }
      label="Use of each CPU"
      alone={{ title: 'Use of each CPU' }}
      right={14}
      x={{
        domain: [0, cpus.length],
        format: labelAt,
        ticks(length) {
          const room = Math.max(LABEL_WIDTH, 7 * labelAt(cpus.length).length);
          return range(0.5, cpus.length, 2 ** Math.max(0, Math.ceil(Math.log2((room * cpus.length) / length))));
        },
      }}
      y={{ domain: [0, top], ticks: () => [0, top], format: formatShare }}
      draw={(context, { x, y }) => {
        const width = Math.min(WIDEST_BAR, x(1) > 4 ? 0.82 * x(1) : x(1));
        cpus.forEach(({ busyNs, headNs, idleNs }, place) => {
          let below = 0;
          for (const [ns, colour] of [
            [busyNs, busy],
            [headNs, inferred],
            [showsIdle ? idleNs : 0, idle],
          ] as const) {
            const above = below + ns / durationNs;
            context.fillStyle = colour;
            context.fillRect(x(place + 0.5) - width / 2, y(above), width, y(below) - y(above));
            below = above;
          }
        });
      }}
      tip={(place) => {
        const { lane, busyNs, headNs, switches } = cpuAt(place);
        const lines = [
          `Busy for ${formatDuration(busyNs)}, ${formatShare(busyNs / durationNs)}`,
          headNs > 0 && `and ${formatDuration(headNs)} before its first switch`,
          `Switches: ${formatQuantity(switches)}`,
        ];
        return <TipText title={systemLaneLabel(info.lanes, lane)} lines={lines} />;
      }}
      onPick={(place) => revealLane(info, cpuAt(place).lane)}
    />
  );
}
