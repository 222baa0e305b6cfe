import { instantLimit, type Scope, scopeLanes, scopeRanges } from '../../model/scope';
import { firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { rankNames } from './ranking';
import type { NameCount } from './results';

export function* sampleCounts(trace: Trace, { scope }: { scope: Scope }): Task<NameCount[]> {
  const counts = new Float64Array(trace.texts.length + 1);
  for (const lane of scopeLanes(trace, scope)) {
    for (const { eventClass, timeNs, fields } of trace.batches[lane].events) {
      const { isSample, fields: declared } = trace.eventClasses[eventClass];
      if (!isSample) continue;
      const stacks = fields[declared.findIndex(({ role }) => role === 'stack')];
      for (const range of scopeRanges(trace, scope)) {
        const end = firstAtLeast(timeNs, instantLimit(trace, range));
        for (let i = firstAtLeast(timeNs, range.startNs); i < end; i++) counts[stacks ? stacks[i] + 1 : 0]++;
      }
    }
    yield lane / trace.lanes.length;
  }
  return rankNames(counts, (row) => trace.texts[row - 1]?.split('\n', 1)[0] || '[unknown]');
}
