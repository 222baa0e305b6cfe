import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { runStrobe } from '../testing/cli';
import { fixturePath } from '../testing/fixtures';
import { pairedMonitorFile, ROUND_ROBIN } from '../testing/misplacedRun';

const INPUTS = {
  'matrix.txt': '0 2 100\n1 3 100\n0 1 1\n',
  monitored: pairedMonitorFile(ROUND_ROBIN),
  hosts: '\ufeffx slots=2\r\ny slots=2\r\n',
};

const root = mkdtempSync(join(tmpdir(), 'strobe-place-'));
afterAll(() => rmSync(root, { recursive: true }));

function folder() {
  const cwd = mkdtempSync(join(root, 'case-'));
  for (const [name, text] of Object.entries(INPUTS)) writeFileSync(join(cwd, name), text);
  const place = (words: string, ...more: string[]) => runStrobe(['place', ...words.split(' '), ...more], { cwd });
  return { cwd, place };
}

describe('strobe place', () => {
  test('prints the cores and their cost as JSON', async () => {
    const { coreOfRank, ...rest } = JSON.parse((await folder().place('matrix.txt --topology 2x2 --json')).stdout);
    expect(coreOfRank.toSorted()).toEqual([0, 1, 2, 3]);
    expect(coreOfRank[0] >> 1).toBe(coreOfRank[2] >> 1);
    expect(rest).toMatchObject({ hopBytes: 404, current: { hopBytes: 802 }, warnings: [] });
  });

  test("writes a rankfile for the input's own nodes, and says how to use it", async () => {
    const { cwd, place } = folder();
    const { stdout } = await place('monitored -o rankfile');
    expect(stdout).toMatch(/Between nodes +8 MB +0 B.*50% fewer hop-bytes.*mpirun -np 8 --rankfile rankfile/s);
    expect(readFileSync(join(cwd, 'rankfile'), 'utf8')).toMatch(/^(rank \d=[ab] slot=[0-3]\n){8}$/);
  });

  test('prints a file alone if it has nowhere to write it', async () => {
    const { stdout } = await folder().place('matrix.txt --topology 2x2 --format slurm --hosts hosts');
    expect(['x\ny\nx\ny\n', 'y\nx\ny\nx\n']).toContain(stdout);
  });

  test('takes counts in front of an XML file', async () => {
    const { stdout } = await folder().place('matrix.txt --topology', `2x3x${fixturePath('hwloc/uneven.xml')}`);
    expect(stdout).toContain('2 switches, 6 nodes, 12 packages, 54 cores');
  });

  test.each([
    ['matrix.txt -o out', 1, /Give a topology/],
    ['matrix.txt --topology 3 -o out', 1, /too few for 4 ranks/],
    ['matrix.txt --topology 2xnode.xml', 1, /no topology file node.xml/],
    ['matrix.txt --topology 2x2 --format slurm -o out', 1, /needs the names of the hosts/],
    ['matrix.txt --topology 2x2 --hosts hosts -o hosts', 1, /hosts is an input/],
    ['matrix.txt --topology 2x2 --from 1s', 1, /no time axis/],
    ['matrix.txt --kinds all', 2, /The kinds are/],
  ])('refuses %s, and leaves no file', async (words, status, message) => {
    const { cwd, place } = folder();
    expect(await place(words)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
    expect(readdirSync(cwd).sort()).toEqual(Object.keys(INPUTS).sort());
  });
});
