import { describe, expect, test } from 'vitest';
import { CLI, runProgram, runStrobe } from '../testing/cli';
import { fixturePath } from '../testing/fixtures';

const PING_PONG = 'paraver/ping-pong.prv';

const strobe = (...args) => runStrobe(args, { cwd: fixturePath('') });

async function json(...args) {
  const { status, stdout, stderr } = await strobe('report', '--json', ...args);
  expect([status, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

describe.concurrent('strobe', () => {
  test.each([
    ['process.exit(3)', 'A worker stopped: it ended with code 3.'],
    ['new ArrayBuffer(2 ** 50)', 'There is not enough memory for this.'],
  ])('a worker that meets %s fails the command in one line', async (end, words) => {
    const preload = `import { isMainThread } from 'node:worker_threads'; if (!isMainThread) ${end}`;
    const args = ['--import', `data:text/javascript,${encodeURIComponent(preload)}`, CLI, 'report', PING_PONG];
    const { status, stderr } = await runProgram(process.execPath, args, { cwd: fixturePath('') });
    expect([status, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(`strobe: ${words}`)]]);
  });

  test.each([
    [['--help'], /open.*report/s],
    [['report', '--help'], /--only.*--from.*--json.*Examples/s],
  ])('%j prints the usage', async (args, usage) => {
    expect(await strobe(...args)).toEqual({ status: 0, stdout: expect.stringMatching(usage), stderr: '' });
  });

  test('prints a readable report', async () => {
    const { status, stdout } = await strobe('report', PING_PONG);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Duration +2\.00 µs/);
    expect(stdout).toMatch(/MPI_Recv +2 +1\.10 µs/);
  });

  test('prints one JSON object with the keys asked for, and its warnings', async () => {
    const report = await json(PING_PONG, '--only', 'summary,matrix');
    expect(Object.keys(report)).toEqual(['summary', 'matrix', 'warnings']);
    expect(report).toMatchObject({
      summary: { format: 'paraver', durationNs: 2000, ranks: 2, messages: 2, messageBytes: 4160 },
      matrix: {
        messages: [
          [0, 1],
          [1, 0],
        ],
        bytes: [
          [0, 64],
          [4096, 0],
        ],
      },
      warnings: [],
    });
  });

  test('cuts spans and messages to --from and --to', async () => {
    expect(await json(PING_PONG, '--only', 'summary,profile', '--from', '450ns', '--to', '1.25us')).toMatchObject({
      summary: { durationNs: 800, messages: 1, messageBytes: 4096 },
      profile: { MPI_Send: { count: 2, totalNs: 100 }, MPI_Recv: { count: 2, totalNs: 500 } },
    });
  });

  test('finds the files beside an anchor, and reports the same on any number of threads', async () => {
    const [one, three] = await Promise.all(
      ['1', '3'].map((workers) => json('otf2/waits/traces.otf2', '--workers', workers)),
    );
    expect(one.profile.MPI_Barrier).toMatchObject({ count: 44, totalNs: 1223841292 });
    expect(three).toEqual(one);
  });

  test.each([
    [1, ['report', 'missing.prv', '--json'], /^strobe: missing\.prv does not exist\.\n$/],
    [1, ['report', 'README.md', '--json'], /^strobe: README\.md is not a trace\./],
    [1, ['report', PING_PONG, '--from', '1s'], /past the end of the trace, which lasts 2\.00 µs/],
    [2, ['report'], /missing required argument/],
    [2, ['frobnicate'], /unknown command/],
    [2, ['report', PING_PONG, '--only', 'sumary'], /no key "sumary"/],
    [2, ['report', PING_PONG, '--from', '5'], /needs a unit/],
    [2, ['report', PING_PONG, '--from', '2ns', '--to', '1ns'], /--from must be earlier/],
    [2, ['report', PING_PONG, '--workers', '0'], /whole number from 1/],
  ])('exits with %d for %j, with the cause and no stack', async (status, args, cause) => {
    const result = await strobe(...args);
    expect(result).toEqual({ status, stdout: '', stderr: expect.stringMatching(cause) });
    expect(result.stderr).not.toMatch(/^\s+at /m);
  });
});
