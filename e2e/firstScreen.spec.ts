import { firstScriptBytes, MOST_FIRST_SCRIPT_BYTES } from './support/scriptBytes';
import { expect, test } from './support/test';

test('the start page fetches little script, and the rest at the first sign of a trace', async ({ app, page, host }) => {
  const bytes = await firstScriptBytes(page, host.url);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThanOrEqual(MOST_FIRST_SCRIPT_BYTES);
  expect(page.workers()).toEqual([]);
  await Promise.all([
    page.waitForEvent('worker'),
    page.waitForResponse(/\/Workspace-.*\.js$/),
    app.button('Choose files').hover(),
  ]);
});
