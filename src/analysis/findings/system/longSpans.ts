import type { TimeRange } from '../../../model/scope';
import type { Task } from '../../../model/task';
import type { TrackRole } from '../../../model/trace';
import { type Focus, roleSlices } from '../../system/focus';
import { doubt } from './delays';

export interface LongSpan extends TimeRange {
  lane: number;
  name: number;
}

/** The spans of a role that last at least `leastNs`, have both ends recorded, and touch no loss. */
export function* longSpans(focus: Focus, lanes: number[], role: TrackRole, leastNs: number): Task<LongSpan[]> {
  const isInDoubt = doubt(focus.trace);
  const found: LongSpan[] = [];
  for (const { lane, spans, first, end, done } of roleSlices(focus, lanes, role)) {
    const { startNs, endNs, name } = spans;
    for (let span = first; span < end; span++) {
      if (endNs[span] - startNs[span] < leastNs || focus.trace.names[name[span]].partial) continue;
      // One that reaches over two of the scope's ranges comes twice.
      if (found.at(-1)?.lane === lane && found.at(-1)?.endNs === endNs[span]) continue;
      found.push({ lane, name: name[span], startNs: startNs[span], endNs: endNs[span] });
    }
    yield done;
  }
  return found.filter((span) => !isInDoubt(span));
}
