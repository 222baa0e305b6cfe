import { expect, test } from './support/test';
import { stencil } from './support/traces';

test('the palette goes to tabs, findings and lanes, and runs commands', async ({ app, page }) => {
  await app.open(stencil(), { hidden: ['r2'] });
  const choose = async (keys: string, words: string) => {
    await page.keyboard.press(keys);
    await page.getByRole('dialog').getByRole('combobox').fill(words);
    await page.keyboard.press('Enter');
  };
  await choose('Control+k', 'prof');
  await app.expectView({ tab: 'profile' });
  await choose('Control+p', 'rank 2');
  await app.expectView({ hidden: [] });
  await choose('Control+Shift+P', 'finding 60 iterations');
  await app.expectView({ finding: 'loop' });
  await choose('Control+k', 'by argument');
  await app.expectView({ tab: 'profile', profileBy: 'argument' });
  await choose('Control+k', 'write sql');
  await expect(app.panel.getByRole('textbox', { name: 'Query' })).toBeFocused();
  await choose('Control+k', 'gestures');
  await expect(page.getByRole('dialog', { name: 'Keys and gestures' })).toContainText('Find a lane');
  await page.keyboard.press('Escape');
  await app.button('Commands').click();
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('tabs that do not fit are in a menu, and the open one stays in sight', async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await app.open(stencil());
  await app.button('Other panels').click();
  await page.getByRole('menuitem', { name: 'Workers' }).click();
  const open = page.getByRole('tab', { name: 'Workers', selected: true });
  await expect(open).toBeInViewport({ ratio: 0.98 });
  await page.setViewportSize({ width: 900, height: 800 });
  await expect(open).toBeInViewport({ ratio: 0.98 });
});
