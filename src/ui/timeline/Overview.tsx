import { brushX, type D3BrushEvent, select } from 'd3';
import { type MouseEvent, type ReactNode, useEffect, useRef } from 'react';
import type { Shares } from '../../engine/api';
import { CATEGORIES, categoryLabels } from '../../model/category';
import { counted, formatShare } from '../../model/quantities';
import { Canvas, pointIn } from '../charts/Canvas';
import { pixelRatio, unmagnified } from '../charts/magnification';
import { useSize } from '../charts/useSize';
import { hideTip, showTip, TipText } from '../controls/Tooltip';
import { ExcerptMark } from '../excerpt/ExcerptMark';
import { drawMarks } from '../search/drawMarks';
import { useLens } from '../state/lens';
import { currentWindow, setWindow } from '../state/navigation';
import { useApp, useTrace } from '../state/store';
import { formatDuration, formatInstant } from '../state/times';
import { useAnalysis } from '../state/useAnalysis';
import { NoteMarks } from '../story/NoteMarks';
import { type Palette, usePalette } from '../theme/colours';
import { workingLanes } from './sides';

const HEIGHT = 46;
const NARROWEST_BRUSH = 6;
const DENSITY_BINS = 256;

/** By category, the mean number of lanes that are in it between two fractions of the run. */
function lanesBetween({ bins, binCount }: Shares, from: number, to: number): number[] {
  const lanes = CATEGORIES.map(() => 0);
  for (let bin = Math.max(0, Math.floor(from * binCount)); bin < Math.min(binCount, to * binCount); bin++) {
    const weight = (Math.min(bin + 1, to * binCount) - Math.max(bin, from * binCount)) / ((to - from) * binCount);
    for (let category = 0; category < lanes.length; category++)
      lanes[category] += weight * bins[bin * lanes.length + category];
  }
  return lanes;
}

const total = (values: number[]): number => values.reduce((a, b) => a + b, 0);

function drawStack(context: CanvasRenderingContext2D, shares: Shares, width: number, palette: Palette): void {
  const count = Math.round(width * pixelRatio());
  const columns = Array.from({ length: count }, (_, i) => lanesBetween(shares, i / count, (i + 1) / count));
  const most = Math.max(...columns.map(total)) || 1;
  const tops = columns.map(total);
  // From the top layer down, each filled to the floor, so that no seam shows between two layers.
  for (let category = CATEGORIES.length - 1; category >= 0; category--) {
    if (shares.categoryNs[category] === 0) continue;
    context.fillStyle = palette.categories[category];
    columns.forEach((column, i) => {
      const height = (HEIGHT * tops[i]) / most;
      if (column[category] > 0) context.fillRect(i / pixelRatio(), HEIGHT - height, 1 / pixelRatio(), height);
      tops[i] -= column[category];
    });
  }
}

function drawDensity(context: CanvasRenderingContext2D, bins: Uint32Array, width: number, palette: Palette): void {
  const most = Math.max(...bins);
  const edge = (bin: number) => Math.round((bin * width) / bins.length);
  context.fillStyle = palette.muted;
  bins.forEach((count, bin) => {
    const height = Math.max(2, (HEIGHT * count) / most);
    if (count > 0) context.fillRect(edge(bin), HEIGHT - height, edge(bin + 1) - edge(bin), height);
  });
}

/** The window as a brush. It is moved directly, so that panning does not draw the overview again. */
function Brush({ width, durationNs }: { width: number; durationNs: number }): ReactNode {
  const group = useRef<SVGGElement>(null);
  useEffect(() => {
    if (!group.current || width === 0) return;
    const element = select(group.current);
    const nsPerPixel = durationNs / width;
    let before = currentWindow();
    let isBrushing = false;
    const brush = brushX()
      .extent([
        [0, 0],
        [width, HEIGHT],
      ])
      .keyModifiers(false);
    const follow = () => {
      if (isBrushing) return;
      const { startNs, endNs } = currentWindow();
      const half = Math.max(NARROWEST_BRUSH, (endNs - startNs) / nsPerPixel) / 2;
      const middle = Math.max(half, Math.min(width - half, (startNs + endNs) / 2 / nsPerPixel));
      // With the whole run in view there is nothing to move, so a drag anywhere draws a new window.
      element.call(brush.move, 2 * half > width - 0.5 ? null : [middle - half, middle + half]);
    };
    const centreOn = (x: number) => {
      const half = (before.endNs - before.startNs) / 2;
      setWindow({ startNs: x * nsPerPixel - half, endNs: x * nsPerPixel + half });
    };
    brush.on('start brush end', ({ type, mode, selection, sourceEvent }: D3BrushEvent<unknown>) => {
      if (!sourceEvent) return;
      isBrushing = type !== 'end';
      const [left, right] = (selection as [number, number] | null) ?? [];
      if (type === 'start') before = currentWindow();
      else if (left === undefined || right === undefined)
        centreOn(
          unmagnified(sourceEvent.clientX - (group.current?.ownerSVGElement?.getBoundingClientRect().left ?? 0)),
        );
      else if (type === 'brush' && mode === 'drag') centreOn((left + right) / 2);
      else if (type === 'brush' && right > left) setWindow({ startNs: left * nsPerPixel, endNs: right * nsPerPixel });
      follow();
    });
    element.call(brush);
    follow();
    return useApp.subscribe((now, earlier) => now.view.window !== earlier.view.window && follow());
  }, [width, durationNs]);
  return (
    <svg className="brush" width={width} height={HEIGHT} aria-hidden>
      <g ref={group} />
    </svg>
  );
}

/** The whole run: how many lanes are in each category when or, without spans, how many events there are. */
export function Overview(): ReactNode {
  const { info } = useTrace();
  const palette = usePalette();
  const isDrawn = useApp((state) => state.isDrawn);
  const spes = useApp(({ view }) => view.spes);
  const shares = useAnalysis('overview', isDrawn ? { lanes: workingLanes(info, spes) } : undefined).value;
  const [measure, { width }] = useSize();
  const found = useLens('found');
  const hasOnlyEvents = info.counts.spans === 0 && info.counts.events > 0 && !info.excerpt;
  const density = useAnalysis('eventDensity', isDrawn && hasOnlyEvents ? { binCount: DENSITY_BINS } : undefined).value;
  const draw = (context: CanvasRenderingContext2D) => {
    if (shares) drawStack(context, shares, width, palette);
    if (density) drawDensity(context, density, width, palette);
    if (found) drawMarks(context, found, { width, height: HEIGHT }, palette);
  };
  const tip = (event: MouseEvent) => {
    if (!shares || event.buttons !== 0) return undefined;
    const [x] = pointIn(event);
    const lanes = lanesBetween(shares, x / width, (x + 1) / width);
    const lines = CATEGORIES.map(
      (category, i) => lanes[i] > 0 && `${categoryLabels(info)[category]} ${formatShare(lanes[i] / total(lanes))}`,
    );
    const events = density?.[Math.floor((x / width) * DENSITY_BINS)];
    if (events !== undefined)
      lines.push(`${counted(events, 'event')} in ${formatDuration(info.durationNs / DENSITY_BINS)}`);
    return <TipText title={formatInstant((x / width) * info.durationNs, info.durationNs / width)} lines={lines} />;
  };
  return (
    <div className="axis-row overview">
      <span className="axis-title">Whole run {info.excerpt && <span className="excerpt-key">this excerpt</span>}</span>
      <div
        ref={measure}
        className="axis-plot"
        onPointerMove={(event) => showTip(event, tip(event))}
        onPointerLeave={hideTip}
      >
        <Canvas width={width} height={HEIGHT} label="Overview of the whole run" draw={draw} />
        <Brush width={width} durationNs={Math.max(1, info.durationNs)} />
        <ExcerptMark />
        <NoteMarks />
      </div>
    </div>
  );
}
