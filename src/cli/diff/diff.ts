import {
  type Comparison,
  chooseParts,
  type Engine,
  type LoopMethod,
  type OpenTrace,
  type Structure,
  shortNames,
  stretchOf,
} from '../../engine/api';
import type { Part, ScalingKind } from '../../model/part';
import { counted } from '../../model/quantities';
import { findInputs } from '../inputs';
import { openWithin } from '../openWithin';
import { printAndExit, startEngine } from '../process';
import { progressLine } from '../terminal';
import { toJson } from './json';
import type { Outcome, Verdict } from './outcome';
import { toLines } from './text';

export interface DiffOptions {
  before?: Part;
  after?: Part;
  failAbove?: number;
  scaling?: ScalingKind;
  method?: LoopMethod;
  align?: boolean;
  workers?: number;
  /** In bytes. */
  memory?: number;
  json?: boolean;
}

/** Apart from 1 and 2, so that a job can tell a slower program from a broken trace. */
const SLOWER = 3;
/** So that a slowdown of just the limit is not above it by rounding. */
const DUST = 1e-9;

const WHY_WHOLE =
  'Runs are compared whole. Save a part of each with "strobe cut" and compare those, or raise the budget with --memory.';

interface Run extends OpenTrace {
  structure: Structure;
}

async function openRuns(engine: Engine, paths: string[], options: DiffOptions, warnings: string[]): Promise<Run[]> {
  const { workers, memory, align, method } = options;
  const open = async (path: string, run?: string): Promise<Run> => {
    const read = await openWithin(engine, findInputs([path]).inputs, { run, workers, memory }, { whyWhole: WHY_WHOLE });
    const trace = align ? await engine.align(read) : read;
    warnings.push(...trace.info.diagnostics.map(({ message }) => `${trace.run}: ${message}`));
    const structure =
      trace.info.timeAxis === 'none'
        ? { loops: [], phases: [], flushes: [] }
        : await engine.analyse(trace.handle, 'structure', { scope: {}, method });
    return { ...trace, structure };
  };
  const runs: Run[] = [];
  for (const path of paths) {
    const first = await open(path);
    runs.push(first);
    if (paths.length === 1) for (const run of first.runs.slice(1)) runs.push(await open(path, run));
    else if (first.runs.length > 1)
      warnings.push(`${path} holds ${counted(first.runs.length, 'run')}, and ${first.run} was taken.`);
  }
  return runs;
}

function judge({ time }: Comparison, limit: number): Verdict {
  if (!time) throw new Error('--fail-above compares times, and a run has none that are real.');
  const slowdown = time.after / time.before - 1;
  return { slowdown, passed: slowdown <= limit + DUST };
}

async function compareRuns(engine: Engine, paths: string[], options: DiffOptions): Promise<Outcome> {
  const warnings: string[] = [];
  const runs = await openRuns(engine, paths, options, warnings);
  const [base] = runs;
  if (runs.length === 1 && !options.before && !options.after)
    throw new Error('That is one run. Give another, or two of its parts with --before and --after.');
  const withReplay = runs.some(({ info }) => info.rankCount !== base.info.rankCount);
  const measure = (run: Run, part: Part) => {
    try {
      const stretch = stretchOf(run.info, run.structure, part);
      return engine.analyse(run.handle, 'measure', { stretch, withReplay });
    } catch (error) {
      throw new Error(`${run.run}: ${(error as Error).message}`);
    }
  };
  const others = runs.length > 1 ? runs.slice(1) : runs;
  const parts = chooseParts([base, ...others], [options.before, options.after]);
  const isWhole = !options.before && !options.after && parts[0].kind === 'trace';
  if (isWhole && runs.some(({ structure }) => structure.loops.length > 0))
    warnings.push('Not every run has a loop that stands for it, so whole runs are compared.');
  progressLine.say('comparing');
  const measured = await Promise.all([base, ...others].map((run, i) => measure(run, parts[i])));
  const comparisons: Outcome['comparisons'] = [];
  for (const [i, after] of measured.slice(1).entries()) {
    const comparison = await engine.analyse(base.handle, 'comparison', { before: measured[0], after });
    const verdict = options.failAbove === undefined ? undefined : judge(comparison, options.failAbove);
    comparisons.push({ ...comparison, run: runs.indexOf(others[i]), verdict });
  }
  const names = shortNames(runs.map(({ run }) => run));
  return {
    runs: runs.map(({ run }, i) => ({ path: run, name: names[i] })),
    comparisons,
    scaling: await engine.analyse(base.handle, 'scaling', { runs: measured, kind: options.scaling }),
    limit: options.failAbove,
    warnings,
  };
}

export async function diff(paths: string[], options: DiffOptions): Promise<void> {
  const outcome = await compareRuns(startEngine(), paths, options).finally(progressLine.clear);
  if (outcome.comparisons.some(({ verdict }) => verdict?.passed === false)) process.exitCode = SLOWER;
  printAndExit(options.json ? JSON.stringify(toJson(outcome)) : toLines(outcome).join('\n'));
}
