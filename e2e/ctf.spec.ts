import { readFileSync, writeFileSync } from 'node:fs';
import { fixturePath } from '../src/testing/fixtures';
import { ENGINE, expect, test } from './support/test';

test('a CTF trace opens from an archive and from a folder', ENGINE, async ({ app }) => {
  await app.openEmpty();
  await app.drop([fixturePath('ctf/migration.tar.gz')]);
  await app.expectTrace('CTF · 3 CPUs · 6 threads · 182 ms · 7,773 events');
  await app.drop([fixturePath('ctf/clock-restart')]);
  await app.expectTrace(/CTF · 1 CPU · .* 210 events/);
});

test('a listing that is dropped on an open trace names its functions, and the view stays', async ({ app }, info) => {
  const listing = info.outputPath('program.nm');
  writeFileSync(listing, '0000000000401279 T fib\n0000000000401325 T worker\n0000000000401575 T main\n');
  await app.open({ 'ust.tar.gz': readFileSync(fixturePath('ctf/discarded.tar.gz')) }, { tab: 'profile' });
  await app.expectRow('0x401279', ['2,518']);
  await app.drop([listing]);
  await app.expectRow('fib', ['2,518']);
});

test('a thread’s lane says that events were lost, and so does the legend', async ({ app, page }) => {
  await app.open({ 'ust.tar.gz': readFileSync(fixturePath('ctf/discarded.tar.gz')) });
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText('Lost');
  await page.mouse.move(...(await app.timeline.point('Process 31815', 4e6)));
  await expect(page.getByRole('tooltip')).toContainText(/events went missing about here/);
});

test('a trace with nothing but events opens on their list', async ({ app, page }) => {
  await app.open({ 'trace.txt': 'app-7 [000] .... 1.000000: tick: n=1\napp-7 [000] .... 2.000000: tick: n=2\n' });
  await expect(page.getByRole('tab', { name: 'Events' })).toHaveAttribute('aria-selected', 'true');
});

test('the Workers view charts the opening, and measures it again on fewer workers', ENGINE, async ({ app }) => {
  await app.open({ 'run.tar.gz': readFileSync(fixturePath('ctf/migration.tar.gz')) }, { tab: 'workers' });
  await expect(app.panel.getByRole('img', { name: /^Opened in .*: \d+ chunks? on \d+ workers?$/ })).toBeVisible();
  await expect(app.panel.getByRole('list', { name: 'Time by stage' })).toContainText(/Plan.*Map.*Merge.*Route.*Build/);
  await app.button(/^Run on 1 to \d+ workers$/).click();
  await expect(app.panel.getByRole('status')).toHaveText(/× on ([2-9]|\d\d) workers, \d+% efficient$/);
  await expect(app.panel.getByRole('img', { name: /^Speed-up on \d+ workers: / })).toBeVisible();
  await app.showTab('System');
  await expect(app.panel.getByRole('row')).not.toHaveCount(0);
});
