import { Tiler, type Tiles } from '../analysis/lod/tiles';
import type { Part } from '../formats/reader';
import { readerOf } from '../formats/registry';
import type { Piece, ReadExtent } from '../io/source';
import { activitySurface, type Surface } from '../model/activity';
import type { BuildRules, LaneRecords } from '../model/build/laneBuilder';
import { type PartRecords, TableSink } from '../model/build/tableSink';
import { type BuiltGroup, buildGroup } from '../model/build/traceBuilder';
import { Arena } from '../model/columns';
import type { Trace } from '../model/trace';
import { type AnalysisName, runAnalysis } from './analyses';
import { Jobs } from './jobs';
import { moving } from './transfer';
import type { Unpacked, Unpacker, UnpackingSetUp } from './unpacker';

export interface ReadingSetUp {
  format: string;
  context: unknown;
  laneCount: number;
  withoutCounters?: boolean;
}

export interface BuildingSetUp {
  rules: BuildRules;
  shared: boolean;
  /** By name. Present if the timeline's tiles are to be built too, while each lane is still in the cache. */
  categories?: Uint8Array;
}

export interface Group {
  records: LaneRecords[];
  rests: Surface['rest'][];
}

export interface IndexedGroup extends BuiltGroup {
  tiles: Tiles[];
}

function required<T>(setUp: T | undefined): T {
  if (!setUp) throw new RangeError('the worker was not set up for this');
  return setUp;
}

/** One worker of a trace's pool. It reads parts, then builds lanes, then runs analyses if it can share the columns. */
export class PoolWorker {
  private reading?: ReadingSetUp & { sink: TableSink };
  private building?: BuildingSetUp & { tiler?: Tiler };
  private unpacker?: Promise<Unpacker>;
  private trace?: Trace;
  private readonly jobs = new Jobs();

  constructor(private readonly readExtent: ReadExtent) {}

  startReading(setUp: ReadingSetUp): void {
    this.reading = { ...setUp, sink: new TableSink(setUp.laneCount, setUp.withoutCounters) };
  }

  async read(parts: Part<unknown>[]): Promise<PartRecords> {
    const { format, context, sink } = required(this.reading);
    // All bytes first: another call may use the sink at any `await`.
    const contents = await Promise.all(parts.map(({ piece }) => this.bytesOf(piece)));
    for (const [i, { label }] of parts.entries()) readerOf(format).read(context, label, contents[i], sink);
    const records = sink.finishPart();
    return moving(records, records.runs);
  }

  startBuilding(setUp: BuildingSetUp): void {
    this.reading = undefined;
    this.building = { ...setUp, tiler: setUp.categories && new Tiler(setUp.categories, setUp.rules.durationNs) };
  }

  build({ records, rests }: Group): IndexedGroup {
    const { rules, shared, tiler, categories } = required(this.building);
    const arena = new Arena(shared);
    const built = buildGroup(records, rules, arena);
    const tiles =
      tiler && categories
        ? built.lanes.map(({ batch }, i) => tiler.build(activitySurface(rules, batch, rests[i], categories), arena))
        : [];
    return moving({ ...built, tiles });
  }

  /** In place of reading and building, for a .strobe file. */
  startUnpacking(setUp: UnpackingSetUp): void {
    this.unpacker = import('./unpacker').then(({ Unpacker }) => new Unpacker(setUp));
  }

  async unpack(piece: Piece): Promise<Unpacked> {
    const unpacker = await required(this.unpacker);
    return moving(await unpacker.unpack(await this.bytesOf(piece)));
  }

  adopt(trace: Trace): void {
    this.unpacker = undefined;
    this.building = undefined;
    this.trace = trace;
  }

  analyse(job: number, name: AnalysisName, request: unknown): Promise<unknown> {
    return this.jobs.run(job, (signal) => runAnalysis(required(this.trace), name, request, signal));
  }

  cancel(job: number): void {
    this.jobs.cancel(job);
  }

  private async bytesOf({ content }: Piece): Promise<Uint8Array> {
    return content instanceof Uint8Array ? content : this.readExtent(content);
  }
}
