/** All that there is to say of a Cell run. `model/cell.ts` describes what it reads. */
import { CELL_STATES, type CellRun, type CellTable } from '../../model/cell';
import { pushTo } from '../../model/lists';
import { type Scope, scopeRanges, totalNs } from '../../model/scope';
import { SPANS_PER_SLICE, stage, type Task } from '../../model/task';
import { type LaneKind, NONE, type Trace } from '../../model/trace';
import { spanSlices } from '../profile/spanSlices';
import { CallTally } from './calls';
import { DmaTally } from './dma';
import { noTime, TimeSweeper, takeOffTracing } from './laneTimes';
import { demandForSpes, measures } from './measures';
import { Records } from './records';
import type { CellLaneTime, CellReport, CellRunRow } from './results';
import { addWait, noWaits, Within } from './tallies';

/** A run is in the scope if its context's lane is, or its SPE's; and it counts once if both are. */
class Study {
  private readonly within: Within;
  private readonly chosen: Set<number>;
  private readonly sweeper: TimeSweeper;
  private readonly dma: DmaTally;
  private readonly calls: CallTally;
  private readonly switchedOut = noWaits();
  private readonly times = new Map<number, CellLaneTime>();

  constructor(
    private readonly trace: Trace,
    private readonly table: CellTable,
    scope: Scope,
  ) {
    this.within = new Within(trace, scopeRanges(trace, scope));
    this.chosen = new Set(scope.lanes ?? trace.lanes.keys());
    this.sweeper = new TimeSweeper(trace);
    this.dma = new DmaTally(this.within, table.speRecordNs);
    this.calls = new CallTally(this.within);
    for (const lane of this.chosen) this.timeOf(lane);
  }

  /** Both yield 0. */
  *addThread(lane: number): Task<void> {
    if (!this.chosen.has(lane)) return;
    const time = this.timeOf(lane);
    yield* this.sweeper.add(lane, this.within.ranges, [time]);
    this.calls.startLane();
    for (let records = new Records(this.trace, lane), done = 1; records.next(); done++) {
      time.records += Number(this.within.has(records.endNs));
      this.calls.add(records, NONE, true);
      if (done % SPANS_PER_SLICE === 0) yield 0;
    }
  }

  *addContext(lane: number, runs: CellRun[]): Task<void> {
    const { within, dma, calls } = this;
    const timesOfRun = runs.map((run) =>
      this.has(run) ? [run.lane, run.speLane].filter((own) => own !== NONE).map((own) => this.timeOf(own)) : [],
    );
    if (this.chosen.has(lane)) this.addSwitchedOut(lane);
    if (timesOfRun.every(({ length }) => length === 0)) return;
    for (const [run, times] of timesOfRun.entries()) {
      for (const time of times) time.runs++;
      if (times.length > 0) yield* this.sweeper.add(lane, within.parts(runs[run]), times);
      if (run % 1024 === 1023) yield 0;
    }
    // A kernel's log has no record that an SPE wrote.
    if (this.table.timebaseHz === undefined) return;
    dma.startLane();
    calls.startLane();
    for (let records = new Records(this.trace, lane), run = 0, done = 1; records.next(); done++) {
      while (run + 1 < runs.length && records.endNs > runs[run].endNs) run++;
      const isInScope = timesOfRun[run].length > 0;
      if (within.has(records.endNs)) for (const time of timesOfRun[run]) time.records++;
      if (records.call.kind === 'dma') dma.command(records, run, isInScope);
      else if (records.call.kind === 'tagWait') dma.wait(records, run, isInScope);
      else calls.add(records, run, isInScope);
      if (done % SPANS_PER_SLICE === 0) yield 0;
    }
  }

  report(): CellReport {
    const { trace, table, within } = this;
    const scopeNs = totalNs(within.ranges);
    const time = {
      spes: this.finishTimes('spe', table.speRecordNs),
      contexts: this.finishTimes('context', table.speRecordNs),
      threads: this.finishTimes('thread', table.ppeRecordNs),
    };
    for (const spe of time.spes) spe.ns.idle = scopeNs - spe.activeNs;
    const dma = this.dma.result();
    const demand = demandForSpes(trace, table, within);
    const report = {
      isSimulated: table.isSimulated,
      timebaseHz: table.timebaseHz,
      slackTicks: table.slackTicks,
      scopeNs,
      runNs: time.contexts.reduce((sum, { activeNs }) => sum + activeNs, 0),
      spes: trace.lanes.filter(({ kind }) => kind === 'spe').length,
      contexts: time.contexts.length,
      dmaCommands: dma.gets + dma.puts,
      dmaBytes: dma.bySize.reduce((sum, { bytes }) => sum + bytes, 0),
      time,
      dma,
      ...this.calls.result(),
      switchedOut: this.switchedOut,
      mostContextsAtOnce: demand.most,
      runs: table.runs.filter((run) => this.has(run)).map((run) => this.describe(run)),
    };
    return { ...report, measures: measures(report, demand) };
  }

  private has({ lane, speLane, startNs, endNs }: CellRun): boolean {
    const { chosen, within } = this;
    return (chosen.has(lane) || chosen.has(speLane)) && (within.has(startNs) || within.ns(startNs, endNs) > 0);
  }

  private timeOf(lane: number): CellLaneTime {
    const time = this.times.get(lane) ?? noTime(lane);
    this.times.set(lane, time);
    return time;
  }

  private addSwitchedOut(lane: number): void {
    const { trace, within, switchedOut } = this;
    const { rows, spans } = trace.batches[lane];
    const beforeNs = switchedOut.totalNs;
    const states = rows.find(({ track }) => trace.tracks[track].kind === 'state');
    if (!states) return;
    for (const { first, end } of spanSlices(trace, { lanes: [lane] }, states.track)) {
      for (let span = first; span < end; span++) {
        if (trace.names[spans.name[span]].text !== CELL_STATES.out.text) continue;
        addWait(switchedOut, within, lane, spans.startNs[span], spans.endNs[span]);
      }
    }
    this.timeOf(lane).ns.switchedOut = switchedOut.totalNs - beforeNs;
  }

  private finishTimes(kind: LaneKind, recordNs: number): CellLaneTime[] {
    const times = [...this.times.values()].filter(({ lane }) => this.trace.lanes[lane].kind === kind);
    for (const time of times) takeOffTracing(time, recordNs);
    return times.sort((a, b) => a.lane - b.lane);
  }

  private describe(run: CellRun): CellRunRow {
    const { lanes } = this.trace;
    const { loTicks = Number.NaN, hiTicks = Number.NaN } = run;
    const widthNs = ((hiTicks - loTicks) * 1e9) / (this.table.timebaseHz ?? Number.NaN);
    const uncertaintyNs = Number.isNaN(widthNs) ? undefined : widthNs;
    return { ...run, ctx: lanes[run.lane].id ?? NONE, spe: lanes[run.speLane]?.id, uncertaintyNs };
  }
}

/** Null for a trace that is not of a Cell. */
export function* cell(trace: Trace, { scope }: { scope: Scope }): Task<CellReport | null> {
  if (!trace.cell) return null;
  const study = new Study(trace, trace.cell, scope);
  const runsOfLane = new Map<number, CellRun[]>();
  for (const run of trace.cell.runs) pushTo(runsOfLane, run.lane, run);
  for (const [lane, { kind }] of trace.lanes.entries()) {
    const done = lane / trace.lanes.length;
    if (kind === 'thread') yield* stage(study.addThread(lane), done, done);
    if (kind === 'context') yield* stage(study.addContext(lane, runsOfLane.get(lane) ?? []), done, done);
    yield done;
  }
  return study.report();
}
