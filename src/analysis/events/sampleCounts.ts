import type { Scope } from '../../model/scope';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { matchesOf } from './matches';
import { instantRanges, stretchesIn } from './order';
import { rankNames } from './ranking';
import type { NameCount } from './results';
import { columnOfRole } from './sources';

/** A profiler's samples by the innermost function of their stacks. */
export function* sampleCounts(trace: Trace, { scope }: { scope: Scope }): Task<NameCount[]> {
  const matches = yield* matchesOf(trace, { scope });
  /** By the stack's text, after the samples that have none. */
  const counts = new Float64Array(trace.texts.length + 1);
  let seen = 0;
  for (const range of instantRanges(trace, scope)) {
    for (const { source, number, first, end } of stretchesIn(trace, matches, range)) {
      if (!source.declared.isSample) continue;
      const stacks = columnOfRole(source, 'stack');
      for (let row = matches.next(number, first); row < end; row = matches.next(number, row + 1)) {
        counts[(stacks ? stacks[row] : NONE) + 1]++;
        if (++seen % SPANS_PER_SLICE === 0) yield 1;
      }
    }
  }
  return rankNames(counts, (place) => trace.texts[place - 1]?.split('\n', 1)[0] || '[unknown]');
}
