import { backgroundOf } from './support/pixels';
import { ENGINE, expect, test } from './support/test';
import { MS, stencil } from './support/traces';

test('the Profile by name, by call site and by rank', ENGINE, async ({ app }) => {
  await app.open(stencil(), { tab: 'profile' });
  await expect(app.panel.getByRole('rowheader')).toHaveText(['MPI_Recv', 'MPI_Allreduce', 'MPI_Init', 'MPI_Send']);
  await app.expectRow('MPI_Recv', ['240', '54.0 ms', '54.0 ms', '225 µs', '200 µs', '2.20 ms']);

  await app.button('By call site').click();
  await app.expectRow(/MPI_Allreduce.*quick_step/, ['180', '36.0 ms']);
  await app.expectRow(/MPI_Allreduce.*full_step/, ['60', '12.0 ms']);

  await app.button('By rank').click();
  await app.select('Cells').selectOption('self');
  await expect(app.panel.getByRole('columnheader')).toContainText(['Lane', 'Running', 'MPI_Recv']);
  await app.expectRow('Rank 0', ['30.0 ms', '14.0 ms']);
  await app.expectRow('Rank 2', ['32.0 ms', '12.0 ms']);
  await app.expectRow('Mean / max', ['0.95', '0.96']);
  const heat = (name: string) => backgroundOf(app.panel.getByRole('cell', { name }).first());
  expect(await heat('32.0 ms')).not.toBe(await heat('30.0 ms'));
});

test('a row leads to its spans, the longest first', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), { tab: 'profile' });
  await app.panel.getByRole('button', { name: 'MPI_Recv' }).click();
  const spans = page.getByRole('complementary', { name: 'Spans of this row' }).getByRole('listitem');
  await expect(spans).toContainText(['2.20 ms', '2.20 ms', '2.20 ms', '200 µs']);
  await spans.filter({ hasText: 'Rank 3' }).first().getByRole('button').click();
  await app.expectView({
    selection: { kind: 'span', lane: 'r3', track: 'Calls', depth: 0, startNs: 48.6 * MS, endNs: 50.8 * MS },
  });
  await app.timeline.expectWindow(48.6 * MS, 50.8 * MS, 3 * MS);
});
