import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import send from 'send';
import type { InputFile } from '../engine/api';
import { ISOLATION_HEADERS } from '../share/isolation';
import { PUBLIC_ADDRESS_META } from '../share/publicAddress';

function pageWithAddress(appFolder: string, publicUrl: string): string {
  const content = publicUrl.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);
  const meta = `<meta name="${PUBLIC_ADDRESS_META}" content="${content}">`;
  return readFileSync(join(appFolder, 'index.html'), 'utf8').replace('</head>', (end) => meta + end);
}

/**
 * Serves the app and `files` on loopback. Other users of a login node can reach loopback too, so everything is below a
 * random token; and a page elsewhere could point its own name at loopback, so a foreign Host is refused.
 */
export async function serveApp(
  appFolder: string,
  files: InputFile[],
  port: number,
  publicUrl?: string,
): Promise<{ url: string; server: Server }> {
  const prefix = `/${randomBytes(16).toString('base64url')}/`;
  const list = JSON.stringify(
    files.map(({ path, size, companion }, i) => ({ path, size, companion, url: `files/${i}` })),
  );
  const page = publicUrl && pageWithAddress(appFolder, publicUrl);

  const server = createServer((request, response) => {
    const [path] = (request.url ?? '').split('?');
    const isLoopback = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(request.headers.host ?? '');
    if (!isLoopback || !path.startsWith(prefix)) return void response.writeHead(isLoopback ? 404 : 403).end();
    for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    response.setHeader('Referrer-Policy', 'no-referrer');
    const name = path.slice(prefix.length);
    if (page && (name === '' || name === 'index.html'))
      return void response.setHeader('Content-Type', 'text/html; charset=utf-8').end(page);
    if (name === 'files.json') return void response.setHeader('Content-Type', 'application/json').end(list);
    const file = files[Number(/^files\/(\d+)$/.exec(name)?.[1])]?.file;
    if (typeof file !== 'string') return void send(request, `/${name}`, { root: appFolder }).pipe(response);
    response.setHeader('Content-Type', 'application/octet-stream');
    send(request, encodeURI(file), { dotfiles: 'allow' }).pipe(response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE' ? new Error(`Port ${port} is in use. Choose another with --port.`) : error;
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: `${origin}${prefix}${files.length > 0 ? '?files=files.json' : ''}`, server };
}
