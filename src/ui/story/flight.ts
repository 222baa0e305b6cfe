import { easeSinInOut, type Timer, timer } from 'd3';
import { create } from 'zustand';
import type { TimeRange } from '../../model/scope';
import { currentWindow, setWindow } from '../state/navigation';
import { currentView, setView } from '../state/store';
import { zoomPath } from './zoomPath';

/** Set while the window is on its way to a step or a note. */
export const useFlight = create<{ flight?: Timer }>(() => ({}));

function land(): void {
  useFlight.getState().flight?.stop();
  useFlight.setState({ flight: undefined });
}

/** Takes the window back to `from`, and moves it smoothly to where it is now. Whoever moves it meanwhile takes over. */
export function flyFrom(from: TimeRange): void {
  land();
  const [to, { window }] = [currentWindow(), currentView()];
  const isThere = from.startNs === to.startNs && from.endNs === to.endNs;
  if (isThere || matchMedia('(prefers-reduced-motion: reduce)').matches) return;
  const path = zoomPath(from, to);
  setWindow(from);
  let placed = currentView().window;
  const flight = timer((elapsedMs) => {
    if (currentView().window !== placed) return land();
    if (elapsedMs >= path.durationMs) {
      setView({ window });
      return land();
    }
    setWindow(path.at(easeSinInOut(elapsedMs / path.durationMs)));
    placed = currentView().window;
  });
  useFlight.setState({ flight });
}
