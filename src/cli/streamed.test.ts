/** Drives the built command, so `npm run build` comes first. */
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';

const CLI = fileURLToPath(new URL('../../dist-cli/strobe.js', import.meta.url));
const TRACE = fileURLToPath(new URL('../../public/samples/lammps-demo.tar.gz', import.meta.url));
const SMALL = ['--memory', '1MB'];

const folder = mkdtempSync(join(tmpdir(), 'strobe-streamed-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function strobe(command: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(process.execPath, [
    CLI,
    command,
    TRACE,
    '--workers',
    '1',
    '--json',
    ...args,
  ]);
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

test('what needs the whole trace is refused', async () => {
  await expect(strobe('report', '--align', ...SMALL)).rejects.toThrow(/--align takes the whole trace in memory/);
  await expect(strobe('report', '--from', '0s', ...SMALL)).rejects.toThrow(/does not fit the memory budget of 1 MB/);
});
