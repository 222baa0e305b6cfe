import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { emptyFolder } from '../testing/cli';
import { fixturePath } from '../testing/fixtures';

const LOOPING = fixturePath('otf2/waits');
const NO_LOOP = fixturePath('paraver/ping-pong.prv');

const root = mkdtempSync(join(tmpdir(), 'strobe-cut-'));
afterAll(() => rmSync(root, { recursive: true }));

describe.concurrent('strobe cut', () => {
  test('writes the representative iterations for Paraver, and says how well they stand for the loop', async () => {
    const { cwd, strobe } = emptyFolder(root);
    const { stdout } = await strobe('cut', LOOPING, '-o', 'a.b.prv');
    expect(stdout).toMatch(/^Wrote a.b.prv, a.b.pcf, a.b.row \(.*B\).*of 10 in loop 1 of 1.*Mean duration.*Compute/s);
    expect(readdirSync(cwd).sort()).toEqual(['a.b.pcf', 'a.b.prv', 'a.b.row']);
  });

  test('reports its files and its window as JSON', async () => {
    const { cwd, json } = emptyFolder(root);
    const { files, startNs, endNs, loop } = await json('cut', LOOPING, '-o', 'a.strobe');
    expect(files).toEqual([{ path: 'a.strobe', bytes: statSync(join(cwd, 'a.strobe')).size }]);
    expect(loop).toMatchObject({ number: 1, iterations: 10 });
    expect((await json('report', 'a.strobe', '--only', 'summary')).summary.durationNs).toBe(endNs - startNs);
  });

  test('converts a whole trace', async () => {
    const { strobe, json } = emptyFolder(root);
    await strobe('cut', LOOPING, '--from', '0s', '-o', 'a.strobe');
    const report = (path: string) => json('report', path, '--only', 'summary,profile,matrix');
    expect(await report('a.strobe')).toEqual(await report(LOOPING));
  });

  test.each([
    [[NO_LOOP, '-o', 'a.prv'], 1, /no periodic structure.*--from and --to/],
    [[LOOPING, '-o', 'a.prv', '--loop', '9'], 1, /no loop 9. The trace has 1 loop/],
    [[LOOPING, '-o', 'a.prv', '--from', '1h'], 1, /holds none of the trace/],
    [[LOOPING, '-o', 'missing/a.prv'], 1, /Cannot write missing.a.prv: no such file/],
    [[LOOPING, '-o', 'a.txt'], 2, /must end in .prv or .strobe/],
    [[LOOPING, '-o', 'a.prv', '--from', '2s', '--to', '1s'], 2, /earlier/],
    [[LOOPING, '-o', 'a.prv', '--from', '2s', '--loop', '1'], 2, /cannot be used with/],
  ])('refusal %# leaves the folder as it was', async (args, status, message) => {
    const { cwd, strobe } = emptyFolder(root);
    writeFileSync(join(cwd, 'a.prv'), 'earlier');
    expect(await strobe('cut', ...args)).toEqual({ status, stdout: '', stderr: expect.stringMatching(message) });
    expect([readdirSync(cwd), readFileSync(join(cwd, 'a.prv'), 'utf8')]).toEqual([['a.prv'], 'earlier']);
  });

  test('writes none of a set if one of its files cannot be written', async () => {
    const { cwd, strobe } = emptyFolder(root);
    mkdirSync(join(cwd, 'a.row'));
    expect((await strobe('cut', LOOPING, '-o', 'a.prv')).stderr).toContain('Cannot write a.row');
    expect(readdirSync(cwd)).toEqual(['a.row']);
  });

  test('replaces an earlier cut, but no input under any name', async () => {
    const { cwd, strobe } = emptyFolder(root);
    cpSync(fixturePath('paraver'), cwd, { recursive: true });
    symlinkSync('ping-pong.pcf', join(cwd, 'link.pcf'));
    const cutTo = (output: string) => strobe('cut', 'ping-pong.prv', '--from', '0s', '-o', output);
    for (const output of ['./ping-pong.prv', 'link.prv']) expect((await cutTo(output)).stderr).toContain('is an input');
    for (const _ of ['first', 'again']) expect((await cutTo('ping-pong.strobe')).status).toBe(0);
  });
});
