/** Dropped traces in the browser's storage. */
import type { App } from './support/app';
import { expect, test } from './support/test';
import { MS, pingPong, stencil } from './support/traces';

async function pinNote({ page, timeline }: App, text: string): Promise<void> {
  await timeline.click('Rank 1', 8.25 * MS);
  await expect(page.getByRole('tab', { name: 'Selection' })).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('t');
  await page.getByRole('dialog').getByRole('textbox').fill(text);
  await page.keyboard.press('Enter');
}

const expectNote = (app: App, text: string) => expect(app.button(`Note: ${text}`).first()).toBeVisible();

async function openAtFirstIteration(app: App, paths: string[]): Promise<void> {
  await app.choose(paths);
  await app.expectTrace('4 ranks');
  await app.page.keyboard.press('n');
  await app.expectView({ scope: { kind: 'iteration', loop: 0, iteration: 0 } });
}

test('a dropped trace and its notes outlast a reload, and are listed until they are removed', async ({
  app,
  page,
  onDisk,
}) => {
  const recent = page.getByRole('region', { name: 'Recent traces' });
  const paths = onDisk(stencil());
  await app.openEmpty();
  await app.choose(onDisk(pingPong('<i>ping')));
  await app.expectTrace('2 ranks');
  await openAtFirstIteration(app, paths);
  await pinNote(app, 'late <b>again');
  await page.reload();
  await app.expectScope('iteration 1');
  await expectNote(app, 'late <b>again');

  await app.openEmpty();
  await expect(recent.getByRole('listitem')).toHaveText([/^stencil\.prv1 note/, /^<i>ping\.prv/]);
  await recent.getByRole('button', { name: /^stencil/ }).click();
  await app.expectScope('iteration 1');
  await expectNote(app, 'late <b>again');

  await app.openEmpty();
  await app.choose(paths);
  await expectNote(app, 'late <b>again');

  await app.button('Strobe').click();
  await app.button('Remove <i>ping.prv').click();
  await expect(recent.getByRole('listitem')).toHaveCount(1);
  await app.button('Clear all').click();
  await expect(recent).toContainText('This also deletes 1 note');
  await app.button('Delete').click();
  await expect(recent.getByRole('listitem')).toHaveCount(0);

  await page.getByRole('checkbox', { name: 'Keep recent traces' }).click();
  await expect(recent).toContainText('Nothing is kept');
  await openAtFirstIteration(app, paths);
  await page.reload();
  await expect(page.getByRole('heading', { name: /Drop stencil\.prv again/ })).toBeVisible();
  await expect(recent).toContainText('Nothing is kept');
  await expect(recent.getByRole('listitem')).toHaveCount(0);
});

const FAULTS = {
  'is full': () => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (Array.isArray(value)) throw new DOMException('no room', 'QuotaExceededError');
      return put.call(this, value, key);
    };
  },
  'refuses storage': () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException('denied', 'SecurityError');
    };
  },
};

for (const [fault, cause] of Object.entries(FAULTS)) {
  test(`told that the browser ${fault}, the page works on, and its view waits for the files`, async ({
    app,
    page,
    onDisk,
  }) => {
    await page.addInitScript(cause);
    const paths = onDisk(stencil());
    await app.openEmpty();
    await openAtFirstIteration(app, paths);
    await expect(app.notice).toContainText(fault);
    await page.reload();
    await expect(page.getByRole('heading', { name: /Drop stencil\.prv again/ })).toBeVisible();
    await app.expectState('empty');
    await app.choose(paths);
    await app.expectScope('iteration 1');
    await app.timeline.expectWindow(8 * MS, 9 * MS, 0.25 * MS);
  });
}
