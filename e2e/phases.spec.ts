import { pointOf } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { aperiodic, stencil } from './support/traces';

test('Phases shows the period, and a peak overrules it', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), { tab: 'phases' });
  await expect(page.getByRole('region', { name: 'Wavelet regions' })).toContainText(/1\.00 ms, \d+\.\d times/);
  await expect(app.plot('Scalogram')).toBeVisible();
  const marked = (name: string) => app.panel.getByRole('figure', { name }).locator('line.marked');
  for (const name of ['Spectrum', 'Autocorrelation'])
    await expect(app.panel.getByRole('figure', { name }).locator('.callout')).toHaveText('1.00 ms');

  // Lags start at 0, so the second peak is twice as far along as the marked one.
  const [left, y] = await pointOf(app.plot('Autocorrelation'), 0);
  await page.mouse.click(left + 2 * Number(await marked('Autocorrelation').getAttribute('x1')), y);
  await expect(app.timeline.structure).toContainText(/(29|30|31) × (2\.0\d|1\.99) ms/);
  await app.button(/^Period/).click();
  await expect(app.timeline.structure).toContainText('60 × 1.00 ms');
});

test('a run with no rhythm gets no period', ENGINE, async ({ app, page }) => {
  await app.open(aperiodic(), { tab: 'iterations' });
  await expect(app.timeline.structure).toHaveText('No periodic structure');
  await expect(app.panel).toContainText('No periodic structure');
  await expect(app.findings.getByRole('listitem')).toHaveCount(0);
  await app.showTab('Phases');
  await expect(app.plot('Scalogram')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Wavelet regions' })).not.toContainText(/\d times/);
  await expect(app.panel.locator('.callout')).toHaveCount(0);
});
