import { Tiler, type Tiles } from '../analysis/lod/tiles';
import { listNames } from '../analysis/summary/traceInfo';
import type { Part } from '../formats/reader';
import { readerOf } from '../formats/registry';
import type { Piece, ReadExtent } from '../io/source';
import { activitySurface, type Surface } from '../model/activity';
import type { BuildRules, LaneRecords } from '../model/build/laneBuilder';
import type { Chunk, Records } from '../model/build/system/chunk';
import { excerpt, type KeptChunk } from '../model/build/system/keptRecords';
import { type Routed, type RouteRules, Router, type RouteTask } from '../model/build/system/router';
import { blocksOf, type Shelf } from '../model/build/system/shelf';
import type { Block } from '../model/build/system/steps';
import { type PartRecords, TableSink } from '../model/build/tableSink';
import { type BuiltGroup, buildGroup } from '../model/build/traceBuilder';
import { Arena } from '../model/columns';
import type { EventDetail } from '../model/sink';
import type { Trace } from '../model/trace';
import { type AnalysisName, runAnalysis, sharingOf } from './analyses';
import { Jobs, runInSlices } from './jobs';
import { moving, release } from './transfer';
import type { Unpacked, Unpacker, UnpackingSetUp } from './unpacker';
import { nowMs, type WorkItem, WorkLog } from './workLog';

export interface ReadingSetUp {
  format: string;
  context: unknown;
  laneCount: number;
  withoutCounters?: boolean;
  eventDetail?: EventDetail;
}

export interface BuildingSetUp {
  rules: BuildRules;
  shared: boolean;
  /** By name. Present if the timeline's tiles are to be built too, while each lane is still in the cache. */
  categories?: Uint8Array;
  /** A system's routed records, if they are in shared memory. */
  shelves?: Shelf[];
}

export interface Group {
  records: LaneRecords[];
  rests: Surface['rest'][];
  /** Otherwise, a copy of these lanes' share of them. */
  blocks?: Block[];
}

export interface IndexedGroup extends BuiltGroup {
  tiles: Tiles[];
  /** The names that its spans have, each followed by its track. */
  namesInUse: number[];
}

function required<T>(setUp: T | undefined): T {
  if (!setUp) throw new RangeError('the worker was not set up for this');
  return setUp;
}

/** Not `formatBytes`: loading the locale's data would take each worker 20 ms. */
const megabytes = (bytes: number): string => `${Number((bytes / 1e6).toPrecision(3))} MB`;

/** A new buffer for each part would bring on a full garbage collection every few parts. */
function roomFor({ content }: Piece, spare: Uint8Array[]): Uint8Array | undefined {
  if (content instanceof Uint8Array || typeof content.file !== 'string') return undefined;
  const room = spare.pop();
  return room && room.length >= content.size ? room : new Uint8Array(Math.ceil(1.125 * content.size));
}

function ofCpus({ segments, subjects }: Chunk): string {
  const cpus = new Set(segments.flatMap((segment) => segment.cpus.map(({ cpu }) => subjects.id[cpu])));
  return cpus.size === 1 ? ` of CPU ${[...cpus][0]}` : cpus.size > 1 ? ` of ${cpus.size} CPUs` : '';
}

/** One worker of a trace's pool. It reads parts, then builds lanes, then runs analyses if it can share the columns. */
export class PoolWorker {
  private reading?: ReadingSetUp & { sink: TableSink; rooms: Uint8Array[] };
  private router?: Router;
  private building?: BuildingSetUp & { tiler?: Tiler; blocks?: Block[] };
  private unpacker?: Promise<Unpacker>;
  private trace?: Trace;
  private readonly jobs = new Jobs();
  private readonly log = new WorkLog();

  constructor(private readonly readExtent: ReadExtent) {
    // V8 throws away all code that uses typed arrays when a thread first hands over a buffer. Now there is none to lose.
    const buffer = new ArrayBuffer(1);
    structuredClone(buffer, { transfer: [buffer] });
  }

  startReading(setUp: ReadingSetUp): void {
    const sink = new TableSink(setUp.laneCount, setUp.withoutCounters, setUp.eventDetail);
    this.reading = { ...setUp, sink, rooms: [] };
  }

  async read(parts: Part<unknown>[], packs?: boolean): Promise<PartRecords> {
    const { format, context, sink, rooms } = required(this.reading);
    const sinceMs = nowMs();
    const reader = await readerOf(format);
    await reader.prepare?.(context);
    const room = reader.keepsNoBytes ? roomFor(parts[0].piece, rooms) : undefined;
    // All bytes first: another call may use the sink at any `await`.
    const contents = await Promise.all(parts.map(({ piece }, i) => this.bytesOf(piece, i === 0 ? room : undefined)));
    for (const [i, { label }] of parts.entries()) reader.read(context, label, contents[i], sink);
    const records = sink.finishPart(packs);
    if (room) rooms.push(room);
    const bytes = contents.reduce((sum, { length }) => sum + length, 0);
    this.log.note('read', sinceMs, `${megabytes(bytes)}${records.system ? ofCpus(records.system) : ''}`);
    return moving(records, [records.runs, records.slices?.marks]);
  }

  /** By chunk. */
  excerpt(chunks: KeptChunk[], kinds: number): Records[][] {
    const { keptRecords } = required(this.reading).sink;
    return moving(chunks.map((chunk) => excerpt(keptRecords[chunk.kept], chunk, kinds)));
  }

  startRouting(rules: RouteRules): void {
    this.router = new Router(rules);
  }

  /** Routes the chunks that this worker read, and lets go of each in turn. */
  route(tasks: RouteTask[]): Routed {
    const router = required(this.router);
    const { keptRecords } = required(this.reading).sink;
    tasks.forEach((task, done) => {
      const records = keptRecords[task.kept];
      delete keptRecords[task.kept];
      this.log.time('route', () => router.route(task, records, tasks.length - done), `${records.head.length} records`);
    });
    const { routed } = router;
    return moving(
      routed,
      routed.shelf.buffers.map((buffer) => new Uint8Array(buffer)),
    );
  }

  startBuilding(setUp: BuildingSetUp): void {
    this.reading = undefined;
    this.router = undefined;
    this.building = {
      ...setUp,
      blocks: setUp.shelves && blocksOf(setUp.shelves),
      tiler: setUp.categories && new Tiler(setUp.categories, setUp.rules.durationNs),
    };
  }

  build({ records, rests, blocks: own }: Group): IndexedGroup {
    const sinceMs = nowMs();
    const { rules, shared, tiler, categories, blocks = own } = required(this.building);
    const arena = new Arena(shared);
    const built = buildGroup(records, rules, arena, blocks);
    release(records.map(({ runs }) => runs.map(({ words }) => words)));
    const tiles =
      tiler && categories
        ? built.lanes.map(({ batch }, i) => tiler.build(activitySurface(rules, batch, rests[i], categories), arena))
        : [];
    const namesInUse = listNames(built.lanes.map(({ batch }) => batch));
    const others = records.length > 1 ? ` and ${records.length - 1} more` : '';
    this.log.note('build', sinceMs, `${records[0].name}${others}`);
    return moving({ ...built, tiles, namesInUse });
  }

  /** Tells what it has done, and lets go of all that it needed for that. */
  takeLog(): WorkItem[] {
    this.unpacker = undefined;
    this.building = undefined;
    return this.log.items.splice(0);
  }

  /** In place of reading and building, for a .strobe file. */
  startUnpacking(setUp: UnpackingSetUp): void {
    this.unpacker = import('./unpacker').then(({ Unpacker }) => new Unpacker(setUp));
  }

  async unpack(piece: Piece): Promise<Unpacked> {
    const unpacker = await required(this.unpacker);
    const sinceMs = nowMs();
    const unpacked = await unpacker.unpack(await this.bytesOf(piece));
    this.log.note('read', sinceMs, megabytes(piece.storedBytes));
    return moving(unpacked);
  }

  adopt(trace: Trace): void {
    this.trace = trace;
  }

  analyse(job: number, name: AnalysisName, request: unknown): Promise<unknown> {
    return this.jobs.run(job, (signal) => runAnalysis(required(this.trace), name, request, signal));
  }

  /** `trace` holds only this worker's share of the lanes. */
  analyseShare(job: number, name: AnalysisName, request: unknown, trace: Trace): Promise<unknown> {
    return this.jobs.run(job, async (signal) =>
      runInSlices(required(await sharingOf(name)).map(trace, request), signal),
    );
  }

  cancel(job: number): void {
    this.jobs.cancel(job);
  }

  private async bytesOf({ content }: Piece, room?: Uint8Array): Promise<Uint8Array> {
    return content instanceof Uint8Array ? content : this.readExtent(content, room);
  }
}
