/** How long each rank computes in each of a spread of iterations. */

import { laneActivity } from '../../model/activity';
import { ownerOf } from '../../model/lanes';
import { pushTo } from '../../model/lists';
import { firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import { type LaneKind, NONE, type Trace } from '../../model/trace';
import { consecutiveRuns, spansPerIteration, spreadForSweeps } from '../iterations/sampling';
import { computeNames, timeByInterval } from '../iterations/timeByInterval';

/** Enough to know a rank's mean within a few percent of its jitter. */
const MOST_ITERATIONS = 2048;
/** Ranks times iterations: 2 MB, and 32 iterations of 16,384 ranks. */
const MOST_CELLS = 1 << 19;
/** About a tenth of a second. */
const SPAN_BUDGET = 2e6;
/** Fewer would say little, so these are taken whatever they cost. */
const FEWEST_ITERATIONS = 16;

const CPU_KINDS: readonly LaneKind[] = ['rank', 'process', 'thread'];

/** A rank with all its threads or, where there is only one process, a thread. */
export interface Workload {
  lane: number;
  /** The thread that computes most. */
  busiestLane: number;
  /** By sampled iteration, for whichever of its threads computes longest in it; and the mean of that. */
  computeNs: Float32Array;
  meanNs: number;
}

export interface Workloads {
  iterations: Int32Array;
  /** One list for each program of the trace, since one program's ranks cannot take work from another's. */
  teams: Workload[][];
}

/** The threads of each rank or process. */
function workers(trace: Trace, lanes: number[]): Map<number, number[]> {
  const threads = lanes.filter((lane) => CPU_KINDS.includes(trace.lanes[lane].kind));
  const byOwner = new Map<number, number[]>();
  for (const lane of threads) {
    const owner = ownerOf(trace.lanes, lane);
    pushTo(byOwner, owner, lane);
  }
  return byOwner.size === 1 ? new Map(threads.map((lane) => [lane, [lane]])) : byOwner;
}

function programOf({ lanes }: Trace, lane: number): number {
  let above = lanes[lane].parent;
  while (above !== NONE && lanes[above].kind !== 'group') above = lanes[above].parent;
  return above;
}

const sum = (values: ArrayLike<number>): number => {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
};

export function* workloads(
  trace: Trace,
  lanes: number[],
  boundariesNs: Float64Array,
  candidates: Int32Array,
): Task<Workloads> {
  const threadsOf = workers(trace, lanes);
  const spans = spansPerIteration(trace, lanes, boundariesNs);
  const affordable = Math.floor(Math.min(MOST_ITERATIONS, MOST_CELLS / threadsOf.size, SPAN_BUDGET / spans));
  const iterations = spreadForSweeps(candidates, Math.max(FEWEST_ITERATIONS, affordable), spans / lanes.length);
  const threadNs = new Float64Array(iterations.length);
  const runs = consecutiveRuns(iterations).map(({ first, end }) => {
    const at = firstAtLeast(iterations, first);
    return { edgesNs: boundariesNs.subarray(first, end + 1), intervalNs: threadNs.subarray(at, at + end - first) };
  });
  const mask = computeNames(trace);
  const teams = new Map<number, Workload[]>();
  let done = 0;
  for (const [lane, threads] of threadsOf) {
    const computeNs = new Float32Array(iterations.length);
    let busiest = { lane, ns: 0 };
    for (const thread of threads) {
      const surface = laneActivity(trace, thread);
      for (const { edgesNs, intervalNs } of runs) {
        yield* stage(timeByInterval(surface, edgesNs, mask, intervalNs), done / threadsOf.size, 1);
      }
      for (let i = 0; i < computeNs.length; i++) computeNs[i] = Math.max(computeNs[i], threadNs[i]);
      const ns = sum(threadNs);
      if (ns > busiest.ns) busiest = { lane: thread, ns };
    }
    done++;
    const program = programOf(trace, lane);
    const team = teams.get(program) ?? [];
    team.push({ lane, busiestLane: busiest.lane, computeNs, meanNs: sum(computeNs) / computeNs.length });
    teams.set(program, team);
  }
  return { iterations, teams: [...teams.values()] };
}
