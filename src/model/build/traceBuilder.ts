/**
 * The one builder, in three steps. `TraceBuilder` takes the parts' records and deals them out by groups of lanes;
 * `buildGroup`, on any worker, turns a group into tables; `finish` joins what crosses lanes.
 */
import { Arena } from '../columns';
import { FaultLog, type FaultTally } from '../diagnostics';
import { fullLaneName } from '../lanes';
import type { Layout } from '../sink';
import { stage, type Task } from '../task';
import { type Lane, NONE, type Trace, type Track } from '../trace';
import { Dictionary, type RegionTable } from './dictionary';
import { findMessageCalls } from './findMessageCalls';
import { type BuildRules, type BuiltLane, buildLane, type LaneRecords, laneScratch } from './laneBuilder';
import { matchMessages } from './matchMessages';
import { numberCollectives } from './numberCollectives';
import type { NumberedRun } from './recordOrder';
import { groupOfLane, type PartRecords } from './tableSink';
import { assignWorldRanks } from './worldRanks';

export interface BuiltGroup {
  lanes: BuiltLane[];
  faults: FaultTally[];
}

export function buildGroup(group: LaneRecords[], rules: BuildRules, arena: Arena): BuiltGroup {
  const faults = new FaultLog();
  const scratch = laneScratch(rules);
  return { lanes: group.map((lane) => buildLane(lane, rules, scratch, arena, faults)), faults: faults.tallies() };
}

/** A trace of events alone has no calls or states: its most varied event type then stands for what lanes are doing. */
function withActivity(tracks: Track[], regions: RegionTable): Track[] {
  if (tracks.some(({ kind }) => kind !== 'values')) return tracks;
  const variety = tracks.map(() => 0);
  for (const track of regions.track) variety[track]++;
  const chosen = variety.reduce((best, count, track) => (count > variety[best] ? track : best), 0);
  return tracks.map((track, i) => (i === chosen ? { ...track, kind: 'state' } : track));
}

export class TraceBuilder {
  readonly dictionary = new Dictionary();
  /** Their times are set by `deal`. */
  readonly lanes: Lane[];
  private runsByLane: NumberedRun[][];

  /** `faults` may already hold what planning found. */
  constructor(
    private readonly layout: Layout,
    private readonly faults: FaultLog,
  ) {
    this.runsByLane = layout.lanes.map(() => []);
    this.lanes = layout.lanes.map(({ key, name, kind, parent, clock, rank }) => {
      return { key, name, kind, parent, rank, clock, restName: NONE, firstNs: Number.NaN, lastNs: Number.NaN };
    });
  }

  get isEmpty(): boolean {
    return this.runsByLane.every((runs) => runs.every(({ minNs, maxNs }) => minNs > maxNs));
  }

  /** Parts must come in the plan's order. */
  addPart({ definitions, runs, faults, lines }: PartRecords): void {
    const renumbering = this.dictionary.merge(definitions);
    for (const run of runs) this.runsByLane[run.lane].push({ ...run, renumbering });
    this.faults.append(faults);
    for (const [file, count] of lines) this.faults.countLines(file, count);
  }

  /** Ends the reading. The builder lets go of the records, so that each group's memory can go once it is built. */
  deal(): { rules: BuildRules; groups: LaneRecords[][] } {
    const { layout, lanes, dictionary } = this;
    const firstNs = this.runsByLane.map((runs) => runs.reduce((ns, run) => Math.min(ns, run.minNs), Infinity));
    const lastNs = this.runsByLane.map((runs) => runs.reduce((ns, run) => Math.max(ns, run.maxNs), -Infinity));
    const earliestNs = firstNs.reduce((a, b) => Math.min(a, b), Infinity);
    const shiftNs = Number.isFinite(earliestNs) ? earliestNs : 0;
    const groups: LaneRecords[][] = [];
    this.runsByLane.forEach((runs, i) => {
      const lane = lanes[i];
      const { rest } = layout.lanes[i];
      if (firstNs[i] <= lastNs[i]) {
        lane.firstNs = firstNs[i] - shiftNs;
        lane.lastNs = lastNs[i] - shiftNs;
        if (rest) lane.restName = dictionary.addName(rest, NONE);
      }
      const group = groupOfLane(i, lanes.length);
      groups[group] ??= [];
      groups[group].push({ lane: i, name: fullLaneName(lanes, i), lastNs: lane.lastNs, runs });
    });
    this.runsByLane = [];
    const regions = dictionary.regionTable();
    const rules: BuildRules = {
      order: layout.order,
      openSpansEnd: layout.openSpansEnd,
      regions,
      readings: dictionary.readings.items,
      tracks: withActivity(dictionary.tracks.items, regions),
      shiftNs,
      durationNs: lastNs.reduce((a, b) => Math.max(a, b), shiftNs) - shiftNs,
    };
    return { rules, groups };
  }

  /** `groups` are in the order in which they were dealt. */
  *finish(rules: BuildRules, groups: BuiltGroup[], shared: boolean): Task<Trace> {
    const { layout, lanes, dictionary, faults } = this;
    for (const group of groups) faults.append(group.faults);
    const built = groups.flatMap((group) => group.lanes);
    const batches = built.map(({ batch }) => batch);
    const names = dictionary.names.items;
    yield* stage(findMessageCalls(built, names, rules.tracks), 0, 0.4);
    yield* stage(matchMessages(lanes, built, new Arena(shared), faults), 0.4, 0.9);
    numberCollectives(lanes, batches);
    return {
      format: layout.format,
      title: layout.title,
      creator: layout.creator,
      timeAxis: 'real',
      originNs: layout.baseNs + BigInt(Math.round(rules.shiftNs)),
      durationNs: rules.durationNs,
      cpuCount: layout.cpuCount,
      ...assignWorldRanks(layout, lanes, batches, names),
      lanes,
      names,
      tracks: rules.tracks,
      sites: dictionary.sites.items,
      counters: dictionary.counters.items,
      eventClasses: dictionary.eventClasses.items,
      texts: dictionary.texts.items,
      diagnostics: faults.diagnostics(),
      batches,
    };
  }
}
