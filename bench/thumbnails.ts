import type { Page } from '@playwright/test';
import { FRAGMENT_VERSION } from '../src/share/fragment';
import { type Sample, thumbnailUrl } from '../src/ui/gallery/catalogue';
import { photograph } from './photograph';

/** Twice a card's size, for dense screens. `gallery.css` has the same shape. */
const [WIDTH, HEIGHT] = [440, 176];

/** Photographs a sample in the app at the address `app`, in both themes. */
export async function takeThumbnails(page: Page, app: string, sample: Sample): Promise<void> {
  const { view, of, left, top, width } = (await sample.lesson()).default.thumbnail;
  await page.setViewportSize({ width: 1000, height: 760 });
  await page.goto(`${app}?trace=${sample.url}#v=${FRAGMENT_VERSION}&${view}`);
  const subject = page.locator(of).first();
  await subject.waitFor();
  const clip = async () => {
    const { x, y } = await subject.evaluate((element) => element.getBoundingClientRect().toJSON());
    return { x: x + left, y: y + top, width, height: (width * HEIGHT) / WIDTH, scale: WIDTH / width };
  };
  for (const colorScheme of ['light', 'dark'] as const)
    await photograph(page, `public/${thumbnailUrl(sample, colorScheme)}`, { colorScheme, quality: 72, clip });
}
