import { readFileSync } from 'node:fs';
import { fixturePath } from '../src/testing/fixtures';
import { pairedMonitorFile, ROUND_ROBIN } from '../src/testing/misplacedRun';
import { ENGINE, expect, test } from './support/test';
import { MS, stencil } from './support/traces';

/** Each rank talks to the one that is half the ranks away. */
const matrix = (ranks: number) => ({
  'matrix.txt': Array.from({ length: ranks }, (_, rank) => `${rank} ${(rank + ranks / 2) % ranks} 1000\n`).join(''),
});

test(
  "a finding leads to a better placement on the run's own nodes, and to its files",
  ENGINE,
  async ({ app, page }) => {
    await app.open({ monitored: pairedMonitorFile(ROUND_ROBIN) });
    await app.findings.getByRole('button', { name: 'Show the placement' }).click();
    await expect(app.panel).toContainText('50% fewer hop-bytes');
    await expect(app.panel.getByRole('listitem').first()).toHaveText('Between nodes8 MB → 0 B');
    await expect(app.panel.getByRole('figure')).toContainText(['8 MB between nodes', '0 B between nodes']);

    const save = async (name: string) => {
      const [download] = await Promise.all([page.waitForEvent('download'), app.button(`Save ${name}`).click()]);
      expect(download.suggestedFilename()).toBe(name);
      return readFileSync(await download.path(), 'utf8');
    };
    await app.button('Download').click();
    expect(await save('rankfile')).toMatch(/^(rank \d=[ab] slot=[0-3]\n){8}$/);
    await app.button('Slurm host file').click();
    await page.getByLabel('Hosts').fill('cn1');
    await expect(page.getByText('names 1 host, and the placement needs 2')).toBeVisible();
    await page.getByLabel('Hosts').fill('cn[1-2]');
    expect(await save('hostfile')).toMatch(/^((cn[12]\n)\2){4}$/);
    await app.expectView({ tab: 'placement', hosts: 'cn[1-2]' });
  },
);

test('a topology is typed or read from XML, and travels in the link', ENGINE, async ({ app, page }) => {
  await app.open(matrix(16), { tab: 'placement' });
  await expect(app.panel).toContainText('does not say which nodes');
  const topology = page.getByRole('textbox', { name: 'Topology' });
  await topology.fill('2x4');
  await topology.press('Enter');
  await expect(app.panel).toContainText('8 cores, too few for 16 ranks');

  const picker = page.getByLabel('hwloc XML file');
  await picker.setInputFiles({ name: 'node.xml', mimeType: 'text/xml', buffer: Buffer.from('<topology>') });
  await expect(app.panel).toContainText('not well-formed XML');
  await picker.setInputFiles(fixturePath('hwloc/uneven.xml'));
  await app.select('Method').selectOption('treematch');
  await app.expectView({ topology: '2x package:1 core:5 + package:1 core:4', placeBy: 'treematch' });
  await page.reload();
  await expect(app.panel).toContainText('2 nodes, 4 packages, 18 cores');
  await expect(app.panel).toContainText('fewer hop-bytes');
});

test('the machine of 4,096 ranks is searched and walked by keys', async ({ app, page }) => {
  await app.open(matrix(4096), { tab: 'placement', topology: '8x8x2x32', placementPart: 'machine' });
  await expect(app.panel).toContainText('75% fewer hop-bytes');
  expect(await app.panel.getByRole('button', { name: /^Rank/ }).count()).toBeLessThan(2048);
  await page.getByLabel('Find a rank').fill('4000');
  await app.button('Rank 4000').hover();
  await expect(app.tooltip).toContainText('Rank order: switch 7 · node 62 · package 1 · core 32');
  await app.panel.getByRole('application').press('End');
  await expect(app.panel.locator('output')).toContainText('On switch 7 · node 63 · package 1 · core 63');
});

test('it follows the scope, and says when there is nothing to gain', async ({ app }) => {
  const view = { tab: 'placement', topology: '2x2' };
  const hopBytes = app.panel.getByRole('listitem').last();
  await app.open(stencil(), view);
  await expect(app.panel).toContainText('Nothing to gain');
  const whole = await hopBytes.innerText();
  await app.open(stencil(), { ...view, scope: { kind: 'marks' }, marks: [{ startNs: 0, endNs: 10 * MS }] });
  await expect(hopBytes).toContainText('Hop-bytes');
  await expect(hopBytes).not.toHaveText(whole, { useInnerText: true });
});
