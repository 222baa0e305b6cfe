/** The two ways to run the app without a web host. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { zip } from '../src/io/testInputs';
import { fixturePath } from '../src/testing/fixtures';
import { DIST } from './support/host';
import { expect, test } from './support/test';
import { MS, stencil } from './support/traces';

test('the one-file viewer runs from disk, with nothing beside it', async ({ app, onDisk, allowed }) => {
  allowed.origins = [];
  const [viewer, trace] = onDisk({
    'viewer.html': readFileSync(`${DIST}strobe-viewer.html`),
    'run.zip': await zip(stencil()),
  });
  await app.openEmpty(pathToFileURL(viewer).href);
  await app.choose([trace]);
  await app.expectTrace('4 ranks · 70.0 ms');
  await expect(app.timeline.structure).toContainText('60 × 1.00 ms');
  await app.timeline.expectDrawn('Rank 2', 49.5 * MS, 'Compute');
  await app.showTab('Profile');
  await app.expectRow('MPI_Recv', ['240', '54.0 ms']);
  await app.expectView({ tab: 'profile' });
});

test('strobe open serves an OTF2 folder', async ({ app, page, allowed }) => {
  const command = fileURLToPath(new URL('../dist-cli/strobe.js', import.meta.url));
  const server = spawn(process.execPath, [command, 'open', '--no-browser', fixturePath('otf2/waits')], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [line] = await once(createInterface(server.stdout), 'line');
    const url = new URL(line.slice(line.indexOf('http')));
    allowed.origins = [url.origin];
    await page.goto(url.href);
    await app.expectTrace('OTF2 · 4 ranks · 3.34 s · 172 spans · 40 messages');
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    await app.showTab('Profile');
    await app.expectRow('MPI_Barrier', ['44', '1.22 s']);
  } finally {
    server.kill();
  }
});
