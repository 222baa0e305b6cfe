/** The page at 390 pixels, with fingers. */
import type { Locator, Page } from '@playwright/test';
import { fieldsOfStep } from '../src/share/steps';
import { DEFAULT_VIEW } from '../src/share/view';
import { expect, test } from './support/test';
import { MS, stencil } from './support/traces';

const SCREEN = { width: 390, height: 740 };

test.use({ viewport: SCREEN, hasTouch: true, isMobile: true });

type Point = [x: number, y: number];

/** Each finger goes from its first point to its second. */
async function swipe(page: Page, ...fingers: [from: Point, to: Point][]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const at = (t: number) =>
    fingers.map(([[x, y], [toX, toY]], id) => ({ id, x: x + t * (toX - x), y: y + t * (toY - y) }));
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
  for (const t of [0.4, 0.7, 1])
    await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(t) });
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

async function expectToFit(part: Locator): Promise<void> {
  await expect(part).toBeInViewport({ ratio: 0.99 });
  const spill = (element: Element) =>
    [element, document.documentElement].map((each) => each.scrollWidth - each.clientWidth);
  expect(await part.evaluate(spill)).toEqual([0, 0]);
}

test('a shared finding opens with its sentence and its view, and pinch, pan and tap work', async ({ app, page }) => {
  const { timeline } = app;
  const lead = page.getByRole('region', { name: 'Finding', exact: true });
  await app.open(stencil());
  await expect(lead).toContainText('60 iterations');
  await expect.poll(async () => (await timeline.window()).widthNs).toBeLessThan(3 * MS);

  await page.getByRole('navigation').getByText('Findings').tap();
  const card = app.findings.getByRole('listitem').filter({ hasText: 'Iteration 41' }).first();
  const title = await card.locator('h3 span').first().textContent();
  expect(title).not.toContain('60 iterations');
  await card.getByRole('button', { name: 'Share this finding' }).tap();
  await expectToFit(page.getByRole('dialog'));
  await app.button('Close').tap();
  await expect.poll(() => page.url()).toMatch(/finding=/);
  const [link, sent] = [page.url(), await timeline.window()];

  await page.goto('about:blank');
  await page.goto(link);
  await app.settle();
  await expect(lead).toContainText(title);
  await timeline.expectWindow(sent.startNs, sent.endNs);
  for (const part of [app.header, lead, timeline.canvas, page.getByRole('navigation')]) await expectToFit(part);

  await app.open(stencil(), { window: { startNs: 20 * MS, endNs: 22 * MS } });
  await timeline.expectWindow(20 * MS, 22 * MS);
  const { x, y: top, width } = await timeline.canvas.boundingBox();
  const at = (fraction: number): Point => [x + fraction * width, top + 40];
  await swipe(page, [at(0.3), at(0.1)], [at(0.7), at(0.9)]);
  await timeline.expectWindow(20.5 * MS, 21.5 * MS, 0.02 * MS);
  await swipe(page, [at(0.8), at(0.3)]);
  await timeline.expectWindow(21 * MS, 22 * MS, 0.03 * MS);
  await app.expectView({ selection: undefined });

  await page.touchscreen.tap(...(await timeline.point('Rank 2', 21.92 * MS)));
  await expect(app.tooltip).toContainText('MPI_Allreduce');
  await page.getByRole('navigation').getByText('Panels').tap();
  await expect(app.panel).toContainText('MPI_Allreduce');
  await expect(app.tooltip).toHaveCount(0);
});

test('a story opens on its first caption, and every panel and dialog fits', async ({ app, page }) => {
  const story = [48, 50].map((ms) => ({
    caption: `Look at ${ms} ms`,
    view: fieldsOfStep({ ...DEFAULT_VIEW, window: { startNs: ms * MS, endNs: (ms + 1) * MS } }),
    panelsOpen: false,
  }));
  await app.open(stencil(), { story });
  await expectToFit(page.getByRole('region', { name: 'Presentation' }).getByText('Look at 48 ms'));
  await app.timeline.expectWindow(48 * MS, 49 * MS);
  await app.button('Next step').tap();
  await app.timeline.expectWindow(50 * MS, 51 * MS);
  await app.button(/^Stop presenting/).tap();

  await page.getByRole('navigation').getByText('Panels').tap();
  for (const tab of await page.getByRole('tab').allTextContents()) {
    await app.showTab(tab);
    await expectToFit(app.panel);
    for (const plot of await app.panel.locator('canvas').all())
      expect((await plot.boundingBox()).width, tab).toBeGreaterThan(200);
  }
  await app.showTab('Iterations');
  await app.panel.getByRole('button', { name: /^Iteration 41/ }).tap();
  await expect(app.timeline.canvas).toBeVisible();

  await app.button('More').tap();
  await expectToFit(page.getByRole('menu'));
  await page.getByRole('menuitem', { name: 'Save a cut' }).tap();
  await expectToFit(page.getByRole('dialog'));
  await app.button('Close').tap();
  await page.keyboard.press('?');
  await expectToFit(page.getByRole('dialog'));
});
