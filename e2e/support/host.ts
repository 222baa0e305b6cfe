/** A static host for `dist/`, on a port of its own so that several checkouts can test at once. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import send from 'send';
import { ISOLATION_HEADERS } from '../../src/share/isolation';

export const DIST = fileURLToPath(new URL('../../dist/', import.meta.url));

export interface Hosting {
  isolated: boolean;
  /** Where the app is, with a slash at each end. */
  path: string;
}

/** A file's content, or a function that answers for it. */
type Published = string | Uint8Array | ((response: ServerResponse) => void);

export async function startHost({ isolated, path }: Hosting) {
  const published = new Map<string, Published>();
  const server = createServer((request, response) => {
    const [asked] = (request.url ?? '').split('?');
    if (!asked.startsWith(path)) return void response.writeHead(404).end();
    if (isolated) for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    const name = asked.slice(path.length);
    const own = published.get(name);
    if (own === undefined) send(request, `/${name}`, { root: DIST }).pipe(response);
    else if (typeof own === 'function') own(response);
    else response.end(own);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    /** Puts files beside the app. Returns the query that opens them. */
    publish(files: Record<string, Published>): string {
      for (const [name, content] of Object.entries(files)) published.set(`traces/${name}`, content);
      const parameters = Object.keys(files).map((name) => `trace=traces/${name}`);
      return `?${parameters.join('&')}`;
    },
    stop(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type Host = Awaited<ReturnType<typeof startHost>>;
