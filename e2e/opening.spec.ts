import { gzipSync } from 'node:zlib';
import { tar, zip } from '../src/io/testInputs';
import { fixturePath } from '../src/testing/fixtures';
import type { App } from './support/app';
import { shareOfColour } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { MS, pingPong, stencil } from './support/traces';

const PING_PONG = ['prv', 'pcf', 'row'].map((end) => fixturePath(`paraver/ping-pong.${end}`));

async function expectPingPong(app: App) {
  await app.expectTrace('Paraver · 2 ranks · 2.00 µs · 14 spans · 2 messages');
  await expect(app.timeline.labels).toHaveText(['left side', 'right side']);
  await app.timeline.expectDrawn('left side', 250, 'Compute');
  await app.timeline.expectDrawn('right side', 250, 'Point-to-point');
}

async function expectWaits(app: App) {
  await app.expectTrace('OTF2 · 4 ranks · 3.34 s · 172 spans · 40 messages');
  await app.timeline.expectDrawn('Rank 3', 300 * MS, 'Overhead');
}

test('the sample opens in one click', ENGINE, async ({ app, page, hosting }) => {
  await app.openEmpty();
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(hosting.isolated);
  await app.button(/LAMMPS/).click();
  await app.expectTrace('OTF2 · 8 ranks · 231 ms · 34,344 spans · 10,272 messages');
  await expect(app.timeline.structure).toContainText(/100 × 1\.8\d ms/);
  await expect(app.timeline.legend.first()).toHaveText('Compute 64%');
  await expect(page.getByRole('region', { name: 'Timeline' })).toContainText(/1 in \d+/);
  const compute = await app.timeline.legendColour('Compute');
  expect(await shareOfColour(app.timeline.overview, compute)).toBeGreaterThan(0.5);
  expect(await shareOfColour(app.timeline.canvas, compute)).toBeGreaterThan(0.25);
  await page.goBack();
  await app.expectState('empty');
});

test('chosen files and a picked folder open, one after the other', ENGINE, async ({ app, page }) => {
  await app.openEmpty();
  const picker = page.waitForEvent('filechooser');
  await app.button('Choose a folder').click();
  await (await picker).setFiles(fixturePath('otf2/waits'));
  await expectWaits(app);
  await app.choose(PING_PONG);
  await expectPingPong(app);
  await expect(page).toHaveTitle(/^ping-pong\.prv/);
});

test('dropped files and folders open', ENGINE, async ({ app }) => {
  await app.openEmpty();
  await app.drop([fixturePath('otf2/waits')]);
  await expectWaits(app);
  await app.drop(PING_PONG);
  await expectPingPong(app);
  await app.drop(['traces.otf2', 'traces.def', 'traces'].map((name) => fixturePath(`otf2/waits/${name}`)));
  await expectWaits(app);
});

const PACKED = {
  '.gz': async () => {
    const { 'ping-pong.prv': records, ...names } = pingPong();
    return { 'ping-pong.prv.gz': gzipSync(records), ...names };
  },
  '.tar.gz': async () => ({ 'run.tar.gz': gzipSync(await tar(pingPong('run/ping-pong'))) }),
  '.zip': async () => ({ 'run.zip': await zip(pingPong('run/ping-pong')) }),
};

for (const [kind, pack] of Object.entries(PACKED)) {
  test(`a ${kind} file opens, and unrelated files are passed over`, ENGINE, async ({ app, onDisk }) => {
    await app.openEmpty();
    await app.choose(onDisk({ 'job.log': 'Job 17 ended\n', 'empty.prv.bak': '', ...(await pack()) }));
    await expectPingPong(app);
    await expect(app.notice).toHaveCount(0);
  });
}

test('?trace= can be repeated', ENGINE, async ({ app }) => {
  await app.open(pingPong());
  await expectPingPong(app);
});

test('an address typed into the box opens, and is kept in the link', async ({ app, page, host }) => {
  host.publish({ 'typed.zip': await zip(pingPong()) });
  await app.openEmpty();
  await page.getByLabel('Address of a trace').fill(`${host.url}traces/typed.zip`);
  await page.keyboard.press('Enter');
  await expectPingPong(app);
  await expect(page).toHaveURL(`${host.url}?trace=${host.url}traces/typed.zip`);
});

test('several runs are offered by name, and the link keeps the choice', ENGINE, async ({ app, page }) => {
  await app.open({ ...pingPong(), ...stencil() });
  const runs = app.select('Run, of 2');
  await expect(runs.getByRole('option')).toHaveText([/ping-pong\.prv/, /stencil\.prv/], { useInnerText: false });
  await runs.selectOption({ index: 1 });
  await app.expectTrace('4 ranks · 70.0 ms');
  await expect(page).toHaveURL(/run=.*stencil\.prv/);
  await page.reload();
  await app.expectTrace('4 ranks · 70.0 ms');
  await app.select('Run, of 2').selectOption({ index: 0 });
  await expectPingPong(app);
});

test('a slow input shows its progress, and Cancel leaves the page usable', ENGINE, async ({ app, page, host }) => {
  const records = Buffer.from(stencil()['stencil.prv']);
  let isHungUp = false;
  const query = host.publish({
    'half.prv': (response) => {
      response.on('close', () => {
        isHungUp = true;
      });
      response.writeHead(200, { 'Content-Length': 2 * records.length }).write(records);
    },
  });
  await page.goto(host.url + query);
  await app.expectState('loading');
  const bar = page.getByRole('progressbar', { name: 'Fetching' });
  await expect.poll(() => bar.evaluate(({ value }: HTMLProgressElement) => value)).toBeGreaterThan(0);
  expect(await bar.evaluate(({ value }: HTMLProgressElement) => value)).toBeLessThanOrEqual(0.5);
  await app.button('Cancel').click();
  await app.expectState('empty');
  await expect.poll(() => isHungUp).toBe(true);
  await app.choose(PING_PONG);
  await expectPingPong(app);
});

test('progress that is reported after the trace has opened is ignored', async ({ app, page }) => {
  // Progress and the result travel on different ports, so either can come first. Here progress is held back.
  await page.addInitScript(() => {
    const listen = MessagePort.prototype.addEventListener;
    MessagePort.prototype.addEventListener = function (type, listener) {
      listen.call(this, type, (event) => {
        if (event.data?.argumentList?.[0]?.value?.stage) addEventListener('release', () => listener(event));
        else listener(event);
      });
    };
  });
  await app.open(pingPong());
  await page.evaluate(() => dispatchEvent(new Event('release')));
  await app.expectState('ready');
});
