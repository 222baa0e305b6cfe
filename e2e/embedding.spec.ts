/** The app in a frame of another origin, and in a window that another origin opens. */
import type { Page } from '@playwright/test';
import { zip } from '../src/io/testInputs';
import { traceOf } from '../src/testing/perfetto/protobuf';
import { playProgram } from '../src/testing/perfetto/trackEvents';
import { seededRandom } from '../src/testing/random';
import { App } from './support/app';
import { audit } from './support/audit';
import { startHost } from './support/host';
import { test as base, ENGINE, expect } from './support/test';
import { MS, pingPong, stencil } from './support/traces';

/** The handshake and the message are those of an "open in Perfetto" button. */
const SITE = `<!doctype html><body style="margin: 0"><script>
  const heard = [];
  let strobe;
  addEventListener('message', ({ data }) => heard.push(data));
  const bytes = async (name) => (await fetch(name)).arrayBuffer();
  function frame(src) {
    const element = Object.assign(document.createElement('iframe'), { src, width: 1100, height: 700 });
    strobe = document.body.appendChild(element).contentWindow;
  }
  async function handshake() {
    const from = heard.length;
    while (!heard.includes('PONG', from)) {
      strobe.postMessage('PING', '*');
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  async function openInPerfetto(title, more) {
    await handshake();
    strobe.postMessage({ perfetto: { buffer: await bytes('run.zip'), title, ...more } }, '*');
  }
</script>`;

function protobuf() {
  const packets = [];
  playProgram(seededRandom(1), 3, 200, { packet: (packet) => packets.push(packet) });
  return traceOf(packets);
}

const test = base.extend<{ site: string }>({
  async site({ page, allowed }, use) {
    const other = await startHost({ isolated: false, path: '/' });
    other.publish({ 'site.html': SITE, 'run.zip': await zip(stencil()), 'run.pftrace': protobuf(), ...pingPong() });
    const { origin } = new URL(other.url);
    allowed.origins.push(origin);
    allowed.consoleErrors.push(/404/);
    await page.goto(`${other.url}traces/site.html`);
    await use(origin);
    other.stop();
  },
});

const expectHeard = (page: Page, message: object) =>
  expect.poll(() => page.evaluate('heard')).toContainEqual(expect.objectContaining(message));

test('a frame asks before it takes a trace, and then follows its host', ENGINE, async ({ page, host, site }) => {
  const frame = page.frameLocator('iframe');
  const [dialog, header] = [frame.getByRole('dialog'), frame.getByRole('banner')];
  const post = (message: string) => page.evaluate(`(async () => strobe.postMessage(${message}, '*'))()`);
  const files = `await Promise.all(['prv', 'pcf', 'row'].map((end) => 'ping-pong.' + end)
    .map(async (name) => ({ name, data: await bytes(name) })))`;
  const entries = await page.evaluate('history.length');
  await page.evaluate(`frame('${host.url}?embed&theme=dark'), handshake()`);
  await expect(frame.locator('html')).toHaveAttribute('data-theme', 'dark');

  await post(`{ strobe: 'open', id: 1, files: ${files} }`);
  await expect(dialog).toContainText(`${site} sends this trace`);
  await dialog.getByRole('button', { name: 'Decline' }).click();
  await expectHeard(page, { fromStrobe: 'declined', id: 1 });
  await expect(frame.locator('#root')).toHaveAttribute('data-state', 'empty');

  await page.evaluate(`openInPerfetto('<b>Nightly', { keepApiOpen: true })`);
  await dialog.getByRole('button', { name: 'Open' }).click();
  await expect(header).toContainText('<b>Nightly');
  await expect(frame.locator('#root')).toHaveAttribute('data-state', 'ready');
  await expect(header.getByRole('button', { name: 'Share' })).toHaveCount(0);

  await post(`{ perfetto: { buffer: await bytes('run.pftrace'), title: 'Start-up', keepApiOpen: true } }`);
  await expect(header).toContainText(/Start-up.*Perfetto · .* spans/);

  await post(`{ strobe: 'open', id: 2, files: ${files}, view: 'v=1&tab=profile' }`);
  await expectHeard(page, { fromStrobe: 'opened', id: 2, ranks: 2, title: 'ping-pong.prv' });
  await post(`{ strobe: 'view', id: 3, view: 'v=1&tab=profile&window=1000,2000' }`);
  await expectHeard(page, { fromStrobe: 'view', view: 'v=1&window=1000,2000&tab=profile' });
  await post(`{ strobe: 'open', id: 4, files: [{ name: 'a', data: 'text' }] }`);
  await expectHeard(page, { fromStrobe: 'error', id: 4, message: expect.stringContaining('files.0.data') });
  expect(await page.evaluate('history.length')).toBe(entries);

  const opening = page.context().waitForEvent('page');
  await header.getByRole('button', { name: 'Open in Strobe' }).click();
  const tab = new App(await opening, host);
  await tab.expectTrace('2 ranks');
  await tab.timeline.expectWindow(1000, 2000);
});

test('an "open in Perfetto" button needs only a new address', ENGINE, async ({ page, host, site, onDisk }) => {
  const click = async () => {
    const opening = page.context().waitForEvent('page');
    await page.evaluate(`strobe = open('${host.url}#!/'), openInPerfetto('Nightly', { fileName: 'run.zip' })`);
    return new App(await opening, host);
  };
  const first = await click();
  await page.evaluate(`openInPerfetto('Posted twice')`);
  await page.evaluate(`strobe.postMessage({ perfetto: { timeStart: 0.048, timeEnd: 0.05 } }, '*')`);
  await first.page.getByRole('checkbox', { name: 'Always trust this site' }).check();
  await audit(first.page, 'An offer', 'dialog');
  await first.page.getByRole('dialog').getByRole('button', { name: 'Open' }).click();
  await first.expectTrace('4 ranks');
  await first.timeline.expectWindow(48 * MS, 50 * MS);
  await expect(first.page).toHaveTitle('Nightly · Strobe');
  await expect(first.notice).toHaveCount(0);
  await first.page.reload();
  await first.expectTrace('Nightly');

  await first.choose(onDisk(pingPong()));
  await first.expectTrace('2 ranks');
  await page.evaluate(`strobe.postMessage({ strobe: 'view', view: 'v=1&tab=profile' }, '*')`);
  await expectHeard(page, { fromStrobe: 'error', message: 'No trace of yours is open.' });
  await first.page.close();

  const second = await click();
  await second.expectTrace('Nightly');
  await second.button('Strobe').click();
  await second.button(`Stop trusting ${site}`).click();
  await second.page.close();
  await expect((await click()).page.getByRole('dialog')).toContainText(site);
});

test('Perfetto’s form of address opens a trace on its window', async ({ app, page, host }) => {
  const url = host.publish({ 'run.zip': await zip(stencil()) }).replace('?trace=', '');
  await page.goto(`${host.url}#!/?url=${url}&visStart=${48 * MS}&visEnd=${50 * MS}&mode=embedded`);
  await app.timeline.expectWindow(48 * MS, 50 * MS);
  await page.reload();
  await expect(app.button('Open in Strobe')).toBeVisible();
});
