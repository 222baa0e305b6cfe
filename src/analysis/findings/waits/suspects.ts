/** Each pattern's waiting that is a fault of the program and that no other finding covers, with its root causes. */
import { discard } from '../../../model/columns';
import { bareName, isMpiCall } from '../../../model/mpi';
import { type TimeRange, totalNs } from '../../../model/scope';
import { stage, type Task } from '../../../model/task';
import { NONE, type Trace } from '../../../model/trace';
import { sumOf } from '../../efficiency/stretches';
import { delayRegions } from '../../waits/delayRegions';
import { type CallWaits, WAIT_PATTERNS, type WaitCause, type WaitPattern } from '../../waits/results';
import { rootCosts } from '../../waits/rootCosts';
import { scopedTimes } from '../../waits/scopedTimes';
import { waitLinks } from '../../waits/waitLinks';
import { sumByCall, sumByPattern, sumOfLane } from '../../waits/waitSums';
import { ofPattern, waitingLanes } from '../../waits/waits';
import type { WaitTable } from '../../waits/waitTable';
import { type Inquiry, LEAST_SHARE } from '../finder';
import { excuseImbalance } from './chargedElsewhere';
import { excuseServers } from './servers';

/** A wait counts if it is this many times longer than the clocks are known to be apart. */
const SKEW_MARGIN = 2;

export interface Suspect {
  pattern: WaitPattern;
  /** Of the scope's time on all ranks. */
  share: number;
  /** The same for all of `calls`, whatever the cause. */
  wholeShare: number;
  /** By lane: its part of the waiting in `calls`. */
  borne: number[];
  /** Both have the most costly first, and are not empty. */
  causes: WaitCause[];
  calls: CallWaits[];
}

/** Ranks that start at different times, and the tracer's flushes, are not the program's doing. */
function isProgram({ names }: Trace, name: number): boolean {
  if (name === NONE) return false;
  const { text, flush, category } = names[name];
  return isMpiCall(text)
    ? !/^init(_thread)?$/.test(bareName(text))
    : !flush && category !== 'overhead' && category !== 'idle';
}

/** In `transferRanges`, the waiting for ranks that are busy in MPI has been charged as transfer. */
export function* findSuspects(
  inquiry: Inquiry,
  table: WaitTable,
  ranges: TimeRange[],
  transferRanges: TimeRange[],
): Task<Suspect[]> {
  const { trace, chosenLanes, runNs } = inquiry;
  const scope = { ranges, lanes: chosenLanes };
  const lanes = waitingLanes(trace, table, scope);
  const allTimes = yield* stage(scopedTimes(trace, table, scope), 0, 0.1);
  excuseServers(trace, table, lanes, allTimes, totalNs(ranges));
  for (let row = 0; table.skewNs > 0 && row < allTimes.length; row++) {
    if (table.endNs[row] - table.startNs[row] < SKEW_MARGIN * table.skewNs) allTimes[row] = 0;
  }
  const laneTimeNs = lanes.length * runNs;
  const tallies = sumByPattern(table, allTimes);
  const costly = WAIT_PATTERNS.filter((_, i) => tallies[i].byPattern[i] > LEAST_SHARE * laneTimeNs);
  const isTransfer = (row: number, name: number) => {
    const middleNs = (table.startNs[row] + table.endNs[row]) / 2;
    return (
      isMpiCall(trace.names[name].text) &&
      transferRanges.some(({ startNs, endNs }) => startNs <= middleNs && middleNs < endNs)
    );
  };
  const counts = (row: number, name: number) => isProgram(trace, name) && !isTransfer(row, name);
  const suspects: Suspect[] = [];
  function* examine(pattern: WaitPattern, times: Float64Array): Task<void> {
    const links = yield* stage(waitLinks(trace), 0, 0.4);
    const costs = yield* stage(rootCosts(table, links, times), 0.4, 0.5);
    excuseImbalance(inquiry, table, costs.ns);
    const { causes } = yield* stage(delayRegions(trace, table, links, costs, counts), 0.5, 0.9);
    discard(costs.ns, costs.passedOnNs);
    const share = causes.reduce((sum, { ns }) => sum + ns, 0) / laneTimeNs;
    if (share < LEAST_SHARE) return;
    const calls = yield* stage(sumByCall(trace, table, times), 0.9, 1);
    const wholeNs = calls.reduce((sum, { ns }) => sum + ns, 0);
    const borne = trace.lanes.map((_, lane) => sumOf(sumOfLane(table, times, lane).byPattern) / wholeNs);
    suspects.push({ pattern, share, wholeShare: wholeNs / laneTimeNs, borne, causes, calls });
  }
  const progress = (done: number) => 0.1 + (0.9 * done) / costly.length;
  for (const [done, pattern] of costly.entries()) {
    const times = ofPattern(table, allTimes, pattern);
    yield* stage(examine(pattern, times), progress(done), progress(done + 1));
    discard(times);
  }
  discard(allTimes);
  return suspects.sort((a, b) => b.share - a.share);
}
