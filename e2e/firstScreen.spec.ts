import { expect, test } from './support/test';

const slice = (tid: number, name: string) => ({ ph: 'X', name, pid: 1, tid, ts: 0, dur: 100 });
const thread = (tid: number, name: string) => ({ ph: 'M', name: 'thread_name', pid: 1, tid, args: { name } });
const isWhole = (element: Element) => element.scrollWidth <= element.clientWidth;

test.use({ viewport: { width: 1366, height: 768 } });

test('many named threads keep their whole labels', async ({ app }) => {
  const names = Array.from({ length: 60 }, (_, i) => `${['ThreadPoolForeground', 'Compositor', 'Audio'][i % 3]} ${i}`);
  const events = names.flatMap((name, i) => [thread(i + 2, name), slice(i + 2, 'work')]);
  await app.open({ 'threads.json': JSON.stringify([slice(1, 'main'), ...events]) });
  for (const name of names.slice(0, 6))
    expect(await app.timeline.row(name).locator('.clip').evaluate(isWhole), name).toBe(true);
});

test('names in the header and the profile stay whole on a projector', async ({ app, page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  const name = 'ActionContinuation.execute';
  await app.open({ 'solver-2x2.json': JSON.stringify([slice(1, name)]) }, { tab: 'profile' });
  expect(await app.header.getByRole('heading').evaluate(isWhole)).toBe(true);
  await expect(app.header.getByRole('heading')).toHaveCSS('font-variant-ligatures', 'no-contextual');
  expect(await app.panel.getByText(name).evaluate(isWhole)).toBe(true);
});

test('a trace of counters alone is not said to have no period', async ({ app }) => {
  const samples = Array.from({ length: 50 }, (_, i) => ({ ph: 'C', name: 'load', pid: 1, ts: i, args: { n: i % 5 } }));
  await app.open({ 'load.json': JSON.stringify(samples) });
  await expect(app.header).toContainText('50 counter samples');
  await expect(app.timeline.structure).toHaveText('No calls or states to find loops in');
});
