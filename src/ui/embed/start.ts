/** Listens to the page that frames or opened this one. All but the handshake loads with its first request. */

import { warmUp } from '../shell/warmUp';
import { useApp } from '../state/store';
import { perfettoAddress } from './options';

const loadHost = () => import('./host');
let loading: ReturnType<typeof loadHost> | undefined;

function withHost(use: (host: Awaited<ReturnType<typeof loadHost>>) => void): void {
  // One promise, so that messages keep their order.
  loading ??= loadHost();
  loading.then(use, ({ message }: Error) => useApp.setState({ error: message }));
}

/** It comes before the address is followed. */
export function startEmbedding(): void {
  if (perfettoAddress) {
    const { search, range } = perfettoAddress;
    history.replaceState(null, '', location.pathname + search);
    if (range) withHost((host) => void host.showClockRange(range));
  }
  addEventListener('message', ({ source, origin, data }: MessageEvent<unknown>) => {
    if (!source || (source !== window.parent && source !== window.opener)) return;
    // A page on disk or in a sandbox has no origin to name.
    const reply = (message: unknown) => (source as Window).postMessage(message, origin === 'null' ? '*' : origin);
    if (data === 'PING') {
      reply('PONG');
      warmUp();
    } else if (data instanceof Object && (data instanceof ArrayBuffer || 'perfetto' in data || 'strobe' in data))
      withHost((host) => host.receive(data, { source, origin, reply }));
  });
}
