import { CATALOGUE } from '../src/ui/gallery/catalogue';
import { expect, test } from './support/test';

/** Numbers with their units. */
const figuresOf = (text: string): string[] => text.match(/\d+([.,]\d+)*(%|th| [nµm]?s\b| [kMG]?B\b)?/g) ?? [];

/** All that the page says, but for the caption. */
function pageText(): string {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let [text, parent] = ['', null as Element | null];
  while (walker.nextNode()) {
    const { parentElement, textContent } = walker.currentNode;
    if (!parentElement?.closest('.caption-bar')) text += (parentElement === parent ? '' : ' ') + textContent;
    parent = parentElement;
  }
  return text.replace(/\s+/g, ' ');
}

test('every sample has a thumbnail in both themes', async ({ app, page }) => {
  await app.openEmpty();
  const pictures = page.getByRole('region', { name: 'Samples' }).locator('img');
  await pictures.last().scrollIntoViewIfNeeded();
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const loaded = () =>
      pictures.evaluateAll((all: HTMLImageElement[]) =>
        all.map(({ naturalWidth, currentSrc }) => naturalWidth > 0 && currentSrc.split('/').pop()),
      );
    await expect.poll(loaded).toEqual(CATALOGUE.map(({ id }) => `${id}-${colorScheme}.webp`));
  }
});

for (const { method, title, lesson } of CATALOGUE)
  test(`the story of “${title}” plays, and is true of its sample`, async ({ app, page }) => {
    const { steps } = (await lesson()).default;
    await app.openEmpty();
    await app.button(`${method}: ${title}`).click();
    await app.button('Play it').click();
    for (const { caption, evidence, panelsOpen } of steps) {
      await expect(page.locator('.caption')).toHaveText(caption);
      await app.settle();
      for (const phrase of evidence) await expect.poll(() => page.evaluate(pageText)).toContain(phrase);
      expect(evidence.flatMap(figuresOf), caption).toEqual(expect.arrayContaining(figuresOf(caption)));
      if (panelsOpen) await expect(app.panel).toBeInViewport({ ratio: 0.9 });
      await expect(app.notice.filter({ hasText: 'link' })).toHaveCount(0);
      await expect(app.button(/Back to the step/)).toHaveCount(0);
      await page.keyboard.press('PageDown');
    }
  });
