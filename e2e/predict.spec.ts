/** Source in place of a trace. */
import { pathToFileURL } from 'node:url';
import type { App } from './support/app';
import { ENGINE, expect, test } from './support/test';

const SOLVER = {
  'solver.c': `#include <mpi.h>
#include <stdlib.h>
#include "ring.h"
int main(int argc, char **argv) {
  int rank, size;
  double change, most, *u = calloc(1000, sizeof(double)); /* <img src=x onerror="throw 1"> */
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int width = argc > 1 ? atoi(argv[1]) : 2;
  u[500] = START;
  do {
    shift(u, width, rank, size);
    change = u[500] = u[500] / 2;
    MPI_Allreduce(&change, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  } while (most > 1);
  MPI_Finalize();
}
`,
  'ring.h': `#ifndef START
#define START 8
#endif
static void shift(double *u, int n, int rank, int size) {
  MPI_Sendrecv(u, n, MPI_DOUBLE, (rank + 1) % size, 7, u + 100, n, MPI_DOUBLE, (rank + size - 1) % size, 7,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
`,
};

const program = (body: string) => `#include <mpi.h>
int main(int argc, char **argv) {
  int rank, size, x = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
${body}
  MPI_Finalize();
}
`;

const lineOf = ({ page }: App, text: string) => page.getByRole('listbox').getByRole('option').filter({ hasText: text });

async function predict(app: App, fields: Record<string, string>): Promise<void> {
  const form = app.page.getByRole('form', { name: 'Run the program' });
  for (const [label, value] of Object.entries(fields)) await form.getByLabel(label).fill(value);
  await app.button('Predict').click();
}

test(
  'dropped source is run, pinned and run again, and the address keeps each run',
  ENGINE,
  async ({ app, page, onDisk }) => {
    await app.openEmpty();
    await app.choose(onDisk(SOLVER));
    await app.expectTrace(/solver\.c on 16 ranks.*logical time.* 48 messages/);
    await predict(app, { Ranks: '4', Arguments: '5', Defines: 'START=32' });
    await app.expectTrace(/on 4 ranks.* 20 messages/);
    await app.expectView({ ranks: 4, args: '5', defines: 'START=32' });

    await page.getByRole('region', { name: 'Worth pinning' }).getByRole('button', { name: 'solver.c:16' }).click();
    await expect(lineOf(app, 'MPI_Allreduce')).toHaveAttribute('data-look', 'marked');
    await page.getByRole('spinbutton', { name: 'Iterations' }).fill('12');
    await app.button('Pin').click();
    await app.expectTrace(' 48 messages');
    await expect(app.notice).toContainText('Assumes that this condition ends its loop after 12 iterations');
    await expect(lineOf(app, 'u[500] / 2')).toHaveAttribute('data-look', 'dropped');
    await expect(page.getByRole('region', { name: 'What slicing saved' })).toContainText('32 kB of arrays');
    await app.expectView({ pins: [{ file: 'solver.c', line: 16, outcome: 12 }] });

    await page.reload();
    await app.expectTrace(/on 4 ranks.* 48 messages/);
    await page.goBack();
    await app.expectTrace(/on 4 ranks.* 20 messages/);
    await expect(app.notice).toHaveCount(0);
  },
);

test('a linked line leads along its chain to its messages, and a message back to its line', async ({ app, page }) => {
  await app.open(SOLVER, { ranks: 4, args: '5', source: { file: 'solver.c', line: 10 } });
  const chain = page.getByRole('list', { name: 'Why it is kept' }).getByRole('button');
  await expect(chain.first()).toContainText('sets width');
  await chain.last().click();
  await expect(app.select('File')).toHaveValue('ring.h');
  await expect(app.panel).toContainText('12 messages, 480 B');
  await app.button('Rank 1 → Rank 2').first().click();
  await app.expectFacts({ Size: '40 bytes', Tag: '7', 'Sent at': 'ring.h:5' });
  await app.button('ring.h:5').first().click();
  await page.getByRole('listbox').press('ArrowUp');
  await app.expectView({ tab: 'source', source: { file: 'ring.h', line: 4 } });

  await app.showTab('Growth');
  await app.expectRow('64', ['192', '7.68 kB']);
  await app.panel.getByRole('button', { name: '8', exact: true }).click();
  await app.expectTrace(/on 8 ranks.* 24 messages/);
});

test('a deadlock and a mistake name their lines, and other settings can be tried', async ({ app, page, onDisk }) => {
  const stuck = program(
    '  if (size > 2 && rank > 0) MPI_Recv(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);',
  );
  await app.openEmpty();
  await app.choose(onDisk({ 'a.c': stuck }));
  await app.expectState('error');
  await expect(app.error).toContainText(/a\.c:7 Ranks 1-15 are in MPI_Recv/);
  await expect(lineOf(app, 'MPI_Recv')).toHaveAttribute('aria-selected', 'true');
  await predict(app, { Ranks: '2' });
  await app.expectTrace('a.c on 2 ranks');

  await app.choose(onDisk({ 'a.c': program(`${'  x++;\n'.repeat(5000)}  x = = 1;`) }));
  await expect(app.error).toContainText('a.c:5007');
  await expect(lineOf(app, 'x = = 1')).toBeInViewport();
  expect(await lineOf(app, 'x++').count()).toBeLessThan(100);
  await expect(page.getByLabel('Ranks')).toHaveValue('2');
});

test('a run that does not end shows its steps, is cancelled, and can then be pinned', async ({ app, page, onDisk }) => {
  await app.openEmpty();
  await app.choose(
    onDisk({
      'a.c': program('  while (x != 1)\n    x = (x + 2) % 64;\n  MPI_Bcast(&x, x, MPI_INT, 0, MPI_COMM_WORLD);'),
    }),
  );
  await expect(page.getByText(/Running the slice: .* steps/)).toBeVisible();
  await app.button('Cancel').click();
  await expect(page.getByRole('heading', { name: 'Stopped' })).toBeVisible();
  await lineOf(app, 'while').click();
  await app.button('Always false').click();
  await app.expectTrace('a.c on 16 ranks');
});

test('a data link and an HTML file keep the trace and its assumptions, and not the source', async ({
  app,
  page,
  host,
}, { outputDir }) => {
  await app.open(SOLVER, { ranks: 4, pins: [{ file: 'solver.c', line: 16, outcome: 12 }] });
  await page.keyboard.press('ControlOrMeta+s');
  for (const name of ['HTML file', 'The whole run']) await page.getByRole('radio', { name }).check();
  const downloading = page.waitForEvent('download');
  await page.getByRole('dialog').getByRole('button', { name: 'Save', exact: true }).click();
  await (await downloading).saveAs(`${outputDir}/run.html`);

  await app.button('Share').click();
  await app.button('Set a public address').click();
  await page.getByLabel('Public address of Strobe').fill(host.url);
  await app.button('Use it').click();
  await page.getByRole('radio', { name: 'Link that carries the data' }).check();
  const box = page.getByRole('textbox', { name: 'Link', exact: true });
  await expect(box).toHaveValue(/#v=1&data=/);

  for (const address of [await box.inputValue(), pathToFileURL(`${outputDir}/run.html`).href]) {
    await page.goto(address);
    await app.expectTrace(/logical time.* 48 messages/);
    await expect(app.notice.filter({ hasText: 'after 12 iterations' })).toBeVisible();
    await expect(page.getByRole('tab', { name: 'Source' })).toHaveCount(0);
  }
});
