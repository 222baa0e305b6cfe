/** Drives the built app in Chromium. */
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '../e2e/support/browser';
import { startHost } from '../e2e/support/host';

/** A fresh browser, and the address of the app, isolated as `strobe open` serves it. */
export async function withBlankPage<T>(use: (page: Page, url: string) => Promise<T>): Promise<T> {
  const host = await startHost({ isolated: true, path: '/' });
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
    // tsx wraps named functions in a helper of its own, also those that are sent to the page.
    await page.addInitScript('globalThis.__name = (value) => value');
    return await use(page, host.url);
  } finally {
    await browser.close();
    host.stop();
  }
}

/** A fresh browser on the empty page, whose user is about to choose files. */
export function withPage<T>(use: (page: Page) => Promise<T>): Promise<T> {
  return withBlankPage(async (page, url) => {
    await page.goto(url);
    await page.getByRole('button', { name: 'Choose files' }).dispatchEvent('pointerover');
    // The browser's own start-up is still busy on both cores for a moment.
    await page.waitForTimeout(1500);
    return use(page);
  });
}

export interface Loading {
  /** From the files being given to `ready`. */
  seconds: number;
  /** From then on. The browser reports only tasks of 50 ms and more; 0 if there is none. */
  longestTaskMs: number;
  /** How long the browser held the page to make the list of files, before it gave it. */
  handingMs: number;
}

/** Gives the page all files beside and below `path`, as the user's choice. */
export async function load(page: Page, path: string): Promise<Loading> {
  const loading = await page.evaluateHandle(() => {
    const root = document.getElementById('root') as HTMLElement;
    const done = new Promise<Loading>((resolve, reject) => {
      let startMs = 0;
      let [longestTaskMs, handingMs] = [0, 0];
      const take = (entries: PerformanceEntry[]) => {
        for (const { startTime, duration } of entries) {
          const beforeMs = startMs > 0 ? Math.min(duration, Math.max(0, startMs - startTime)) : duration;
          handingMs = Math.max(handingMs, beforeMs);
          longestTaskMs = Math.max(longestTaskMs, Math.round(duration - beforeMs));
        }
      };
      const tasks = new PerformanceObserver((list) => take(list.getEntries()));
      tasks.observe({ type: 'longtask' });
      addEventListener('change', () => (startMs = performance.now()), { capture: true, once: true });
      new MutationObserver(() => {
        if (root.dataset.state === 'error') reject(new Error(root.textContent));
        if (root.dataset.state !== 'ready') return;
        const seconds = (performance.now() - startMs) / 1000;
        // The task that drew the first view is reported only once it has ended.
        setTimeout(() => {
          take(tasks.takeRecords());
          resolve({ seconds, longestTaskMs, handingMs });
        });
      }).observe(root, { attributeFilter: ['data-state'] });
    });
    return { done };
  });
  const entries = readdirSync(dirname(path), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  await page.setInputFiles(
    'input[multiple]',
    entries.map(({ parentPath, name }) => join(parentPath, name)),
  );
  return loading.evaluate(({ done }) => done);
}

export interface Frames {
  /** All that the main thread does for a frame: events, React, layout, painting. */
  mainMs: number;
  /** The store's answers, from question to arrival, spread over all frames. */
  storeMs: number;
}

const ZOOM_FRAMES = 120;
const PAN_FRAMES = 30;

/** Zooms from the whole run to 1/20,000 of it and back, a wheel step a frame, and pans for a while at every sixth of the way in. */
export async function panAndZoom(page: Page): Promise<Frames> {
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]') && document.querySelector('.finding'));
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const taskMs = async () =>
    1000 *
    ((await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ?? 0);
  const before = await taskMs();
  const { frames, answersMs } = await page.evaluate(
    async ({ zoomFrames, panFrames }) => {
      const canvas = document.querySelector('.lanes canvas') as HTMLElement;
      const { left, top, width } = canvas.getBoundingClientRect();
      let [frames, answersMs] = [0, 0];
      const answers = new PerformanceObserver((list) => {
        for (const { duration } of list.getEntriesByName('strobe:viewport')) answersMs += duration;
      });
      answers.observe({ type: 'measure' });
      const wheel = async (step: WheelEventInit) => {
        const where = { clientX: left + 0.43 * width, clientY: top + 50, bubbles: true, cancelable: true };
        canvas.dispatchEvent(new WheelEvent('wheel', { ...where, ...step }));
        frames++;
        await new Promise(requestAnimationFrame);
      };
      for (let i = 1; i <= zoomFrames; i++) {
        await wheel({ ctrlKey: true, deltaY: -9.5 });
        for (let j = 0; i % (zoomFrames / 6) === 0 && j < panFrames; j++)
          await wheel({ deltaX: j < panFrames / 2 ? 30 : -30 });
      }
      for (let i = 0; i < zoomFrames; i++) await wheel({ ctrlKey: true, deltaY: 9.5 });
      answers.disconnect();
      return { frames, answersMs };
    },
    { zoomFrames: ZOOM_FRAMES, panFrames: PAN_FRAMES },
  );
  return { mainMs: ((await taskMs()) - before) / frames, storeMs: answersMs / frames };
}
