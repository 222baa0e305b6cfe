import { defineConfig } from '@playwright/test';
import { launchOptions } from './e2e/support/browser';
import type { Hosting } from './e2e/support/host';
import { PATIENCE_MS } from './e2e/support/patience';

const launch = launchOptions();

export default defineConfig<object, { hosting: Hosting }>({
  testDir: 'e2e',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // A page keeps two cores busy by itself.
  workers: '50%',
  timeout: 4 * PATIENCE_MS,
  expect: { timeout: PATIENCE_MS },
  reporter: 'list',
  use: {
    // Where there is no GPU, its emulation would take much of the run's time.
    launchOptions: { ...launch, args: [...(launch.args ?? []), '--disable-gpu'] },
    viewport: { width: 1400, height: 860 },
    contextOptions: { reducedMotion: 'reduce' },
    actionTimeout: PATIENCE_MS,
    screenshot: 'only-on-failure',
  },
  projects: [
    { name: 'isolated', use: { hosting: { isolated: true, path: '/' } } },
    // Without shared memory the engine takes other paths, so the tests tagged `@engine` run again here.
    { name: 'plain', use: { hosting: { isolated: false, path: '/some/where/' } }, grep: /@engine/ },
  ],
});
