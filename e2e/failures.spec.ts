import { readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import type { Page, Worker } from '@playwright/test';
import { ENGINE, expect, test } from './support/test';
import { pingPong, stencil } from './support/traces';

async function workersNamed(page: Page, role: string): Promise<Worker[]> {
  const all = page.workers();
  const names = await Promise.all(all.map((worker) => worker.evaluate(() => self.name).catch(() => '')));
  return all.filter((_, i) => names[i] === `strobe-${role}`);
}

/** Waits for the workers of that role, and ends them with no word to the page, as a browser may. */
async function kill(page: Page, role: string, when: 'now' | 'as it answers' = 'now'): Promise<void> {
  await expect.poll(async () => (await workersNamed(page, role)).length).toBeGreaterThan(0);
  for (const worker of await workersNamed(page, role)) {
    await worker
      .evaluate(async (isNow) => {
        await navigator.locks.query();
        if (isNow) setTimeout(() => self.close());
        else MessagePort.prototype.postMessage = () => self.close();
      }, when === 'now')
      // The page ends a whole pool once it has lost one of it.
      .catch(() => {});
  }
}

test(
  'a worker that dies during a load says so, and trying again opens the trace',
  ENGINE,
  async ({ app, page, host }) => {
    const [[name, content]] = Object.entries(pingPong()).filter(([name]) => name.endsWith('.prv'));
    await page.goto(host.url + host.publish({ [name]: (response) => response.flushHeaders() }));
    for (const role of ['pool', 'store']) {
      await kill(page, role);
      await expect(app.error).toContainText('A worker stopped: the browser ended it');
      if (role === 'store') host.publish({ [name]: content });
      await app.button('Try again').click();
    }
    await app.settle();
  },
);

test('a trace whose store dies opens again on its view', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), { tab: 'profile' });
  const [store] = await workersNamed(page, 'store');
  await store.evaluate(() => reportError(new RangeError('Array buffer allocation failed')));
  await expect(app.error).toContainText('had to be closed. There is not enough memory');
  await app.button('Try again').click();
  await app.settle();
  await expect(page.getByRole('tab', { name: 'Profile' })).toHaveAttribute('aria-selected', 'true');
});

test('a worker that dies in an analysis fails only that panel', async ({ app, page }) => {
  await app.open(stencil());
  await kill(page, 'pool', 'as it answers');
  await app.showTab('Profile');
  await expect(app.panel).toContainText('A worker stopped');
  await expect(app.findings.locator('.finding').first()).toBeVisible();
  await expect(async () => {
    if (await app.button('Try again').isVisible()) await app.button('Try again').click();
    await app.settle();
    expect(await app.panel.getByRole('rowheader').count()).toBeGreaterThan(0);
  }).toPass();
});

test('script that cannot be fetched fails only its own part', async ({ app, page, allowed }) => {
  allowed.consoleErrors.push(/ERR_FAILED|could not be fetched/);
  await page.route(/\/(HelpDialog|Console)-/, (route) => route.abort());
  await app.open(stencil());
  await page.keyboard.press('?');
  await expect(app.error).toContainText('A part of Strobe could not be fetched');
  await app.error.getByRole('button', { name: 'Dismiss' }).click();
  await app.showTab('SQL');
  await expect(app.panel).toContainText('A part of Strobe could not be fetched');
  await app.showTab('Profile');
  await app.showTab('SQL');
  await app.expectView({ tab: 'sql' });
  await page.unrouteAll();
  await Promise.all([page.waitForEvent('load'), app.button('Reload').click()]);
  await app.settle();
  await expect(app.panel).not.toContainText('could not be');
});

test(
  'a file that changes after it was chosen is named, and the open trace stays',
  ENGINE,
  async ({ app, page, onDisk }) => {
    await app.open(stencil());
    const title = await app.header.textContent();
    const changes = [
      (path: string) => {
        writeFileSync(path, readFileSync(path));
        utimesSync(path, 1e9, 1e9);
      },
      (path: string) => truncateSync(path, 100),
      (path: string) => rmSync(path),
    ];
    for (const [i, change] of changes.entries()) {
      const paths = onDisk(pingPong(`run${i}`));
      // The choice reaches the page only after the change.
      await page.evaluate(() => {
        const hold = (event: Event) => {
          event.stopPropagation();
          for (const file of (event.target as HTMLInputElement).files ?? []) void file.size;
        };
        addEventListener('change', hold, { capture: true, once: true });
      });
      await app.choose(paths);
      change(paths.find((path) => path.endsWith('.prv')) as string);
      await page.dispatchEvent('input[multiple]', 'change');
      await expect(app.error).toContainText(`run${i}.prv has changed, or been moved or removed`);
      await expect(app.header).toHaveText(title as string);
    }
  },
);

test('a drop during a load takes its place', ENGINE, async ({ app, page, host, onDisk }) => {
  await page.goto(host.url + host.publish({ 'endless.prv': (response) => response.flushHeaders() }));
  await expect(page.getByRole('region', { name: 'Opening a trace' })).toBeVisible();
  await app.drop(onDisk(pingPong('second')));
  await app.expectTrace('second');
  await expect(app.error).toHaveCount(0);
});
