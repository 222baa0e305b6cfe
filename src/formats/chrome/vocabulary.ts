/** A part's texts, regions and lanes, each worked out once and then found again by its bytes. */
import type { LaneSink, Sink } from '../../model/sink';
import { NONE } from '../../model/trace';
import { ByteTable } from '../linux/byteTable';
import { decodeString } from './json';
import type { Meaning } from './meanings';
import type { RecordScanner } from './record';

/** With no `tid` it stands for the process, and with neither for the whole file. */
export type LaneKey = [file: number, pid?: string, tid?: string];

export interface FoundLane {
  key: string;
  number: number;
  sink: LaneSink;
  /** As in `Vocabulary.idOf`. */
  pid: number;
  tid: number;
  isOnGpu: boolean;
}

export interface KnownRegion {
  number: number;
  isOnGpu: boolean;
  /** The other regions of its name follow it in a list. */
  group: number;
  next?: KnownRegion;
}

export interface KnownText {
  text: string;
  isMended: boolean;
  /** Two hashes that hold in every part, once they are needed. */
  high: number;
  low: number;
  region?: KnownRegion;
}

const LANE_SLOTS = 1024;
const MOST_LISTED_REGIONS = 8;
const ABSENT = -0.5;

export class Vocabulary {
  readonly texts: KnownText[] = [];
  readonly lanes = new Map<string, FoundLane>();
  private readonly table: ByteTable;
  private readonly recentLanes: (FoundLane | undefined)[] = new Array(LANE_SLOTS).fill(undefined);
  private readonly laneOfIds = new Map<number, Map<number, FoundLane>>();

  constructor(
    private readonly record: RecordScanner,
    private readonly file: number,
    private readonly sink: Sink,
    private readonly meaningOf: (text: string, group: string, isAsync: boolean) => Meaning,
  ) {
    this.table = new ByteTable(record.bytes, (from, to) => {
      const { text, isMended } = decodeString(record.bytes, from, to);
      return this.texts.push({ text, isMended, high: 0, low: 0, region: undefined }) - 1;
    });
  }

  /** The bytes must not change afterwards. */
  numberOf(from: number, to: number): number {
    return this.table.get(from, to);
  }

  /** The record's name. */
  name(): KnownText {
    return this.texts[this.table.get(this.record.nameFrom, this.record.nameTo)];
  }

  region(name: KnownText, isAsync: boolean): KnownRegion {
    const category = this.table.get(this.record.categoryFrom, this.record.categoryTo);
    const group = isAsync ? ~category : category;
    let known = name.region;
    for (let step = 0; known !== undefined && step < MOST_LISTED_REGIONS; step++, known = known.next) {
      if (known.group === group) return known;
    }
    const { isOnGpu = false, ...region } = this.meaningOf(name.text, this.texts[category].text, isAsync);
    name.region = { number: this.sink.defineRegion(region), isOnGpu, group, next: name.region };
    return name.region;
  }

  /** The record's thread. One that names none is the main thread of its process. */
  thread(): FoundLane {
    const { record } = this;
    const pid = this.pid();
    const tid = record.tidFrom === 0 ? pid : this.idOf(record.tid, record.tidFrom, record.tidTo);
    const slot = (31 * (pid | 0) + (tid | 0)) & (LANE_SLOTS - 1);
    const recent = this.recentLanes[slot];
    if (recent !== undefined && recent.pid === pid && recent.tid === tid) return recent;
    const lane = this.lane(pid, tid);
    this.recentLanes[slot] = lane;
    return lane;
  }

  process(): FoundLane {
    return this.lane(this.pid(), NONE);
  }

  whole(): FoundLane {
    return this.lane(NONE, NONE);
  }

  /** The record's, as text. */
  ids(): [pid: string, tid: string] {
    const { record } = this;
    const pid = this.pid();
    return [
      this.textOf(pid),
      this.textOf(record.tidFrom === 0 ? pid : this.idOf(record.tid, record.tidFrom, record.tidTo)),
    ];
  }

  private pid(): number {
    const { record } = this;
    return record.pidFrom === 0 ? ABSENT : this.idOf(record.pid, record.pidFrom, record.pidTo);
  }

  /** A whole number stands for itself, and a text's number is given a half more. */
  private idOf(id: number, from: number, to: number): number {
    return id >= 0 ? id : this.table.get(from, to) + 0.5;
  }

  private textOf(id: number): string {
    if (id === ABSENT) return '0';
    // A column that has been through pandas is written as floats.
    return Number.isInteger(id) ? String(id) : this.texts[id - 0.5].text.replace(/^(-?\d+)\.0+$/, '$1');
  }

  private lane(pid: number, tid: number): FoundLane {
    const threads = this.laneOfIds.get(pid) ?? new Map<number, FoundLane>();
    const known = threads.get(tid);
    if (known) return known;
    const key = JSON.stringify([this.file, ...[pid, tid].filter((id) => id !== NONE).map((id) => this.textOf(id))]);
    const number = this.sink.slices().findLane(key);
    const lane = { key, number, sink: this.sink.lane(number), pid, tid, isOnGpu: false };
    this.laneOfIds.set(pid, threads.set(tid, lane));
    this.lanes.set(`${pid} ${tid}`, lane);
    return lane;
  }
}
