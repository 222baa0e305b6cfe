/** What analyses draw over the lanes. Each panel's `OnTimeline` puts its own here, whichever tab is open. */

import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import type { TimeRange } from '../../model/scope';
import { tellOfFailure } from '../controls/Contained';
import type { Scene } from './scene';

export interface Overlay {
  /** Lower ones are painted first, and no two have the same. Those below `OVER_ARROWS` lie between the spans and the arrows. */
  level: number;
  /** Called for every frame, so its cost must follow the pixels. */
  paint(context: CanvasRenderingContext2D, scene: Scene): void;
  /** A line for the tooltip of a lane, about a pixel's time. */
  tip?(lane: number, pixel: TimeRange): string | undefined;
  /** List items for the legend, ahead of the usual ones. */
  legend?: ReactNode;
  /** And behind them. */
  lastLegend?: ReactNode;
  /** It covers the spans, whose colours then need no legend. */
  hidesSpans?: boolean;
}

export const OVER_ARROWS = 100;
/** From this level on, a selection does not dim them. */
export const OVER_SELECTION = 10_000;

/** By level. */
export const useOverlays = create<Overlay[]>(() => []);

const remove = (overlay: Overlay): void =>
  useOverlays.setState((all) => all.filter((other) => other !== overlay), true);

/** One that fails is taken off, and the lanes are drawn without it. */
export function paintOverlay(overlay: Overlay, context: CanvasRenderingContext2D, scene: Scene): void {
  try {
    overlay.paint(context, scene);
  } catch (error) {
    remove(overlay);
    tellOfFailure('A layer of the timeline', error as Error);
  }
}

/** Shows an overlay for as long as the component is there. It should be memoised: each new one repaints the lanes. */
export function useOverlay(overlay: Overlay | undefined): void {
  useEffect(() => {
    if (!overlay) return;
    useOverlays.setState((all) => [...all, overlay].sort((a, b) => a.level - b.level), true);
    return () => remove(overlay);
  }, [overlay]);
}
