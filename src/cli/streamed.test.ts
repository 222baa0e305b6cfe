import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { runStrobe } from '../testing/cli';

const TRACE = fileURLToPath(new URL('../../public/samples/lammps-demo.tar.gz', import.meta.url));
const SMALL = ['--memory', '1MB'];

const folder = mkdtempSync(join(tmpdir(), 'strobe-streamed-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function strobe(command: string, ...args: string[]) {
  const { status, stdout, stderr } = await runStrobe([command, TRACE, '--workers', '1', '--json', ...args]);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

test('a streamed report says which keys are of the whole run, which of a window, and which are absent', async () => {
  const only = ['--only', 'summary,profile,matrix,waits,findings'];
  const [whole, part] = await Promise.all([strobe('report', ...only), strobe('report', ...only, ...SMALL)]);
  for (const key of ['summary', 'profile', 'matrix']) expect(part[key]).toEqual(whole[key]);
  expect([whole.streamed, part.findings]).toEqual([undefined, undefined]);
  expect(part.streamed).toMatchObject({ memoryBytes: 1e6, windowKeys: ['waits'] });
  expect(part.warnings[0].message).toMatch(
    /These cover only .*: waits\. These need the whole trace, and are not given: findings/,
  );
});

test('a streamed cut is the cut of a full load', async () => {
  const cut = async (name: string, ...args: string[]) => {
    await strobe('cut', '--from', '150ms', '--to', '153ms', '-o', join(folder, name), ...args);
    return readFileSync(join(folder, name), 'utf8').split('\n').slice(1);
  };
  const [whole, part] = await Promise.all([cut('whole.prv'), cut('part.prv', ...SMALL)]);
  expect(part).toEqual(whole);
});

test('a window has the traffic of a full load, with that of its collectives', async () => {
  const args = ['--only', 'traffic', '--from', '150ms', '--to', '153ms'];
  const [whole, part] = await Promise.all([strobe('report', ...args), strobe('report', ...args, ...SMALL)]);
  expect(part.traffic.kinds).toEqual(whole.traffic.kinds);
});

test('a link carries the iterations, with the loops of the whole run', async () => {
  const [{ loops }, { url, warnings }] = await Promise.all([
    strobe('report', '--only', 'loops', '--memory', '1.4MB'),
    strobe('link', '--memory', '1.4MB'),
  ]);
  expect(warnings.join()).toContain('was streamed. The link has no findings');
  const { stdout } = await runStrobe(['report', url, '--only', 'loops', '--json']);
  expect(JSON.parse(stdout).loops.map(({ iterations }) => iterations)).toEqual(loops.map((loop) => loop.iterations));
});

test("ranks are placed for the whole run's messages, or for all the traffic of its iterations", async () => {
  const place = (...args: string[]) => strobe('place', '--topology', '2x2x4', ...args);
  const [whole, surveyed, part] = await Promise.all([
    place('--kinds', 'p2p'),
    place('--kinds', 'p2p', ...SMALL),
    place(...SMALL),
  ]);
  expect(surveyed).toEqual(whole);
  expect(part.warnings[0].message).toMatch(/was streamed. The placement is for the traffic from/);
});

test('tables without iterations say nothing of how those were chosen', async () => {
  const { warnings } = await strobe('export', '-o', join(folder, 'bare.csv'), '--no-iterations', '--memory', '1.4MB');
  expect(warnings).toEqual(['The trace is past the memory budget, and was streamed.']);
});

test('tables say when their iterations cover only the start of the run', async () => {
  const { warnings } = await strobe('export', '-o', join(folder, 'start.csv'), '--memory', '700kB');
  expect(warnings.join()).toContain('Loops were looked for only in the start of the run');
});

test('the tables of the whole run are written in turns, with the rows of a full load', async () => {
  const lines = async (name: string, ...args: string[]) => {
    await strobe('export', '-o', join(folder, name), ...args);
    return ['spans', 'receives'].map((table) =>
      readFileSync(join(folder, name, `${table}.csv`), 'utf8')
        .split('\n')
        .sort()
        .join('\n'),
    );
  };
  const [whole, turns] = await Promise.all([lines('whole.csv'), lines('turns.csv', '--memory', '1.4MB')]);
  expect(turns.map((text, table) => text === whole[table])).toEqual([true, true]);
});

test('a window is exported as a full load exports it', async () => {
  const spans = async (name, ...args) => {
    await strobe('export', '-o', join(folder, name), '--from', '150ms', '--to', '153ms', ...args);
    const { traceEvents } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    return traceEvents.filter(({ ph }) => ph === 'X');
  };
  const [whole, part] = await Promise.all([spans('whole.json'), spans('part.json', ...SMALL)]);
  expect(whole.length).toBeGreaterThan(0);
  expect(part).toEqual(whole);
});

test("the iterations are exported with the whole run's loops", async () => {
  const file = join(folder, 'iterations.strobe');
  const { warnings, startNs, endNs } = await strobe('export', '-o', file, '--representative', '--memory', '1.4MB');
  expect(warnings.join()).toContain('was streamed. The file has no findings');
  const { excerpt, loops } = JSON.parse((await runStrobe(['report', file, '--only', 'loops', '--json'])).stdout);
  expect(excerpt).toMatchObject({ startNs, endNs });
  expect(loops[0].endNs - loops[0].startNs).toBeGreaterThan(endNs - startNs);
});

test('under a launcher, a share past the budget is refused at once', async () => {
  const cwd = mkdtempSync(join(folder, 'job-'));
  const trace = join(cwd, 'run.prv');
  await strobe('cut', '--from', '0s', '-o', trace);
  const args = ['export', trace, '-o', 'run.parquet', '--memory', '100kB'];
  const { stderr } = await runStrobe(args, { cwd, env: { PMI_RANK: '0', PMI_SIZE: '2' } });
  expect(stderr).toMatch(/Each of 2 shares of .* past the budget of 100 kB/);
  expect(readdirSync(cwd)).toEqual(['run.pcf', 'run.prv', 'run.row']);
});

test('what needs the whole trace is refused', async () => {
  await expect(strobe('report', '--align', ...SMALL)).rejects.toThrow(
    /past the budget of 1 MB. --align takes the whole trace/,
  );
  await expect(strobe('diff', ...SMALL)).rejects.toThrow(/past the budget of 1 MB. Runs are compared whole/);
  for (const name of ['a.strobe', 'a.arrow'])
    await expect(strobe('export', '-o', join(folder, name), ...SMALL)).rejects.toThrow(/Choose a part with/);
  await expect(strobe('report', '--from', '0s', ...SMALL)).rejects.toThrow(/does not fit the memory budget of 1 MB/);
});
