import { eventLine, headerLines, messageLine, pcfText, stateLine } from '../src/testing/paraver';
import { pointOf } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { type Files, MS } from './support/traces';

const [CALL, INSTRUCTIONS, CYCLES] = [50000001, 42000050, 42000059];
const [SEND, RECEIVE] = [1, 2];

/**
 * A token goes round four ranks ten times, in 100 ms. Each has the same instructions to do, which take 1 ms, but 3 ms on
 * rank 2; and the token takes 1 ms from each to the next.
 */
function ring(): Files {
  const lines: string[] = [];
  const freeNs = [0, 0, 0, 0];
  const call = (rank: number, value: number, startNs: number, endNs: number, counts: number[] = []) => {
    const thread = { task: rank + 1 };
    lines.push(stateLine(thread, startNs, endNs, 3));
    lines.push(eventLine(thread, startNs, [CALL, value, ...counts]), eventLine(thread, endNs, [CALL, 0]));
    freeNs[rank] = endNs;
  };
  for (let turn = 0, ns = 0; turn < 40; turn++) {
    const [rank, next] = [turn % 4, (turn + 1) % 4];
    const sendNs = ns + (rank === 2 ? 3 : 1) * MS;
    lines.push(stateLine({ task: rank + 1 }, ns, sendNs, 1));
    call(rank, SEND, sendNs, sendNs + 1000, [INSTRUCTIONS, 3 * MS, CYCLES, sendNs - ns]);
    ns = sendNs + MS;
    const times = { logicalSend: sendNs, physicalSend: sendNs, logicalReceive: freeNs[next], physicalReceive: ns };
    lines.push(messageLine({ from: { task: rank + 1 }, to: { task: next + 1 }, ...times, bytes: 8, tag: 0 }));
    call(next, RECEIVE, freeNs[next], ns);
  }
  const header = headerLines({ endNs: 100 * MS, cpusOfNodes: [4], tasks: Array(4).fill({ threads: 1, node: 1 }) });
  const pcf = pcfText({ 1: 'Running', 3: 'Waiting a message' }, [
    { types: { [CALL]: 'MPI Point-to-point' }, values: { 0: 'Outside MPI', 1: 'MPI_Send', 2: 'MPI_Recv' } },
    { types: { [INSTRUCTIONS]: 'PAPI_TOT_INS [Instr completed]', [CYCLES]: 'PAPI_TOT_CYC [Total cycles]' } },
  ]);
  return { 'ring.prv': `${[...header, ...lines].join('\n')}\n`, 'ring.pcf': pcf };
}

/** The ends of the colour ramp. */
const [LOWEST, HIGHEST] = ['rgb(68, 1, 84)', 'rgb(253, 231, 37)'];

test('the tree splits communication, and the plots lead to the timeline', ENGINE, async ({ app, page }) => {
  await app.open(ring(), { tab: 'efficiency' });
  const factors = {
    'Parallel efficiency': '15.0%',
    'Load balance': '50.0%',
    Serialisation: '50.0%',
    Transfer: '60.0%',
  };
  for (const [name, value] of Object.entries(factors)) await app.expectRow(name, [value]);

  await page.mouse.click(...(await pointOf(app.plot('Useful time by rank'), 0.6)));
  await expect(app.tooltip).toContainText('Useful: 30.0 ms (30%)');
  await app.expectView({ selection: { kind: 'range', startNs: 0, endNs: 100 * MS, lanes: ['r2'] } });
  await app.expectScope('whole trace');

  await page.mouse.click(...(await pointOf(app.plot('Efficiencies by iteration'), 0.46)));
  await app.expectScope('iteration 5');
  await expect(app.panel).toContainText('10.0 ms · 6.00 ms on an ideal network');
});

test('a brush lights bursts on the timeline, and is in the link', ENGINE, async ({ app, page }) => {
  await app.open(ring(), { tab: 'bursts', arrows: false });
  const { timeline } = app;
  const colours = async () => [
    await timeline.colourAt('Rank 1', 52.5 * MS),
    await timeline.colourAt('Rank 2', 55.5 * MS),
  ];
  await expect.poll(colours).toEqual([LOWEST, HIGHEST]);
  await app.select('Value').selectOption('IPC');
  await expect.poll(colours).toEqual([HIGHEST, LOWEST]);
  await page.mouse.move(...(await timeline.point('Rank 2', 55.5 * MS)));
  await expect(app.tooltip).toContainText('Burst IPC: 1.00');

  const histogram = app.plot('Bursts by lane');
  await timeline.drag(await pointOf(histogram, 0.3, 0.9), await pointOf(histogram, 0.002, 0.6));
  await expect(app.panel.getByRole('status')).toContainText('10 bursts lit within 2 lanes: 50% of the computation');
  await app.expectView({ bursts: true, burstMeasure: 'IPC', burstLanes: ['r2', 'r3'] });
  await page.reload();
  await app.settle();
  await expect.poll(colours).toEqual([expect.not.stringContaining(HIGHEST), LOWEST]);

  await page.keyboard.press('Escape');
  await expect.poll(colours).toEqual([HIGHEST, LOWEST]);
  await page.keyboard.press('b');
  await timeline.expectDrawn('Rank 2', 55.5 * MS, 'Compute');
});

test('bursts are chosen from the keyboard, from the toolbar and from a finding', async ({ app, page }) => {
  await app.open(ring(), { tab: 'profile' });
  await app.select('Colour').selectOption('burst duration');
  await expect(app.timeline.legend.first()).toContainText('Burst duration');

  await app.button('Light the slow bursts').click();
  await expect(app.panel.getByRole('status')).toContainText(/bursts lit within 1 lane.*IPC 1\.00 on average/);
  await app.button('Clear').click();
  await app.select('Scope').selectOption({ label: 'whole trace' });
  await app.panel.getByRole('slider', { name: 'Light bursts from' }).press('ArrowRight');
  await expect(app.panel.getByRole('status')).toContainText('30 bursts lit');
  await app.button('Show the longest').press('Enter');
  await app.timeline.expectWindow(0, 3 * MS, 1000);
  await expect(page.getByRole('tab', { name: 'Bursts' })).toHaveAttribute('aria-selected', 'true');
});
