import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';

const peakOf = (pid: number): number =>
  1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);

/** The peaks of all the browser's processes, as if they came at once. Only Linux tells them. */
export async function browserPeakBytes(page: Page): Promise<number> {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send('SystemInfo.getProcessInfo')) ?? {};
  return processInfo.reduce((sum, { id }) => sum + peakOf(id), 0);
}
