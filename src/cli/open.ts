import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { fileURLToPath } from 'node:url';
import { findFiles } from '../engine/host/node/index';
import { dataLink } from '../share/link';
import { showInBrowser } from './browser';
import { linkAmong } from './inputs';
import { serveApp } from './server';

function tunnelHelp(url: string): string {
  const { port } = new URL(url);
  const user = process.env.USER ? `${process.env.USER}@` : '';
  return `From another machine, run this there and open the same address:\n  ssh -N -L ${port}:127.0.0.1:${port} ${user}${hostname()}\n`;
}

export async function open(
  paths: string[],
  options: { port?: number; browser: boolean; publicUrl?: string },
): Promise<void> {
  const appFolder = fileURLToPath(new URL(/* @vite-ignore */ '../dist/', import.meta.url));
  if (!existsSync(`${appFolder}index.html`)) throw new Error('The app is not built. Run "npm run build" first.');
  const link = linkAmong(paths);
  const served = await serveApp(appFolder, link ? [] : findFiles(paths), options.port ?? 0, options.publicUrl);
  const url = link ? dataLink(served.url, link.payload, link.fragment) : served.url;
  const mayBeRemote = !options.browser || process.env.SSH_CONNECTION;
  process.stdout.write(`Strobe is at ${url}\n${mayBeRemote ? tunnelHelp(url) : ''}Press Ctrl+C to stop.\n`);
  if (options.browser) await showInBrowser(url, served.server);
}
