import type { Tiles } from '../analysis/lod/tiles';
import type { Part, Plan } from '../formats/reader';
import { findRuns } from '../formats/registry';
import { type Damage, openSources } from '../io/openSources';
import type { InputFile, ReadExtent } from '../io/source';
import { TraceBuilder } from '../model/build/traceBuilder';
import { categoryCodes } from '../model/category';
import { type Fault, FaultLog } from '../model/diagnostics';
import type { EventDetail } from '../model/sink';
import type { Trace } from '../model/trace';
import { download } from './download';
import { runInSlices } from './jobs';
import type { Pool } from './pool';
import type { IndexedGroup } from './poolWorker';
import { moving } from './transfer';

export type Input = InputFile | { url: string };

export interface Progress {
  stage: 'fetching' | 'unpacking' | 'reading' | 'building';
  /** Of that stage. */
  fraction: number;
}

export interface LoadOptions {
  /** Which run to open if the input holds several: its path, or the end of it. By default the first. */
  run?: string;
  /** If there is no such run, open the first and do not fail. */
  orFirstRun?: boolean;
  /** Build the timeline's indexes now, on all workers, and not on first use. */
  forTimeline?: boolean;
  /** Counters, which are most of some traces, may be left out. Their records are still checked. */
  withoutCounters?: boolean;
  /** By default `fields`. */
  eventDetail?: EventDetail;
  /** The size of a part. The result does not depend on it. */
  partBytes?: number;
}

export interface LoadContext {
  pool: Pool;
  shared: boolean;
  readExtent: ReadExtent;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export interface Loaded {
  trace: Trace;
  /** By lane. */
  tiles: Tiles[];
  /** The path of this run, and those of all that the input holds. */
  run: string;
  runs: string[];
}

const DAMAGED_FILE: Fault = {
  code: 'damaged-file',
  one: 'A packed file is damaged; what comes before the damage was read',
  many: 'Packed files are damaged in # places; what comes before each was read',
};

const NO_RECORDS: Fault = { code: 'no-records', one: 'The trace holds no records' };

/** Large enough to drown the cost of a message, and small enough to stay in the cache and keep all workers busy. */
const PART_BYTES = { least: 1 << 18, most: 1 << 22, perWorker: 4 };

function chooseRun<Run extends { path: string }>(runs: Run[], { run: wanted, orFirstRun }: LoadOptions): Run {
  if (wanted === undefined) return runs[0];
  const named = runs.find(({ path }) => path === wanted) ?? runs.find(({ path }) => path.endsWith(wanted));
  const run = named ?? (orFirstRun ? runs[0] : undefined);
  if (!run) throw new Error(`There is no run ${wanted}. The input holds ${runs.map(({ path }) => path).join(', ')}.`);
  return run;
}

async function fetchAll(inputs: Input[], { signal, onProgress }: LoadContext): Promise<InputFile[]> {
  const fractions: number[] = [];
  const report = (index: number) => (fraction: number) => {
    fractions[index] = fraction;
    onProgress({ stage: 'fetching', fraction: fractions.reduce((a, b) => a + b) / inputs.length });
  };
  return Promise.all(inputs.map((input, i) => ('url' in input ? download(input.url, signal, report(i)) : input)));
}

/** Thousands of ranks make thousands of small parts, which go to a worker together. */
async function* bundles(parts: AsyncIterable<Part<unknown>>, leastBytes: number): AsyncIterable<Part<unknown>[]> {
  let bundle: Part<unknown>[] = [];
  let bytes = 0;
  for await (const part of parts) {
    const { content } = part.piece;
    bundle.push(part);
    bytes += content instanceof Uint8Array ? content.length : content.size;
    if (bytes < leastBytes) continue;
    yield bundle;
    [bundle, bytes] = [[], 0];
  }
  if (bundle.length > 0) yield bundle;
}

async function readParts(
  plan: Plan<unknown, unknown>,
  builder: TraceBuilder,
  options: LoadOptions,
  context: LoadContext,
) {
  const { pool, signal, onProgress } = context;
  const { format, lanes } = plan.layout;
  void pool.tellAll((worker) =>
    worker.startReading({
      format,
      context: plan.context,
      laneCount: lanes.length,
      withoutCounters: options.withoutCounters,
    }),
  );
  const even = Math.ceil(plan.storedBytes / (PART_BYTES.perWorker * pool.size));
  const partBytes = options.partBytes ?? Math.max(PART_BYTES.least, Math.min(PART_BYTES.most, even));
  let doneBytes = 0;
  await pool.each(
    bundles(plan.parts(partBytes), partBytes / 2),
    async (worker, parts) => {
      const records = await worker.read(
        moving(
          parts,
          parts.map(({ piece }) => piece.content),
        ),
      );
      for (const { piece } of parts) doneBytes += piece.storedBytes;
      onProgress({ stage: 'reading', fraction: Math.min(1, doneBytes / plan.storedBytes) });
      return records;
    },
    (records) => builder.addPart(records),
    signal,
  );
}

async function buildLanes(builder: TraceBuilder, options: LoadOptions, context: LoadContext) {
  const { pool, shared, signal, onProgress } = context;
  const { rules, groups } = builder.deal();
  const categories = options.forTimeline ? categoryCodes(builder.dictionary.names.items) : undefined;
  void pool.tellAll((worker) => worker.startBuilding({ rules, shared, categories }));
  const built: IndexedGroup[] = [];
  await pool.each(
    (async function* () {
      yield* groups;
    })(),
    (worker, records) => {
      const owned = records.map(({ runs }) => runs.map(({ words }) => words));
      return worker.build(moving({ records, rests: records.map(({ lane }) => builder.lanes[lane]) }, owned));
    },
    (group) => onProgress({ stage: 'building', fraction: (0.8 * built.push(group)) / groups.length }),
    signal,
  );
  const finishing = (fraction: number) => onProgress({ stage: 'building', fraction: 0.8 + 0.2 * fraction });
  const trace = await runInSlices(builder.finish(rules, built, shared), signal, finishing);
  return { trace, tiles: built.flatMap(({ tiles }) => tiles) };
}

/** From files or URLs to a trace: unpack, plan, read the parts on all workers, build the lanes on all workers, join. */
export async function load(inputs: Input[], options: LoadOptions, context: LoadContext): Promise<Loaded> {
  const { readExtent, signal, onProgress } = context;
  const faults = new FaultLog();
  let firstDamage: Damage | undefined;
  const onDamage = (damage: Damage) => {
    firstDamage ??= damage;
    faults.report(DAMAGED_FILE, { file: damage.path, byte: damage.offset, detail: damage.cause });
  };
  const files = await fetchAll(inputs, context);
  const unpacking = (fraction: number) => onProgress({ stage: 'unpacking', fraction });
  const sources = await openSources(files, { read: readExtent, onDamage, onProgress: unpacking, signal });

  const planned = async () => {
    const runs = await findRuns(sources);
    const run = chooseRun(runs, options);
    return { plan: 'stored' in run ? run : await run.plan(faults), run: run.path, runs: runs.map(({ path }) => path) };
  };
  const { plan, run, runs } = await planned().catch((error: Error) => {
    // Damage to an archive is the likelier cause of a file that seems to be missing.
    throw firstDamage
      ? new Error(`${firstDamage.path} cannot be read whole: ${firstDamage.cause}. ${error.message}`)
      : error;
  });
  if ('stored' in plan) {
    const { loadStored } = await import('./loadStored');
    const reading = (fraction: number) => onProgress({ stage: 'reading', fraction });
    const stored = await loadStored(plan.stored, faults, { ...context, ...options, onProgress: reading });
    return { ...stored, run, runs };
  }
  const builder = new TraceBuilder(plan.layout, faults);
  await readParts(plan, builder, options, context);
  if (builder.isEmpty) faults.report(NO_RECORDS);
  return { ...(await buildLanes(builder, options, context)), run, runs };
}
