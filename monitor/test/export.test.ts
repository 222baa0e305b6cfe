/** `strobe export` under a real launcher. It is here because only these tests may need MPI. */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tableFromJSON, tableToIPC } from 'apache-arrow';
import { afterAll, expect, test } from 'vitest';
import { startDuckDB } from '../../src/testing/duckDb';
import { readDataSet, rowsOfDataSet } from '../../src/testing/exportedTables';
import { fixturePath } from '../../src/testing/fixtures';
import { CROWDED, MONITOR, mpirun, run } from './mpirun';

const STROBE = [process.execPath, `${MONITOR}../dist-cli/strobe.js`];
const EXPORT = [...STROBE, 'export'];

const root = mkdtempSync(join(tmpdir(), 'strobe-mpirun-'));
afterAll(() => rmSync(root, { recursive: true }));

test.each(['otf2/waits', 'paraver/ping-pong.prv'])(
  'three processes write the rows of %s that one does',
  async (name) => {
    const folder = mkdtempSync(join(root, 'case-'));
    run([...EXPORT, fixturePath(name), '-o', 'one.parquet'], folder);
    const { stdout } = mpirun(3, [...CROWDED, ...EXPORT, fixturePath(name), '-o', 'three.parquet', '--json'], folder);
    expect(JSON.parse(stdout).processes).toBe(3);
    expect(readdirSync(folder)).toEqual(['one.parquet', 'three.parquet']);
    expect(readdirSync(join(folder, 'three.parquet/spans')).length).toBeGreaterThan(1);
    expect(await readDataSet(join(folder, 'three.parquet'))).toEqual(await readDataSet(join(folder, 'one.parquet')));
  },
);

test("the manual's join of sends and receives gives the report's matrix", async () => {
  const [folder, trace] = [mkdtempSync(join(root, 'case-')), fixturePath('otf2/waits')];
  mpirun(3, [...CROWDED, ...EXPORT, trace, '-o', 'run.parquet'], folder);
  const duck = (await startDuckDB()).connect();
  for (const table of ['sends', 'receives'] as const) {
    const rows = await rowsOfDataSet(join(folder, 'run.parquet'), table);
    duck.insertArrowFromIPCStream(tableToIPC(tableFromJSON(rows)), { name: table });
  }
  const [, query] =
    /```sql\n([^`]*JOIN receives[^`]*)```/.exec(readFileSync(`${MONITOR}../docs/tables.md`, 'utf8')) ?? [];
  const { matrix } = JSON.parse(run([...STROBE, 'report', trace, '--only', 'matrix', '--json']).stdout);
  const pairs = matrix.messages.flatMap((row, from) =>
    row.flatMap((messages, to) => (messages > 0 ? [[from, to, messages, matrix.bytes[from][to], messages]] : [])),
  );
  const rows = duck.query(query).toArray();
  expect(pairs.length).toBeGreaterThan(0);
  expect(rows.map((row) => row.toArray().slice(0, 5).map(Number))).toEqual(pairs);
});

test('a job that is killed leaves nothing', async () => {
  const folder = mkdtempSync(join(root, 'case-'));
  // The second process waits for the first to make its draft, and then kills it outright.
  const script = `if [ $OMPI_COMM_WORLD_RANK = 0 ]; then echo $$ > ../first; exec "$@"; fi
    until [ -e .*.part/0-0 ]; do sleep 0.1; done; kill -KILL $(cat ../first); exit 1`;
  const job = [...CROWDED, 'sh', '-c', script, 'sh', ...EXPORT, fixturePath('otf2/waits'), '-o', 'run.parquet'];
  expect(() => mpirun(2, job, folder)).toThrow('mpirun failed');
  await expect.poll(() => readdirSync(folder), { timeout: 30_000 }).toEqual([]);
});

test('gzip is refused', () => {
  const folder = mkdtempSync(join(root, 'case-'));
  const job = [...CROWDED, ...EXPORT, fixturePath('otf2/eztrace.tar.gz'), '-o', 'run.parquet'];
  expect(() => mpirun(2, job, folder)).toThrow('packed with gzip');
  expect(readdirSync(folder)).toEqual([]);
});
