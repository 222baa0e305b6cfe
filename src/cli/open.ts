import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import openBrowser from 'open';
import { findFiles } from '../engine/host/node/index';
import { dataLink } from '../share/link';
import { linkAmong } from './inputs';
import { serveApp } from './server';

export async function open(
  paths: string[],
  options: { port?: number; browser: boolean; publicUrl?: string },
): Promise<void> {
  const appFolder = fileURLToPath(new URL(/* @vite-ignore */ '../dist/', import.meta.url));
  if (!existsSync(`${appFolder}index.html`)) throw new Error('The app is not built. Run "npm run build" first.');
  const link = linkAmong(paths);
  const served = await serveApp(appFolder, link ? [] : findFiles(paths), options.port ?? 0, options.publicUrl);
  const url = link ? dataLink(served.url, link.payload, link.fragment) : served.url;
  process.stdout.write(`Strobe is at ${url}\nPress Ctrl+C to stop.\n`);
  if (options.browser) {
    const failed = () => process.stderr.write('No browser could be started. Open that address yourself.\n');
    await openBrowser(url).then((browser) => browser.on('error', failed), failed);
  }
}
