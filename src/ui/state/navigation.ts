/** Moving the timeline's window. */
import { easeCubicOut, timer } from 'd3';
import type { TimeRange } from '../../model/scope';
import { type AppState, setView, useApp } from './store';

const GLIDE_MS = 220;

const wholeNs = ({ trace }: AppState): number => Math.max(1, trace?.info.durationNs ?? 1);

/** Kept inside the trace, and no narrower than a nanosecond or than a float64 can divide into pixels. */
function confine({ startNs, endNs }: TimeRange, durationNs: number): TimeRange {
  const width = Math.min(durationNs, Math.max(endNs - startNs, 1, Math.min(endNs, durationNs) * 2 ** -46));
  const start = Math.max(0, Math.min(durationNs - width, startNs - (width - (endNs - startNs)) / 2));
  return { startNs: start, endNs: start + width };
}

export function windowOf(state: AppState): TimeRange {
  const durationNs = wholeNs(state);
  return confine(state.view.window ?? state.trace?.info.excerpt ?? { startNs: 0, endNs: durationNs }, durationNs);
}

export const currentWindow = (): TimeRange => windowOf(useApp.getState());

export function useWindow(): TimeRange {
  useApp(({ view }) => view.window);
  return currentWindow();
}

let glide: { stop(): void } | undefined;

function place(range: TimeRange): void {
  const durationNs = wholeNs(useApp.getState());
  const { startNs, endNs } = confine(range, durationNs);
  // Digits far below a pixel would only lengthen the link.
  const round = (ns: number) => (endNs - startNs > 1e5 ? Math.round(ns) : Math.round(ns * 1e5) / 1e5);
  // An excerpt opens on its own range, so for it the whole run is a window like any other.
  const isDefault = endNs - startNs >= durationNs && !useApp.getState().trace?.info.excerpt;
  setView({ window: isDefault ? undefined : { startNs: round(startNs), endNs: round(endNs) } });
}

export function setWindow(range: TimeRange): void {
  glide?.stop();
  place(range);
}

/** Magnifies by `factor`, keeping still the point at `at`, a fraction of the window's width. */
export function zoomBy(factor: number, at = 0.5): void {
  const { startNs, endNs } = currentWindow();
  const pivotNs = startNs + at * (endNs - startNs);
  const width = Math.max((endNs - startNs) / factor, 1, endNs * 2 ** -46);
  setWindow({ startNs: pivotNs - at * width, endNs: pivotNs + (1 - at) * width });
}

/** By a fraction of the window's width. */
export function panBy(fraction: number): void {
  const { startNs, endNs } = currentWindow();
  const shiftNs = fraction * (endNs - startNs);
  setWindow({ startNs: startNs + shiftNs, endNs: endNs + shiftNs });
}

/** Moves there in a short glide, so that the eye can follow. */
export function glideTo(range: TimeRange): void {
  const from = currentWindow();
  const to = confine(range, wholeNs(useApp.getState()));
  if (matchMedia('(prefers-reduced-motion: reduce)').matches) {
    setWindow(to);
    return;
  }
  const [fromWidth, toWidth] = [from.endNs - from.startNs, to.endNs - to.startNs];
  glide?.stop();
  const running = timer((elapsedMs) => {
    const t = easeCubicOut(Math.min(1, elapsedMs / GLIDE_MS));
    const width = fromWidth * (toWidth / fromWidth) ** t;
    // Moving in step with the width makes it a zoom about one fixed point.
    const along = Math.abs(toWidth / fromWidth - 1) < 0.01 ? t : (width - fromWidth) / (toWidth - fromWidth);
    const startNs = from.startNs + (to.startNs - from.startNs) * along;
    place(t === 1 ? to : { startNs, endNs: startNs + width });
    if (t === 1) running.stop();
  });
  glide = running;
}

/** Shows a range with `margin` of its length to spare on each side. */
export function showRange({ startNs, endNs }: TimeRange, margin = 0.1): void {
  const spareNs = endNs > startNs ? margin * (endNs - startNs) : 500;
  glideTo({ startNs: startNs - spareNs, endNs: endNs + spareNs });
}

/** Pans, if need be, until a range is in sight. */
export function bringIntoSight({ startNs, endNs }: TimeRange): void {
  const shown = currentWindow();
  if (endNs > shown.startNs && startNs < shown.endNs) return;
  const half = (shown.endNs - shown.startNs) / 2;
  const middleNs = startNs + Math.min(half, endNs - startNs) / 2;
  glideTo({ startNs: middleNs - half, endNs: middleNs + half });
}
