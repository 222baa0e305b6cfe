import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { matchesOf } from './matches';
import { countIn, instantRanges, stretchesIn } from './order';
import { rankNames } from './ranking';
import type { EventList, NameCount } from './results';

export function* eventCounts(trace: Trace, list: EventList): Task<NameCount[]> {
  const matches = yield* matchesOf(trace, list);
  const counts = new Float64Array(trace.eventClasses.length);
  for (const range of instantRanges(trace, list.scope)) {
    for (const stretch of stretchesIn(trace, matches, range)) {
      counts[stretch.source.eventClass] += countIn(matches, stretch);
    }
    yield 1;
  }
  return rankNames(counts, (eventClass) => trace.eventClasses[eventClass].name);
}
