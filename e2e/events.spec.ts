import type { App } from './support/app';
import { ENGINE, expect, test } from './support/test';
import { MS, stencil, US } from './support/traces';

const line = (task: string, cpu: number, us: number, text: string) =>
  `${task} [00${cpu}] .... ${(100 + us / 1e6).toFixed(6)}: ${text}`;

const change = (from: string, fromTid: number, to: string, toTid: number) =>
  `sched_switch: prev_comm=${from} prev_pid=${fromTid} prev_prio=120 prev_state=S ==> next_comm=${to} next_pid=${toTid} next_prio=120`;

/** Each millisecond, the reader on CPU 0 sleeps in a read from 200 to 500 µs, until the writer on CPU 1 wakes it. */
function pipe(rounds: number) {
  const lines = Array.from({ length: rounds }, (_, round) => {
    const us = 1000 * round;
    return [
      line('reader-7', 0, us, `sys_read(fd: 3, buf: 7f00, count: ${(round + 1).toString(16)})`),
      line('reader-7', 0, us + 200, change('reader', 7, 'swapper/0', 0)),
      line('writer-8', 1, us + 500, 'sched_wakeup: comm=reader pid=7 prio=120 target_cpu=000'),
      line('<idle>-0', 0, us + 600, change('swapper/0', 0, 'reader', 7)),
      line('reader-7', 0, us + 800, `sys_read -> 0x${round.toString(16)}`),
    ].join('\n');
  });
  return { 'trace.txt': `# tracer: nop\n${lines.join('\n')}\n` };
}

function partsOf({ panel }: App) {
  const grid = panel.getByRole('grid', { name: 'Events' });
  return {
    grid,
    rows: grid.locator('tbody tr'),
    chosen: grid.locator('[aria-selected=true]'),
    filter: panel.getByRole('textbox', { name: 'Filter events' }),
    status: panel.getByRole('status'),
  };
}

test('the list is filtered by typing and by clicks, and says what is wrong with a filter', ENGINE, async ({ app }) => {
  await app.open(pipe(100), { tab: 'events' });
  const { rows, filter, status } = partsOf(app);
  await expect(status).toHaveText('500 events');
  await expect(rows.nth(2)).toContainText(/0\.000\s500\s000CPU 1writer 8sched_wakeup.*comm=reader/);
  await filter.fill('tid=7 ret>=0x60');
  await expect(status).toHaveText('4 of 500 events');
  await expect(rows).toHaveCount(4);
  await app.expectView({ eventFilter: 'tid=7 ret>=0x60' });
  await filter.fill('ret>');
  await expect(status).toHaveText('A value is missing after “ret>”.');
  await expect(rows).toHaveCount(4);
  await app.panel.getByRole('button', { name: /^sched_switch/ }).click();
  await expect(filter).toHaveValue('name=sched_switch');
  await expect(status).toHaveText('200 of 500 events');
  await rows.first().click();
  await app.button('Filter by next_pid=0').click();
  await expect(status).toHaveText('100 of 500 events');
  await filter.press('Escape');
  await expect(status).toHaveText('500 events');
});

test('a list taller than any element scrolls by rows, to both its ends', ENGINE, async ({ app, page }) => {
  await app.open(pipe(40_000), { tab: 'events', window: { startNs: 20_000 * MS, endNs: 20_002 * MS } });
  const { rows, chosen } = partsOf(app);
  await expect(rows.first()).toHaveAttribute('aria-rowindex', '100002');
  await rows.nth(3).hover();
  await page.mouse.wheel(0, 72);
  await expect(rows.first()).toHaveAttribute('aria-rowindex', '100005');
  await rows.nth(1).click();
  await page.keyboard.press('ArrowDown');
  await app.expectView({ selection: { kind: 'events', lane: 'cpu0', startNs: 20_001 * MS, endNs: 20_001 * MS } });
  await app.expectFacts({ Thread: 'reader 7', Time: '20.001 s', Timestamp: '120.001000000' });
  await page.keyboard.press('End');
  await expect(chosen).toHaveAttribute('aria-rowindex', '200001');
  await expect(chosen).toBeInViewport({ ratio: 0.9 });
  await app.timeline.expectWindow(39_997.8 * MS, 39_999.8 * MS, 0.1 * MS);
  await page.keyboard.press('Home');
  await expect(chosen).toHaveAttribute('aria-rowindex', '2');
  await app.panel.locator('.event-scroller').evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await expect(rows.last()).toHaveAttribute('aria-rowindex', '200001');
});

test('a link opens the list on its event, also if the list does not follow the timeline', async ({ app }) => {
  const selection = { kind: 'events' as const, lane: 'cpu0', startNs: 70 * MS, endNs: 70 * MS };
  await app.open(pipe(100), { tab: 'events', followEvents: false, selection });
  await expect(partsOf(app).chosen).toHaveAttribute('aria-rowindex', '352');
  await app.expectFacts({ Timestamp: '100.070000000' });
});

test('the list follows the timeline until it is told not to', async ({ app, page }) => {
  await app.open(pipe(100), { tab: 'events', window: { startNs: 50 * MS, endNs: 52 * MS } });
  const { rows } = partsOf(app);
  await expect(rows.first()).toContainText(/^0\.050\s000/);
  await page.keyboard.press('0');
  await expect(rows.first()).toContainText(/^0\.000\s000/);
  await app.panel.getByRole('checkbox', { name: 'Follow the timeline' }).uncheck();
  await app.open(pipe(100), { tab: 'events', followEvents: false, window: { startNs: 70 * MS, endNs: 72 * MS } });
  await expect(rows.first()).toContainText(/^0\.000\s000/);
});

test('a selected thread gives its events, and a click on one keeps that list', async ({ app }) => {
  const selection = { kind: 'range' as const, lanes: ['t8'], startNs: 10 * MS, endNs: 15 * MS };
  await app.open(pipe(100), { tab: 'events', selection, scope: { kind: 'selection' } });
  const { rows, status, chosen } = partsOf(app);
  await expect(status).toHaveText('5 events');
  await rows.nth(1).click();
  await expect(chosen).toContainText(/^0\.011\s500/);
  await expect(status).toHaveText('5 events');
  await rows.nth(1).dblclick();
  await app.timeline.expectWindow(7.9 * MS, 15.1 * MS, 0.1 * MS);
  await app.button('Within 5.00 ms of 1 lane').click();
  await expect(status).toHaveText('500 events');
  await expect(chosen).toContainText(/^0\.011\s500/);
});

test('a call shows its arguments and result, and leads to who woke it', async ({ app }) => {
  const call = {
    kind: 'span' as const,
    lane: 't7',
    track: 'System calls',
    depth: 0,
    startNs: 5 * MS,
    endNs: 5800 * US,
  };
  await app.open(pipe(10), { tab: 'selection', selection: call });
  await app.expectFacts({ fd: '0x3', ret: '5' });
  await app.button('List its events').click();
  await expect(partsOf(app).rows).toContainText(['sys_enter_read', 'sched_switch', 'sys_exit_read']);
  await app.showTab('Selection');
  await app.button('Blocked on a thread').click();
  await app.expectFacts({ Duration: '300 µs', 'Woken by': 'writer 8' });
  await app.panel.getByRole('button', { name: 'writer 8' }).click();
  await app.expectFacts({ Waker: 'writer 8', 'Woken thread': 'reader 7', 'Until it ran': '100 µs' });
  await expect(app.panel).not.toContainText(/Tag|bytes|Communicator/);
  await app.panel.locator('dt:text-is("Then") + dd button').click();
  await app.expectFacts({ 'Ran on': 'CPU 0' });
});

test('a trace of ranks lists its events too', async ({ app }) => {
  await app.open(stencil(), { tab: 'events' });
  const { grid, rows } = partsOf(app);
  await expect(grid.locator('th')).toHaveText(['Time (s)', 'Lane', 'Name', 'Fields']);
  await expect(rows.nth(1)).toContainText(/0\.011\s250\s000Rank 0Progressvalue=4/);
});
