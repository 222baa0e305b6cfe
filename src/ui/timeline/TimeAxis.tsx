import { tickStep } from 'd3';
import { type MouseEvent, type ReactNode, useCallback } from 'react';
import type { Loop } from '../../engine/api';
import { formatCount } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import { Canvas, pointIn } from '../charts/Canvas';
import { textWidth } from '../charts/text';
import { useSize } from '../charts/useSize';
import { hideTip, showTip, TipText } from '../controls/Tooltip';
import { describeIterationTime } from '../excerpt/iterations';
import { useIsPhone } from '../phone/isPhone';
import { useWindow } from '../state/navigation';
import { useApp, useTrace, useView } from '../state/store';
import { goToIteration, iterationAt, iterationRange } from '../state/structure';
import { formatDuration, formatInstant } from '../state/times';
import { type Palette, usePalette } from '../theme/colours';
import { attachGestures } from './gestures';

const TICK_HEIGHT = 20;
const BAND_HEIGHT = 16;
const TICK_SPACING = 110;
/** Past this many ticks from time 0, whole times get too long, and ticks count on from the first. */
const MOST_STEPS_WRITTEN_WHOLE = 2000;

function drawTicks(
  context: CanvasRenderingContext2D,
  { startNs, endNs }: TimeRange,
  width: number,
  palette: Palette,
): void {
  const stepNs = tickStep(0, endNs - startNs, Math.max(2, width / TICK_SPACING));
  const first = Math.ceil(startNs / stepNs);
  const isRelative = first > MOST_STEPS_WRITTEN_WHOLE;
  let freeFrom = 0;
  for (let i = 0; (first + i) * stepNs <= endNs && i < 100; i++) {
    const x = Math.round((((first + i) * stepNs - startNs) / (endNs - startNs)) * width);
    const text =
      isRelative && i > 0 ? `+${formatInstant(i * stepNs, stepNs)}` : formatInstant((first + i) * stepNs, stepNs);
    context.fillStyle = palette.rule;
    context.fillRect(x, 4, 1, TICK_HEIGHT - 4);
    const end = x + 5 + context.measureText(text).width;
    if (x < freeFrom || end > width) continue;
    context.fillStyle = isRelative && i === 0 ? palette.text : palette.muted;
    context.fillText(text, x + 5, 11.5);
    freeFrom = end;
  }
}

function drawIterations(
  context: CanvasRenderingContext2D,
  loop: Loop,
  window: TimeRange,
  width: number,
  palette: Palette,
  current: number | undefined,
  noun = 'iteration',
): void {
  const x = (ns: number) =>
    Math.max(-2, Math.min(width + 2, ((ns - window.startNs) / (window.endNs - window.startNs)) * width));
  const { boundariesNs } = loop;
  const count = boundariesNs.length - 1;
  const meanWidth = ((loop.endNs - loop.startNs) / count / (window.endNs - window.startNs)) * width;
  // Iterations too narrow for a number each are numbered in round groups.
  const group = meanWidth >= 9 + 7 * String(count).length ? 1 : Math.max(2, tickStep(0, 110 / meanWidth, 1));
  const first = Math.max(0, firstAbove(boundariesNs, window.startNs) - 1);
  for (let i = first - (first % group); i < count && boundariesNs[i] < window.endNs; i += group) {
    const end = Math.min(count, i + group);
    const [left, right] = [Math.round(x(boundariesNs[i])), Math.round(x(boundariesNs[end]))];
    const isCurrent = group === 1 && i === current;
    context.fillStyle = isCurrent ? palette.accent : palette.accentSoft;
    context.fillRect(left, TICK_HEIGHT, Math.max(1, right - left - 1), BAND_HEIGHT);
    const number = end - i > 1 ? `${formatCount(i + 1)}–${formatCount(end)}` : formatCount(i + 1);
    const wordy = `${noun}${end - i > 1 ? 's' : ''} ${number}`;
    const text = [...(right - left > 130 ? [wordy] : []), number].find(
      (choice) => textWidth(context, choice) < right - left - 4,
    );
    context.fillStyle = isCurrent ? palette.surface : palette.text;
    if (text)
      context.fillText(
        text,
        Math.round((left + right - textWidth(context, text)) / 2),
        TICK_HEIGHT + BAND_HEIGHT / 2 + 0.5,
      );
  }
}

/** The window's times and, below them, its iterations by number. */
export function TimeAxis(): ReactNode {
  const window = useWindow();
  const [palette, isPhone] = [usePalette(), useIsPhone()];
  const structure = useApp((state) => state.structure.value);
  const scope = useView('scope');
  const { info } = useTrace();
  const hasInner = structure?.loops.some(({ inner }) => inner.length > 0);
  const [measure, { width }] = useSize();
  const withGestures = useCallback((element: HTMLDivElement) => attachGestures(element), []);
  const pointed = (event: MouseEvent) =>
    iterationAt(structure, window.startNs + (pointIn(event)[0] / width) * (window.endNs - window.startNs));
  const tip = (event: MouseEvent) => {
    const at = pointed(event);
    const range = at && structure && iterationRange(structure.loops[at.loop], at.iteration);
    return (
      range && (
        <TipText
          title={`Iteration ${formatCount(at.iteration + 1)}`}
          lines={[describeIterationTime(info, at.loop, range), 'Click to show it and make it the scope']}
        />
      )
    );
  };
  return (
    <div className="axis-row">
      <span className="axis-title">
        <span>
          {formatDuration(window.endNs - window.startNs)}
          {!isPhone && ' in view'}
        </span>
        {structure?.loops.length ? <span>Iterations</span> : null}
        {hasInner && <span>Inner{!isPhone && ', in one of them'}</span>}
      </span>
      <div ref={measure} className="axis-plot">
        <div ref={withGestures}>
          <Canvas
            width={width}
            height={TICK_HEIGHT + (BAND_HEIGHT + 1) * (hasInner ? 2 : 1) + 1}
            label={`Time axis from ${formatInstant(window.startNs)} to ${formatInstant(window.endNs)}`}
            draw={(context) => {
              drawTicks(context, window, width, palette);
              structure?.loops.forEach((loop, index) => {
                if (loop.endNs < window.startNs || loop.startNs > window.endNs) return;
                drawIterations(
                  context,
                  loop,
                  window,
                  width,
                  palette,
                  scope.kind === 'iteration' && scope.loop === index ? scope.iteration : undefined,
                );
              });
              context.translate(0, BAND_HEIGHT + 1);
              for (const inner of structure?.loops.flatMap((loop) => loop.inner) ?? []) {
                if (inner.endNs >= window.startNs && inner.startNs <= window.endNs)
                  drawIterations(context, inner, window, width, palette, undefined, 'inner iteration');
              }
            }}
            onPointerMove={(event) => showTip(event, tip(event))}
            onPointerLeave={hideTip}
            onClick={(event) => {
              const at = pointed(event);
              if (at) goToIteration(at.loop, at.iteration);
            }}
          />
        </div>
      </div>
    </div>
  );
}
