import type { KeyboardEvent } from 'react';

const stopsIn = (element: Element | null | undefined): HTMLElement[] => [
  ...(element?.matches('[tabindex="0"]') ? [element as HTMLElement] : []),
  ...(element?.querySelectorAll<HTMLElement>('button:enabled, [tabindex="0"]') ?? []),
];

/** The nearest row above or below that has anything to focus, at the same place in it if it can. */
function stopInNextRow(row: Element, place: number, step: 'nextElementSibling' | 'previousElementSibling') {
  for (let other = row[step]; other; other = other[step]) {
    const stops = stopsIn(other);
    if (stops.length > 0) return stops[Math.min(place, stops.length - 1)];
  }
  return undefined;
}

/** The arrows move within a table's rows and Tab leaves them, since there may be thousands. */
export function moveInTable(event: KeyboardEvent): void {
  const row = (event.target as Element).closest('tbody tr');
  const stops = stopsIn(row);
  const place = stops.indexOf(event.target as HTMLElement);
  if (!row || place < 0 || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === 'Tab') {
    // The browser then goes on from there.
    const outermost = stopsIn(row.parentElement).at(event.shiftKey ? 0 : -1);
    outermost?.focus({ preventScroll: true });
    return;
  }
  const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === 'ArrowDown') stopInNextRow(row, place, 'nextElementSibling')?.focus();
  else if (event.key === 'ArrowUp') stopInNextRow(row, place, 'previousElementSibling')?.focus();
  else if (across && stops.length > 1) stops[place + across]?.focus();
  else return;
  event.preventDefault();
}
