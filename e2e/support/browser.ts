/** Which browser the tests and the benchmark drive, and how it is started. */
import type { LaunchOptions } from '@playwright/test';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

/** Left to itself, Chromium calls its maker's hosts at every start. */
const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

/** `STROBE_BROWSER`, a name or a path, or else the first Chromium or Chrome on PATH. */
export function findBrowser(): string | undefined {
  const chosen = process.env.STROBE_BROWSER;
  const found = (chosen ? [chosen] : NAMES).map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (chosen && !found) throw new Error(`STROBE_BROWSER is "${chosen}", which is not a program.`);
  return found ?? undefined;
}

/** With no browser found, Playwright takes the one that it downloaded. */
export const launchOptions = (): LaunchOptions => ({ executablePath: findBrowser(), args: OFFLINE_FLAGS });
