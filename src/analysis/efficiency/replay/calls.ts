/** The ranks' MPI calls, numbered in one sequence: the nodes of the replay. */
import { concatenate } from '../../../model/columns';
import type { TimeRange } from '../../../model/scope';
import type { Task } from '../../../model/task';
import { NONE, type Trace } from '../../../model/trace';
import { activityRows, nameMasks } from '../laneTime';
import { cover, type Stretches, spansNamed } from '../stretches';

/** The outermost calls of each rank's main thread that touch a range, rank after rank and each in time order. */
export interface Calls extends Stretches {
  name: Int32Array;
  memberOf: Int32Array;
  /** By member of the team, with one more entry for the end. */
  first: Int32Array;
  lanes: number[];
  /**
   * By lane and span: one more than the call that it is, or is in; else 0, so that the memory for spans outside the
   * range is never touched. Only the team's lanes have an entry.
   */
  ofSpan: (Int32Array | undefined)[];
}

/** `NONE` for a span that is in no call of the range. `own` is its lane's entry in `ofSpan`. */
export const callOfSpan = (own: Int32Array, span: number): number => (span === NONE ? NONE : own[span] - 1);

export function* listCalls(trace: Trace, lanes: number[], range: TimeRange): Task<Calls> {
  const first = new Int32Array(lanes.length + 1);
  const ofSpan: Calls['ofSpan'] = trace.lanes.map(() => undefined);
  const parts: (Stretches & { name: Int32Array })[] = [];
  for (const [member, lane] of lanes.entries()) {
    const { spans } = trace.batches[lane];
    const chosen = spansNamed(spans, activityRows(trace, lane), nameMasks(trace).mpi, range);
    const callOf = new Int32Array(spans.name.length);
    const own = cover(spans, chosen, callOf, first[member] + 1);
    const name = new Int32Array(own.startNs.length);
    for (let i = chosen.length - 1; i >= 0; i--) name[callOf[chosen[i]] - 1 - first[member]] = spans.name[chosen[i]];
    parts.push({ ...own, name });
    ofSpan[lane] = callOf;
    first[member + 1] = first[member] + name.length;
    yield member / lanes.length;
  }
  const name = new Int32Array(first[lanes.length]);
  const memberOf = new Int32Array(name.length);
  for (const [member, part] of parts.entries()) {
    name.set(part.name, first[member]);
    memberOf.fill(member, first[member], first[member + 1]);
  }
  const startNs = concatenate(parts.map((part) => part.startNs));
  yield 1;
  return { startNs, endNs: concatenate(parts.map((part) => part.endNs)), name, memberOf, first, lanes, ofSpan };
}
