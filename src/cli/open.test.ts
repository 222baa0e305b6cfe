/** Drives the built command, with a script in place of the browser. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI } from '../testing/cli';

async function openWithBrowser() {
  const folder = mkdtempSync(join(tmpdir(), 'strobe-'));
  const [HOME, BROWSER, seen] = ['home', 'browser', 'seen'].map((name) => join(folder, name));
  mkdirSync(HOME);
  writeFileSync(BROWSER, `#!/bin/sh\nprintf %s "$*" > ${seen}.new && mv ${seen}.new ${seen}\n`, { mode: 0o755 });
  const child = spawn(process.execPath, [CLI, 'open'], { env: { PATH: process.env.PATH, HOME, BROWSER } });
  onTestFinished(() => {
    child.kill();
    rmSync(folder, { recursive: true, force: true });
  });
  const [line] = await once(createInterface(child.stdout), 'line');
  const given = await vi.waitFor(() => readFileSync(seen, 'utf8'), 30_000);
  return { child, HOME, given, url: line.slice(line.indexOf('http')) };
}

const onLinux = test.runIf(process.platform === 'linux');

onLinux('the token reaches the browser in a private file, which goes once it is used', async () => {
  const { HOME, given, url } = await openWithBrowser();
  expect(given).not.toContain(new URL(url).pathname);
  const file = given.startsWith('file:') ? fileURLToPath(given) : given;
  expect(readFileSync(file, 'utf8')).toContain(`content="0;url=${url}"`);
  expect([dirname(file), file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  await fetch(url);
  await vi.waitFor(() => expect(readdirSync(HOME)).toEqual([]), 30_000);
});

onLinux('Ctrl+C leaves nothing behind', async () => {
  const { child, HOME } = await openWithBrowser();
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(readdirSync(HOME)).toEqual([]);
});
