import { writeFileSync } from 'node:fs';
import type { Page } from '@playwright/test';

interface Shot {
  colorScheme: 'light' | 'dark';
  quality: number;
  /** Asked once the page has settled. */
  clip?(): Promise<{ x: number; y: number; width: number; height: number; scale: number }>;
}

/** Writes the page as WebP, to a path in the checkout, once nothing on it is busy. */
export async function photograph(page: Page, path: string, { colorScheme, quality, clip }: Shot): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.mouse.move(0, 0);
  await page.waitForTimeout(800);
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
  // Playwright itself writes no WebP.
  const session = await page.context().newCDPSession(page);
  const { data } = await session.send('Page.captureScreenshot', { format: 'webp', quality, clip: await clip?.() });
  writeFileSync(new URL(`../${path}`, import.meta.url), data, 'base64');
}
