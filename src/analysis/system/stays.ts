import { pushTo } from '../../model/lists';
import { firstAbove, firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import { type Focus, roleSlices } from './focus';

/** When a chosen thread was on a chosen CPU. Both columns ascend. */
interface Stays {
  startNs: Float64Array;
  endNs: Float64Array;
}

/** With no map, nothing is left out. */
export type StaysByLane = Map<number, Stays> | undefined;

/**
 * By the lanes of one side, the times to which the other side's choice confines them. They cover the whole trace,
 * since a wait that begins in the scope may end after it.
 */
export function* staysOf(focus: Focus, side: 'threads' | 'cpus'): Task<StaysByLane> {
  if (!focus[side === 'threads' ? 'cpus' : 'threads'].isNarrowed) return undefined;
  const { trace } = focus;
  const threads = new Set<number | undefined>(focus.threads.lanes);
  const threadOfName = Int32Array.from(trace.names, ({ lane }) => (threads.has(lane) ? (lane as number) : -1));
  const [starts, ends] = [new Map<number, number[]>(), new Map<number, number[]>()];
  for (const { lane, spans, row, first, end } of roleSlices(
    { trace, ranges: undefined },
    focus.cpus.lanes,
    'occupant',
  )) {
    for (let span = first; span < end; span++) {
      const thread = threadOfName[spans.name[span]];
      if (thread < 0) continue;
      const owner = side === 'threads' ? thread : lane;
      pushTo(starts, owner, spans.startNs[span]);
      pushTo(ends, owner, span === row.end - 1 ? Number.POSITIVE_INFINITY : spans.endNs[span]);
    }
    yield 0;
  }
  const stays = new Map<number, Stays>();
  for (const [lane, own] of starts) {
    // Sorting starts and ends apart leaves the union of the intervals as it was.
    stays.set(lane, { startNs: Float64Array.from(own).sort(), endNs: Float64Array.from(ends.get(lane) ?? []).sort() });
    yield 0;
  }
  return stays;
}

/** Calls `visit` with each run of the ascending `times`, from `first` to `end`, that lies within the lane's stays. */
export function forRunsWithin(
  staysByLane: StaysByLane,
  lane: number,
  times: Float64Array,
  first: number,
  end: number,
  visit: (first: number, end: number) => void,
): void {
  if (!staysByLane) {
    if (first < end) visit(first, end);
    return;
  }
  const stays = staysByLane.get(lane);
  if (!stays) return;
  for (let from = first, stay = 0; from < end; ) {
    stay = firstAbove(stays.endNs, times[from], stay);
    if (stay === stays.endNs.length) return;
    from = firstAtLeast(times, stays.startNs[stay], from, end);
    const to = firstAtLeast(times, stays.endNs[stay], from, end);
    if (from < to) visit(from, to);
    from = to;
  }
}
