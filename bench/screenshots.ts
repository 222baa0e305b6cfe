/** `npm run screenshots` takes the manual's pictures, from the sample. */
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { withPage } from './page';

async function save(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(800);
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
  await page.screenshot({ path: fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url)) });
}

await withPage(async (page) => {
  await page.setViewportSize({ width: 1440, height: 860 });
  await page.click('.sample');
  await page.waitForSelector('.finding');
  await page.emulateMedia({ colorScheme: 'dark' });
  await save(page, 'iterations');
  await page.emulateMedia({ colorScheme: 'light' });
  await page.getByRole('button', { name: 'Show them' }).click();
  await page.getByRole('tab', { name: 'Fold' }).click();
  await page.getByRole('button', { name: 'Findings', exact: true }).click();
  await save(page, 'fold');
});
