/** Debian's `scotch_gmap` as a peer for rank placement. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Demand, evenMachine } from '../src/analysis/placement/machine';
import { hopBytes } from '../src/analysis/placement/mapping/cost';
import { inScratch } from './scratch';
import { type Command, runCommand } from './wallTime';

/** Strict balance alone, with quality, and with recursive bisection. */
const STRATEGIES = ['-cb', '-cbq', '-cbr'];
/** Keeps weights times distances within 32 bits. */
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
  return inScratch((folder) => {
    const [target, map] = ['machine.tgt', 'result.map'].map((name) => join(folder, name));
    writeFileSync(target, `tleaf ${arity.length} ${arity.map((children) => `${children} 2`).join(' ')}\n`);
    // Where cores are spare, Scotch also gets a graph that fills them with silent vertices.
    const runs = [...new Set([demand.ranks, machine.leaves.length])].flatMap((vertices) => {
      const graph = join(folder, `${vertices}.grf`);
      writeFileSync(graph, graphFile(demand, vertices));
      return STRATEGIES.flatMap((strategy) => {
        const command: Command = ['scotch_gmap', '-b0', '-Cd', strategy, graph, target, map];
        runCommand(command);
        const coreOfRank = readMap(readFileSync(map, 'utf8')).subarray(0, demand.ranks);
        if (new Set(coreOfRank).size < demand.ranks) return [];
        return { strategy, command, cost: hopBytes(machine, demand, coreOfRank) };
      });
    });
    const [best] = runs.sort((a, b) => a.cost - b.cost);
    return best && { cost: best.cost, strategy: best.strategy, seconds: time(best.command) };
  });
}

function graphFile({ source, target, bytes }: Demand, vertices: number): string {
  const lists = Array.from({ length: vertices }, () => new Map<number, number>());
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
  return `0\n${vertices} ${lists.reduce((arcs, list) => arcs + list.size, 0)}\n0 010\n${lines.join('\n')}\n`;
}

function readMap(text: string): Int32Array {
  const [count, ...pairs] = text.trim().split(/\s+/).map(Number);
  const coreOfRank = new Int32Array(count);
  for (let i = 0; i < pairs.length; i += 2) coreOfRank[pairs[i]] = pairs[i + 1];
  return coreOfRank;
}
