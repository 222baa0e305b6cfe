/** Chromium ends the whole tab when a worker's heap is full. A reload must not walk straight into that again. */
import { withStorage } from './storage';
import { type AppState, useApp } from './store';

const STORED_AS = 'strobe.opening';

export const TAB_CRASHED =
  'This tab stopped while it was opening the trace, most likely for want of memory. Close other tabs, or choose a lower memory budget among the commands.';

const isOpening = ({ loading, trace, structure }: AppState): boolean =>
  Boolean(loading || (trace && structure.pending));

const mark = (isSet: boolean): void =>
  withStorage(() => (isSet ? sessionStorage.setItem(STORED_AS, '1') : sessionStorage.removeItem(STORED_AS)));

/** Returns whether the page before this one in the tab ended, without being left, while it opened a trace. */
export function watchForTabCrash(): boolean {
  // Frames share their storage with other frames, which may be opening a trace right now.
  if (window.parent !== window) return false;
  const hasCrashed = withStorage(() => sessionStorage.getItem(STORED_AS)) === '1';
  mark(false);
  const stop = useApp.subscribe((now, before) => {
    if (isOpening(now) !== isOpening(before)) mark(isOpening(now));
  });
  addEventListener('pagehide', () => {
    stop();
    mark(false);
  });
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return hasCrashed && arrival?.type === 'reload';
}
