import { backgroundOf, lightness } from './support/pixels';
import { expect, test } from './support/test';
import { MS, stencil } from './support/traces';

test.use({ colorScheme: 'dark' });

test("the theme is the system's until one is picked, and the canvas follows", async ({ app, page }) => {
  const { timeline } = app;
  const pageLightness = async () => lightness(await backgroundOf(page.locator('body')));
  await app.open(stencil());
  expect(await pageLightness()).toBeLessThan(0.2);
  await timeline.expectDrawn('Rank 2', 49.5 * MS, 'Compute');
  const darkCompute = await timeline.legendColour('Compute');

  await app.button('Switch between light and dark').click();
  await expect.poll(() => timeline.legendColour('Compute')).not.toBe(darkCompute);
  await timeline.expectDrawn('Rank 2', 49.5 * MS, 'Compute');
  await page.reload();
  await app.settle();
  expect(await pageLightness()).toBeGreaterThan(0.9);
});
