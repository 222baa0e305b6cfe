/** Drives the built command under a cap on its memory, so `npm run build` comes first. */
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { type LimitCase, OPENED, REFUSED } from '../testing/limitCases';

const CLI = fileURLToPath(new URL('../../dist-cli/strobe.js', import.meta.url));
/** Half of what the bombs unpack to. */
const CAP_KIB = 2 * 2 ** 20;
const HANG_MS = 300_000;

async function strobe({ files, command = 'report . --json --workers 1' }: LimitCase) {
  const cwd = mkdtempSync(join(tmpdir(), 'strobe-limits-'));
  try {
    for (const [path, content] of Object.entries(files())) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    const words = ['-c', `ulimit -d ${CAP_KIB} && exec "$@"`, 'sh', process.execPath, CLI, ...command.split(' ')];
    return await new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
      execFile('sh', words, { cwd, timeout: HANG_MS, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
        resolve({ status: error ? (error.signal ?? error.code) : 0, stdout, stderr }),
      );
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

describe.skipIf(process.platform !== 'linux')('under a cap on memory', { timeout: 2 * HANG_MS }, () => {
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
