import { type Fault, FaultLog, type FaultTally, type Place } from '../diagnostics';
import { pushTo } from '../lists';
import type { EventDetail, LaneSink, Reading, Region, Sink } from '../sink';
import type { SliceSink } from '../sliceSink';
import type { SystemSink, SystemSource } from '../systemSink';
import { type Name, NONE, type Site } from '../trace';
import { LaneLog, type LaneRun } from './laneLog';
import { packedLength, packWords } from './packedWords';
import { groupOfKey, type SlicePart, SliceRecorder } from './slices/recorder';
import type { Chunk, Records } from './system/chunk';
import { SystemRecorder } from './system/recorder';

export type RegionOrFamily = Omit<Region, 'name'> & Partial<Pick<Region, 'name'>>;

/** What a part defined, numbered as its records refer to it. */
export interface PartDefinitions {
  regions: RegionOrFamily[];
  sites: Site[];
  readings: Reading[];
  texts: string[];
}

export interface PartRecords {
  definitions: PartDefinitions;
  /** Runs of one group share a buffer, and no buffer is shared between groups: each can go to another worker. */
  runs: LaneRun[];
  /** With it, the runs' lanes are its subjects, and each run has a buffer of its own. */
  system?: Chunk;
  /** With it, the runs' lanes are its keys. */
  slices?: SlicePart;
  faults: FaultTally[];
  /** By file. */
  lines: Map<string, number>;
}

const MOST_GROUPS = 64;

/** Lanes are built in groups of neighbours, a group at a time. */
export const groupOfLane = (lane: number, laneCount: number): number =>
  Math.floor(lane / Math.ceil(laneCount / MOST_GROUPS));

/** The sink that keeps every record. One is used for part after part, to keep its logs' memory. */
export class TableSink implements Sink {
  private definitions: PartDefinitions = { regions: [], sites: [], readings: [], texts: [] };
  private faults = new FaultLog();
  /** Parts that are read together mostly define the very same names. */
  private readonly regionOfName = new Map<Name, number>();
  private readonly logs: (LaneLog | undefined)[];
  private usedLanes: number[] = [];
  private readonly spareLogs: LaneLog[] = [];
  private recorder?: SystemRecorder;
  private sliceRecorder?: SliceRecorder;

  constructor(
    private readonly laneCount: number,
    private readonly withoutCounters = false,
    readonly eventDetail: EventDetail = 'fields',
  ) {
    this.logs = new Array(laneCount).fill(undefined);
  }

  /** The records of the system's chunks, which `finishPart` does not hand over. */
  get keptRecords(): Records[] {
    return this.recorder?.kept ?? [];
  }

  system(source: SystemSource): SystemSink {
    this.recorder ??= new SystemRecorder((subject) => this.lane(subject));
    return this.recorder.start(source);
  }

  slices(): SliceSink {
    this.sliceRecorder ??= new SliceRecorder();
    return this.sliceRecorder;
  }

  lane(lane: number): LaneSink {
    return this.logs[lane] ?? this.startLog(lane);
  }

  defineRegion(region: Region): number {
    const { regions } = this.definitions;
    const known = this.regionOfName.get(region.name);
    if (known !== undefined && regions[known].track === region.track && regions[known].family === region.family)
      return known;
    this.regionOfName.set(region.name, regions.length);
    return regions.push(region) - 1;
  }

  defineFamily({ track, family }: Pick<Region, 'track' | 'family'>): number {
    return this.definitions.regions.push({ track, family }) - 1;
  }

  defineSite(site: Site): number {
    return this.definitions.sites.push(site) - 1;
  }

  defineReading(reading: Reading): number {
    return this.withoutCounters && 'counters' in reading ? NONE : this.definitions.readings.push(reading) - 1;
  }

  defineText(text: string): number {
    return this.definitions.texts.push(text) - 1;
  }

  report(fault: Fault, place: Place, count?: number): void {
    this.faults.report(fault, place, count);
  }

  countLines(file: string, count: number): void {
    this.faults.countLines(file, count);
  }

  /** Hands over the part's records, and is ready for the next part. */
  finishPart(packs = false): PartRecords {
    const groups = new Map<number, number[]>();
    for (const lane of this.usedLanes) {
      const key = this.sliceRecorder?.keys[lane];
      const group = this.recorder ? lane : key === undefined ? groupOfLane(lane, this.laneCount) : groupOfKey(key);
      pushTo(groups, group, lane);
    }
    const runs = [...groups.values()].flatMap((lanes) => this.takeRuns(lanes, packs));
    const records = {
      definitions: this.definitions,
      runs,
      system: this.recorder?.finish(),
      slices: this.sliceRecorder?.finish(),
      faults: this.faults.tallies(),
      lines: this.faults.linesBefore,
    };
    this.definitions = { regions: [], sites: [], readings: [], texts: [] };
    this.faults = new FaultLog();
    this.regionOfName.clear();
    this.usedLanes = [];
    return records;
  }

  private startLog(lane: number): LaneLog {
    const log = this.spareLogs.pop() ?? new LaneLog();
    this.logs[lane] = log;
    this.usedLanes.push(lane);
    return log;
  }

  private takeRuns(lanes: number[], packs: boolean): LaneRun[] {
    const logs = lanes.map((lane) => this.logs[lane] as LaneLog);
    const numberBytes = logs.reduce((sum, log) => sum + 8 * log.numberCount, 0);
    const halfCounts = logs.map(({ words, wordCount }) => (packs ? packedLength(words, wordCount) : 2 * wordCount));
    let textOffset = halfCounts.reduce((sum, count) => sum + 2 * count, numberBytes);
    const buffer = new ArrayBuffer(logs.reduce((sum, log) => sum + log.textLength, textOffset));
    let numberOffset = 0;
    let wordOffset = numberBytes;
    return logs.map((log, i) => {
      const numbers = new Float64Array(buffer, numberOffset, log.numberCount);
      const words = packs ? new Int32Array(buffer, 0, 0) : new Int32Array(buffer, wordOffset, log.wordCount);
      numbers.set(log.numbers.subarray(0, log.numberCount));
      words.set(log.words.subarray(0, words.length));
      const halves = packs ? new Int16Array(buffer, wordOffset, halfCounts[i]) : undefined;
      const packed = halves && packWords(log.words, log.wordCount, halves);
      const text = log.textLength > 0 ? new Uint8Array(buffer, textOffset, log.textLength) : undefined;
      text?.set(log.text.subarray(0, log.textLength));
      textOffset += log.textLength;
      numberOffset += numbers.byteLength;
      wordOffset += 2 * halfCounts[i];
      const { ordered, headNs, tailNs, minNs, maxNs } = log.extent();
      log.reset();
      this.spareLogs.push(log);
      this.logs[lanes[i]] = undefined;
      return { lane: lanes[i], words, numbers, text, packed, ordered, headNs, tailNs, minNs, maxNs };
    });
  }
}
