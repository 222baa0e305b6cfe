/** Playwright's `test`, with a host for the app, and a guard that fails any test in which the page misbehaves. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { App } from './app';
import { type Host, type Hosting, startHost } from './host';
import type { Files } from './traces';

interface Allowed {
  origins: string[];
  consoleErrors: RegExp[];
}

interface OfTest {
  app: App;
  allowed: Allowed;
  /** Writes files for this test alone, and returns their paths. */
  onDisk(files: Files): string[];
}

export const test = base.extend<OfTest, { hosting: Hosting; host: Host }>({
  hosting: [
    { isolated: true, path: '/' },
    { scope: 'worker', option: true },
  ],
  host: [
    async ({ hosting }, use) => {
      const host = await startHost(hosting);
      await use(host);
      host.stop();
    },
    { scope: 'worker' },
  ],
  allowed: [
    async ({ context, host }, use) => {
      const allowed: Allowed = { origins: [new URL(host.url).origin], consoleErrors: [] };
      const faults: string[] = [];
      context.on('weberror', (error) => faults.push(`Page error: ${error.error().stack}`));
      context.on('console', (message) => {
        if (message.type() === 'error' && !allowed.consoleErrors.some((pattern) => pattern.test(message.text())))
          faults.push(`Console error: ${message.text()}`);
      });
      context.on('request', (request) => {
        const { origin, protocol, href } = new URL(request.url());
        if (/^https?:$/.test(protocol) && !allowed.origins.includes(origin)) faults.push(`Request to ${href}`);
      });
      await use(allowed);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
  app: ({ page, host }, use) => use(new App(page, host)),
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  onDisk: ({}, use, { outputDir }) =>
    use((files) =>
      Object.entries(files).map(([name, content]) => {
        const path = `${outputDir}/${name}`;
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, content);
        return path;
      }),
    ),
});

/** For tests that run both with and without shared memory. */
export const ENGINE = { tag: '@engine' };

export { expect };
