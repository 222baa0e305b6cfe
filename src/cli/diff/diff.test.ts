import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runStrobe } from '../../testing/cli';
import { steppedRun } from '../../testing/steppedRun';

const cwd = mkdtempSync(join(tmpdir(), 'strobe-diff-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const FILES = {
  ...steppedRun({}, 'main/run'),
  ...steppedRun({ solveNs: () => 900_000, iterations: 20 }, 'branch/run'),
  ...steppedRun({ ranks: 2, solveNs: () => 8e6 }, 'sizes/two'),
  ...steppedRun({ ranks: 8, solveNs: () => 2e6 }, 'sizes/eight'),
  'old.txt': '0 1 100\n1 0 100\n',
  'new.txt': '0 1 300\n1 0 100\n',
};
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), text);
}

const diff = (words: string) => runStrobe(['diff', '--workers', '1', ...words.split(' ')], { cwd });

test('a slower iteration fails the guard, though the run is shorter', async () => {
  const failed = await diff('main branch --fail-above 5%');
  expect(failed.status).toBe(3);
  expect(failed.stdout).toContain('solve takes 100 µs longer');
  expect(failed.stdout).toMatch(/Failed: an iteration of branch changed by \+10%, above the limit of \+5%\.\n$/);
  const passed = await diff('main branch --fail-above 12% --json');
  expect(passed.status).toBe(0);
  expect(JSON.parse(passed.stdout)).toMatchObject({
    comparisons: [{ run: 1, time: { change: expect.closeTo(0.1, 2) }, profile: { solve: { isBeyondNoise: true } } }],
    scaling: null,
    guard: { limit: 0.12, passed: true },
  });
});

test('a folder of runs gives a scaling table', async () => {
  expect((await diff('sizes')).stdout).toMatch(/^Strong scaling\n +two\.prv +eight\.prv\n.*Speed-up +1\.00× +3\.72×/s);
});

test('totals are compared by their traffic, and cannot be guarded', async () => {
  const [{ matrix, time, findings }] = JSON.parse((await diff('old.txt new.txt --json')).stdout).comparisons;
  expect([matrix.entries, time, findings[0].id]).toEqual([[[0, 1, 0, 200]], undefined, 'traffic']);
  expect(await diff('old.txt new.txt --fail-above 5%')).toMatchObject({ status: 1, stdout: '' });
});

test('what cannot be compared is named', async () => {
  expect(await diff('main')).toMatchObject({ status: 1, stderr: expect.stringContaining('That is one run') });
  expect(await diff('main --after loop:3')).toMatchObject({ status: 1, stderr: expect.stringContaining('no loop 3') });
  expect(await diff('main branch --fail-above 0.05')).toMatchObject({ status: 2 });
});
