import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import send from 'send';
import type { InputFile } from '../engine/api';
import { FILE_CHANGED_STATUS } from '../model/addresses';
import { ISOLATION_HEADERS } from '../share/isolation';
import { PUBLIC_ADDRESS_META } from '../share/publicAddress';

export const escapeAttribute = (text: string): string =>
  text.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);

function pageWithAddress(appFolder: string, publicUrl: string): string {
  const meta = `<meta name="${PUBLIC_ADDRESS_META}" content="${escapeAttribute(publicUrl)}">`;
  return readFileSync(join(appFolder, 'index.html'), 'utf8').replace('</head>', (end) => meta + end);
}

/** What is at a file's path now. Its `version` changes when it is written or replaced. */
function stateOf({ file }: InputFile): { size: number; version: string } | undefined {
  try {
    const stats = statSync(file as string);
    return stats.isFile() ? { size: stats.size, version: `${stats.ino}-${stats.size}-${stats.mtimeMs}` } : undefined;
  } catch {
    return undefined;
  }
}

/** Each address names its file's version, so that a page never joins pieces of two. */
function listOf(files: InputFile[]): string {
  const entries = files.map((file, i) => {
    const { size, version } = stateOf(file) ?? { size: file.size, version: 'gone' };
    return { path: file.path, size, companion: file.companion, url: `files/${i}?${version}` };
  });
  return JSON.stringify(entries);
}

function whyNotServed(file: InputFile, version: string | undefined): string | undefined {
  const state = stateOf(file);
  if (!state) return `${file.path} has been moved or removed since strobe open started.`;
  if (version && version !== state.version)
    return `${file.path} changed while it was being read. Once it is whole, reload the page.`;
}

const answer = (response: ServerResponse, status: number, type: string, body: string): void =>
  void response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8`, 'Cache-Control': 'no-store' }).end(body);

const PORT_FAULTS: Record<string, string> = { EADDRINUSE: 'is in use', EACCES: 'is not open to this user' };

/**
 * Serves the app and `files` on loopback. Other users of a login node can reach loopback too, so everything is below a
 * random token; and a page elsewhere could point its own name at loopback, so a foreign Host is refused. The Host's
 * port may be any, since a tunnel's near end may have another.
 */
export async function serveApp(
  appFolder: string,
  files: InputFile[],
  port: number,
  publicUrl?: string,
): Promise<{ url: string; server: Server }> {
  const prefix = `/${randomBytes(16).toString('base64url')}/`;
  const page = publicUrl && pageWithAddress(appFolder, publicUrl);

  const server = createServer((request, response) => {
    const [path, query] = (request.url ?? '').split('?');
    const isLoopback = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(request.headers.host ?? '');
    if (!isLoopback) return answer(response, 403, 'text/plain', 'Strobe answers only at 127.0.0.1 or localhost.');
    if (!path.startsWith(prefix))
      return answer(
        response,
        404,
        'text/plain',
        'Open the whole address that strobe open printed. It is new each time.',
      );
    for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    response.setHeader('Referrer-Policy', 'no-referrer');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    const name = path.slice(prefix.length);
    if (page && (name === '' || name === 'index.html')) return answer(response, 200, 'text/html', page);
    if (name === 'files.json') return answer(response, 200, 'application/json', listOf(files));
    const file = files[Number(/^files\/(\d+)$/.exec(name)?.[1])];
    if (typeof file?.file !== 'string') return void send(request, `/${name}`, { root: appFolder }).pipe(response);
    const refusal = whyNotServed(file, query);
    if (refusal) return answer(response, FILE_CHANGED_STATUS, 'text/plain', refusal);
    response.setHeader('Content-Type', 'application/octet-stream');
    send(request, encodeURI(file.file), { dotfiles: 'allow' }).pipe(response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    const fault = PORT_FAULTS[error.code ?? ''];
    throw fault ? new Error(`Port ${port} ${fault}. Choose another with --port.`) : error;
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: `${origin}${prefix}${files.length > 0 ? '?files=files.json' : ''}`, server };
}
