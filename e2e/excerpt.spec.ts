import { makeLink } from '../src/engine/makeLink';
import { runToEnd } from '../src/model/task';
import { readTrace } from '../src/testing/openHere';
import { expect, test } from './support/test';
import { MS } from './support/traces';

test('an excerpt says what it is, what it lacks and what lies outside it', async ({ app, page, host }) => {
  const trace = await readTrace('public/samples/lammps-demo.tar.gz');
  const lanes = [...trace.lanes.keys()].filter((lane) => trace.lanes[lane].rank < 3);
  const [startNs, endNs] = [186.7 * MS, 191.1 * MS];
  const { payload } = runToEnd(makeLink(trace, { range: { startNs, endNs }, lanes, view: '' }));
  await page.goto(`${host.url}#v=1&data=${payload}`);
  await app.expectTrace(/Excerpt of a run: .*8 ranks · 231 ms/);
  await expect(app.notice).toContainText('Iterations 83–84 of 100: 4.40 ms of a 231 ms run. Left out: ranks 3 to 7.');
  await app.timeline.expectWindow(startNs, endNs);
  await expect(app.timeline.labels).toHaveText(['Rank 0', 'Rank 1', 'Rank 2']);
  await expect(app.timeline.structure).toContainText('100 × 1.81 ms');

  await app.showTab('Efficiency');
  await expect(app.panel).toContainText('3 ranks');
  await expect(app.panel).toContainText('compare only the ranks that were kept');
  await expect(app.panel).not.toContainText('not traced');
  await app.showTab('Placement');
  await expect(app.panel).toContainText('This needs the whole trace');

  const slow = app.findings.getByRole('listitem').filter({ hasText: 'Every 20th iteration is slow' });
  await expect(slow).toContainText('outside this excerpt');
  await slow.getByRole('button', { name: 'Show where' }).click();
  await expect.poll(async () => (await app.timeline.window()).startNs).toBeLessThan(134 * MS);
  await page.mouse.move(...(await app.timeline.point('Rank 1', 170 * MS)));
  await expect(app.tooltip).toContainText('Not in this excerpt');

  await app.showTab('Profile');
  await app.select('Scope').selectOption({ label: 'loop 100 × 1.81 ms (in part)' });
  await expect(app.panel).toContainText('the 4.40 ms that the excerpt holds of the scope’s 217 ms');
  await app.select('Scope').selectOption({ label: 'start-up (not in the excerpt)' });
  await expect(app.panel).toContainText('The scope is not in this excerpt');
  await app.panel.getByRole('button', { name: 'Show the excerpt' }).click();
  await app.timeline.expectWindow(startNs, endNs);
  await app.expectRow('Verlet::run', ['3', '13.2 ms']);

  await page.keyboard.press('n');
  await app.expectScope('iteration 85');
  await page.keyboard.press('/');
  await page.getByRole('textbox', { name: 'Search spans and events' }).fill('name=MPI_Init');
  await expect(page.getByRole('search').getByRole('status')).toHaveText('No match in this excerpt');
});
