/** The page on the largest traces that it must hold whole: loading, what starts by itself, frames, and each panel. */
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { watchMemory } from '../browserMemory';
import { type Measurement, megabytes, type Result } from '../measurement';
import { load, panAndZoom, withPage } from '../page';
import { type TraceName, tracePath, writtenOnce } from '../traces';
import { formatSeconds, runCommand } from '../wallTime';

const PATIENCE_MS = 1_800_000;
const MOST_BYTES = 6e9;
const MOST_TASK_MS = 100;
const MOST_FRAME_MS = 16;
const TABS = ['Profile', 'Flame graph', 'Communication', 'Waiting', 'Efficiency', 'Placement'];

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return (performance.now() - startMs) / 1000;
}

const untilIdle = (page: Page) =>
  page.waitForFunction(() => !document.querySelector('[aria-busy=true]') && document.querySelector('.finding'));

async function showTab(page: Page, name: string): Promise<void> {
  await page.getByRole('tab', { name, exact: true }).click();
  // Its script is loaded before it asks for anything.
  await page.waitForTimeout(300);
  await untilIdle(page);
}

/** Gives a way to take the longest task since the last time. The browser reports only those of 50 ms and more. */
async function watchTasks(page: Page): Promise<() => Promise<number>> {
  const tasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    const observer = new PerformanceObserver((list) =>
      durations.push(...list.getEntries().map((task) => task.duration)),
    );
    observer.observe({ type: 'longtask' });
    return durations;
  });
  return () => tasks.evaluate((durations) => Math.max(0, ...durations.splice(0)));
}

const taskResult = (what: string, ms: number): Result => ({
  what,
  strobe: ms > 0 ? `${ms} ms` : 'under 50 ms',
  goal: `≤ ${MOST_TASK_MS} ms`,
  met: ms <= MOST_TASK_MS,
});

const memoryResult = (what: string, bytes: number): Result => ({
  what,
  strobe: megabytes(bytes),
  goal: `≤ ${megabytes(MOST_BYTES)}`,
  met: bytes > 0 && bytes <= MOST_BYTES,
});

const asTar = (name: TraceName): string =>
  writtenOnce(`${name}-tar`, {
    file: 'trace.tar',
    write: (folder) => void runCommand(['tar', '-cf', join(folder, 'trace.tar'), '-C', dirname(tracePath(name)), '.']),
  });

async function openAsTar(name: TraceName, size: string): Promise<Result[]> {
  const path = asTar(name);
  const { seconds } = await withPage((page) => load(page, path));
  return [{ what: `Page ready on ${size}, from one tar`, strobe: formatSeconds(seconds), goal: '–' }];
}

function measure(name: TraceName, size: string): Promise<Result[]> {
  const path = tracePath(name);
  return withPage(async (page) => {
    page.setDefaultTimeout(PATIENCE_MS);
    const peakBytes = await watchMemory(page);
    const { seconds, longestTaskMs, handingMs } = await load(page, path);
    const longestTask = await watchTasks(page);
    const findingsSeconds = await secondsOf(() => untilIdle(page));
    const isWhole = (await page.getByRole('tab', { name: 'Whole run' }).count()) === 0;
    const [openingMs, openBytes] = [Math.max(longestTaskMs, await longestTask()), await peakBytes()];
    const { mainMs, storeMs } = await panAndZoom(page);
    const tabs: string[] = [];
    for (const tab of TABS) tabs.push(`${tab} ${formatSeconds(await secondsOf(() => showTab(page, tab)))}`);
    return [
      {
        what: `Page ready on ${size}`,
        strobe: `${formatSeconds(seconds)}; loops and findings ${formatSeconds(findingsSeconds)} later`,
        goal: 'opens whole',
        met: isWhole,
      },
      ...(handingMs > 1000
        ? [
            {
              what: 'Before that, Chromium holds the page to list the files',
              strobe: formatSeconds(handingMs / 1000),
              goal: '–',
            },
          ]
        : []),
      memoryResult('Peak memory of all of Chromium until then', openBytes),
      taskResult('Longest main-thread task until then', openingMs),
      {
        what: `Pan or zoom frame on ${size}`,
        strobe: `${(mainMs + storeMs).toFixed(1)} ms (page ${mainMs.toFixed(1)}, store ${storeMs.toFixed(1)})`,
        goal: `< ${MOST_FRAME_MS} ms`,
        met: mainMs + storeMs < MOST_FRAME_MS,
      },
      { what: 'Its panels, one after the other', strobe: tabs.join(', '), goal: '–' },
      memoryResult('Peak memory with those', await peakBytes()),
      taskResult('Longest main-thread task in the frames and panels', await longestTask()),
    ];
  });
}

export const largePage: Measurement[] = [
  { name: 'browser/100m-spans', run: () => measure('otf2-100m-spans', '100 M spans') },
  { name: 'browser/16384-ranks', run: () => measure('otf2-16384-ranks', '16,384 ranks') },
  { name: 'browser/16384-ranks-tar', run: () => openAsTar('otf2-16384-ranks', '16,384 ranks') },
];
