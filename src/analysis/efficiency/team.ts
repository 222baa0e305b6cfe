/** Whose time the efficiencies are about. */
import { lacks } from '../../model/excerptLimits';
import { ownerOf } from '../../model/lanes';
import type { Scope } from '../../model/scope';
import type { Trace } from '../../model/trace';
import { activityRows } from './laneTime';
import { isMember } from './model';

/** A rank or, in a run without MPI, a process. `threads` starts with its own lane. */
export interface Member {
  lane: number;
  threads: number[];
}

/** A scope that has one of a rank's threads has the whole rank. */
export function teamOf(trace: Trace, scope: Scope = {}): Member[] {
  const { lanes, communicators } = trace;
  const chosen = scope.lanes && new Set(scope.lanes.map((lane) => ownerOf(lanes, lane)));
  const ranks = new Set(scope.communicator === undefined ? [] : communicators[scope.communicator]?.ranks);
  const belongs = isMember(trace);
  const mayBeLeftOut = lacks(trace, 'ranks');
  const team = new Map<number, Member>();
  lanes.forEach((own, lane) => {
    // It would count as a rank that does nothing.
    if (mayBeLeftOut && own.kind === 'rank' && Number.isNaN(own.firstNs)) return;
    if (own.kind === 'thread' && activityRows(trace, lane).length > 0) team.get(own.parent)?.threads.push(lane);
    else if (belongs(own) && (chosen?.has(lane) ?? true) && (ranks.size === 0 || ranks.has(own.rank))) {
      team.set(lane, { lane, threads: [lane] });
    }
  });
  return [...team.values()];
}
