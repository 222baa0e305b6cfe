import { writeFragment } from '../../share/fragment';
import { areDropped } from '../state/droppedFiles';
import { withPanes } from '../state/panes';
import { currentOpening } from '../state/session';
import { currentView, useApp } from '../state/store';

const PING_EVERY_MS = 100;

/** Posts a message once the tab answers. */
function handOver(tab: Window, message: object): void {
  const listening = new AbortController();
  const pinging = setInterval(() => (tab.closed ? listening.abort() : tab.postMessage('PING', '*')), PING_EVERY_MS);
  listening.signal.addEventListener('abort', () => clearInterval(pinging));
  const onMessage = ({ source, origin, data }: MessageEvent<unknown>) => {
    if (source !== tab || origin !== window.origin || data !== 'PONG') return;
    listening.abort();
    tab.postMessage(message, origin === 'null' ? '*' : origin);
  };
  addEventListener('message', onMessage, { signal: listening.signal });
}

/** The whole app, on the same trace and view. Files that no address names go there as any other page would send them. */
export function openInTab(): void {
  const source = currentOpening();
  const given = source && 'files' in source && !source.isCarried ? source : undefined;
  const url = new URL(given ? location.pathname : location.href, location.href);
  for (const option of ['embed', 'mode', 'theme']) url.searchParams.delete(option);
  const tab = window.open(url);
  if (!tab) useApp.setState({ error: 'The browser, or the page around this one, does not allow a new tab.' });
  else if (given && areDropped(given.files)) {
    const files = given.files.map(({ path, file }) => ({ name: path, data: file }));
    handOver(tab, { strobe: 'open', files, title: given.title, view: writeFragment(withPanes(currentView())) });
  }
}
