import type { App } from './support/app';
import { ENGINE, expect, test } from './support/test';
import { MS, stencil, US } from './support/traces';

const matrixOf = (app: App) => app.panel.getByRole('application');

/** The middle of a cell, while `side` cells from the first are on screen. */
async function cellOf(app: App, row: number, column: number, side: number): Promise<[number, number]> {
  const box = await matrixOf(app).boundingBox();
  if (!box) throw new Error('the matrix is not on screen');
  return [box.x + ((column + 0.5) * box.width) / side, box.y + ((row + 0.5) * box.height) / side];
}

test('a cell leads to its messages, and a message to the timeline', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), { tab: 'traffic' });
  const totals = app.panel.getByRole('list', { name: 'Totals' });
  await expect(totals).toContainText('Point-to-point 492 kB in 120 messages');
  await expect(totals).toContainText('Collective (modelled) 480 messages');

  await page.mouse.move(...(await cellOf(app, 2, 3, 4)));
  await expect(app.tooltip).toContainText('Rank 2 → Rank 3');
  await page.mouse.click(...(await cellOf(app, 2, 3, 4)));
  await expect(app.panel).toContainText('Allreduce (modelled)');
  await app.button('9.5 ms').click();
  const times = { sendNs: 9 * MS + 500 * US, receiveNs: 9 * MS + 800 * US };
  await app.expectView({
    tab: 'traffic',
    pair: [2, 3],
    selection: { kind: 'message', sendLane: 'r2', receiveLane: 'r3', ...times },
  });
});

test('the controls and the scope choose the traffic, and stay in the link', async ({ app, page }) => {
  const marks = [8, 20].map((ms) => ({ startNs: ms * MS, endNs: (ms + 1) * MS }));
  await app.open(stencil(), { tab: 'traffic', marks, scope: { kind: 'marks' } });
  const totals = app.panel.getByRole('list', { name: 'Totals' });
  await expect(totals).toContainText('in 4 messages');

  await app.button(/^Algorithms/).click();
  await page.getByRole('menuitemcheckbox', { name: 'Allreduce: ring' }).click();
  await page.keyboard.press('Escape');
  await expect(totals).toContainText('(modelled) 48 messages');
  await app.button(/^Traffic/).click();
  await page.getByRole('menuitemcheckbox', { name: 'Collective' }).click();
  await page.keyboard.press('Escape');
  await app.select('By').selectOption('node');
  await app.button('Messages').click();
  await app.button('Log').click();
  const chosen = { matrixBy: 'node', matrixOf: 'messages', matrixLog: true } as const;
  await app.expectView({ ...chosen, kinds: ['p2p', 'oneSided'], algorithms: { allreduce: 'ring' } });

  await page.reload();
  await app.settle();
  await app.expectRow('Node 2 → Node 2', ['2', '50%']);
});

test('the wait matrix leads with the rank that was late', async ({ app }) => {
  await app.open(stencil(), { tab: 'traffic', matrixOf: 'wait' });
  await app.expectRow('Rank 2 → 3', ['1.90 ms']);
});

test('totals open on the matrix, which zooms from 4,096 ranks to one cell', ENGINE, async ({ app, page }) => {
  const lines = Array.from({ length: 4096 }, (_, rank) => `${rank} ${(rank + 1) % 4096} ${1000 + rank}\n`);
  await app.open({ 'ring.txt': lines.join('') }, { tab: 'profile' });
  await expect(app.header).toContainText('4,096 ranks');
  await expect(page.getByRole('note')).toContainText('has no time axis');
  await expect(page.getByRole('tab')).toHaveText(['Communication', 'Placement']);
  await expect(app.findings).toContainText('Nothing stands out');

  await page.mouse.move(...(await cellOf(app, 2048, 2048, 4096)));
  await page.mouse.wheel(0, -500);
  await expect(page).toHaveURL(/matrixZoom=10\d\d,10\d\d,2048/);
  await app.button('Show the whole matrix').click();

  await matrixOf(app).focus();
  for (const key of [...'+++++++++', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await app.expectView({ pair: [0, 1], matrixZoom: [0, 0, 8] });
  await expect(app.panel.getByRole('region', { name: 'The chosen pair' })).toContainText('1 kB');

  await matrixOf(app).blur();
  for (const key of ['ControlOrMeta+a', 'n', 'w', 'ArrowDown', 'm', 'q']) await page.keyboard.press(key);
  await app.expectView({ selection: undefined, window: undefined });
  await expect(matrixOf(app)).toBeVisible();
  await app.chooseExport('Save as .strobe…');
  await expect(page.getByRole('dialog')).toContainText('cannot be cut');
});
