import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import openBrowser from 'open';
import { escapeAttribute } from './server';

/**
 * A page that leads to `url`, in a folder that only this user can read. It is removed once `server` is asked for that
 * address, or when the process ends. It is not in /tmp or a hidden folder, which a browser from a snap cannot see.
 */
function writeRedirect(url: string, server: Server): string {
  const folder = mkdtempSync(join(homedir(), 'strobe-open-'));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const { pathname } = new URL(url);
  server.on('request', function removeOnArrival(request) {
    if (!request.url?.startsWith(pathname)) return;
    server.off('request', removeOnArrival);
    remove();
  });
  process.once('exit', remove);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      remove();
      process.kill(process.pid, signal);
    });
  }
  const file = join(folder, 'strobe.html');
  const page = `<!doctype html><title>Strobe</title><meta http-equiv="refresh" content="0;url=${escapeAttribute(url)}">`;
  writeFileSync(file, page, { mode: 0o600 });
  return file;
}

/** The browser is not given `url` itself, since every user of the machine can read a command line. */
export async function showInBrowser(url: string, server: Server): Promise<void> {
  const failed = () => process.stderr.write('No browser could be started. Open that address yourself.\n');
  try {
    const starter = await openBrowser(pathToFileURL(writeRedirect(url, server)).href);
    starter.on('error', failed).on('exit', (status) => status && failed());
  } catch {
    failed();
  }
}
