/** The shares of a trace that is past the memory budget, built one after another by one process. */
import type { Plan } from '../../formats/reader';
import { readerOf } from '../../formats/registry';
import type { ReadExtent } from '../../io/source';
import { Dictionary, type Renumbering } from '../../model/build/dictionary';
import type { LaneRun } from '../../model/build/laneLog';
import { numberCollectives } from '../../model/build/numberCollectives';
import { TableSink } from '../../model/build/tableSink';
import { TraceBuilder } from '../../model/build/traceBuilder';
import { FaultLog } from '../../model/diagnostics';
import { fullLaneName, ownerOf } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import { formatBytes } from '../../model/quantities';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { runInSlices } from '../jobs';
import { RAISE_BUDGET } from '../stream/budget';
import { buildOwn } from './buildOwn';
import { fillRoots, putSends, rootClaims, type Sends, takeSends } from './crossLanes';
import { LaneTotals } from './laneTotals';

/** Lists of plain data that are kept out of memory. */
export interface Spill {
  add(list: string, item: unknown): void;
  items<Item>(list: string): Promise<Item[]>;
}

export interface Turns {
  plan: Plan<unknown, unknown>;
  read: ReadExtent;
  spill: Spill;
  memoryBytes: number;
  /** Of the reading, and then of the turns. */
  onProgress?(stage: 'reading' | 'building', fraction: number): void;
}

/** Records are spilled by bucket of neighbouring ranks, before it is known how many will fit in a turn. */
const MOST_BUCKETS = 256;
const PART_BYTES = 1 << 23;
/** The share of the budget for a turn's records. Its lanes take about as much again, and the last turn's linger. */
const TURN_SHARE = 1 / 8;
/** That for a bucket that has a turn to itself. */
const MOST_SHARE = 1 / 3;

interface Spilled {
  part: number;
  runs: LaneRun[];
}

async function spillRecords({ plan, read, spill, memoryBytes, onProgress }: Turns, bucketOf: number[]) {
  const { format, lanes } = plan.layout;
  const [reader, sink] = [await readerOf(format), new TableSink(lanes.length)];
  const [dictionary, totals] = [new Dictionary(), new LaneTotals(lanes.length)];
  const renumberings: Renumbering[] = [];
  function finishPart(): void {
    const { definitions, runs } = sink.finishPart();
    const part = renumberings.push(dictionary.merge(definitions)) - 1;
    const byBucket = new Map<number, LaneRun[]>();
    for (const run of runs) {
      totals.add(run.lane, run.words.byteLength + run.numbers.byteLength, run.minNs, run.maxNs);
      pushTo(byBucket, bucketOf[run.lane], run);
    }
    for (const [bucket, own] of byBucket) spill.add(`records-${bucket}`, { part, runs: own } satisfies Spilled);
  }
  const partBytes = Math.min(PART_BYTES, Math.ceil(TURN_SHARE * memoryBytes));
  let [inSink, doneBytes] = [0, 0];
  for await (const { piece, label } of plan.parts(partBytes)) {
    const bytes = piece.content instanceof Uint8Array ? piece.content : await read(piece.content);
    reader.read(plan.context, label, bytes, sink);
    doneBytes += piece.storedBytes;
    onProgress?.('reading', doneBytes / plan.storedBytes);
    inSink += bytes.length;
    if (inSink < partBytes / 2) continue;
    finishPart();
    inSink = 0;
  }
  finishPart();
  return { dictionary, totals, renumberings };
}

/** The buckets of each turn. */
function dealBuckets({ plan, memoryBytes }: Turns, bucketOf: number[], totals: LaneTotals): number[][] {
  const weights = new Map<number, number>();
  for (const lane of totals.lanes())
    weights.set(bucketOf[lane], (weights.get(bucketOf[lane]) ?? 0) + totals.weights[lane]);
  const turns: number[][] = [];
  let room = Number.NEGATIVE_INFINITY;
  for (const [bucket, weight] of weights) {
    if (weight > MOST_SHARE * memoryBytes) {
      const lane = totals.lanes().find((own) => bucketOf[own] === bucket) as number;
      throw new Error(
        `The tables are made a few ranks at a time, and ${fullLaneName(plan.layout.lanes, lane)} needs a budget of ${formatBytes(weight / MOST_SHARE)}. Choose a window with --from and --to, or ${RAISE_BUDGET}.`,
      );
    }
    if (weight > room) {
      turns.push([]);
      room = TURN_SHARE * memoryBytes;
    }
    turns[turns.length - 1].push(bucket);
    room -= weight;
  }
  return turns;
}

/**
 * Gives `take` the shares that a team would build. Each is built twice: first to learn its sends and what else other
 * shares need of it, and then for good. Faults are not told.
 */
export async function buildInTurns(given: Turns, take: (share: Trace, turn: number) => Promise<void>): Promise<void> {
  const { plan, spill, onProgress } = given;
  const { lanes } = plan.layout;
  const run = <Result>(task: Task<Result>) => runInSlices(task, new AbortController().signal);
  const bucketOf = lanes.map((_, lane) => Math.floor(ownerOf(lanes, lane) / Math.ceil(lanes.length / MOST_BUCKETS)));
  const { dictionary, totals, renumberings } = await spillRecords(given, bucketOf);
  const turns = dealBuckets(given, bucketOf, totals);
  const turnOfBucket = new Map(turns.flatMap((buckets, turn) => buckets.map((bucket) => [bucket, turn] as const)));
  const takers = Int32Array.from(bucketOf, (bucket) => turnOfBucket.get(bucket) ?? 0);
  const [mpiLanes, claims] = [new Set<number>(), [] as Int32Array[]];

  async function builderOf(turn: number): Promise<TraceBuilder> {
    const builder = new TraceBuilder(plan.layout, new FaultLog(), {
      dictionary,
      usesMpi: (lane) => mpiLanes.has(lane),
    });
    for (const bucket of turns[turn]) {
      for (const { part, runs } of await spill.items<Spilled>(`records-${bucket}`))
        for (const own of runs) builder.addRun({ ...own, renumbering: renumberings[part] });
    }
    builder.addPart(totals.extentsWhere((lane) => takers[lane] !== turn));
    return builder;
  }

  async function prepare(turn: number): Promise<void> {
    const builder = await builderOf(turn);
    const { built, talking, roots } = await run(buildOwn(builder));
    for (const lane of talking) mpiLanes.add(lane);
    for (const [taker, sends] of takeSends(built, takers, turns.length).entries())
      if (sends.length > 0) spill.add(`sends-${taker}`, sends);
    const batches = built.map(({ batch }) => batch);
    numberCollectives(builder.lanes, batches);
    claims.push(rootClaims({ lanes: builder.lanes, batches }, roots));
  }

  async function finish(turn: number): Promise<void> {
    const builder = await builderOf(turn);
    const { rules, groups, built, roots } = await run(buildOwn(builder));
    putSends(built, (await spill.items<Sends[]>(`sends-${turn}`)).flat());
    const share = await run(builder.finish(rules, groups, false));
    fillRoots(share, roots, claims);
    await take(share, turn);
  }

  for (const turn of turns.keys()) {
    onProgress?.('building', (0.2 * turn) / turns.length);
    await prepare(turn);
  }
  for (const turn of turns.keys()) {
    onProgress?.('building', 0.2 + (0.8 * turn) / turns.length);
    await finish(turn);
  }
}
