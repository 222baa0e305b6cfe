import { type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { firstAbove } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { WaitTable } from './waitTable';

/** By row: how much of the wait is in the scope. The scope's lanes are those that wait. */
export function* scopedTimes(trace: Trace, table: WaitTable, scope: Scope): Task<Float64Array> {
  const { first, startNs, endNs } = table;
  const { communicator } = scope;
  const ranges = scopeRanges(trace, scope);
  const times = new Float64Array(table.count);
  for (const lane of scopeLanes(trace, scope)) {
    const end = first[lane + 1];
    for (const range of ranges) {
      let row = firstAbove(endNs, range.startNs, first[lane], end);
      for (; row < end && startNs[row] < range.endNs; row++) {
        if (communicator !== undefined && table.communicator[row] !== communicator) continue;
        times[row] += Math.min(endNs[row], range.endNs) - Math.max(startNs[row], range.startNs);
      }
    }
    yield lane / trace.lanes.length;
  }
  return times;
}
