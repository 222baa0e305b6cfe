import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';

const LOOK_EVERY_MS = 100;

/** 0 for a process that has ended. */
function peakOf(pid: number): number {
  try {
    return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/**
 * Gives a way to ask for the peaks so far of all the browser's processes, as if they came at once. Only Linux tells them,
 * and its mark can be reset while the browser runs, so it is read again and again.
 */
export async function watchMemory(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const peaks = new Map<number, number>();
  const look = () => {
    for (const [pid, bytes] of peaks) peaks.set(pid, Math.max(bytes, peakOf(pid)));
  };
  const peakBytes = async () => {
    const { processInfo = [] } = (await session?.send('SystemInfo.getProcessInfo')) ?? {};
    for (const { id } of processInfo) if (!peaks.has(id)) peaks.set(id, 0);
    look();
    return processInfo.reduce((sum, { id }) => sum + (peaks.get(id) ?? 0), 0);
  };
  await peakBytes();
  const timer = setInterval(look, LOOK_EVERY_MS).unref();
  page.once('close', () => clearInterval(timer));
  return peakBytes;
}
