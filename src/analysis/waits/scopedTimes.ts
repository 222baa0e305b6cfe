import { type Scope, scopeLanes, scopeRanges, type TimeRange } from '../../model/scope';
import { firstAbove } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { WaitTable } from './waitTable';

function addLane(
  table: WaitTable,
  lane: number,
  range: TimeRange,
  communicator: number | undefined,
  times: Float64Array,
): void {
  const { first, startNs, endNs } = table;
  const { startNs: fromNs, endNs: toNs } = range;
  const end = first[lane + 1];
  for (let row = firstAbove(endNs, fromNs, first[lane], end); row < end && startNs[row] < toNs; row++) {
    if (communicator !== undefined && table.communicator[row] !== communicator) continue;
    times[row] += Math.min(endNs[row], toNs) - Math.max(startNs[row], fromNs);
  }
}

/** By row: how much of the wait is in the scope. The scope's lanes are those that wait. */
export function* scopedTimes(trace: Trace, table: WaitTable, scope: Scope): Task<Float64Array> {
  const ranges = scopeRanges(trace, scope);
  const times = new Float64Array(table.count);
  for (const lane of scopeLanes(trace, scope)) {
    for (const range of ranges) addLane(table, lane, range, scope.communicator, times);
    yield lane / trace.lanes.length;
  }
  return times;
}
