import type { Locator, Page } from '@playwright/test';
import { expect, test } from './support/test';
import { stencil } from './support/traces';

async function tabTo(page: Page, target: Locator): Promise<void> {
  const element = await target.elementHandle();
  for (let i = 0; i < 100 && !(await element.evaluate((own) => own === document.activeElement)); i++)
    await page.keyboard.press('Tab');
  await expect(target).toBeFocused();
}

test('a dialog gives the focus back, also to the menu that opened it', async ({ app, page }) => {
  await app.open(stencil());
  const close = page.getByRole('dialog').getByRole('button', { name: 'Close' });
  await tabTo(page, app.button('Export'));
  await page.keyboard.press('Enter');
  await page.getByRole('menuitem', { name: 'Save a cut' }).press('Enter');
  await expect(close).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(app.button('Export')).toBeFocused();

  await tabTo(page, app.button('Share'));
  await page.keyboard.press('Enter');
  await close.press('Enter');
  await expect(app.button('Share')).toBeFocused();
});

test('the arrows point within a plot, and Enter picks', async ({ app, page }) => {
  await app.open(stencil(), { tab: 'iterations' });
  await tabTo(page, app.panel.getByRole('img').first());
  await page.keyboard.press('End');
  await expect(app.tooltip).toContainText('Iteration 60');
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  await expect(app.tooltip.locator('strong')).toHaveText(/^Iteration [23]$/);
  await app.expectView({ window: undefined });
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/window=/);
  await page.keyboard.press('Tab');
  await expect(app.tooltip).toHaveCount(0);
});

test('Tab starts at the top of a new trace, and passes over findings that are folded away', async ({ app, page }) => {
  await app.open(stencil());
  await page.keyboard.press('Tab');
  await expect(app.button('Strobe')).toBeFocused();

  await page.keyboard.press('ControlOrMeta+b');
  await expect(page.locator('[inert] aside')).toHaveCount(1);
  await tabTo(page, page.getByRole('separator', { name: 'Width of the findings' }));
  await page.keyboard.press('Tab');
  await expect(page.locator('aside :focus')).toHaveCount(0);
});

test('the arrows move within a long table, and Tab leaves it', async ({ app, page }) => {
  const calls = Array.from({ length: 200 }, (_, i) => ({ ph: 'X', name: `f${i}`, pid: 1, ts: 300 * i, dur: 250 - i }));
  await app.open({ 'many.json': JSON.stringify(calls) }, { tab: 'profile' });
  await tabTo(page, app.button('f0'));
  for (let i = 1; i <= 30; i++) {
    await page.keyboard.press('ArrowDown');
    await expect(app.button(`f${i}`)).toBeFocused();
  }
  await page.keyboard.press('ArrowUp');
  await expect(app.button('f29')).toBeInViewport();
  await app.expectView({ selection: undefined });
  await page.keyboard.press('Tab');
  await expect(page.getByRole('separator', { name: 'Width of the findings' })).toBeFocused();
});
