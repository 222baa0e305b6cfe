import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** Its input ends when this process does. It spares a draft that holds the earlier output, in the instant of the swap. */
const SCRIPT = `
const { existsSync, renameSync, rmSync } = require('node:fs');
const [draft, discarded, old, meeting] = process.argv.slice(1);
process.stdin.resume().on('close', () => {
  const remove = (folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  if (existsSync(draft) && !existsSync(old)) {
    renameSync(draft, discarded);
    remove(meeting);
  }
  remove(discarded);
});`;

/**
 * Starts a process that removes a draft and its meeting if this one is killed outright, as mpirun does a moment after it has asked, and
 * the kernel when memory runs out. Returns the way to dismiss it.
 */
export function startJanitor(draft: string, discarded: string, old: string, meeting: string): () => void {
  // In a session of its own, since a launcher kills a whole group.
  const janitor = spawn(process.execPath, ['--input-type=commonjs', '-e', SCRIPT, draft, discarded, old, meeting], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  // The export can do without it.
  janitor.on('error', () => {}).unref();
  (janitor.stdin as Socket | null)?.unref();
  return () => void janitor.kill();
}
