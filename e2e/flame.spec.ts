import { readFileSync } from 'node:fs';
import { ENGINE, expect, test } from './support/test';
import { MS } from './support/traces';

/** Samples a millisecond apart, outermost function first. */
const STACKS = ['main fib', 'main fib fib', 'main fib fib', 'main fib fib <add>', 'main write', 'main'];

const profile = () => ({
  'perf.txt': STACKS.map((stack, i) => {
    const frames = stack.split(' ').map((name) => `\t4005d0 ${name} (/bin/app)\n`);
    return `app 7 [000] 10.00${i}000: 1000000 cpu-clock:\n${frames.reverse().join('')}\n`;
  }).join(''),
});

test('the flame graph zooms by keyboard, leads to the timeline, and is saved', ENGINE, async ({ app, page }) => {
  await app.open(profile());
  await app.panel.getByRole('application').focus();
  for (let i = 0; i < 3; i++) await page.keyboard.press('ArrowDown');
  await expect(app.tooltip).toContainText(/fib.*Total 3.00 ms.*Self 2.00 ms/s);
  await page.keyboard.press('Enter');
  await app.expectView({ flamePath: ['main', 'fib', 'fib'] });
  await page.keyboard.press('Shift+Enter');
  await app.expectView({
    selection: { kind: 'span', lane: 't7', track: 'Samples', depth: 2, startNs: MS, endNs: 4 * MS },
  });

  await app.button('Save this plot').click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'Save as SVG' }).click();
  const svg = readFileSync(await (await download).path(), 'utf8');
  expect(svg).toContain('&lt;add&gt;');
  expect(svg).not.toContain('write');
});

test('a link opens the bottom-up tree, where recursion counts once', async ({ app, page }) => {
  await app.open(profile(), { tab: 'flame', flameAs: 'tree', bottomUp: true, flamePath: ['fib'] });
  await expect(app.panel.getByRole('row', { selected: true })).toContainText(/fib4.00 ms.*3.00 ms/);
  await app.panel.getByRole('treegrid').focus();
  await page.keyboard.press('ArrowDown');
  await app.expectView({ flamePath: ['fib', 'fib'] });
});
