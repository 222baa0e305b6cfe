/** The store's side of a trace of slices: it gathers the lanes that the parts found, and pairs what crosses parts. */
import type { FaultLog } from '../../diagnostics';
import { checkLimit } from '../../limits';
import { pushTo } from '../../lists';
import { type Arrangement, ASYNC_BEGIN, ASYNC_END, type SliceRules, UNFINISHED } from '../../sliceSink';
import { NONE } from '../../trace';
import type { Renumbering } from '../dictionary';
import { LaneLog, type LaneRun } from '../laneLog';
import type { NumberedRun } from '../recordOrder';
import { ASYNC_NEVER_BEGUN } from './faults';
import { MarkTable } from './marks';
import { groupOfKey, KIND, LANE, MARK_WORDS, type Marks, REGION, type SlicePart, TEXT_END } from './recorder';

export interface MergedSlices extends Arrangement {
  runsByLane: Map<number, NumberedRun[]>;
  /** By lane. */
  groups: number[];
  marks: MarkTable;
}

const NOTHING = new Int32Array(0);

/** A run's buffer goes to the worker of its group, so one that joins another group needs its own. */
const copied = (run: NumberedRun): NumberedRun => ({
  ...run,
  words: run.words.slice(),
  numbers: run.numbers.slice(),
  text: run.text?.slice(),
});

function runOf(lane: number, log: LaneLog, renumbering: Renumbering): NumberedRun {
  const buffer = new ArrayBuffer(8 * log.numberCount + 4 * log.wordCount + log.textLength);
  const numbers = new Float64Array(buffer, 0, log.numberCount);
  const words = new Int32Array(buffer, numbers.byteLength, log.wordCount);
  const text = new Uint8Array(buffer, numbers.byteLength + words.byteLength);
  numbers.set(log.numbers.subarray(0, log.numberCount));
  words.set(log.words.subarray(0, log.wordCount));
  text.set(log.text.subarray(0, log.textLength));
  return { lane, words, numbers, text, renumbering, ...log.extent() };
}

/** By lane. All marks count for their lanes' extents. */
function asyncLogs(marks: MarkTable, faults: FaultLog): Map<number, LaneLog> {
  const logs = new Map<number, LaneLog>();
  const { timeNs, partner } = marks;
  const addArgs = (log: LaneLog, mark: number) => {
    const [from, to] = [marks.textStart(mark), marks.get(mark, TEXT_END)];
    if (to > from) log.args(marks.textOf(mark), from, to);
  };
  let neverBegun = 0;
  for (let mark = 0; mark < timeNs.length; mark++) {
    const kind = marks.get(mark, KIND);
    const lane = marks.get(mark, LANE);
    let log = logs.get(lane);
    if (!log) {
      log = new LaneLog();
      logs.set(lane, log);
    }
    log.touch(timeNs[mark]);
    const end = partner[mark];
    if (kind === ASYNC_END && end === NONE) neverBegun++;
    if (kind !== ASYNC_BEGIN) continue;
    log.span(timeNs[mark], end === NONE ? UNFINISHED : timeNs[end], marks.get(mark, REGION));
    addArgs(log, mark);
    if (end !== NONE) addArgs(log, end);
  }
  faults.report(ASYNC_NEVER_BEGUN, {}, neverBegun);
  return logs;
}

export class SliceMerge {
  readonly notes: unknown[] = [];
  private readonly numberOfKey = new Map<string, number>();
  /** Their lanes are the keys' numbers. */
  private runs: NumberedRun[] = [];
  private readonly marks: Marks[] = [];

  /** Parts must come in the plan's order. */
  add({ keys, marks, notes }: SlicePart, runs: LaneRun[], renumbering: Renumbering): void {
    const { numberOfKey } = this;
    for (const key of keys) if (!numberOfKey.has(key)) numberOfKey.set(key, numberOfKey.size);
    checkLimit('lanes', numberOfKey.size);
    const numbers = keys.map((key) => numberOfKey.get(key) as number);
    for (const run of runs) this.runs.push({ ...run, lane: numbers[run.lane], renumbering });
    this.addMarks(marks, numbers, renumbering);
    for (const note of notes) this.notes.push(note);
  }

  /** `numbers` are the trace's for the part's lanes. */
  addMarks(marks: Marks, numbers: ArrayLike<number>, renumbering: Renumbering): void {
    for (let at = 0, { words } = marks; at < words.length; at += MARK_WORDS) {
      words[at + LANE] = numbers[words[at + LANE]];
      if (words[at + REGION] !== NONE) words[at + REGION] = renumbering.regions[words[at + REGION]];
    }
    this.marks.push(marks);
  }

  finish(rules: SliceRules, regionCount: number, faults: FaultLog): MergedSlices {
    const keys = [...this.numberOfKey.keys()];
    const arrangement = rules.arrange(keys, this.notes, faults);
    const { lanes, laneOfKey, shiftNs = keys.map(() => 0) } = arrangement;
    checkLimit('lanes', lanes.length);
    const groupOfFound = keys.map(groupOfKey);
    const groups = lanes.map(() => 0);
    for (let key = keys.length - 1; key >= 0; key--) groups[laneOfKey[key]] = groupOfFound[key];

    const runsByLane = new Map<number, NumberedRun[]>();
    for (const run of this.runs) {
      const [lane, lateNs] = [laneOfKey[run.lane], shiftNs[run.lane]];
      const own = groupOfFound[run.lane] === groups[lane] ? run : copied(run);
      pushTo(runsByLane, lane, { ...own, lane, lateNs, minNs: run.minNs + lateNs, maxNs: run.maxNs + lateNs });
    }
    this.runs = [];
    const marks = this.joinMarks(laneOfKey, shiftNs, regionCount, runsByLane, faults);
    return { ...arrangement, runsByLane, groups, marks };
  }

  /** Adds the async slices to `runsByLane`. The first two are by the numbers that `addMarks` gave. */
  joinMarks(
    laneOfKey: ArrayLike<number>,
    shiftNs: number[] | undefined,
    regionCount: number,
    runsByLane: Map<number, NumberedRun[]>,
    faults: FaultLog,
  ): MarkTable {
    for (const { words, timeNs } of this.marks) {
      for (let mark = 0, at = LANE; mark < timeNs.length; mark++, at += MARK_WORDS) {
        if (shiftNs) timeNs[mark] += shiftNs[words[at]];
        words[at] = laneOfKey[words[at]];
      }
    }
    const marks = new MarkTable(this.marks);
    const regions = new Int32Array(regionCount).map((_, region) => region);
    const renumbering = { regions, sites: NOTHING, readings: NOTHING, texts: NOTHING };
    for (const [lane, log] of asyncLogs(marks, faults)) pushTo(runsByLane, lane, runOf(lane, log, renumbering));
    return marks;
  }
}
