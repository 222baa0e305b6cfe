/** Times whole processes, from start to exit. */

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { median } from '../src/analysis/iterations/robust';
import type { Result } from './measurement';

export type Command = [program: string, ...args: string[]];

export interface Peer {
  label: string;
  command: Command;
  debianPackage: string;
  /** What that package gives, if a shell starts it. */
  program?: string;
}

const RUNS = 5;
const CLI = fileURLToPath(new URL('../dist-cli/strobe.js', import.meta.url));

export const strobeCommand = (...args: string[]): Command => [process.execPath, CLI, ...args];

/** Its standard output. */
export function runCommand([program, ...args]: Command): string {
  const { status, signal, error, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${program} failed (${error?.message ?? signal ?? status}): ${stderr}`);
  return stdout;
}

/** The commands take turns, so that a busy spell slows all alike. A first round, not counted, fills the file cache. */
export function medianSeconds(commands: Command[]): number[] {
  const rounds = Array.from({ length: 1 + RUNS }, () =>
    commands.map((command) => {
      const start = performance.now();
      runCommand(command);
      return (performance.now() - start) / 1000;
    }),
  );
  return commands.map((_, i) => median(rounds.slice(1).map((round) => round[i])));
}

export const formatSeconds = (seconds: number): string => `${seconds.toFixed(2)} s`;

/** The goal is at most `mostRatio` times the peer's time. */
export function raceAgainst(what: string, strobe: Command, peer: Peer, mostRatio: number): Result {
  const goal = `≤ ${mostRatio} × peer`;
  const { program = peer.command[0] } = peer;
  if (!which.sync(program, { nothrow: true })) {
    const missing = `${program} is missing: install Debian's package ${peer.debianPackage}`;
    return { what, strobe: formatSeconds(medianSeconds([strobe])[0]), peer: missing, goal };
  }
  const [own, other] = medianSeconds([strobe, peer.command]);
  return {
    what,
    strobe: `${formatSeconds(own)} (${(own / other).toFixed(2)} ×)`,
    peer: `${peer.label}: ${formatSeconds(other)}`,
    goal,
    met: own <= mostRatio * other,
  };
}
