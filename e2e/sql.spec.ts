import { ENGINE, expect, test } from './support/test';
import { stencil } from './support/traces';

test('a query reads the scope, leads to the timeline and becomes a lane', ENGINE, async ({ app, page }) => {
  await app.open(stencil(), { tab: 'sql' });
  const editor = app.panel.getByRole('textbox', { name: 'Query' });
  const rows = app.panel.locator('tbody tr');
  const run = async (sql) => {
    await editor.fill(sql);
    await editor.press('Control+Enter');
    await app.settle();
  };

  const sql = `-- Third\nSELECT '<b>=1</b>' AS name, rank, min(start_ns) AS start_ns, max(end_ns) AS end_ns FROM spans WHERE iteration = 3 AND rank = 1 GROUP BY ALL`;
  await run(sql);
  await expect(rows).toHaveCount(1);
  await expect(rows).toContainText('<b>=1</b>');
  await app.button('Add as lane').click();
  await expect(page.getByRole('img', { name: 'Third: 1 row' })).toBeVisible();
  await app.expectView({ sql, sqlLanes: [sql] });
  await rows.click();
  await app.expectView({ top: 'r1' });

  await app.select('Scope').selectOption({ label: 'selection, 1 lane' });
  await run('SELECT DISTINCT rank FROM spans');
  await expect(rows).toHaveText(['1']);

  await run('SELECT nothing FROM spans');
  await expect(app.error).toContainText('"nothing" not found');

  await editor.fill('SELECT sum(a.range * b.range) FROM range(1000000) a, range(1000000) b');
  await app.button('Run').click();
  await expect(app.panel.getByRole('status')).toHaveText('Running…');
  await app.button('Stop').click();
  await expect(app.error).toHaveText('The query was stopped.');
});

test("a link's queries wait for the user, and none reaches the network", async ({ app, page, context, host }) => {
  const asked = [];
  context.on('request', (request) => asked.push(request.url()));
  await app.open(stencil(), { tab: 'sql', sql: 'SELECT 42', sqlLanes: ['SELECT * FROM iterations'] });
  const editor = app.panel.getByRole('textbox', { name: 'Query' });
  await expect(editor).toHaveValue('SELECT 42');
  expect(asked.filter((url) => /duckdb|sqlWorker/.test(url))).toEqual([]);
  await app.button('Run this query').click();
  await expect(page.getByRole('img', { name: /^Query 1: \d+ rows/ })).toBeVisible();

  asked.length = 0;
  for (const sql of [
    `SELECT * FROM read_csv('${host.url}data.csv')`,
    `INSTALL json FROM '${host.url}extensions'; LOAD json`,
    `LOAD '${host.url}json.duckdb_extension.wasm'`,
  ]) {
    await editor.fill(sql);
    await app.button('Run').click();
    await app.settle();
    await expect(app.error).toContainText(/disabled|cannot reach/);
  }
  expect(asked).toEqual([]);
});
