/** Drives the built command, so `npm run build` comes first. */
import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist-cli/strobe.js', import.meta.url));

export interface Outcome {
  /** The exit code, or the signal that ended it. */
  status: unknown;
  stdout: string;
  stderr: string;
}

interface Setting {
  cwd?: string;
  /** Besides this process's own. */
  env?: Record<string, string>;
}

export const runProgram = (program: string, args: string[], { cwd, env }: Setting = {}): Promise<Outcome> =>
  new Promise((resolve) => {
    execFile(program, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });

export const runStrobe = (args: string[], setting?: Setting): Promise<Outcome> =>
  runProgram(process.execPath, [CLI, ...args], setting);

/** A new folder in `root`, and ways to run the command there. */
export function emptyFolder(root: string) {
  const cwd = mkdtempSync(join(root, 'case-'));
  const strobe = (...args: string[]) => runStrobe(args, { cwd });
  const json = async (...args: string[]): Promise<unknown> => JSON.parse((await strobe(...args, '--json')).stdout);
  const after = (setUp: string, ...args: string[]) =>
    runProgram('sh', ['-c', `${setUp}; exec "$@"`, 'sh', process.execPath, CLI, ...args], { cwd });
  return { cwd, strobe, json, after };
}
