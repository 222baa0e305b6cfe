/** `npm run screenshots` takes the manual's pictures and the gallery's thumbnails; with `-- ID…`, only those samples' thumbnails. */
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { CATALOGUE } from '../src/ui/gallery/catalogue';
import { withPage } from './page';
import { takeThumbnails } from './thumbnails';

async function save(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(800);
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
  await page.screenshot({ path: fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url)) });
}

async function takeManual(page: Page): Promise<void> {
  await page.setViewportSize({ width: 1440, height: 860 });
  await page.click('.sample');
  await page.waitForSelector('.finding');
  await page.getByRole('button', { name: 'Not now' }).click();
  await page.emulateMedia({ colorScheme: 'dark' });
  await save(page, 'iterations');
  await page.emulateMedia({ colorScheme: 'light' });
  await page.getByRole('button', { name: 'Show them' }).click();
  await page.getByRole('tab', { name: 'Fold' }).click();
  await page.getByRole('button', { name: 'Findings', exact: true }).click();
  await save(page, 'fold');
}

const ids = process.argv.slice(2);
const unknown = ids.find((id) => !CATALOGUE.some((sample) => sample.id === id));
if (unknown) throw new Error(`There is no sample “${unknown}”.`);

await withPage(async (page) => {
  const app = page.url();
  if (ids.length === 0) await takeManual(page);
  for (const sample of CATALOGUE)
    if (ids.length === 0 || ids.includes(sample.id)) await takeThumbnails(page, app, sample);
});
