import type { ReadExtent } from '../../io/source';
import { Dictionary } from '../../model/build/dictionary';
import { TraceBuilder } from '../../model/build/traceBuilder';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { runInSlices } from '../jobs';
import { buildOwn } from './buildOwn';
import { fillRoots, putSends, rootClaims, takeSends } from './crossLanes';
import type { SharedPlan } from './planShares';
import { readShare } from './readShare';
import type { Team } from './team';

/**
 * This process's share of the trace: all lanes, the records of some ranks, and the messages to those. Every record and
 * every fault is in one share, as it would be in the whole trace.
 */
export async function buildShare(shared: SharedPlan, team: Team, read: ReadExtent): Promise<Trace> {
  const { plan, faults } = shared;
  const run = <Result>(task: Task<Result>) => runInSlices(task, new AbortController().signal);
  const [dictionary, mpiLanes] = [new Dictionary(), new Set<number>()];
  const builder = new TraceBuilder(plan.layout, faults, { dictionary, usesMpi: (lane) => mpiLanes.has(lane) });
  const takers = await readShare(shared, builder, team, read);
  // So far, all have heard of the same faults.
  if (team.index > 0) faults.restore([]);

  const { rules, groups, built, talking, roots } = await run(buildOwn(builder));
  for (const lane of (await team.tellAll(talking)).flat()) mpiLanes.add(lane);
  putSends(built, (await team.swap(takeSends(built, takers, team.size))).flat());
  const trace = await run(builder.finish(rules, groups, false));
  fillRoots(trace, roots, await team.tellAll(rootClaims(trace, roots)));
  return trace;
}
