/** A process that places one matrix once, so with nothing compiled yet, and prints a `PlacementReport` as JSON. */
import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { type Demand, evenMachine, type PlacementMethod } from '../src/analysis/placement/machine';
import { hopBytes } from '../src/analysis/placement/mapping/cost';
import { mapRanks } from '../src/analysis/placement/mapping/mapRanks';
import { runToEnd } from '../src/model/task';
import { inRankOrder } from '../src/testing/demands';

export interface PlacementProblem {
  arity: number[];
  demand: Demand;
}

export interface PlacementReport {
  cost: number;
  seconds: number;
}

const [path, method] = process.argv.slice(3);
const { arity, demand }: PlacementProblem = deserialize(readFileSync(path));
const machine = evenMachine(arity);
const current = inRankOrder(demand.ranks);
const startMs = performance.now();
const coreOfRank = runToEnd(mapRanks(machine, demand, { method: method as PlacementMethod, current }));
const seconds = (performance.now() - startMs) / 1000;
if (new Set(coreOfRank).size !== demand.ranks) throw new Error('Two ranks share a core.');
const report: PlacementReport = { cost: hopBytes(machine, demand, coreOfRank), seconds };
process.stdout.write(JSON.stringify(report));
