import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Every rule in the theme that is on, and then contrast, which alone depends on it, in the other. */
export async function audit(page: Page, place: string, within = 'html'): Promise<void> {
  const builder = () =>
    new AxeBuilder({ page })
      .include(within)
      .options({ resultTypes: ['violations'] })
      .setLegacyMode();
  const theme = () => page.locator('html').getAttribute('data-theme');
  const check = async (axe: AxeBuilder) => {
    const faults = (await axe.analyze()).violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
    expect.soft(faults, `${place}, ${await theme()}`).toEqual([]);
  };
  await check(builder());
  const colorScheme = (await theme()) === 'dark' ? 'light' : 'dark';
  await page.emulateMedia({ colorScheme });
  await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
  await check(builder().withRules('color-contrast'));
}
