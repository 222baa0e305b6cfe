/** What the address that the page was loaded with says about the page itself. */
import { readPerfettoAddress } from '../../share/perfettoAddress';

export const perfettoAddress = readPerfettoAddress(location.search, location.hash);

const given = new URLSearchParams(perfettoAddress?.search ?? location.search);

export const isFramed = window.parent !== window;

export const isEmbedded = given.has('embed') || given.get('mode') === 'embedded';

export const givenTheme = (['light', 'dark'] as const).find((theme) => theme === given.get('theme'));

/** Adds an entry to the history, with the page's own options. A frame shares its host's Back button, so it adds none. */
export function pushAddress(state: unknown, address: string): void {
  const url = new URL(address, location.href);
  const kept = [
    isEmbedded && !url.searchParams.has('embed') && 'embed',
    givenTheme && !url.searchParams.has('theme') && `theme=${givenTheme}`,
  ];
  url.search = [url.search.slice(1), ...kept].filter(Boolean).join('&');
  history[isFramed ? 'replaceState' : 'pushState'](state, '', url);
}
