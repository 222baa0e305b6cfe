import type { Plan, StoredRun } from '../formats/reader';
import { findRuns } from '../formats/registry';
import { type Damage, openSources } from '../io/openSources';
import type { InputFile, ReadExtent } from '../io/source';
import { type Fault, FaultLog } from '../model/diagnostics';
import { type BuildOptions, type Built, buildTrace } from './buildTrace';
import { download } from './download';
import { runInSlices, unlessAborted } from './jobs';
import type { Pool } from './pool';
import { archiveBytes, checkFileBudget, OverBudget, withinBudget } from './stream/budget';
import type { Stream, Streamed, StreamOptions } from './stream/results';
import { joinWork, nowMs, type Work, WorkLog } from './workLog';

/** A `link` is the payload of one that carries its data, and is opened alone. */
export type Input = InputFile | { url: string } | { link: string };

export type FileInput = Exclude<Input, { link: string }>;

export interface Progress {
  stage: 'listing' | 'fetching' | 'unpacking' | 'reading' | 'building' | 'surveying' | 'windowing';
  /** Of that stage. */
  fraction: number;
}

export interface LoadOptions extends BuildOptions, StreamOptions {
  /** Which run to open if the input holds several: its path, or the end of it. By default the first. */
  run?: string;
  /** In place of the trace's own. */
  title?: string;
  /** If there is no such run, open the first and do not fail. */
  orFirstRun?: boolean;
  /** Wait for the workers before starting, so that `work` does not count their start-up. */
  afterStartUp?: boolean;
}

export interface LoadContext {
  pool: Pool;
  shared: boolean;
  readExtent: ReadExtent;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export interface Loaded extends Built {
  /** The path of this run, and those of all that the input holds. */
  run: string;
  runs: string[];
  work: Work;
  /** If the trace was past the budget, so that `trace` is a window of it. */
  streamed?: Streamed;
  stream?: Stream;
}

const DAMAGED_FILE: Fault = {
  code: 'damaged-file',
  one: 'A packed file is damaged; what comes before the damage was read',
  many: 'Packed files are damaged in # places; what comes before each was read',
};

export function chooseRun<Run extends { path: string }>(runs: Run[], { run: wanted, orFirstRun }: LoadOptions): Run {
  if (wanted === undefined) return runs[0];
  const named = runs.find(({ path }) => path === wanted) ?? runs.find(({ path }) => path.endsWith(wanted));
  const run = named ?? (orFirstRun ? runs[0] : undefined);
  if (!run) throw new Error(`There is no run ${wanted}. The input holds ${runs.map(({ path }) => path).join(', ')}.`);
  return run;
}

async function fetchAll(inputs: FileInput[], { signal, onProgress }: LoadContext): Promise<InputFile[]> {
  const fractions: number[] = [];
  const report = (index: number) => (fraction: number) => {
    fractions[index] = fraction;
    onProgress({ stage: 'fetching', fraction: fractions.reduce((a, b) => a + b) / inputs.length });
  };
  return Promise.all(inputs.map((input, i) => ('url' in input ? download(input.url, signal, report(i)) : input)));
}

async function loadLink(payload: string, { signal, onProgress }: LoadContext): Promise<Loaded> {
  const sinceMs = nowMs();
  const { readLink } = await import('../formats/link/readLink');
  const trace = await runInSlices(readLink(payload), signal, (fraction) => onProgress({ stage: 'reading', fraction }));
  return { trace, tiles: [], run: trace.title, runs: [trace.title], work: joinWork(sinceMs, [], []) };
}

/** From files or URLs to a trace: fetch, unpack, plan and build. */
export async function load(inputs: Input[], options: LoadOptions, context: LoadContext): Promise<Loaded> {
  const { pool, readExtent, signal, onProgress } = context;
  const fileInputs = inputs.flatMap((input) => ('link' in input ? [] : input));
  if (fileInputs.length < inputs.length) {
    if (inputs.length > 1 || !('link' in inputs[0])) throw new Error('A link that carries data must be opened alone.');
    return loadLink(inputs[0].link, context);
  }
  const faults = new FaultLog();
  let firstDamage: Damage | undefined;
  const onDamage = (damage: Damage) => {
    firstDamage ??= damage;
    faults.report(DAMAGED_FILE, { file: damage.path, byte: damage.offset, detail: damage.cause });
  };
  const files = await fetchAll(fileInputs, context);
  if (options.afterStartUp)
    await unlessAborted(
      pool.tellAll((worker) => worker.takeLog()),
      signal,
    );
  const [log, sinceMs] = [new WorkLog(), nowMs()];
  const unpacking = (fraction: number) => onProgress({ stage: 'unpacking', fraction });
  const keptBytes = archiveBytes(options.memoryBytes);
  const sources = await openSources(files, { read: readExtent, onDamage, onProgress: unpacking, signal, keptBytes });

  const planned = async () => {
    const runs = await findRuns(sources);
    const run = chooseRun(runs, options);
    const file = 'stored' in run ? run.stored : sources.find(({ path }) => path === run.path);
    if (file) checkFileBudget(file, 'stored' in run ? 'strobe' : run.format, options.memoryBytes);
    return { plan: 'stored' in run ? run : await run.plan(faults), run: run.path, runs: runs.map(({ path }) => path) };
  };
  const { plan, run, runs } = await planned().catch((error: Error) => {
    // Damage to an archive is the likelier cause of a file that seems to be missing.
    throw firstDamage
      ? new Error(`${firstDamage.path} cannot be read whole: ${firstDamage.cause}. ${error.message}`)
      : error;
  });
  log.note('plan', sinceMs);
  const readStored = async ({ stored }: StoredRun) => {
    const { loadStored } = await import('./loadStored');
    const reading = (fraction: number) => onProgress({ stage: 'reading', fraction });
    return loadStored(stored, faults, { ...context, ...options, onProgress: reading });
  };
  const readPlanned = async (whole: Plan<unknown, unknown>) => {
    const building = { ...context, ...options, log };
    const before = structuredClone(faults.tallies());
    try {
      return await buildTrace(withinBudget(whole, options), faults, building);
    } catch (error) {
      if (!(error instanceof OverBudget && error.canStream)) throw error;
      faults.restore(before);
      faults.linesBefore.clear();
      return (await import('./stream/streamTrace')).streamTrace(whole, faults, error.neededBytes, building);
    }
  };
  const built = await ('stored' in plan ? readStored(plan) : readPlanned(plan));
  const done = await unlessAborted(
    pool.tellAll((worker) => worker.takeLog()),
    signal,
  );
  const trace = options.title ? { ...built.trace, title: options.title } : built.trace;
  return { ...built, trace, run, runs, work: joinWork(sinceMs, log.items, done) };
}
