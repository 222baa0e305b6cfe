import { readFileSync } from 'node:fs';
import type { Browser } from '@playwright/test';
import { fixturePath } from '../src/testing/fixtures';
import { skewedRunFiles } from '../src/testing/skewedRun';
import { App } from './support/app';
import { type Host, startHost } from './support/host';
import { ENGINE, expect, test } from './support/test';
import { MS, pingPong, stencil } from './support/traces';

const KEPT = readFileSync(fixturePath('links/version-1-mpi.txt'), 'utf8').trim();
const KEPT_FRAGMENT = new URL(KEPT).hash;
const NOTE = '=1+1 <b>"late"</b> & more';

const VIEW = {
  window: { startNs: 47 * MS, endNs: 52 * MS },
  hidden: ['r0'],
  pinned: ['r2'],
  tab: 'profile',
  scope: { kind: 'iteration' as const, loop: 0, iteration: 40 },
  notes: [{ text: NOTE, startNs: 48 * MS, endNs: 50 * MS, lanes: [], aligned: false }],
};

async function expectNote(app: App, text: string): Promise<void> {
  await app.button('Story and notes').click();
  await expect(app.page.getByRole('complementary')).toContainText(text);
  await app.button('Findings').click();
}

async function expectSendersView(app: App): Promise<void> {
  await app.settle();
  await app.timeline.expectWindow(47 * MS, 52 * MS);
  await expect(app.timeline.pinned).toHaveText(['Rank 2']);
  await expect(app.timeline.labels).toHaveText(['Rank 1', 'Rank 3']);
  await app.expectScope('iteration 41');
  await app.expectRow('MPI_Recv', ['4', '6.80 ms']);
  await expectNote(app, NOTE);
}

/** In a profile of its own, which has nothing of the sender's. */
async function asReceiver(browser: Browser, host: Host, link: string, use: (app: App) => Promise<void>): Promise<void> {
  const context = await browser.newContext();
  const errors: Error[] = [];
  context.on('weberror', (error) => errors.push(error.error()));
  const app = new App(await context.newPage(), host);
  await app.page.goto(link);
  await use(app);
  await context.close();
  expect(errors).toEqual([]);
}

async function setAddress(app: App, address: string): Promise<void> {
  await app.button('Set a public address').click();
  await app.page.getByLabel('Public address of Strobe').fill(address);
  await app.button('Use it').click();
}

async function linkOf({ page }: App, way: string): Promise<string> {
  await page.getByRole('radio', { name: way }).check();
  const box = page.getByRole('textbox', { name: 'Link', exact: true });
  await expect(box).toHaveValue(/#v=1&/);
  return box.inputValue();
}

test(
  'a link that carries the data opens on the same view, with no file',
  ENGINE,
  async ({ app, page, host, browser }) => {
    await app.open(stencil(), VIEW);
    await app.button('Share').click();
    const dialog = page.getByRole('dialog', { name: 'Share' });
    await expect(dialog).toContainText('would open for nobody else');
    await expect(dialog.getByRole('radio', { name: 'HTML file' })).toBeChecked();
    await expect(dialog.getByRole('radio', { name: 'Link to the trace' })).toHaveCount(0);
    await setAddress(app, host.url);
    const link = await linkOf(app, 'Link that carries the data');
    await expect(dialog).toContainText(`${link.length.toLocaleString('en')} of 8,000 characters`);
    await expect(dialog).toContainText('Nothing of this part is left out');

    await asReceiver(browser, host, link, async (receiver) => {
      await expectSendersView(receiver);
      await expect(receiver.notice).toContainText('An excerpt');
      await expect(receiver.findings).toContainText('60 iterations');
      await receiver.timeline.laneAction('Rank 1', 'Hide');
      await expect(receiver.page).toHaveURL(`${link}&hidden=r0-1`);
      await receiver.page.reload();
      await expect(receiver.timeline.labels).toHaveText(['Rank 3']);
      await receiver.page.goBack();
      await expectSendersView(receiver);
    });
  },
);

test('a link to the view alone asks for its file, and tells another from it', async ({
  app,
  host,
  browser,
  onDisk,
}) => {
  await app.open(stencil(), VIEW);
  await app.button('Share').click();
  await setAddress(app, host.url);
  await asReceiver(browser, host, await linkOf(app, 'Link to the view alone'), async (receiver) => {
    await expect(receiver.page.getByRole('heading', { name: /Drop stencil\.prv here/ })).toBeVisible();
    await receiver.choose(onDisk(pingPong('stencil')).filter((path) => !path.endsWith('.row')));
    await expect(receiver.notice).toContainText(/not the stencil\.prv that.*it has 2 ranks, and that had 4/);
    await receiver.choose(onDisk(stencil()));
    await expectSendersView(receiver);
    await expect(receiver.notice).toHaveCount(0);
  });
});

test('a sample is shared by its address, on a finding, or as data made to fit', async ({
  app,
  page,
  host,
  browser,
}) => {
  await page.goto(`${host.url}?trace=samples/lammps-demo.tar.gz`);
  const card = ({ findings }: App) => findings.getByRole('listitem').filter({ hasText: 'Every 20th iteration' });
  await card(app).getByRole('button', { name: 'Share this finding' }).click();
  await setAddress(app, host.url);
  const { startNs, endNs } = await app.timeline.window();
  await asReceiver(browser, host, await linkOf(app, 'Link to the trace'), async (receiver) => {
    await receiver.expectTrace('34,344 spans');
    await receiver.timeline.expectWindow(startNs, endNs);
    await expect(card(receiver)).toHaveAttribute('aria-current', 'true');
  });

  await linkOf(app, 'Link that carries the data');
  await app.select('Part').selectOption('all');
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/Left out: .*times finer than/);
  expect((await linkOf(app, 'Link that carries the data')).length).toBeLessThanOrEqual(8000);
  await app.select('To fit').selectOption('everything');
  await expect(dialog).toContainText(/Nothing of this part is left out.*may cut a link of this length short/);
});

test('aligned clocks and a topology travel with the data', async ({ app, host, browser }) => {
  const clock = (rank: number, ns: number) => ns + 3 * MS * rank;
  const run = skewedRunFiles({ seed: 1, ranks: 4, iterations: 40, strides: [1, -1], collectives: [], clock });
  await app.open(Object.fromEntries(run), { aligned: true, tab: 'placement', topology: '2x2' });
  await app.button('Share').click();
  await setAddress(app, host.url);
  await asReceiver(browser, host, await linkOf(app, 'Link that carries the data'), async (receiver) => {
    await receiver.expectTrace('41.7 ms');
    await expect(receiver.page.getByRole('textbox', { name: 'Topology' })).toHaveValue('2x2');
    await expect(receiver.notice).toHaveText([/An excerpt/]);
  });
});

test('a link of version 1 opens when it is pasted into any Strobe', async ({ app, page }) => {
  await app.openEmpty();
  await page.getByRole('textbox', { name: /address of a trace/i }).fill(`<${KEPT.replace(/.{72}/g, '$& ')}>`);
  await page.keyboard.press('Enter');
  await app.expectTrace('lammps-demo');
  await app.timeline.expectWindow(186747300, 191005400);
  await expect(app.timeline.pinned).toHaveText(['Rank 7']);
  await app.expectScope('iteration 83');
  await expect(app.findings).toContainText('Every 20th iteration is slow');
  await expectNote(app, 'Rank 0 waits for its neighbours’ forces');
});

test('a link that is cut short, damaged or newer says which', async ({ app, page, host }) => {
  for (const [fragment, message] of [
    [KEPT_FRAGMENT.slice(0, 2000), /cut short.*1,990 of its 3,\d+ characters/],
    [KEPT_FRAGMENT.replace('v=1', 'v=2'), /made by a newer Strobe/],
    [`${KEPT_FRAGMENT.slice(0, 500)}${KEPT_FRAGMENT.slice(501)}AA`, /damaged: its checksum/],
    ['#v=1&da', /cut short/],
  ] as const) {
    await page.goto(host.url + fragment);
    await expect(app.error).toContainText(message);
    await app.expectState('error');
  }
});

test('a link to a trace opens when it was escaped for HTML, and says so when it is cut in its query', async ({
  app,
  page,
  host,
}) => {
  await page.goto(`${host.url}?shared&amp;${host.publish(stencil()).slice(1)}#v=1&amp;hidden=r0-1`);
  await expect(app.timeline.labels).toHaveText(['Rank 2', 'Rank 3']);
  for (const query of ['?sha', '?shared&trace=']) {
    await app.openEmpty(host.url + query);
    await expect(app.notice).toContainText('cut short');
  }
});

test('a trace on a server that does not allow CORS says so, and opens once it does', async ({
  app,
  page,
  host,
  allowed,
}) => {
  const other = await startHost({ isolated: false, path: '/' });
  allowed.origins.push(new URL(other.url).origin);
  allowed.consoleErrors.push(/CORS|Failed to load resource/);
  const content = pingPong()['ping-pong.prv'];
  other.publish({
    'closed.prv': content,
    'open.prv': (response) => response.setHeader('Access-Control-Allow-Origin', '*').end(content),
  });
  try {
    await page.goto(`${host.url}?trace=${other.url}traces/closed.prv`);
    await expect(app.error).toContainText(/answers, but .*\(CORS\).*Access-Control-Allow-Origin/);
    await page.goto(`${host.url}?trace=${other.url}traces/open.prv`);
    await app.expectTrace('2 ranks');
  } finally {
    other.stop();
  }
});
