import type { Locator } from '@playwright/test';
import { type ListedEvent, recordingOf } from '../src/testing/system/eventList';
import { type FtraceOptions, ftraceText } from '../src/testing/system/writeFtrace';
import { ENGINE, expect, test } from './support/test';
import { type Files, MS, stencil } from './support/traces';

const US = 1000;
const DISK = { dev: 8 << 20, nr_sector: 8, bytes: 4096, rwbs: 4 };

/**
 * 100 ms. `hog` has CPU 1 throughout. On CPU 0, `reader` reads 4,096 bytes from a disk in each of ten rounds of 10 ms:
 * the request takes 1 ms, but 6 ms in the round that starts at 70 ms.
 */
function readerAndHog({ keeps = /./, ...options }: FtraceOptions & { keeps?: RegExp } = {}): Files {
  const [idle, reader, hog] = [
    { tid: 0, comm: 'swapper' },
    { tid: 10, comm: 'reader' },
    { tid: 20, comm: 'hog' },
  ];
  const events: ListedEvent[] = [];
  const add = (ns: number, cpu: number, thread: typeof idle, name: string, fields: ListedEvent['fields'] = {}) =>
    events.push({ ns, cpu, ...thread, name, fields });
  const change = (ns: number, cpu: number, from: typeof idle, to: typeof idle) =>
    add(ns, cpu, from, 'sched_switch', {
      prev_tid: from.tid,
      prev_comm: from.comm,
      prev_state: 1,
      next_tid: to.tid,
      next_comm: to.comm,
    });
  change(0, 1, idle, hog);
  change(0, 0, idle, reader);
  for (let round = 0; round < 10; round++) {
    const startNs = round * 10 * MS;
    const doneNs = startNs + (round === 7 ? 7 : 2) * MS;
    add(startNs + 900 * US, 0, reader, 'syscall_entry_read');
    add(startNs + MS, 0, reader, 'block_rq_issue', { ...DISK, sector: round });
    change(startNs + 1100 * US, 0, reader, idle);
    add(doneNs - 10 * US, 0, idle, 'irq_handler_entry', { irq: 30, name: 'nvme0q1' });
    add(doneNs, 0, idle, 'block_rq_complete', { ...DISK, sector: round });
    add(doneNs, 0, idle, 'sched_wakeup', reader);
    add(doneNs + 10 * US, 0, idle, 'irq_handler_exit', { irq: 30 });
    change(doneNs + 50 * US, 0, idle, reader);
    add(doneNs + 100 * US, 0, reader, 'syscall_exit_read', { ret: 4096 });
    add(doneNs + 200 * US, 0, reader, 'syscall_entry_write');
    add(doneNs + 220 * US, 0, reader, 'syscall_exit_write', { ret: 100 });
  }
  change(100 * MS, 1, hog, idle);
  return { 'system.txt': ftraceText(recordingOf(events.filter(({ name }) => keeps.test(name))), options) };
}

/** A place in a plot, as fractions of its width and height. */
async function at(plot: Locator, across: number, down: number) {
  const { width = 0, height = 0 } = (await plot.boundingBox()) ?? {};
  return { position: { x: across * width, y: down * height } };
}

test('CPU time and bytes by thread, for the whole trace and for a selection', ENGINE, async ({ app }) => {
  await app.open(readerAndHog(), { tab: 'system' });
  await expect(app.panel.getByRole('rowheader')).toHaveText(['hog 20', 'reader 10']);
  await app.expectRow('reader 10', ['85.5 ms', '86%', '500 µs', '14.0 ms', '11']);
  await app.button('Blocked').click();
  await expect(app.panel.getByRole('rowheader')).toHaveText(['reader 10', 'hog 20']);

  const stack = app.plot('CPU use over time');
  await stack.hover(await at(stack, 0.56, 0.8));
  await expect(app.tooltip).toContainText(/hog 20.*100% of one CPU/s);
  await stack.click(await at(stack, 0.56, 0.8));
  await app.timeline.expectWindow(56 * MS, 56 * MS, 1.5 * MS);

  await app.button('I/O').click();
  await app.expectRow('reader 10', ['41 kB', '1 kB']);
  await app.expectRow('Disk 8:0', ['41 kB', '0 B']);

  const selection = { kind: 'range' as const, startNs: 0, endNs: 20 * MS, lanes: ['cpu0'] };
  await app.open(readerAndHog(), { tab: 'system', scope: { kind: 'selection' }, selection });
  await expect(app.panel.getByRole('rowheader')).toHaveText(['reader 10']);
  await app.expectRow('reader 10', ['18.1 ms']);
});

test('a latency table leads to the slowest call, on a lane that was hidden', ENGINE, async ({ app, page }) => {
  await app.open(readerAndHog(), { tab: 'system', system: 'syscalls', hidden: ['t10'] });
  await app.expectRow('read', ['10', '17.0 ms', '1.70 ms']);
  await app.expectRow('All calls', ['20', '17.2 ms']);
  await app.button('read').press('Enter');
  await app.expectView({ latency: 'read', highlight: ['System calls', 'read'] });

  const slowest = page.getByRole('complementary', { name: 'Slowest' }).getByRole('button', { name: /\d/ });
  await expect(slowest).toHaveCount(10);
  await expect(slowest.first()).toContainText('6.20 ms');
  await slowest.first().press('Enter');
  await app.expectView({
    hidden: [],
    selection: { kind: 'span', lane: 't10', track: 'System calls', depth: 0, startNs: 70.9 * MS, endNs: 77.1 * MS },
  });
  await app.timeline.expectWindow(70.9 * MS, 77.1 * MS, 7 * MS);

  const histogram = app.plot('Histogram of the durations');
  await histogram.click(await at(histogram, 0.94, 0.9));
  await expect(slowest).toHaveCount(1);
});

test('a point of the scatter plot is its span', async ({ app }) => {
  await app.open(readerAndHog(), { tab: 'system', system: 'requests' });
  await app.expectRow('Disk 8:0 read', ['10', '15.0 ms']);
  const scatter = app.plot('Durations over time');
  await scatter.hover(await at(scatter, 0.71, 0.11));
  await expect(app.tooltip).toContainText('Disk read: 6.00 ms');
  await scatter.click(await at(scatter, 0.71, 0.11));
  await app.expectView({
    selection: { kind: 'span', lane: 'disk8:0', track: 'Disk requests', depth: 0, startNs: 71 * MS, endNs: 77 * MS },
  });

  await app.button('Interrupts').click();
  await app.expectRow(/nvme0q1/, ['10', '200 µs']);
  await app.button('Wake-ups').click();
  await app.expectRow('reader 10', ['10', '500 µs', '50.0 µs']);
});

test('only what the trace can feed is offered', async ({ app, page }) => {
  await app.open(readerAndHog({ keeps: /^sched_switch/ }), { tab: 'system', system: 'requests' });
  await expect(page.getByRole('group', { name: 'Part of the system' }).getByRole('button')).toHaveText(['CPU']);
  await app.expectRow('hog 20', ['100 ms']);
  await app.open(stencil());
  await expect(page.getByRole('tab', { name: 'System' })).toHaveCount(0);
});

test('results say when the scope has lost events', async ({ app }) => {
  const files = readerAndHog({ discards: ({ ns }) => ns > 40 * MS && ns < 50 * MS });
  await app.open(files, { tab: 'system', system: 'syscalls', scope: { kind: 'window' } });
  await expect(app.panel.getByRole('note')).toContainText('Uncertain: 11 events went missing');
  await app.open(files, {
    tab: 'system',
    system: 'syscalls',
    scope: { kind: 'window' },
    window: { startNs: 60 * MS, endNs: 100 * MS },
  });
  await app.expectRow('read', ['4']);
  await expect(app.panel.getByRole('note')).toHaveCount(0);
});
