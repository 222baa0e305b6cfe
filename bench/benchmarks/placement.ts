/** The cost and time of rank placement, against Scotch and TreeMatch. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import which from 'which';
import { median } from '../../src/analysis/iterations/robust';
import { PLACEMENT_METHODS } from '../../src/analysis/placement/machine';
import { demandOf, type Entry } from '../../src/testing/demands';
import { PLACEMENT_CASES, type PlacementCase } from '../generators/placementCases';
import type { Measurement, Result } from '../measurement';
import type { PlacementProblem, PlacementReport } from '../placementProbe';
import { prepareProbe } from '../probe';
import { bestOfScotch } from '../scotch';
import { DATA_FOLDER } from '../traces';
import { type Command, runCommand } from '../wallTime';

const RUNS = 5;
const MOST_TIME_RATIO = 10;
/** A folder of further cases: each a folder with `matrix.txt.gz` and `expected.json`. */
const RECORDED = process.env.STROBE_PLACEMENT_CASES;

interface Case extends PlacementCase {
  /** By peer: the cost that it reached when the case was made. */
  recorded?: Record<string, number>;
}

interface Expected {
  ranks: number;
  topology: { arity: number[] };
  results: Record<'scotch' | 'treematch', { hopBytes: number }>;
}

function recordedCases(): Case[] {
  if (!RECORDED) return [];
  return readdirSync(RECORDED).flatMap((name) => {
    const matrix = join(RECORDED, name, 'matrix.txt.gz');
    if (!existsSync(matrix)) return [];
    const { ranks, topology, results }: Expected = JSON.parse(
      readFileSync(join(RECORDED, name, 'expected.json'), 'utf8'),
    );
    const entries = () => gunzipSync(readFileSync(matrix)).toString().trim().split('\n');
    return {
      name,
      arity: topology.arity,
      demand: () =>
        demandOf(
          ranks,
          entries().map((line) => line.split(' ').map(Number) as Entry),
        ),
      recorded: { 'recorded Scotch': results.scotch.hopBytes, "Open MPI's TreeMatch": results.treematch.hopBytes },
    };
  });
}

/** A run of seconds is steady enough to be taken once. */
function repeated<Run extends { seconds: number }>(run: () => Run): Run {
  const first = run();
  if (first.seconds > 2) return first;
  return { ...first, seconds: median([first, ...Array.from({ length: RUNS - 1 }, run)].map(({ seconds }) => seconds)) };
}

const timeOf = (command: Command): number =>
  repeated(() => {
    const start = performance.now();
    runCommand(command);
    return { seconds: (performance.now() - start) / 1000 };
  }).seconds;

const formatMs = (seconds: number): string => `${Math.round(seconds * 1000).toLocaleString('en')} ms`;

let probing: ReturnType<typeof prepareProbe<PlacementReport>> | undefined;

async function runOwn(problem: PlacementProblem): Promise<PlacementReport[]> {
  probing ??= prepareProbe<PlacementReport>('placementProbe');
  const probe = await probing;
  const path = join(DATA_FOLDER, 'placement.problem');
  mkdirSync(DATA_FOLDER, { recursive: true });
  writeFileSync(path, serialize(problem));
  try {
    return PLACEMENT_METHODS.map((method) => repeated(() => probe(path, method)));
  } finally {
    rmSync(path);
  }
}

async function measure({ name, arity, demand: make, recorded = {} }: Case): Promise<Result[]> {
  const demand = make();
  const [own, treeMatch] = await runOwn({ arity, demand });
  const installed = which.sync('scotch_gmap', { nothrow: true });
  const scotch = installed ? bestOfScotch(arity, demand, timeOf) : undefined;
  const relative = (cost: number): string => `${(cost / own.cost).toFixed(4)} ×`;
  const peers = [
    scotch
      ? `scotch_gmap ${scotch.strategy}: ${relative(scotch.cost)}, ${formatMs(scotch.seconds)}`
      : installed
        ? 'scotch_gmap put two ranks on a core'
        : "scotch_gmap is missing: install Debian's package scotch",
    `our TreeMatch: ${relative(treeMatch.cost)}, ${formatMs(treeMatch.seconds)}`,
    ...Object.entries(recorded).map(([peer, cost]) => `${peer}: ${relative(cost)}`),
  ];
  return [
    {
      what: `Place ${name} on ${arity.join('x')}`,
      strobe: `${own.cost.toExponential(4)} hop-bytes, ${formatMs(own.seconds)}`,
      peer: peers.join('; '),
      goal: `cost ≤ peers, time ≤ ${MOST_TIME_RATIO} × Scotch`,
      met:
        scotch &&
        own.cost <= Math.min(scotch.cost, treeMatch.cost, ...Object.values(recorded)) &&
        own.seconds <= MOST_TIME_RATIO * scotch.seconds,
    },
  ];
}

export const placement: Measurement[] = [...PLACEMENT_CASES, ...recordedCases()].map((problem) => ({
  name: `placement/${problem.name}`,
  run: () => measure(problem),
}));
