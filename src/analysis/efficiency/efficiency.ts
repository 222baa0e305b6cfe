import { scopeRanges, type TimeRange, totalNs } from '../../model/scope';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { activityRows, LaneTime, nameMasks } from './laneTime';
import { type Efficiency, type EfficiencyRequest, type Spread, usesOpenMp } from './model';
import { ALL_TIME, betweenEdges, hullOf, ofRanges, type Stretches, timeByWindow, timeIn } from './stretches';
import { teamOf } from './team';

/** The mean and the largest of some lanes' times, in the scope and in each iteration. */
class SpreadTally {
  private count = 0;
  private readonly whole = { sumNs: 0, maxNs: 0 };
  private readonly sumNs: Float64Array;
  private readonly maxNs: Float64Array;
  private readonly ownNs: Float64Array;

  constructor(
    private readonly ranges: Stretches,
    private readonly iterations: Stretches,
  ) {
    [this.sumNs, this.maxNs, this.ownNs] = [0, 1, 2].map(() => new Float64Array(iterations.startNs.length));
  }

  /** Returns the lane's time in the scope. */
  add(set: Stretches): number {
    const { sumNs, maxNs, whole } = this;
    const ownNs = timeByWindow(set, this.iterations, this.ownNs);
    for (let i = 0; i < ownNs.length; i++) {
      sumNs[i] += ownNs[i];
      if (ownNs[i] > maxNs[i]) maxNs[i] = ownNs[i];
    }
    const ns = timeIn(set, this.ranges);
    whole.sumNs += ns;
    whole.maxNs = Math.max(whole.maxNs, ns);
    this.count++;
    return ns;
  }

  inScope(): Spread {
    return { meanNs: this.whole.sumNs / (this.count || 1), maxNs: this.whole.maxNs };
  }

  byIteration(): Spread<Float64Array> {
    return { meanNs: this.sumNs.map((ns) => ns / (this.count || 1)), maxNs: this.maxNs };
  }
}

/** The time that all ranks spend in MPI_Init and MPI_Finalize within `ranges`, and the window between those calls. */
class StartUp {
  ns = 0;
  /** Of each rank that has one: its MPI_Finalize, and its last record. */
  private readonly ends: (TimeRange & { lastNs: number })[] = [];
  /** When the last rank is done. One whose MPI_Finalize is not in the trace is at work until its last record. */
  private doneNs = 0;
  private readonly between = { startNs: Number.POSITIVE_INFINITY, endNs: Number.NEGATIVE_INFINITY };

  constructor(
    private readonly trace: Trace,
    private readonly ranges: Stretches,
  ) {}

  add(lane: number): void {
    const { trace, between } = this;
    const masks = nameMasks(trace);
    const time = new LaneTime(trace, lane, ALL_TIME);
    const [init, finalize] = [masks.init, masks.finalize].map((mask) => time.named(activityRows(trace, lane), mask));
    between.startNs = Math.min(between.startNs, init.endNs[0] ?? between.startNs);
    between.endNs = Math.max(between.endNs, finalize.startNs.at(-1) ?? between.endNs);
    this.ns += timeIn(init, this.ranges) + timeIn(finalize, this.ranges);
    const last = finalize.startNs.length - 1;
    this.doneNs = Math.max(this.doneNs, finalize.startNs[last] ?? (trace.lanes[lane].lastNs || 0));
    if (last >= 0)
      this.ends.push({
        startNs: finalize.startNs[last],
        endNs: finalize.endNs[last],
        lastNs: trace.lanes[lane].lastNs,
      });
  }

  /** Ranks that are done before the last one: their time in MPI_Finalize until then, and after they have ended. */
  doneEarly(): { finalizeNs: number; endedNs: number } {
    const until = (startNs: number, toNs: number) => {
      const endNs = Math.min(toNs, this.doneNs);
      return startNs < endNs ? timeIn(ofRanges([{ startNs, endNs }]), this.ranges) : 0;
    };
    return {
      finalizeNs: this.ends.reduce((sum, { startNs, endNs }) => sum + until(startNs, endNs), 0),
      endedNs: this.ends.reduce((sum, { lastNs }) => sum + until(lastNs, Number.POSITIVE_INFINITY), 0),
    };
  }

  initEndNs(): number | undefined {
    return Number.isFinite(this.between.startNs) ? this.between.startNs : undefined;
  }

  window(): TimeRange | undefined {
    return this.between.startNs < this.between.endNs ? this.between : undefined;
  }
}

export function* efficiency(trace: Trace, { scope, boundariesNs }: EfficiencyRequest): Task<Efficiency> {
  const team = teamOf(trace, scope);
  const runNs = totalNs(scopeRanges(trace, scope));
  const ranges = ofRanges(scopeRanges(trace, scope));
  const iterations = betweenEdges(boundariesNs ?? new Float64Array(0));
  const hull = hullOf([ranges, iterations]);
  const threadCount = team.reduce((sum, { threads }) => sum + threads.length, 0);
  const isHybrid = threadCount > team.length;
  const [useful, outsideMpi, threads] = [0, 1, 2].map(() => new SpreadTally(ranges, iterations));
  const [usefulNs, mpiNs, threadMeanNs] = [0, 1, 2].map(() => new Float64Array(team.length));
  const startUp = new StartUp(trace, ranges);
  let tracedNs = 0;
  for (const [rank, member] of team.entries()) {
    const time = new LaneTime(trace, member.lane, hull);
    usefulNs[rank] = useful.add(time.useful());
    mpiNs[rank] = timeIn(time.mpi(), ranges);
    yield rank / team.length;
    tracedNs += mpiNs[rank] + timeIn(time.traced(), ranges);
    startUp.add(member.lane);
    if (!isHybrid) continue;
    outsideMpi.add(time.outsideMpi());
    for (const lane of member.threads) {
      threadMeanNs[rank] += threads.add(new LaneTime(trace, lane, hull).bursts()) / member.threads.length;
      yield rank / team.length;
    }
  }
  const spreads = <T>(of: (tally: SpreadTally) => Spread<T>) => ({
    useful: of(useful),
    hybrid: isHybrid ? { outsideMpi: of(outsideMpi), threads: of(threads) } : undefined,
  });
  const allNs = runNs * team.length;
  const { finalizeNs, endedNs } = startUp.doneEarly();
  return {
    runNs,
    ...spreads((tally) => tally.inScope()),
    ranks: {
      lane: Int32Array.from(team, ({ lane }) => lane),
      usefulNs,
      mpiNs,
      threadMeanNs: isHybrid ? threadMeanNs : undefined,
    },
    threadCount,
    threading: usesOpenMp(trace) ? 'OpenMP' : 'Thread',
    startUpShare: allNs > 0 ? (startUp.ns - finalizeNs) / allNs : 0,
    untracedShare: allNs > 0 ? 1 - (tracedNs + endedNs) / allNs : 0,
    initToFinalize: startUp.window(),
    initEndNs: startUp.initEndNs(),
    iterations: boundariesNs && {
      runNs: iterations.endNs.map((ns, i) => ns - iterations.startNs[i]),
      ...spreads((tally) => tally.byIteration()),
    },
  };
}
