import { writeFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { FRAGMENT_VERSION } from '../src/share/fragment';
import { type Sample, thumbnailUrl } from '../src/ui/gallery/catalogue';

/** Twice a card's size, for dense screens. `gallery.css` has the same shape. */
const [WIDTH, HEIGHT] = [440, 176];

/** Photographs a sample in the app at the address `app`, in both themes. */
export async function takeThumbnails(page: Page, app: string, sample: Sample): Promise<void> {
  const { view, of, left, top, width } = (await sample.lesson()).default.thumbnail;
  await page.setViewportSize({ width: 1000, height: 760 });
  await page.goto(`${app}?trace=${sample.url}#v=${FRAGMENT_VERSION}&${view}`);
  const subject = page.locator(of).first();
  await subject.waitFor();
  // Playwright itself writes no WebP.
  const session = await page.context().newCDPSession(page);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(800);
    await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
    const { x, y } = await subject.evaluate((element) => element.getBoundingClientRect().toJSON());
    const clip = { x: x + left, y: y + top, width, height: (width * HEIGHT) / WIDTH, scale: WIDTH / width };
    const { data } = await session.send('Page.captureScreenshot', { format: 'webp', quality: 72, clip });
    writeFileSync(new URL(`../public/${thumbnailUrl(sample, colorScheme)}`, import.meta.url), data, 'base64');
  }
}
