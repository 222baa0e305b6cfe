/** From a plan to a trace, on all workers: read the parts, route a system's records, build the lanes, join. */
import type { Remote } from 'comlink';
import type { Tiles } from '../analysis/lod/tiles';
import type { Part, Plan } from '../formats/reader';
import type { Records } from '../model/build/system/chunk';
import type { Routed } from '../model/build/system/router';
import { blocksOf } from '../model/build/system/shelf';
import { sliceBlock } from '../model/build/system/steps';
import { kindsToExcerpt } from '../model/build/system/systemBuilder';
import { TraceBuilder } from '../model/build/traceBuilder';
import { categoryCodes } from '../model/category';
import type { Fault, FaultLog } from '../model/diagnostics';
import type { EventDetail } from '../model/sink';
import type { Trace } from '../model/trace';
import { runInSlices, unlessAborted } from './jobs';
import type { Pool } from './pool';
import type { IndexedGroup, PoolWorker } from './poolWorker';
import { moving, release } from './transfer';
import { BRIEFING, nowMs, type WorkLog } from './workLog';

export interface BuildOptions {
  /** Build the timeline's indexes now, on all workers, and not on first use. */
  forTimeline?: boolean;
  /** Counters, which are most of some traces, may be left out. Their records are still checked. */
  withoutCounters?: boolean;
  /** By default `fields`. */
  eventDetail?: EventDetail;
  /** The size of a part. The result does not depend on it. */
  partBytes?: number;
  /** The logs of parts after this much input are packed. The result does not depend on it. */
  packAfterBytes?: number;
  /** Cut the work as for this many workers, and not for those of the pool. */
  cutFor?: number;
}

export interface BuildContext extends BuildOptions {
  pool: Pool;
  shared: boolean;
  signal: AbortSignal;
  log: WorkLog;
  onProgress(progress: { stage: 'reading' | 'building'; fraction: number }): void;
}

export interface Built {
  trace: Trace;
  /** By lane. */
  tiles: Tiles[];
  /** From `listNames`, if the workers have looked. */
  namesInUse?: number[][];
}

const NO_RECORDS: Fault = { code: 'no-records', one: 'The trace holds no records' };

/** Large enough to drown the cost of a message, and small enough to stay in the cache and keep all workers busy. */
const PART_BYTES = { least: 1 << 18, most: 1 << 22, perWorker: 4 };
/** Each lane in each part has a fixed cost, which would grow with the square of the ranks if parts did not grow too. */
const INTERLEAVED_BYTES = { perLane: 1 << 13, most: 1 << 26 };
/** Below this, memory matters less than the time that packing takes. */
const PACK_AFTER_BYTES = 1 << 29;
const GROUPS_PER_WORKER = 6;

const sizeOf = ({ piece: { content } }: Part<unknown>): number =>
  content instanceof Uint8Array ? content.length : content.size;

function partBytesOf(plan: Plan<unknown, unknown>, context: BuildContext, mostBytes = PART_BYTES.most): number {
  const even = Math.ceil(plan.storedBytes / (PART_BYTES.perWorker * (context.cutFor ?? context.pool.size)));
  return context.partBytes ?? Math.max(PART_BYTES.least, Math.min(mostBytes, even));
}

/** Thousands of ranks make thousands of small parts, which go to a worker together. */
async function* bundles(parts: AsyncIterable<Part<unknown>>, leastBytes: number): AsyncIterable<Part<unknown>[]> {
  let bundle: Part<unknown>[] = [];
  let bytes = 0;
  for await (const part of parts) {
    bundle.push(part);
    bytes += sizeOf(part);
    if (bytes < leastBytes) continue;
    yield bundle;
    [bundle, bytes] = [[], 0];
  }
  if (bundle.length > 0) yield bundle;
}

type Reader = Remote<PoolWorker>;

/** Returns the worker that read each of a system's chunks. */
export async function readParts(
  plan: Plan<unknown, unknown>,
  builder: Pick<TraceBuilder, 'addPart'>,
  context: BuildContext,
  packAfterBytes = Number.POSITIVE_INFINITY,
): Promise<Reader[]> {
  const { pool, signal, log, onProgress, withoutCounters, eventDetail } = context;
  const { format, lanes } = plan.layout;
  const setUp = { format, context: plan.context, laneCount: lanes.length, withoutCounters, eventDetail };
  void log.time('plan', () => pool.tellAll((worker) => worker.startReading(setUp)), BRIEFING);
  const partBytes = partBytesOf(plan, context);
  const readers: Reader[] = [];
  let doneBytes = 0;
  let givenBytes = 0;
  await pool.each(
    bundles(plan.parts(partBytes), partBytes / 2),
    async (worker, parts) => {
      const contents = parts.map(({ piece }) => piece.content);
      for (const part of parts) givenBytes += sizeOf(part);
      const records = await worker.read(moving(parts, contents), givenBytes > packAfterBytes);
      for (const { piece } of parts) doneBytes += piece.storedBytes;
      onProgress({ stage: 'reading', fraction: Math.min(1, doneBytes / plan.storedBytes) });
      return { records, worker };
    },
    ({ records, worker }) => {
      if (records.system) readers.push(worker);
      log.time('merge', () => builder.addPart(records));
    },
    signal,
  );
  return readers;
}

async function routeSystem(builder: TraceBuilder, readers: Reader[], context: BuildContext): Promise<Routed[]> {
  const { pool, shared, signal, log } = context;
  const askEach = <Item, Answer>(items: Item[], ask: (worker: Reader, own: Item[]) => Promise<Answer>) =>
    unlessAborted(
      pool.tellAll((worker) =>
        ask(
          worker,
          items.filter((_, i) => readers[i] === worker),
        ),
      ),
      signal,
    );
  const kinds = kindsToExcerpt(builder.census);
  const excerpts: Records[][] = [];
  if (kinds !== 0) {
    await askEach([...builder.census.chunks.entries()], async (worker, own) => {
      const answers = await worker.excerpt(
        own.map(([, { kept, segments }]) => ({ kept, segments })),
        kinds,
      );
      for (const [i, [place]] of own.entries()) excerpts[place] = answers[i];
    });
  }
  const { rules, tasks } = log.time('merge', () => builder.mergeSystem(excerpts), 'by CPU');
  void log.time('merge', () => pool.tellAll((worker) => worker.startRouting({ ...rules, shared })), BRIEFING);
  return askEach(tasks, (worker, own) => worker.route(own));
}

export async function buildLanes(builder: TraceBuilder, routed: Routed[], context: BuildContext): Promise<Built> {
  const { pool, shared, signal, log, onProgress, cutFor = pool.size } = context;
  const { rules, groups } = log.time('merge', () =>
    builder.deal(
      routed.map(({ weights }) => weights),
      GROUPS_PER_WORKER * cutFor,
    ),
  );
  const categories = context.forTimeline ? categoryCodes(builder.dictionary.names.items) : undefined;
  const shelves = routed.map(({ shelf }) => shelf);
  const blocks = shared ? [] : blocksOf(shelves);
  const setUp = { rules, shared, categories, shelves: shared ? shelves : undefined };
  void log.time('merge', () => pool.tellAll((worker) => worker.startBuilding(setUp)), BRIEFING);
  const built: IndexedGroup[] = [];
  await pool.each(
    groups,
    (worker, records) => {
      const [{ lane: first }] = records;
      const own = shared ? undefined : blocks.map((block) => sliceBlock(block, first, first + records.length));
      const group = { records, rests: records.map(({ lane }) => builder.lanes[lane]), blocks: own };
      return worker.build(moving(group, [own, records.map(({ runs }) => runs.map(({ words }) => words))]));
    },
    (group) => onProgress({ stage: 'building', fraction: (0.8 * built.push(group)) / groups.length }),
    signal,
  );
  const sinceMs = nowMs();
  built.sort((a, b) => a.lanes[0].lane - b.lanes[0].lane);
  const finishing = (fraction: number) => onProgress({ stage: 'building', fraction: 0.8 + 0.2 * fraction });
  const trace = await runInSlices(builder.finish(rules, built, shared), signal, finishing);
  release(built.map(({ lanes }) => lanes.map(({ ends }) => ends.receives)));
  log.note('finish', sinceMs);
  const tiles: Tiles[] = [];
  for (const group of built) for (const [i, own] of group.tiles.entries()) tiles[group.lanes[i].lane] = own;
  return { trace, tiles, namesInUse: built.map(({ namesInUse }) => namesInUse) };
}

export async function buildTrace(
  plan: Plan<unknown, unknown>,
  faults: FaultLog,
  context: BuildContext,
): Promise<Built> {
  const builder = new TraceBuilder(plan.layout, faults);
  const before = structuredClone(faults.tallies());
  // The logs of slices and of systems are read before their lanes are built.
  const mayPack = !plan.layout.slices && !plan.layout.hosts;
  const { packAfterBytes = PACK_AFTER_BYTES } = context;
  const lanes = plan.isInterleaved ? plan.layout.lanes.length : 0;
  const forLanes = Math.min(INTERLEAVED_BYTES.most, INTERLEAVED_BYTES.perLane * lanes);
  const partBytes = partBytesOf(plan, context, Math.max(PART_BYTES.most, forLanes));
  const readers = await readParts(plan, builder, { ...context, partBytes }, mayPack ? packAfterBytes : undefined);
  const revised = plan.revise?.(builder.sliceMerge.notes);
  if (revised) {
    faults.restore(before);
    return buildTrace(revised, faults, context);
  }
  const { slices } = plan.layout;
  if (slices && !plan.layout.hosts) context.log.time('merge', () => builder.mergeSlices(slices));
  if (builder.isEmpty && !plan.layout.totals) faults.report(NO_RECORDS);
  return buildLanes(builder, plan.layout.hosts ? await routeSystem(builder, readers, context) : [], context);
}
