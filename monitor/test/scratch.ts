/** A folder for one test, and Strobe's view of the files that a run leaves there. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { MONITOR, run } from './mpirun';

export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'strobe-monitor-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const strobe = (args: string[], folder: string): string =>
  run([process.execPath, `${MONITOR}../dist-cli/strobe.js`, ...args], folder).stdout;

export const report = (files: string[], folder: string) => JSON.parse(strobe(['report', ...files, '--json'], folder));
