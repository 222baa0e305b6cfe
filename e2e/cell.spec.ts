import { type Program, simulateCell } from '../src/testing/cell/simulate';
import { ENGINE, expect, test } from './support/test';
import type { Files } from './support/traces';

const US = 1000;

const simulated = (program: Partial<Program> = {}): Files => ({ 'run.cell': simulateCell(program).listing });

/**
 * A tick is a microsecond. Context 1 has SPE 3 from 100 to 1,900. A word is written to it at 380 and read at 400; then it
 * waits 200 for a DMA and 300 for a lock. Its clock is known to 20 ticks, from the switch and the mailbox word.
 */
const BY_HAND: Files = {
  'run.cell': `#cell-listing 1
#timebase 1000000
ppe:1 0 - trace_start
kernel 64 - switch_in ctx=1 spe=3
spe:1 1000 - spe_start
ppe:1 17c 10 spe_in_mbox_write ctx=1 value=7
spe:1 ede 200 spu_read_in_mbox value=7
spe:1 e7a - mfc_get ea=0x1000 ls=0x400 size=4096 tag=5
spe:1 cea 200 mfc_read_tag_status_all mask=0x20
spe:1 a92 300 mutex_lock lock=0x80 miss=1
spe:1 90c - spe_end
kernel 76c - switch_out ctx=1 spe=3
ppe:1 7d0 - trace_end
`,
};

test('both Cell samples open from the gallery, and say that they are simulated', ENGINE, async ({ app, page }) => {
  await app.openEmpty();
  await app.button(/healthy Cell/).click();
  await app.expectTrace('Cell (simulated) · 6 SPEs · 6 contexts');
  await expect(app.findings.getByRole('listitem')).toHaveText([/iterations of/]);
  await page.goBack();
  await app.button(/starved Cell/).click();
  await app.expectTrace('Cell (simulated) · 8 SPEs · 8 contexts');
  await expect(app.findings).toContainText('SPEs wait for the PPE at their mailboxes');
});

test('each kind of time has its colour, on either side of the SPEs', async ({ app, page }) => {
  const { timeline } = app;
  const expectLane = async (lane: string) => {
    await timeline.expectDrawn(lane, 220 * US, 'Mailbox');
    await timeline.expectDrawn(lane, 690 * US, 'Compute');
    await timeline.expectDrawn(lane, 890 * US, 'DMA wait');
    await timeline.expectDrawn(lane, 1480 * US, 'Lock');
    await timeline.expectDrawn('DMA tag 5', 690 * US, 'DMA pending');
  };
  await app.open(BY_HAND);
  await expect(app.header).not.toContainText('simulated');
  await expectLane('Context 1');
  await timeline.click('Context 1', 1400 * US);
  await app.expectFacts({ Lane: 'Context 1', Category: 'Lock' });

  await page.keyboard.press('x');
  await app.expectView({ spes: 'physical' });
  await app.expectFacts({ Lane: 'SPE 3', Category: 'Lock' });
  await expect(timeline.row('Context 1')).toHaveCount(0);
  await page.reload();
  await app.settle();
  await expectLane('SPE 3');
});

test('tooltips give a run’s clock, a DMA command and a mailbox word', async ({ app, page }) => {
  await app.open(BY_HAND, { spes: 'physical' });
  const point = async (lane: string, ns: number) => page.mouse.move(...(await app.timeline.point(lane, ns)));
  await point('SPE 3', 1000 * US);
  await expect(app.tooltip).toContainText(/Run 0 of Context 1, on SPE 3.*known to ±10\.0.µs/s);
  await point('DMA tag 5', 690 * US);
  await expect(app.tooltip).toContainText('mfc_get: ea=0x1000 ls=0x400 size=4096 tag=5');
  await point('SPE 3', 400 * US);
  await expect(app.tooltip).toContainText(/PPE thread 1 → SPE 3.*inbound mailbox/s);
});

test('the Cell tab follows the scope, and leads to the timeline', async ({ app, page }) => {
  await app.open(BY_HAND, { spes: 'physical' });
  await app.expectRow('SPE 3', ['', '55%', '10%', '10%', '15%', '10%']);
  await app.button('Waits').click();
  await app.button('0x80').click();
  await app.expectView({ selection: { kind: 'range', startNs: 1200 * US, endNs: 1500 * US, lanes: ['spe3'] } });
  await app.button('Runs').click();
  await app.expectRow('Context 1, run 0', ['3', '100 µs', '1.80 ms', '100 to 120']);
  await app.button('DMA').click();
  await app.panel.getByRole('button', { name: 'Commands', exact: true }).click();
  await app.expectView({
    spes: 'contexts',
    selection: { kind: 'events', lane: 'ctx1', startNs: 500 * US, endNs: 500 * US },
  });

  await page.keyboard.press('0');
  await app.timeline.expectWindow(0, 2000 * US);
  await app.timeline.drag(
    await app.timeline.point('Context 1', 1000 * US),
    await app.timeline.point('Context 1', 1700 * US),
  );
  await expect(app.panel).toContainText('No SPE issued a DMA command in the scope');
});

test('a finding shows the side and the part that hold its evidence', async ({ app }) => {
  await app.open(simulated({ skew: 2, size: 64 }));
  await app.button('Show the busiest and the idlest').click();
  await app.expectView({ spes: 'physical', tab: 'cell', cell: 'time', subLanes: false });
  await expect(app.timeline.row('SPE 1')).toBeVisible();
  await app.button('Show such a command').click();
  await app.expectView({ spes: 'contexts', cell: 'dma', subLanes: true });
  await app.expectRow('Commands under 128 bytes', ['80', '100%']);
});

test('a narrow window shows the whole legend', async ({ app, page }) => {
  await page.setViewportSize({ width: 1100, height: 800 });
  await app.open(BY_HAND);
  const legend = page.getByRole('list', { name: 'Legend' });
  await expect(legend).toContainText('Lock');
  await expect(legend.getByRole('listitem').last()).toBeInViewport({ ratio: 1 });
});
