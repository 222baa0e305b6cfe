/** Drives the built command under a cap on its memory, so `npm run build` comes first. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, runProgram } from '../testing/cli';
import { type LimitCase, OPENED, REFUSED } from '../testing/limitCases';

/** Half of what the bombs unpack to. */
const CAP_KIB = 2 * 2 ** 20;
/** Of processor time, as a guard against a hang. */
const HANG_SECONDS = 120;

async function strobe({ files, command = 'report . --json --workers 1' }: LimitCase) {
  const cwd = mkdtempSync(join(tmpdir(), 'strobe-limits-'));
  try {
    for (const [path, content] of Object.entries(files())) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    const capped = `ulimit -d ${CAP_KIB} && ulimit -t ${HANG_SECONDS} && exec "$@"`;
    return await runProgram('sh', ['-c', capped, 'sh', process.execPath, CLI, ...command.split(' ')], { cwd });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

describe.skipIf(process.platform !== 'linux')('under a cap on memory', { timeout: 600_000 }, () => {
  test.each(Object.entries(REFUSED))('%s is refused by name', async (_, input) => {
    const { status, stderr } = await strobe(input);
    expect(stderr).toMatch(input.says);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([1, 2]).toContain(status);
  });

  test.each(Object.entries(OPENED))('%s is opened', async (_, input) => {
    const { status, stdout, stderr } = await strobe(input);
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(input.says);
  });
});
