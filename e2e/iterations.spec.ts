import { colourIn, lightness, pointOf } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { MS, stencil } from './support/traces';

test('the Structure row gives scopes, and keys step through iterations', ENGINE, async ({ app, page }) => {
  const { timeline } = app;
  await app.open(stencil(), { tab: 'profile' });
  await expect(timeline.structure.getByRole('button')).toHaveText([/^Start-up\s*8\.00 ms/, '60 × 1.00 ms']);
  await timeline.structure.getByRole('button', { name: 'Start-up' }).click();
  await expect(app.panel.getByRole('rowheader')).toHaveText(['MPI_Init']);
  await page.keyboard.press('0');
  for (const key of 'nnnp') await page.keyboard.press(key);
  await app.expectScope('iteration 2');
  await timeline.expectWindow(9 * MS, 10 * MS, 0.25 * MS);
  await app.expectRow('MPI_Recv', ['4', '800 µs']);
  await page.keyboard.press('Escape');
  await app.expectScope('whole trace');
});

test('the slow iteration is listed, stands out in the map, and is a click away', ENGINE, async ({ app, page }) => {
  await app.open(stencil());
  const map = app.plot('Compute time by lane');
  const cell = async (rank: number, iteration: number) =>
    lightness(await colourIn(map, { x: (iteration - 0.5) / 60, top: rank / 4, bottom: (rank + 1) / 4 }));
  expect(await cell(2, 41)).toBeGreaterThan(await cell(2, 40));
  expect(await cell(1, 41)).toBe(await cell(2, 40));
  await page.mouse.click(...(await pointOf(map, 9.5 / 60)));
  await app.expectScope('iteration 10');

  const unusual = app.panel.getByRole('button', { name: /^Iteration \d/ });
  await expect(unusual).toHaveText([/Iteration 41.*3\.00 ms.*Running.*\+2\.00 ms.*Rank 2/]);
  await unusual.click();
  await app.expectScope('iteration 41');
  await app.timeline.expectWindow(48 * MS, 51 * MS, 0.75 * MS);
});

test('a call site as the marker overrules the detection, until it is removed', ENGINE, async ({ app }) => {
  const { timeline } = app;
  await app.open(stencil(), { window: { startNs: 12 * MS, endNs: 13 * MS } });
  await timeline.click('Rank 1', 12.9 * MS);
  await app.button('Use this call site as marker').click();
  await expect(timeline.structure).toContainText(/1[45] × 4\.00 ms/);
  await expect(app.panel).toContainText('As you chose');
  await app.button(/^Marker MPI_Allreduce/).click();
  await expect(timeline.structure).toContainText('60 × 1.00 ms');
  await app.select('Method').selectOption('published');
  await expect(app.panel).toContainText('By the published method');
  await expect(timeline.structure).toContainText(/\d+ × (1\.0\d ms|99\d µs)/);
});

test('Fold lays all iterations over one', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), { tab: 'fold' });
  await expect(app.panel).toContainText('60 iterations laid over one');
  const fold = app.plot('All iterations folded into one');
  for (const [x, entry] of [
    [0.1, 'Compute'],
    [0.77, 'Point-to-point'],
    [0.98, 'Collective'],
  ] as const)
    expect(await colourIn(fold, { x, top: 0.25, bottom: 0.5 })).toBe(await app.timeline.legendColour(entry));
  const point = await pointOf(fold, 0.85, 0.375);
  await page.mouse.move(...point);
  await expect(app.tooltip).toContainText(/MPI_Allreduce in 98% of iterations.*Rank 1/);
  await page.mouse.click(...point);
  await expect.poll(async () => (await app.timeline.window()).widthNs).toBe(MS);
  await expect(page).toHaveURL(/selection=span,\d+,\d+,r1,/);
});

test('a finding leads to its view', ENGINE, async ({ app }) => {
  await app.open(stencil());
  await expect(app.findings.getByRole('heading', { level: 3 })).toHaveText([
    '60 iterations of 1.00 ms',
    /Iteration 41 is slow\s*2\.9% of run/,
    'The wait states are incomplete',
  ]);
  const slow = app.findings.getByRole('listitem').filter({ hasText: 'is slow' });
  await expect(slow).toContainText('rank 2');
  await slow.getByRole('button', { name: 'Compare with a typical one' }).click();
  await app.timeline.expectWindow(48 * MS, 51 * MS, 3 * MS);
  await app.timeline.expectDrawn('Rank 2', 49.9 * MS, 'Compute');
});

test('loops are looked for on the selected lanes alone, and costs are then of that window', async ({ app }) => {
  const selection = { kind: 'range', startNs: 20 * MS, endNs: 60 * MS, lanes: ['r2', 'r3'] } as const;
  await app.open(stencil(), { selection, tab: 'selection' });
  await app.button('Find loops in it').click();
  await expect(app.button(/^Within 40\.0 ms, 2 lanes/)).toBeVisible();
  await expect(app.panel.locator('.method')).toHaveAttribute('title', /^Rank [23] /);
  await app.settle();
  await expect(app.page.getByLabel('Findings', { exact: true })).not.toContainText('% of run');
});
