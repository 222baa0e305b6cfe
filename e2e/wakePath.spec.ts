import { simulate } from '../src/testing/system/simulate';
import type { ThreadSpec } from '../src/testing/system/workload';
import { cpuHogs, every, quietProcesses, slowDisk, threadsOf, waitChain } from '../src/testing/system/workloads';
import { type FtraceOptions, ftraceText } from '../src/testing/system/writeFtrace';
import type { App } from './support/app';
import { shareOfColour } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { MS } from './support/traces';

const PATH_COLOUR = 'rgb(238, 31, 92)';
const LOSS_COLOUR = 'rgb(180, 64, 15)';

const system = (processes: () => ThreadSpec[][], options?: FtraceOptions, durationNs = 100 * MS) => ({
  'trace.txt': ftraceText(simulate({ noise: 0, durationNs, processes }), options),
});

const bystanders = threadsOf(20, (i) => ({ name: `idler-${i}`, program: every(40 * MS, (os) => os.write(1)) }));

/** `chain-0 1000` waits for `chain-1 1001`, that for `chain-2 1002`, and that 7 ms for the disk, every 10 ms. */
const chain = (options?: FtraceOptions) =>
  system(() => [...waitChain({ waitNs: 7 * MS }).map((thread) => [thread]), ...quietProcesses(), bystanders], options);

const drawn = (app: App, colour: string) => expect.poll(() => shareOfColour(app.timeline.canvas, colour));

test('a key asks what the selected thread was waiting for, and the link keeps it', ENGINE, async ({ app, page }) => {
  await app.open(chain(), { window: { startNs: 18 * MS, endNs: 32 * MS }, arrows: false, pinned: ['t1000'] });
  await app.timeline.click('chain-0 1000', 24 * MS);
  await expect(page.getByRole('tab', { name: 'Selection' })).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('c');
  const sentence = /of chain-0 1000, 9\d% is chain-2 1002 waiting for the disk in read/;
  await expect(app.panel).toContainText(sentence);
  await drawn(app, PATH_COLOUR).toBeGreaterThan(0);

  await expect(page).toHaveURL(/wakePath=/);
  await page.reload();
  await expect(app.panel).toContainText(sentence);
  await app.button('Clear').click();
  await app.expectView({ wakePath: undefined });
  await drawn(app, PATH_COLOUR).toBe(0);
});

test('a span on a CPU stands for its thread, and the wait before', async ({ app, page }) => {
  const pinned = () => waitChain({ threads: 1, waitNs: 7 * MS, workNs: MS }).map((spec) => [{ ...spec, cpus: [0] }]);
  await app.open(system(pinned), { window: { startNs: 18 * MS, endNs: 32 * MS }, arrows: false });
  await app.timeline.click('CPU 0', 28.6 * MS);
  await expect(page.getByRole('tab', { name: 'Selection' })).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('c');
  await expect(app.panel).toContainText(/of chain-0 1000, 8\d% is the thread itself waiting for the disk/);
});

test('the tab offers waits, leads to pieces, and shows only the lanes of the path', async ({ app }) => {
  await app.open(chain(), { tab: 'wakePath' });
  await app.panel.getByRole('searchbox').fill('CHAIN-0');
  await expect(app.panel.getByRole('rowheader')).toHaveText(['chain-0 1000']);
  await app.panel
    .getByRole('button', { name: /in futex/ })
    .first()
    .click();

  const pieces = app.panel.getByRole('table', { name: 'Pieces of the path' });
  await pieces.getByRole('row', { name: /Disk in read/ }).click();
  await expect.poll(async () => Math.round((await app.timeline.window()).widthNs / MS)).toBe(21);

  const threads = app.timeline.labels.filter({ hasText: / \d{4}$/ });
  const alone = app.button('Only its lanes');
  await expect(alone).toHaveAttribute('aria-pressed', 'true');
  await alone.click();
  await app.expectView({ hidden: [], rowHeight: undefined });
  await alone.click();
  await expect(threads).toHaveText([/^chain-/, /^chain-/, /^chain-/]);
  await app.button('Clear').click();
  await app.expectView({ hidden: [] });
});

test('a loss thinner than a pixel is marked, found, and makes the path uncertain', async ({ app }) => {
  let seen = 0;
  await app.open(chain({ discards: () => ++seen === 1000 }), { tab: 'wakePath', arrows: false });
  await drawn(app, LOSS_COLOUR).toBeGreaterThan(0);
  await expect(app.findings).toContainText('The tracer lost 1 event');
  await app.panel.getByRole('button', { name: 'chain-0 1000' }).click();
  await expect(app.panel).toContainText('The path is uncertain');
});

test('findings open their part of the System tab', async ({ app }) => {
  await app.open(system(() => [cpuHogs({ cpu: 3 }), slowDisk()], {}, 400 * MS));
  await app.findings.getByRole('button', { name: 'Show the slowest' }).click();
  await app.expectView({ tab: 'system', system: 'requests', latency: expect.stringContaining('read') as never });
  await app.findings.getByRole('button', { name: 'Show who runs there' }).click();
  await app.expectView({ tab: 'system', system: 'cpu', latency: undefined });
});
