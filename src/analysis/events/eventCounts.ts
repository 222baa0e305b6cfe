import { instantLimit, type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { rankNames } from './ranking';
import type { NameCount } from './results';

export function* eventCounts(trace: Trace, { scope }: { scope: Scope }): Task<NameCount[]> {
  const ranges = scope.ranges ? scopeRanges(trace, scope) : [{ startNs: 0, endNs: trace.durationNs }];
  const counts = new Float64Array(trace.eventClasses.length);
  for (const lane of scopeLanes(trace, scope)) {
    for (const { eventClass, timeNs } of trace.batches[lane].events) {
      for (const range of ranges) {
        counts[eventClass] += firstAtLeast(timeNs, instantLimit(trace, range)) - firstAtLeast(timeNs, range.startNs);
      }
    }
    yield lane / trace.lanes.length;
  }
  return rankNames(counts, (eventClass) => trace.eventClasses[eventClass].name);
}
