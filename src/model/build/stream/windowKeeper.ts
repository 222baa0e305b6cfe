import { Arena } from '../../columns';
import { takeRows } from '../../cut/takeRows';
import { ownerOf } from '../../lanes';
import type { TimeRange } from '../../scope';
import { COLLECTIVE_SCHEMA, type Trace } from '../../trace';
import { LaneLog } from '../laneLog';
import { threadsByOwner } from '../matchMessages';
import type { NumberedRun } from '../recordOrder';
import type { PartRecords } from '../tableSink';
import type { TraceBuilder } from '../traceBuilder';
import { Channels } from './channels';
import { standIns, withFarEnds } from './farEnds';
import { follow, type LaneClock, logBytes } from './follower';
import { learnRegions } from './openSpans';
import { builderOf, type Outline } from './outline';
import { WindowLane, type WindowRules } from './windowLane';

export class WindowTooLarge extends Error {
  constructor(readonly byChannels: boolean) {
    super('the window is past the budget');
  }
}

const BYTES_PER_POST = 32;
/** The room for each far receive that a pair of ranks remembers, on both sides of the window and for several tags. */
const BYTES_PER_FAR_TIME = 512;

/** The second pass over a streamed trace. It keeps the records of a stretch of time, or fails with `WindowTooLarge`. */
export class WindowKeeper {
  private readonly rules: WindowRules;
  private readonly lanes: WindowLane[];
  private readonly clocks: LaneClock[];
  private readonly sorted: (run: NumberedRun) => NumberedRun[];
  private bytes = 0;

  /** `range` is in the trace's times. */
  constructor(
    private readonly outline: Outline,
    range: TimeRange,
    private readonly mostBytes: number,
  ) {
    const { layout, dictionary, extent } = outline;
    const originNs = extent.startNs;
    this.sorted = outline.late.sorter();
    this.rules = {
      startNs: originNs + range.startNs,
      endNs: originNs + range.endNs,
      originNs,
      regions: [],
      readings: dictionary.readings.items,
      channels: new Channels(Math.max(4, Math.min(4096, Math.floor(mostBytes / (BYTES_PER_FAR_TIME * outline.pairs))))),
    };
    this.lanes = outline.lanes.map(
      ({ cancels }, lane) => new WindowLane(this.rules, ownerOf(layout.lanes, lane), cancels),
    );
    this.clocks = outline.lanes.map(() => ({ ns: Number.NEGATIVE_INFINITY, stepsBack: 0 }));
  }

  addPart({ definitions, runs }: PartRecords): void {
    const { dictionary } = this.outline;
    const renumbering = dictionary.merge(definitions);
    learnRegions(this.rules.regions, dictionary);
    const bytesOf = ({ log, posted }: WindowLane) => logBytes(log) + BYTES_PER_POST * posted.size;
    for (const run of runs) {
      const lane = this.lanes[run.lane];
      this.bytes -= bytesOf(lane);
      for (const piece of this.sorted({ ...run, renumbering })) follow(piece, dictionary, this.clocks[run.lane], lane);
      this.bytes += bytesOf(lane);
    }
    if (this.bytes > this.mostBytes) throw new WindowTooLarge(false);
    if (this.rules.channels.bytes > Math.max(1 << 20, this.mostBytes)) throw new WindowTooLarge(true);
  }

  /** Its trace must go through `trim`. */
  builder(): TraceBuilder {
    const { lanes } = this;
    for (const lane of lanes) lane.finish();
    const before = standIns(this.rules, lanes.length);
    const takeLogs = (lane: number) => {
      const { log } = lanes[lane];
      lanes[lane].log = new LaneLog();
      return before[lane].wordCount > 0 ? [before[lane], log] : [log];
    };
    return builderOf(this.outline, takeLogs, (threads, communicator) =>
      threads.reduce((sum, lane) => sum + (lanes[lane].collectivesBefore.get(communicator) ?? 0), 0),
    );
  }

  /** Takes out what lacks an end or a member, since it lies across an edge of the records that were kept. */
  trim(trace: Trace): Trace {
    const arena = new Arena(false);
    const whole = this.wholeInstances(trace);
    const cancelled = this.lanes.map(({ cancelledSends }) => cancelledSends);
    const batches = withFarEnds(trace, this.rules, cancelled, arena).map((batch) => {
      const { communicator, instance } = batch.collectives;
      const rows = Int32Array.from(instance.keys()).filter((row) => {
        const { first = 0, end = Number.POSITIVE_INFINITY } = whole[communicator[row]] ?? {};
        return instance[row] >= first && instance[row] < end;
      });
      const collectives = takeRows(COLLECTIVE_SCHEMA, batch.collectives, rows, arena);
      return { ...batch, collectives };
    });
    return { ...trace, batches };
  }

  /** By communicator: the instances that were kept on all its members. One that each rank has to itself has no entry. */
  private wholeInstances({ communicators, lanes, batches }: Trace): ({ first: number; end: number } | undefined)[] {
    const whole = communicators.map(({ ranks }) => (ranks.length > 0 ? { first: 0, end: Infinity } : undefined));
    for (const threads of threadsByOwner(lanes).values()) {
      const counts = new Map<number, number>();
      const add = (communicator: number, count: number) =>
        counts.set(communicator, (counts.get(communicator) ?? 0) + count);
      for (const lane of threads) for (const [own, count] of this.lanes[lane].collectivesBefore) add(own, count);
      for (const [own, count] of counts) if (whole[own]) whole[own].first = Math.max(whole[own].first, count);
      for (const lane of threads) for (const own of batches[lane].collectives.communicator) add(own, 1);
      for (const own of threads.flatMap((lane) => [...this.lanes[lane].collectivesAfter])) {
        if (whole[own]) whole[own].end = Math.min(whole[own].end, counts.get(own) ?? 0);
      }
    }
    return whole;
  }
}
