import { discard } from '../../model/columns';
import { type Scope, scopeLanes, scopeRanges, totalNs } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { delayRegions } from './delayRegions';
import { type LaneWaits, WAIT_PATTERNS, type WaitPattern, type Waits } from './results';
import { rootCosts } from './rootCosts';
import { scopedTimes } from './scopedTimes';
import { waitLinks } from './waitLinks';
import { longestWaits, sumByCall, sumByPattern, sumOfLane, Tally } from './waitSums';
import { type WaitTable, waitTable } from './waitTable';

export interface WaitsRequest {
  scope: Scope;
  /** Narrows all but `patterns` to one. */
  pattern?: WaitPattern;
  /** By default all. Thousands of ranks have more causes than a page can take in without a pause. */
  mostCauses?: number;
}

/** The scope's ranks, and its other threads that wait anywhere in the trace. */
export const waitingLanes = (trace: Trace, { first }: WaitTable, scope: Scope): number[] =>
  scopeLanes(trace, scope).filter((lane) => {
    const { kind, firstNs } = trace.lanes[lane];
    return (kind === 'rank' && !Number.isNaN(firstNs)) || first[lane + 1] > first[lane];
  });

export function ofPattern({ pattern }: WaitTable, times: Float64Array, wanted: WaitPattern): Float64Array {
  const code = WAIT_PATTERNS.indexOf(wanted);
  const kept = new Float64Array(times.length);
  for (let row = 0; row < kept.length; row++) if (pattern[row] === code) kept[row] = times[row];
  return kept;
}

export function* waits(trace: Trace, { scope, pattern, mostCauses }: WaitsRequest): Task<Waits> {
  const table = yield* stage(waitTable(trace), 0, 0.35);
  const links = yield* stage(waitLinks(trace), 0.35, 0.6);
  const allTimes = yield* stage(scopedTimes(trace, table, scope), 0.6, 0.65);
  const times = pattern ? ofPattern(table, allTimes, pattern) : allTimes;
  const calls = yield* stage(sumByCall(trace, table, times), 0.65, 0.75);
  const costs = yield* stage(rootCosts(table, links, times), 0.75, 0.8);
  const { causes, causedNs, isSampled } = yield* stage(delayRegions(trace, table, links, costs), 0.8, 0.95);
  discard(costs.ns, costs.passedOnNs);
  const total = new Tally();
  const lanes = trace.lanes.flatMap((_, lane): LaneWaits[] => {
    const tally = sumOfLane(table, times, lane);
    total.merge(tally);
    return tally.count + causedNs[lane] > 0 ? [{ lane, causedNs: causedNs[lane], ...tally.finish(trace, table) }] : [];
  });
  return {
    laneTimeNs: waitingLanes(trace, table, scope).length * totalNs(scopeRanges(trace, scope)),
    total: total.finish(trace, table),
    patterns: sumByPattern(table, allTimes).map((tally) => tally.finish(trace, table)),
    lanes,
    calls,
    causes: causes.slice(0, mostCauses),
    causeCount: causes.length,
    longest: longestWaits(trace, table, times),
    isSampled,
    gaps: table.gaps,
  };
}
