import { fixturePath } from '../src/testing/fixtures';
import { ENGINE, expect, test } from './support/test';
import { pingPong } from './support/traces';

test('what is not a whole trace gets a message that says what to give', ENGINE, async ({ app, onDisk }) => {
  await app.openEmpty();
  await app.choose([fixturePath('otf2/waits/traces.otf2')]);
  await expect(app.error).toContainText(/only the anchor.*traces\.def and the folder traces\//);
  await app.expectState('error');
  await app.choose([fixturePath('paraver/ping-pong.pcf')]);
  await expect(app.error).toContainText('together with ping-pong.prv');
  await app.choose(onDisk({ 'job.log': 'Job 17 ended\n' }));
  await expect(app.error).toContainText('job.log is not a trace');
  await app.button('Dismiss').click();
  await app.expectState('empty');
});

test('a failed input leaves the open trace as it was', ENGINE, async ({ app, onDisk }) => {
  await app.open(pingPong());
  await app.choose(onDisk({ 'job.log': 'Job 17 ended\n' }));
  await expect(app.error).toContainText('job.log is not a trace');
  await app.button('Dismiss').click();
  await app.showTab('Profile');
  await app.expectRow('MPI_Recv', ['2', '1.10 µs']);
});

test('an address that is not found is named, with the answer', ENGINE, async ({ app, page, host, allowed }) => {
  allowed.consoleErrors.push(/404/);
  await page.goto(`${host.url}?trace=missing.prv`);
  await app.expectState('error');
  await expect(app.error).toContainText(/missing\.prv.*404/);
});

test('a list of files at no address is named', async ({ app, page, host }) => {
  await page.goto(`${host.url}?files=http://`);
  await expect(app.error).toContainText('http:// is not an address');
});

test('a damaged trace opens, with a notice of what was dropped and where', ENGINE, async ({ app }) => {
  const lines = pingPong()['ping-pong.prv'].trimEnd().split('\n');
  await app.open({ 'damaged.prv': `${lines.toSpliced(4, 0, '1:x:garbage').slice(0, -1).join('\n')}\n` });
  await expect(app.notice).toContainText(/skipped.*damaged\.prv, line 5/);
  await expect(app.notice).toContainText('never left');
  await app.timeline.expectDrawn('Rank 0', 250, 'Compute');
  await app.button('Dismiss').click();
  await expect(app.notice).toHaveCount(0);
});

test('markup in names stays text', async ({ app, page }) => {
  const [lane, call] = ['<img src=x onerror=alert(1)>', '<b>MPI_Recv</b>&amp;'];
  const files = pingPong('markup');
  files['markup.row'] = files['markup.row'].replace('right side', lane);
  files['markup.pcf'] = files['markup.pcf'].replace('MPI_Recv', call);
  await app.open(files, { tab: 'profile' });
  await app.expectRow(call, ['2']);
  await page.mouse.move(...(await app.timeline.point(lane, 250)));
  await expect(app.tooltip).toContainText(call);
  await expect(app.tooltip).toContainText(lane);
  await expect(page.locator('img, b')).toHaveCount(0);
  await app.timeline.click(lane, 250);
  await app.expectFacts({ Lane: lane });
  await expect(page.locator('img, b')).toHaveCount(0);
});
