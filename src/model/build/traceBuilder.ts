/**
 * The one builder, in three steps. `TraceBuilder` takes the parts' records and deals them out by groups of lanes;
 * `buildGroup`, on any worker, turns a group into tables; `finish` joins what crosses lanes. A system's trace is merged
 * and routed before it is dealt (`system/systemBuilder.ts`).
 */

import { Arena } from '../columns';
import { FaultLog, type FaultTally } from '../diagnostics';
import { fullLaneName } from '../lanes';
import { pushTo } from '../lists';
import type { Layout } from '../sink';
import type { SliceRules } from '../sliceSink';
import { stage, type Task } from '../task';
import { LANE_KINDS, type Lane, NONE, type Trace, type Track } from '../trace';
import { assumeWorld } from './assumeWorld';
import { checkNames } from './checkNames';
import { Dictionary, type RegionTable } from './dictionary';
import { NO_SIZES } from './faults';
import { findMessageCalls } from './findMessageCalls';
import { type BuildRules, type BuiltLane, buildLane, type LaneRecords, laneScratch } from './laneBuilder';
import { matchLinks } from './matchLinks';
import { matchMessages } from './matchMessages';
import { numberCollectives } from './numberCollectives';
import type { NumberedRun } from './recordOrder';
import { TIMES_FAR_APART } from './slices/faults';
import { bindFlows } from './slices/flows';
import { type MergedSlices, SliceMerge } from './slices/merge';
import { buildSliceLane } from './slices/sliceLanes';
import { SystemCensus } from './system/census';
import type { Records } from './system/chunk';
import { HistoryBuilder, type HistoryRules } from './system/historyBuilder';
import type { Block } from './system/steps';
import { balancedGroups, finishSystem, type MergedSystem, mergeSystem, type Routing } from './system/systemBuilder';
import { groupOfLane, type PartRecords } from './tableSink';
import { addTransfers } from './transfers';
import { assignWorldRanks } from './worldRanks';

export interface BuiltGroup {
  lanes: BuiltLane[];
  faults: FaultTally[];
}

const CPU_LANE = LANE_KINDS.indexOf('cpu');

/** Its buffers serve group after group. */
const historians = new WeakMap<HistoryRules, HistoryBuilder>();

function historianOf(rules: HistoryRules): HistoryBuilder {
  const historian = historians.get(rules) ?? new HistoryBuilder(rules);
  historians.set(rules, historian);
  return historian;
}

export function buildGroup(group: LaneRecords[], rules: BuildRules, arena: Arena, blocks: Block[] = []): BuiltGroup {
  const faults = new FaultLog();
  const scratch = laneScratch(rules);
  const historian = rules.history && historianOf(rules.history);
  const lanes = group.map((records) => {
    // A CPU has no slices, and most of a system's events.
    const hasSlices = rules.hasSlices && rules.history?.laneKinds[records.lane] !== CPU_LANE;
    const built = (hasSlices ? buildSliceLane : buildLane)(records, rules, scratch, arena, faults);
    if (historian) built.history = historian.build(blocks, records.lane, records.name, built.batch, arena, faults);
    return built;
  });
  return { lanes, faults: faults.tallies() };
}

/** A trace of events alone has no calls or states: its most varied event type then stands for what lanes are doing. */
function withActivity(tracks: Track[], regions: RegionTable): Track[] {
  if (tracks.some(({ kind }) => kind !== 'values')) return tracks;
  const variety = tracks.map(() => 0);
  for (const track of regions.track) variety[track]++;
  const chosen = variety.reduce((best, count, track) => (count > variety[best] ? track : best), 0);
  return tracks.map((track, i) => (i === chosen ? { ...track, kind: 'state' } : track));
}

const earliest = (runs: NumberedRun[]): number => runs.reduce((ns, run) => Math.min(ns, run.minNs), Infinity);
const latest = (runs: NumberedRun[]): number => runs.reduce((ns, run) => Math.max(ns, run.maxNs), -Infinity);

function byBuffer(records: LaneRecords[], known?: number[]): LaneRecords[][] {
  const groups = new Map<number, LaneRecords[]>();
  for (const lane of records) pushTo(groups, known?.[lane.lane] ?? groupOfLane(lane.lane, records.length), lane);
  return [...groups.values()];
}

function balance(records: LaneRecords[], routed: Float64Array[], count: number): LaneRecords[][] {
  const weights = Float64Array.from(records, ({ runs }) =>
    runs.reduce((sum, { numbers }) => sum + numbers.length / 2, 0),
  );
  for (const own of routed) for (let lane = 0; lane < own.length; lane++) weights[lane] += own[lane];
  return balancedGroups(weights, count).map((lanes) => lanes.map((lane) => records[lane]));
}

function lanesOf(layout: Layout): Lane[] {
  return layout.lanes.map(({ key, name, kind, parent, clock, rank, id, repeats, cores, core }) => {
    const optional = {
      ...(id !== undefined && { id }),
      ...(repeats && { repeats }),
      ...(cores !== undefined && { cores }),
      ...(core !== undefined && { core }),
    };
    return {
      key,
      name,
      kind,
      parent,
      rank,
      ...optional,
      clock,
      restName: NONE,
      firstNs: Number.NaN,
      lastNs: Number.NaN,
    };
  });
}

/** For a trace of only some of a run's records: what they cannot tell. */
export interface WholeRun {
  dictionary: Dictionary;
  usesMpi(lane: number): boolean;
  /** How many collectives the threads of a rank made before the first that is kept. */
  collectivesBefore?(threads: number[], communicator: number): number;
}

export class TraceBuilder {
  readonly dictionary: Dictionary;
  /** Their times are set by `deal`. */
  lanes: Lane[];
  /** For a system, by subject until it is merged. */
  private runsByLane = new Map<number, NumberedRun[]>();
  private firstNs = Number.POSITIVE_INFINITY;
  private lastNs = Number.NEGATIVE_INFINITY;
  readonly census = new SystemCensus();
  private system?: Omit<MergedSystem, 'routing'>;
  readonly sliceMerge = new SliceMerge();
  private slices?: Pick<MergedSlices, 'groups' | 'marks'>;

  /** `faults` may already hold what planning found. */
  constructor(
    private layout: Layout,
    private readonly faults: FaultLog,
    private readonly whole?: WholeRun,
  ) {
    this.dictionary = whole?.dictionary ?? new Dictionary();
    this.lanes = lanesOf(layout);
  }

  get isEmpty(): boolean {
    return this.firstNs > this.lastNs;
  }

  /** Parts must come in the plan's order. */
  addPart({ definitions, runs, system, slices, faults, lines }: PartRecords): void {
    const renumbering = this.dictionary.merge(definitions);
    this.faults.append(faults);
    for (const [file, count] of lines) this.faults.countLines(file, count);
    if (slices && !system) {
      this.sliceMerge.add(slices, runs, renumbering);
      return;
    }
    const subjects = system && this.census.add(system);
    if (slices && subjects) this.sliceMerge.addMarks(slices.marks, subjects, renumbering);
    for (const run of runs) pushTo(this.runsByLane, subjects?.[run.lane] ?? run.lane, { ...run, renumbering });
    if (system) for (const run of runs) this.census.widen(system.subjects.host[run.lane], run);
    this.widen([...runs, ...(system?.segments ?? [])]);
  }

  /** In place of parts, for records that have the dictionary's numbers already. */
  addRun(run: NumberedRun): void {
    pushTo(this.runsByLane, run.lane, run);
    this.widen([run]);
  }

  /** Ends the reading of a trace of slices, whose lanes are then known. */
  mergeSlices(rules: SliceRules): void {
    const merged = this.sliceMerge.finish(rules, this.dictionary.regionTable().name.length, this.faults);
    const { runsByLane, groups, marks, laneOfKey, shiftNs, ...found } = merged;
    this.layout = { ...this.layout, ...found };
    this.lanes = lanesOf(this.layout);
    this.runsByLane = runsByLane;
    this.slices = { groups, marks };
    for (const runs of runsByLane.values()) this.widen(runs);
    if (this.lastNs - this.firstNs > Number.MAX_SAFE_INTEGER) this.faults.report(TIMES_FAR_APART);
  }

  /** Ends the reading of a system's trace, and says how its records are to be routed. `excerpts` are by chunk. */
  mergeSystem(excerpts: Records[][]): Routing {
    const { census, layout, dictionary, runsByLane } = this;
    const { routing, ...system } = mergeSystem(
      census,
      excerpts,
      layout,
      dictionary,
      [...runsByLane.keys()],
      this.extent(),
    );
    this.system = system;
    this.lanes = system.lanes;
    this.runsByLane = new Map([...runsByLane].map(([subject, runs]) => [system.laneOfSubject[subject], runs]));
    if (layout.slices) {
      const regionCount = dictionary.regionTable().name.length;
      const marks = this.sliceMerge.joinMarks(
        system.laneOfSubject,
        undefined,
        regionCount,
        this.runsByLane,
        this.faults,
      );
      this.slices = { groups: [], marks };
    }
    return routing;
  }

  /**
   * Ends the reading. The builder lets go of the records, so that each group's memory can go once it is built. A
   * system's lanes, whose routed records weigh `routed`, make about `groupCount` groups.
   */
  deal(routed: Float64Array[] = [], groupCount = 1): { rules: BuildRules; groups: LaneRecords[][] } {
    const { layout, lanes, dictionary } = this;
    const [shiftNs, endNs] = this.extent();
    const records = lanes.map((lane, i): LaneRecords => {
      const runs = this.runsByLane.get(i) ?? [];
      const rest = layout.lanes[i]?.rest;
      if (earliest(runs) <= latest(runs)) {
        lane.firstNs = earliest(runs) - shiftNs;
        lane.lastNs = latest(runs) - shiftNs;
        if (rest) lane.restName = dictionary.addName(rest, NONE);
      }
      return { lane: i, name: fullLaneName(lanes, i), lastNs: lane.lastNs, runs };
    });
    this.runsByLane.clear();
    const groups = this.system ? balance(records, routed, groupCount) : byBuffer(records, this.slices?.groups);
    const regions = dictionary.regionTable();
    const rules: BuildRules = {
      order: layout.order,
      openSpansEnd: layout.openSpansEnd,
      regions,
      readings: dictionary.readings.items,
      tracks: withActivity(dictionary.tracks.items, regions),
      shiftNs,
      durationNs: endNs - shiftNs,
      history: this.system?.history,
      hasSlices: this.slices !== undefined,
    };
    return { rules, groups };
  }

  /** `groups` are in the order of their first lanes. */
  *finish(rules: BuildRules, groups: BuiltGroup[], shared: boolean): Task<Trace> {
    const { layout, lanes, dictionary, faults } = this;
    for (const group of groups) faults.append(group.faults);
    const built = groups.flatMap((group) => group.lanes).sort((a, b) => a.lane - b.lane);
    const batches = built.map(({ batch }) => batch);
    const names = dictionary.names.items;
    if (this.slices && layout.slices) {
      const arena = new Arena(shared);
      yield* stage(bindFlows(this.slices.marks, batches, names, rules, layout.slices, arena), 0, 0.9);
      const communicators = layout.slices.findCollectives?.(batches, names, arena, faults);
      if (communicators) layout.communicators = communicators.map((communicator) => ({ ...communicator, job: 0 }));
      numberCollectives(lanes, batches);
    } else if (!this.system) {
      yield* stage(matchLinks(lanes, built, names, faults, layout.repeatsLinks), 0, 0.2);
      yield* stage(findMessageCalls(built, names, rules.tracks), 0.2, 0.4);
      yield* stage(matchMessages(lanes, built, new Arena(shared), faults), 0.4, 0.9);
      addTransfers(
        batches,
        built.map(({ transfers }) => transfers),
        new Arena(shared),
      );
      if (layout.assumedWorld !== undefined) assumeWorld(lanes, batches, layout.assumedWorld, faults);
      numberCollectives(lanes, batches, this.whole?.collectivesBefore);
    }
    const lacksSizes = layout.lacksSizes && batches.some(({ sent }) => sent.peer.length > 0);
    if (lacksSizes) faults.report(NO_SIZES);
    checkNames(lanes, dictionary, faults);
    return {
      format: layout.format,
      title: layout.title,
      creator: layout.creator,
      timeAxis: layout.totals ? 'none' : layout.isLogical ? 'logical' : 'real',
      originNs: layout.baseNs + BigInt(Math.round(rules.shiftNs)),
      durationNs: rules.durationNs,
      cpuCount: layout.cpuCount,
      ...(this.system && { hosts: layout.hosts, ...finishSystem(this.system, built, faults) }),
      ...(layout.cell && { cell: layout.cell }),
      ...(layout.totals && { totals: layout.totals }),
      ...(lacksSizes && { lacksSizes }),
      ...assignWorldRanks(layout, lanes, batches, names, this.whole?.usesMpi),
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

  private widen(extents: { minNs: number; maxNs: number }[]): void {
    for (const { minNs, maxNs } of extents) {
      this.firstNs = Math.min(this.firstNs, minNs);
      this.lastNs = Math.max(this.lastNs, maxNs);
    }
  }

  /** The reader's times of the first and the last record. */
  private extent(): [number, number] {
    return this.isEmpty ? [0, 0] : [this.firstNs, this.lastNs];
  }
}
