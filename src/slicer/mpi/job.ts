/** Runs the ranks of a job as coroutines. */
import type { PartRecords } from '../../model/build/tableSink';
import type { PredictedTraffic } from '../../model/predictedTraffic';
import type { Caveat } from '../../model/prediction';
import type { Rank, RankProgram } from '../run/rank';
import { deadlock, unfinishedCollective } from './deadlock';
import { Heap } from './heap';
import type { Process } from './process';
import { type JobOptions, type SitePair, World } from './world';

export type { JobOptions };

export interface FinishedJob {
  kind: 'done';
  rankCount: number;
  caveats: Caveat[];
  traffic: PredictedTraffic;
  /** The records of the trace. There are none if the job only counted. */
  parts: PartRecords[];
  communicators: { name: string; ranks: Int32Array }[];
}

export type JobOutcome = FinishedJob | { kind: 'needsData'; pairs: SitePair[] };

/** A rank lets the others run after so many calls, so that one that only sends does not fill their queues. */
const CALLS_IN_A_TURN = 200;

/** Ranks that do nothing but poll are taken to be stuck after this many tries in all, or this many each. */
const MOST_FRUITLESS_POLLS = 2_000_000;
const FRUITLESS_POLLS_EACH = 1000;

/** A rank that has long been spinning may fail so many polls in one turn, which is much faster. */
const MOST_QUICK_FAILURES = 250;

class Scheduler {
  private readonly coroutines: Generator<undefined, void>[];
  /** A test or a probe fails only when no rank can run. Those that have failed least are answered first. */
  private readonly pollers = new Heap<Process>();
  private readonly isPolling: Uint8Array;

  constructor(
    private readonly world: World,
    program: RankProgram,
  ) {
    this.coroutines = world.processes.map(({ rank }) => program(rank));
    this.isPolling = new Uint8Array(world.processes.length);
    for (const process of world.processes) world.schedule(process);
  }

  run(): void {
    const { world } = this;
    const patience = Math.max(MOST_FRUITLESS_POLLS, FRUITLESS_POLLS_EACH * world.processes.length);
    for (;;) {
      while (world.scheduled.length > 0) {
        const round = world.scheduled;
        world.scheduled = [];
        for (const process of round) {
          process.isScheduled = false;
          this.resume(process, false);
        }
      }
      const poller = this.pollers.pop();
      if (!poller || world.lacks.size > 0 || world.fruitlessPolls > patience) return;
      this.isPolling[poller.index] = 0;
      if (!poller.waiting?.giveUp) continue;
      poller.quickFailures = Math.min(poller.idlePolls, MOST_QUICK_FAILURES);
      this.resume(poller, true);
    }
  }

  private resume(process: Process, givesUp: boolean): void {
    const coroutine = this.coroutines[process.index];
    try {
      if (givesUp) process.waiting?.giveUp?.();
      else if (process.waiting && !process.waiting.attempt()) return;
    } catch (error) {
      // The rank's own code knows which statement to blame.
      coroutine.throw(error);
      throw error;
    }
    process.waiting = undefined;
    if (process.isStarved) return;
    process.callsLeft = CALLS_IN_A_TURN;
    process.hasEnded = coroutine.next().done === true;
    this.notePoll(process);
  }

  private notePoll(process: Process): void {
    if (!process.waiting?.giveUp || this.isPolling[process.index]) return;
    this.isPolling[process.index] = 1;
    this.pollers.push(process, process.idlePolls);
  }
}

/** Throws `Refused` if the ranks deadlock or misuse MPI. */
export function runJob(program: RankProgram, ranks: Rank[], options: JobOptions = {}): JobOutcome {
  const world = new World(ranks, options);
  new Scheduler(world, program).run();
  if (world.lacks.size > 0) return { kind: 'needsData', pairs: [...world.lacks.values()] };
  for (const process of world.processes) process.requireApplied();
  if (!world.processes.every(({ hasEnded }) => hasEnded)) throw deadlock(world);
  const [unfinished] = world.openMeetings;
  if (unfinished) throw unfinishedCollective(world, unfinished);
  return {
    kind: 'done',
    rankCount: ranks.length,
    caveats: world.caveats(),
    traffic: world.tally.finish(),
    parts: world.recorder?.finish() ?? [],
    communicators: world.communicatorRows,
  };
}
