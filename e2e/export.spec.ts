/** Files that carry a view, notes and a story. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { writeFragment } from '../src/share/fragment';
import { fieldsOfStep } from '../src/share/steps';
import { DEFAULT_VIEW, type View } from '../src/share/view';
import type { App } from './support/app';
import { expect, test } from './support/test';
import { MS, stencil } from './support/traces';

const MARKUP = '</script><!--<img src=x onerror="throw 1">&amp;\'';
const NAME = '<b onclick="x">&lt;\'run';
const LATE = { startNs: 47 * MS, endNs: 52 * MS };

const TOLD: Partial<View> = {
  window: LATE,
  tab: 'profile',
  notes: [{ text: `note ${MARKUP}`, startNs: 49 * MS, endNs: 49 * MS, lanes: [], aligned: false }],
  story: [48, 50].map((ms) => ({
    caption: `At ${ms} ${MARKUP}`,
    view: fieldsOfStep({ ...DEFAULT_VIEW, window: { startNs: ms * MS, endNs: (ms + 1) * MS } }),
    panelsOpen: false,
  })),
};

const withMarkup = () => ({
  [`${NAME}.prv`]: stencil()['stencil.prv'],
  [`${NAME}.pcf`]: String(stencil()['stencil.pcf']).replace('MPI_Init', MARKUP),
});

async function save(page: Page, path: string, ...choices: string[]): Promise<string> {
  await page.keyboard.press('ControlOrMeta+s');
  for (const name of choices) await page.getByRole('radio', { name }).check();
  const downloading = page.waitForEvent('download');
  await page.getByRole('dialog').getByRole('button', { name: 'Save', exact: true }).click();
  await (await downloading).saveAs(path);
  return path;
}

async function expectStory(app: App): Promise<void> {
  const { page, timeline } = app;
  await timeline.expectWindow(LATE.startNs, LATE.endNs);
  await timeline.expectDrawn('Rank 2', 49.5 * MS, 'Compute');
  await page.getByRole('button', { name: 'Play it' }).click();
  await expect(page.getByText(`At 48 ${MARKUP}`).first()).toBeVisible();
  await page.keyboard.press('PageDown');
  await timeline.expectWindow(50 * MS, 51 * MS);
  await page.keyboard.press('Escape');
  await app.expectView({ notes: TOLD.notes, step: undefined, window: { startNs: 50 * MS, endNs: 51 * MS } });
}

test('an HTML file runs from disk with no network, plays its story, and saves a part of itself', async ({
  app,
  page,
  context,
  host,
  onDisk,
  allowed,
}, { outputDir }) => {
  await app.openEmpty(`${host.url}#${writeFragment({ ...DEFAULT_VIEW, ...TOLD, of: `${NAME}.prv` })}`);
  await app.choose(onDisk(withMarkup()));
  await app.settle();
  const whole = await save(page, `${outputDir}/whole.html`, 'HTML file', 'The whole run');

  allowed.origins = [];
  await context.setOffline(true);
  await page.goto(pathToFileURL(whole).href);
  await app.expectTrace('4 ranks · 70.0 ms');
  await expect(page).toHaveTitle(`${NAME}.prv · Strobe`);
  await expect(app.panel.getByRole('rowheader', { name: MARKUP })).toBeVisible();
  const part = await save(page, `${outputDir}/part.html`, 'HTML file', 'What is in view');
  await expectStory(app);
  await page.reload();
  await app.timeline.expectWindow(50 * MS, 51 * MS);
  await app.button('Strobe').click();
  await app.button('Open this file’s own trace').click();
  await app.timeline.expectWindow(LATE.startNs, LATE.endNs);

  await page.goto(pathToFileURL(part).href);
  await app.expectTrace('Excerpt');
  await expectStory(app);
});

test('a story goes from the page to .strobe, and through strobe export to HTML', async ({ app, page, onDisk }, {
  outputDir,
}) => {
  await app.open(stencil(), TOLD);
  const file = await save(page, `${outputDir}/talk.strobe`, 'What is in view');
  await app.openEmpty();
  await app.choose([file]);
  await expectStory(app);

  const [command, html] = [fileURLToPath(new URL('../dist-cli/strobe.js', import.meta.url)), `${outputDir}/talk.html`];
  execFileSync(process.execPath, [command, 'export', file, '-o', html]);
  await page.goto(pathToFileURL(html).href);
  await expectStory(app);

  const text = readFileSync(html, 'utf8');
  const [cutShort] = onDisk({ 'short.html': text.slice(0, text.lastIndexOf('</noscript>')) });
  await page.goto(pathToFileURL(cutShort).href);
  await expect(app.error).toContainText('cut short');
  const [inScript] = onDisk({ 'half.html': text.slice(0, text.length / 2) });
  await page.goto(pathToFileURL(inScript).href);
  expect(await page.evaluate(() => getComputedStyle(document.documentElement, '::before').content)).toMatch(
    'cut short',
  );
});
