import { withStorage } from './storage';

const STORED_AS = 'strobe.lastEntry';

/**
 * Lets `record` write the address as the page is left. A reload has by then taken the address from before, and Chromium
 * drops the entry's state too, so both cross over in the tab's storage. It comes before the address is followed.
 */
export function recordOnLeaving(record: () => void): void {
  withStorage(() => {
    const [before, after, state] = JSON.parse(sessionStorage.getItem(STORED_AS) ?? '[]');
    sessionStorage.removeItem(STORED_AS);
    const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (before === location.href && arrival.type === 'reload') history.replaceState(state, '', after);
  });
  addEventListener('beforeunload', () => {
    const before = location.href;
    record();
    if (location.href !== before)
      withStorage(() => sessionStorage.setItem(STORED_AS, JSON.stringify([before, location.href, history.state])));
  });
}
