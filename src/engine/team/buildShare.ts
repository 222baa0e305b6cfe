import type { ReadExtent } from '../../io/source';
import { Dictionary } from '../../model/build/dictionary';
import { findMessageCalls } from '../../model/build/findMessageCalls';
import type { BuildRules, LaneRecords } from '../../model/build/laneBuilder';
import { type BuiltGroup, buildGroup, TraceBuilder } from '../../model/build/traceBuilder';
import { Arena } from '../../model/columns';
import { isMpiCall } from '../../model/mpi';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { runInSlices } from '../jobs';
import { moveSends, spreadRoots } from './crossLanes';
import type { SharedPlan } from './planShares';
import { readShare } from './readShare';
import type { Team } from './team';

/** It empties `groups`, so that the memory of each can go once it is built. */
function* buildAll(groups: LaneRecords[][], rules: BuildRules): Task<BuiltGroup[]> {
  const built: BuiltGroup[] = [];
  for (let group = groups.shift(); group; group = groups.shift()) {
    built.push(buildGroup(group, rules, new Arena(false)));
    yield built.length / (built.length + groups.length);
  }
  return built;
}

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

  const { rules, groups: records } = builder.deal();
  const groups = await run(buildAll(records, rules));
  const built = groups.flatMap(({ lanes }) => lanes);
  const names = dictionary.names.items;
  const isMpi = names.map(({ text }) => isMpiCall(text));
  const talking = built.filter(
    ({ batch }) => batch.sent.peer.length > 0 || batch.spans.name.some((name) => isMpi[name]),
  );
  for (const lane of (await team.tellAll(talking.map(({ lane }) => lane))).flat()) mpiLanes.add(lane);

  // The calls that send are found here, and those that receive where the sends go.
  await run(findMessageCalls(built, names, rules.tracks));
  await moveSends(built, takers, team);
  const roots = built.map(({ batch }) => batch.collectives.root.slice());
  const trace = await run(builder.finish(rules, groups, false));
  await spreadRoots(trace, roots, team);
  return trace;
}
