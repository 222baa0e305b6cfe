/** Debian's `scotch_gmap` as a peer for rank placement. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Demand, evenMachine } from '../src/analysis/placement/machine';
import { hopBytes } from '../src/analysis/placement/mapping/cost';
import { type Command, runCommand } from './wallTime';

/** Balance, quality and recursive bisection; all exact and repeatable. */
const STRATEGIES = ['-cb', '-cbq', '-cbr'];
/** Scotch sums weights times distances in 32 bits. */
const MOST_WEIGHT = 2 ** 26;

export interface ScotchRun {
  cost: number;
  seconds: number;
  strategy: string;
}

/** The cheapest of the strategies that put one rank on a core, if any does. `time` times a command. */
export function bestOfScotch(
  arity: number[],
  demand: Demand,
  time: (command: Command) => number,
): ScotchRun | undefined {
  const machine = evenMachine(arity);
  const folder = mkdtempSync(join(tmpdir(), 'strobe-scotch-'));
  try {
    const [graph, target, map] = ['source.grf', 'machine.tgt', 'result.map'].map((name) => join(folder, name));
    writeFileSync(graph, graphFile(demand, machine.leaves.length));
    writeFileSync(target, `tleaf ${arity.length} ${arity.map((children) => `${children} 2`).join(' ')}\n`);
    const command = (strategy: string): Command => ['scotch_gmap', '-b0', '-Cd', strategy, graph, target, map];
    const [best] = STRATEGIES.flatMap((strategy) => {
      runCommand(command(strategy));
      const coreOfRank = readMap(readFileSync(map, 'utf8')).subarray(0, demand.ranks);
      return new Set(coreOfRank).size === demand.ranks
        ? [{ strategy, cost: hopBytes(machine, demand, coreOfRank) }]
        : [];
    }).sort((a, b) => a.cost - b.cost);
    return best && { ...best, seconds: time(command(best.strategy)) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Silent vertices fill the spare cores, or Scotch would spread the ranks evenly. */
function graphFile({ source, target, bytes }: Demand, cores: number): string {
  const lists = Array.from({ length: cores }, () => new Map<number, number>());
  const add = (from: number, to: number, amount: number) => lists[from].set(to, (lists[from].get(to) ?? 0) + amount);
  const unit = Math.max(1, (2 * bytes.reduce((sum, amount) => sum + amount, 0)) / MOST_WEIGHT);
  bytes.forEach((amount, i) => {
    if (source[i] === target[i]) return;
    add(source[i], target[i], amount);
    add(target[i], source[i], amount);
  });
  const lines = lists.map((list) =>
    [list.size, ...[...list].map(([to, amount]) => `${Math.max(1, Math.round(amount / unit))} ${to}`)].join(' '),
  );
  return `0\n${cores} ${lists.reduce((arcs, list) => arcs + list.size, 0)}\n0 010\n${lines.join('\n')}\n`;
}

function readMap(text: string): Int32Array {
  const [count, ...pairs] = text.trim().split(/\s+/).map(Number);
  const coreOfRank = new Int32Array(count);
  for (let i = 0; i < pairs.length; i += 2) coreOfRank[pairs[i]] = pairs[i + 1];
  return coreOfRank;
}
