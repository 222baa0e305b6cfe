import { App } from './support/app';
import { pointOf, shareOfColour } from './support/pixels';
import { expect, test } from './support/test';
import { MS, stencil } from './support/traces';

const MARKUP = '=1+1 <img src=x onerror="document.title=1"> & "a_b", <b>50%</b>';
const NOTE_PAPER = 'rgb(255, 226, 122)';

const captionsOf = ({ page }: App) =>
  expect.poll(() =>
    page.locator('.step textarea').evaluateAll((all: HTMLTextAreaElement[]) => all.map(({ value }) => value)),
  );

async function writeNote({ page }: App, text: string): Promise<void> {
  await page.keyboard.press('t');
  await page.getByLabel('Text of the note').fill(text);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

test('notes are pinned to a time, a span and a range, and lead back there', async ({ app, page }) => {
  const { timeline } = app;
  const notes = page.getByRole('region', { name: 'Notes' }).getByRole('listitem');
  await app.open(stencil(), { window: { startNs: 8 * MS, endNs: 12 * MS } });
  await app.button('Story and notes').click();
  await page.mouse.move(...(await timeline.point('Rank 0', 8.3 * MS)));
  await writeNote(app, 'A time');
  await timeline.click('Rank 1', 9.7 * MS);
  await app.expectFacts({ Lane: 'Rank 1' });
  await writeNote(app, MARKUP);
  await timeline.drag(await timeline.point('Rank 2', 10 * MS), await timeline.point('Rank 3', 11 * MS));
  await app.expectView({ selection: { kind: 'range', startNs: 10 * MS, endNs: 11 * MS, lanes: ['r2', 'r3'] } });
  await writeNote(app, 'A range');
  await expect(notes).toContainText([/At 8\.[23]/, /200 µs from 9\.6 ms · Rank 1/, /1\.00 ms from 10 ms · 2 lanes/]);
  await expect(notes.nth(1)).toContainText(MARKUP);
  await expect.poll(() => shareOfColour(timeline.canvas, NOTE_PAPER)).toBeGreaterThan(0.01);

  await notes.first().getByRole('button', { name: 'Edit the note' }).click();
  await page.getByLabel('Text of the note').fill('An instant');
  await app.button('Save').click();
  await notes.last().getByRole('button', { name: 'Delete the note' }).click();
  await expect(notes).toHaveCount(2);
  await app.button('Undo').click();
  await page.keyboard.press('0');
  await app.expectView({ window: undefined });
  await page.reload();
  await app.settle();
  await app.button('Story and notes').click();
  await expect(notes).toContainText(['An instant', MARKUP, 'A range']);
  await notes.nth(1).getByTitle('Go there').click();
  await timeline.expectWindow(9.4 * MS, 10 * MS);
  await expect(page.locator('#root').locator('img, b:text("50%")')).toHaveCount(0);
});

test('a story is built, presented, and played from a link in another profile', async ({ app, page, host, browser }) => {
  const { timeline } = app;
  const caption = page.locator('.caption');
  const note = { text: MARKUP, startNs: 9 * MS, endNs: 10 * MS, lanes: [], aligned: false };
  await app.open(stencil(), { window: { startNs: 8 * MS, endNs: 12 * MS }, tab: 'profile', notes: [note] });
  const widthOfPane = async () => (await page.getByRole('complementary').boundingBox())?.width;
  const paneWidth = await widthOfPane();

  await app.button('Present').click();
  await app.button('Draft from the findings').click();
  const [overview, loop, slow] = [/^This is stencil.* 70\.0 ms on 4 ranks/, /60 iterations/, /Iteration 41/i].map(
    expect.stringMatching,
  );
  await captionsOf(app).toEqual([overview, loop, slow, expect.stringMatching(/^The wait states are incomplete/)]);
  await app.button('Delete step 4').click();
  await page.keyboard.press('Shift+T');
  await expect(page.getByLabel('Caption of step 4')).toBeFocused();
  await page.keyboard.insertText(MARKUP);
  await page.keyboard.press('Enter');
  await expect(page.locator('.step[aria-current=true]')).toContainText('4.00 ms · Profile');
  await app.button('Delete step 2').click();
  await app.button('Findings').click();
  await app.button('Add as a step').first().click();
  await captionsOf(app).toEqual([overview, slow, MARKUP, loop]);
  await app.button('Move step 3').press('ArrowUp');
  await timeline.drag(await pointOf(app.button('Move step 4'), 0.1), await pointOf(app.button('Move step 3'), 0.1));
  await captionsOf(app).toEqual([overview, MARKUP, loop, slow]);

  await page.setViewportSize({ width: 1920, height: 1080 });
  await app.button('Present').click();
  await expect.poll(() => page.evaluate(() => document.fullscreenElement !== null)).toBe(true);
  await expect(app.header).toBeHidden();
  await timeline.expectWindow(0, 70 * MS);
  await expect(app.panel).toBeHidden();

  await page.emulateMedia({ reducedMotion: 'no-preference' });
  const windows = await timeline.axis.evaluateHandle((axis) => {
    const seen = new Set();
    new MutationObserver(() => seen.add(axis.ariaLabel)).observe(axis, { attributeFilter: ['aria-label'] });
    return seen;
  });
  await page.keyboard.press('PageDown');
  await expect(caption).toHaveText(MARKUP);
  await app.settle();
  await timeline.expectWindow(8 * MS, 12 * MS);
  expect(await windows.evaluate(({ size }) => size), 'windows on the way').toBeGreaterThan(1);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect(app.panel).toBeInViewport({ ratio: 0.9 });

  await timeline.click('Rank 2', 10.9 * MS);
  await app.expectFacts({ Lane: 'Rank 2', Category: 'Collective' });
  await page.keyboard.press('0');
  await expect(app.button(/Back to the step/)).toBeVisible();
  await page.keyboard.press('r');
  await timeline.expectWindow(8 * MS, 12 * MS);
  await app.expectView({ tab: 'profile', selection: undefined, step: 1 });
  await page.keyboard.press('b');
  await expect(app.button('Show the step again')).toBeVisible();
  await page.keyboard.press('ArrowRight');
  await expect(caption).toHaveText(MARKUP);
  await page.keyboard.press('End');
  await expect(caption).toHaveText(/Iteration 41/i);
  const lastWindow = await timeline.window();
  await page.keyboard.press('Escape');
  await expect(app.header).toBeVisible();
  await expect.poll(widthOfPane).toBeCloseTo(paneWidth as number, -1);

  await app.button('Share').click();
  await app.button('Set a public address').click();
  await page.getByLabel('Public address of Strobe').fill(host.url);
  await app.button('Use it').click();
  await page.getByRole('radio', { name: 'Link that carries the data' }).check();
  const link = page.getByRole('textbox', { name: 'Link', exact: true });
  await expect(link).toHaveValue(/#v=1&/);

  const profile = await browser.newContext();
  const receiver = new App(await profile.newPage(), host);
  const shown = receiver.page.locator('.caption');
  await receiver.page.goto(await link.inputValue());
  await receiver.button('Play it').click();
  await expect(shown).toHaveText(/^This is stencil/);
  await receiver.page.keyboard.press('Space');
  await expect(shown).toHaveText(MARKUP);
  await receiver.timeline.expectWindow(8 * MS, 12 * MS);
  await expect(receiver.timeline.labels).toHaveCount(4);
  await expect(receiver.button(`Note: ${MARKUP}`)).toBeVisible();
  await expect(receiver.page.locator('#root').locator('img, b:text("50%")')).toHaveCount(0);
  await receiver.button('Next step').click();
  await receiver.button('Next step').click();
  await receiver.timeline.expectWindow(lastWindow.startNs, lastWindow.endNs);
  await profile.close();
});
