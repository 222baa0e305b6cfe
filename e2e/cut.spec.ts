import type { Download } from '@playwright/test';
import { ENGINE, expect, test } from './support/test';
import { MS, stencil } from './support/traces';

const FORMATS = {
  'Strobe file': ['stencil.cut.strobe'],
  'Paraver trace': ['stencil.cut.pcf', 'stencil.cut.prv', 'stencil.cut.row'],
};

for (const [format, names] of Object.entries(FORMATS)) {
  test(`the representative iterations, saved as a ${format}, open again`, ENGINE, async ({ app, page }, info) => {
    const downloads: Download[] = [];
    page.on('download', (download) => downloads.push(download));
    await app.open(stencil());
    await app.chooseExport('Save a cut…');
    await expect(page.getByRole('radio', { name: /^Iterations .* 2\.00 ms and 56 spans/ })).toBeChecked();
    await page.getByRole('radio', { name: format }).check();
    await app.button('Save').click();
    await expect.poll(() => downloads.map((download) => download.suggestedFilename()).sort()).toEqual(names);
    for (const download of downloads) await download.saveAs(info.outputPath(download.suggestedFilename()));

    await app.choose(names.map((name) => info.outputPath(name)));
    const place = format === 'Strobe file' ? ' from \\S+ ms into the run' : '';
    await app.expectTrace(new RegExp(`4 ranks · 2\\.00 ms${place} · 56 spans · 4 messages`));
    await expect(app.notice).toHaveCount(0);
    await app.timeline.expectDrawn('Rank 3', 1.3 * MS, 'Compute');
    await app.timeline.expectDrawn('Rank 3', 1.99 * MS, 'Collective');
    await app.showTab('Profile');
    await app.expectRow('MPI_Recv', ['8', '1.60 ms']);
  });
}

test('a run, saved as Chrome JSON, opens again with its ranks and messages', async ({ app, page }, info) => {
  await app.open(stencil());
  await app.chooseExport('Save as Chrome JSON…');
  await expect(page.getByRole('radio', { name: 'Chrome JSON' })).toBeChecked();
  const downloading = page.waitForEvent('download');
  await app.button('Save').click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe('stencil.json');
  await download.saveAs(info.outputPath('stencil.json'));

  await app.openEmpty();
  await app.choose([info.outputPath('stencil.json')]);
  await app.expectTrace(/4 ranks · 70\.0 ms · [\d,]+ spans · \d+ messages/);
  await expect(app.notice).toHaveCount(0);
  await app.showTab('Profile');
  await expect(app.panel.getByRole('rowheader', { name: 'MPI_Recv' })).toBeVisible();
});
