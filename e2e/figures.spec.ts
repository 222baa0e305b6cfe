/** Plots and the timeline as SVG and PNG, tables as CSV, findings as Markdown. */
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { csvParse } from 'd3';
import { writeFragment } from '../src/share/fragment';
import { DEFAULT_VIEW } from '../src/share/view';
import { expect, test } from './support/test';
import { MS, restless, stencil } from './support/traces';

const NAME = '=<i>"a",&amp;\'';

async function saved(page: Page, start: () => Promise<void>): Promise<{ name: string; bytes: Buffer }> {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

function readSvg(page: Page, bytes: Buffer) {
  return page.evaluate((text) => {
    const root = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
    const all = [...root.querySelectorAll('*')];
    return {
      width: Number(root.getAttribute('width')),
      tags: [...new Set(all.map(({ localName }) => localName))],
      texts: [...root.querySelectorAll('text')].map(({ textContent }) => textContent),
      fills: [...new Set(all.map((element) => element.getAttribute('fill')))],
    };
  }, bytes.toString());
}

/** At a place given in the figure's own units. */
function colourAt(page: Page, png: Buffer, width: number, x: number, y: number): Promise<string> {
  return page.evaluate(
    async ({ data, width, x, y }) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));
      const context = new OffscreenCanvas(1, 1).getContext('2d');
      context.drawImage(image, -Math.round((x * image.width) / width), -Math.round((y * image.width) / width));
      return `#${[...context.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((n) => n.toString(16).padStart(2, '0')).join('')}`;
    },
    { data: png.toString('base64'), width, x, y },
  );
}

const SHAPES = [
  'title',
  'defs',
  'clipPath',
  'linearGradient',
  'stop',
  'g',
  'path',
  'rect',
  'line',
  'polyline',
  'circle',
  'text',
];
const [LIGHT_COMPUTE, LIGHT_COLLECTIVE, DARK_COMPUTE] = ['#7faceb', '#8446b8', '#5a8fd8'];

test('the timeline, a table and the findings are saved whole and light, and names stay text', async ({
  app,
  page,
  onDisk,
}) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.openEmpty();
  const files = stencil();
  await app.choose(
    onDisk({
      '=<b>run.prv': files['stencil.prv'],
      '=<b>run.pcf': String(files['stencil.pcf']).replace('MPI_Allreduce', NAME),
    }),
  );
  await app.expectTrace('4 ranks');
  await page.evaluate(
    (hash) => Object.assign(location, { hash }) && 0,
    writeFragment({ ...DEFAULT_VIEW, window: { startNs: 10 * MS, endNs: 11 * MS } }),
  );
  await app.timeline.expectDrawn('Rank 1', 10.3 * MS, 'Compute');

  const svg = await saved(page, () => app.chooseExport('Timeline as SVG'));
  const { width, tags, texts, fills } = await readSvg(page, svg.bytes);
  expect(svg.name).toMatch(/run\.timeline\.svg$/);
  expect(SHAPES).toEqual(expect.arrayContaining(tags));
  expect(texts).toEqual(expect.arrayContaining([NAME, 'Rank 3', 'iteration 3', '10.5 ms', 'Compute', 'Whole run']));
  expect(texts).not.toContain('Lanes');
  expect(fills).toContain(LIGHT_COMPUTE);
  expect(fills).not.toContain(DARK_COMPUTE);

  const png = await saved(page, () => app.chooseExport('Timeline as PNG'));
  expect(png.bytes.readUInt32BE(16)).toBe(Math.round(3.125 * width));
  const { y: top } = await page.getByRole('region', { name: 'Timeline' }).boundingBox();
  for (const [ns, colour] of [
    [10.4 * MS, LIGHT_COMPUTE],
    [10.99 * MS, LIGHT_COLLECTIVE],
  ] as const) {
    const [x, y] = await app.timeline.point('Rank 1', ns);
    expect(await colourAt(page, png.bytes, width, x, y - top)).toBe(colour);
  }
  expect(await colourAt(page, png.bytes, width, 2, 2)).toBe('#ffffff');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await app.timeline.expectDrawn('Rank 1', 10.3 * MS, 'Compute');

  await app.showTab('Profile');
  const csv = await saved(page, () => app.button('Save as CSV').click());
  expect(csvParse(csv.bytes.toString())).toContainEqual(
    expect.objectContaining({ Name: `'${NAME}`, Count: '240', 'Total (ns)': '48000000', 'Mean (ns)': '200000' }),
  );
  await app.panel.getByRole('rowheader', { name: NAME }).click();
  await expect(app.panel.getByRole('heading', { name: 'Longest spans' })).toBeVisible();
  const longest = await saved(page, () => app.chooseExport('Longest spans as CSV'));
  expect(csvParse(longest.bytes.toString())[0]).toMatchObject({ Name: `'${NAME}`, 'Duration (ns)': '200000' });

  const markdown = (await saved(page, () => app.chooseExport('Findings as Markdown'))).bytes.toString();
  expect(markdown).toMatch(/^# Findings for \\=\\<b\\>run/);
  expect(markdown.match(/^## /gm)).toHaveLength(await app.findings.getByRole('listitem').count());
  expect(markdown).toContain('## 60 iterations');
});

test('every plot and table of every panel can be saved', async ({ app, page }) => {
  await page.setViewportSize({ width: 1100, height: 800 });
  await app.open(stencil());
  const header = await app.header.evaluate(({ scrollWidth, offsetHeight }: HTMLElement) => [scrollWidth, offsetHeight]);
  expect(header).toEqual([1100, 46]);
  const names = [];
  for (const tab of await page.getByRole('tab').allTextContents()) {
    await app.showTab(tab);
    await expect(app.panel.locator('canvas:not(figure *), table:not(.save-table + *)')).toHaveCount(0);
    for (const button of await app.button('Save this plot').all()) {
      await button.click();
      const { name, bytes } = await saved(page, () => page.getByRole('menuitem', { name: 'Save as SVG' }).click());
      const { tags, texts } = await readSvg(page, bytes);
      expect([...SHAPES, 'image'], name).toEqual(expect.arrayContaining(tags));
      expect(texts.length, name).toBeGreaterThan(3);
      expect(bytes.toString(), name).not.toMatch(/NaN|undefined|var\(|rgba?\(\d+ /);
      names.push(name);
    }
    for (const button of await app.button('Save as CSV').all()) {
      const { name, bytes } = await saved(page, () => button.click());
      expect(csvParse(bytes.toString()).length, name).toBeGreaterThan(0);
      names.push(name);
    }
  }
  const some = [
    'duration-by-iteration.svg',
    'communication-matrix.svg',
    'scalogram.svg',
    'efficiencies.csv',
    'events.csv',
    'event-names.csv',
  ];
  expect(names).toEqual(expect.arrayContaining(some.map((name) => `stencil.${name}`)));
});

test('a dense timeline stays small, and a long table has the rows that are out of sight', async ({ app, page }) => {
  await app.open(restless(), { tab: 'profile', profileBy: 'rank', profileMeasure: 'total' });
  const { bytes } = await saved(page, () => app.chooseExport('Timeline as SVG'));
  const { tags, texts } = await readSvg(page, bytes);
  expect(tags).toContain('image');
  expect(texts).toEqual(expect.arrayContaining(['Rank 0', 'Collective']));
  expect(bytes.length).toBeLessThan(500_000);

  const rows = csvParse((await saved(page, () => app.chooseExport('Profile by rank as CSV'))).bytes.toString());
  expect(rows).toHaveLength(256);
  expect(rows[255]).toMatchObject({ Lane: 'Rank 255', 'MPI_Allreduce (total ns)': String(167 * 25_000) });
});
