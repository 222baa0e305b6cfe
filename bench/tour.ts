/** The pictures of `docs/tour.md`. */
import type { Page } from '@playwright/test';
import { FRAGMENT_VERSION } from '../src/share/fragment';
import { CATALOGUE } from '../src/ui/gallery/catalogue';
import { photograph } from './photograph';

/** Steps of the samples' stories, from 0, whose views the browser tests hold to their captions. */
const STEPS = [
  { name: 'waits', sample: 'waits', step: 3, colorScheme: 'dark' },
  { name: 'wake-path', sample: 'kernel', step: 4, colorScheme: 'light' },
  { name: 'placement', sample: 'placement', step: 2, colorScheme: 'dark' },
  { name: 'cell', sample: 'antipatterns', step: 2, colorScheme: 'light' },
  { name: 'prediction', sample: 'slicing', step: 1, colorScheme: 'dark' },
] as const;

/** `page` is the empty page of the app at the address `app`. */
export async function takeTour(page: Page, app: string): Promise<void> {
  const save = (name: string, colorScheme: 'light' | 'dark') =>
    photograph(page, `docs/images/${name}.webp`, { colorScheme, quality: 85 });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();

  await page.setViewportSize({ width: 1440, height: 860 });
  await page.click('.sample');
  await page.waitForSelector('.finding');
  await press('Not now');
  await save('iterations', 'dark');
  await press('Show them');
  await page.getByRole('tab', { name: 'Fold' }).click();
  await press('Findings');
  await save('fold', 'light');
  await press('Share');
  await page.getByRole('radio', { name: /carries the data/ }).check();
  await page
    .getByRole('dialog')
    .getByText(/characters/)
    .first()
    .waitFor();
  await save('share', 'light');

  for (const { name, sample, step, colorScheme } of STEPS)
    for (const { url, lesson } of CATALOGUE.filter(({ id }) => id === sample)) {
      const { view } = (await lesson()).default.steps[step];
      await page.goto(`${app}?trace=${url}#v=${FRAGMENT_VERSION}&${view}`);
      await page.waitForSelector('[data-state=ready]');
      await press('Not now');
      await save(name, colorScheme);
    }
}
