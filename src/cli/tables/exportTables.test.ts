import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from 'vitest';
import { emptyFolder, runStrobe } from '../../testing/cli';
import { rowsOfArrow, rowsOfCsv, rowsOfDataSet } from '../../testing/exportedTables';
import { fixturePath } from '../../testing/fixtures';

const PROGRAM = fileURLToPath(new URL('../../../public/samples/halo3d.c', import.meta.url));
const LOOPING = fixturePath('otf2/waits');

const root = mkdtempSync(join(tmpdir(), 'strobe-tables-'));
afterAll(() => rmSync(root, { recursive: true }));

describe.concurrent('tables', () => {
  test('agree with the report, and have its iterations', async () => {
    const { cwd, json } = emptyFolder(root);
    const { summary, loops } = await json('report', LOOPING, '--only', 'summary,loops');
    const { files, originNs } = await json('export', LOOPING, '-o', 'a.parquet');
    expect(originNs).toBe(summary.originNs);
    for (const { path, bytes } of files) expect(statSync(join(cwd, path)).size).toBe(bytes);
    const [spans, messages, iterations] = await Promise.all(
      ['spans', 'messages', 'iterations'].map((table) => rowsOfDataSet(join(cwd, 'a.parquet'), table)),
    );
    expect([spans.length, messages.length]).toEqual([summary.spans, summary.messages]);
    expect(iterations).toHaveLength(loops.reduce((sum, loop) => sum + loop.iterations, 0));
    expect(spans.some(({ iteration }) => iteration === 2)).toBe(true);
  });

  test('replace an earlier export, but no other folder and no input', async () => {
    const { cwd, strobe, json } = emptyFolder(root);
    const spans = () => rowsOfCsv(readFileSync(join(cwd, 'a.csv/spans.csv')));
    await json('export', LOOPING, '-o', 'a.csv');
    const whole = spans().length;
    const { startNs, endNs } = await json('export', LOOPING, '-o', 'a.csv', '--representative');
    expect(spans().length).toBeLessThan(whole);
    expect(spans().every((span) => Number(span.start_ns) < endNs && Number(span.end_ns) >= startNs)).toBe(true);

    writeFileSync(join(cwd, 'a.csv/notes.txt'), 'mine');
    expect((await strobe('export', LOOPING, '-o', 'a.csv')).stderr).toContain('it holds notes.txt');
    mkdirSync(join(cwd, 'b.csv'));
    cpSync(fixturePath('paraver/ping-pong.prv'), join(cwd, 'b.csv/spans.csv'));
    expect((await strobe('export', 'b.csv/spans.csv', '-o', 'b.csv')).stderr).toContain('holds some of the input');
    expect(readdirSync(cwd)).toEqual(['a.csv', 'b.csv']);
  });

  test('can be predicted', async () => {
    const { cwd, json } = emptyFolder(root);
    const { summary } = await json('predict', PROGRAM, '-n', '2', '-o', 'a.arrow');
    expect(rowsOfArrow(readFileSync(join(cwd, 'a.arrow/messages.arrow')))).toHaveLength(summary.messages);
  });

  test('under a launcher, what needs one process is refused unless --alone', async () => {
    const { cwd } = emptyFolder(root);
    const launched = (...args) =>
      runStrobe(['export', LOOPING, '-o', ...args], { cwd, env: { PMI_RANK: '1', PMI_SIZE: '2' } });
    expect((await launched('a.csv')).stderr).toContain('Only .parquet');
    expect((await launched('a.parquet', '--align')).stderr).toContain('--align needs the whole trace');
    expect((await launched('a.csv', '--alone')).status).toBe(0);
  });
});

describe.concurrent('a write that fails', () => {
  test.each([
    ['export', LOOPING, 'a.strobe'],
    ['export', LOOPING, 'a.json'],
    ['export', LOOPING, 'a.parquet'],
    ['cut', LOOPING, 'a.prv'],
    ['place', LOOPING, 'a.txt', '--topology', 'package:2 core:8'],
    ['predict', PROGRAM, 'a.csv', '-n', '2'],
  ])('leaves what was there, and nothing else: %s %#', async (command, input, output, ...rest) => {
    const { cwd, after } = emptyFolder(root);
    const isFolder = /parquet|csv/.test(output);
    if (isFolder) mkdirSync(join(cwd, output));
    const earlier = join(cwd, output, isFolder ? 'spans.csv' : '');
    writeFileSync(earlier, 'earlier');
    const { status, stderr } = await after('ulimit -f 0', command, input, '-o', output, ...rest);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^strobe: Cannot write a\..*: file too large\.\n$/)]);
    expect([readdirSync(cwd), readFileSync(earlier, 'utf8')]).toEqual([[output], 'earlier']);
  });

  test("never takes the place of a program's standard input", async () => {
    const { cwd, strobe } = emptyFolder(root);
    writeFileSync(join(cwd, 'in.json'), '{}');
    const { stderr } = await strobe('predict', PROGRAM, '-n', '2', '--input', 'in.json', '-o', 'in.json');
    expect(stderr).toContain('in.json is an input');
  });
});
