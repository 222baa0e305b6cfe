/** `strobe export` under a real launcher. It is here because only these tests may need MPI. */
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readDataSet } from '../../src/testing/exportedTables';
import { fixturePath } from '../../src/testing/fixtures';
import { CROWDED, MONITOR, mpirun, run } from './mpirun';

const EXPORT = [process.execPath, `${MONITOR}../dist-cli/strobe.js`, 'export'];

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

test('gzip is refused', () => {
  const folder = mkdtempSync(join(root, 'case-'));
  const job = [...CROWDED, ...EXPORT, fixturePath('otf2/eztrace.tar.gz'), '-o', 'run.parquet'];
  expect(() => mpirun(2, job, folder)).toThrow('packed with gzip');
  expect(readdirSync(folder)).toEqual([]);
});
