import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { CollectiveModel } from './collectiveModel';
import { PairSums } from './pairSums';
import { rankGroups } from './rankGroups';
import type { TrafficOverview, TrafficViewRequest } from './results';
import { type Taker, TrafficTally } from './tally';
import { TrafficWindow } from './window';

/** The traffic of a monitoring window by pair of world ranks, from a trace's messages and collectives or from its totals. */
export function* trafficPairs(trace: Trace, request: TrafficViewRequest): Task<Omit<TrafficOverview, 'communicators'>> {
  const window = new TrafficWindow(trace, request);
  const model = yield* stage(CollectiveModel.of(window), 0, 0.3);
  const tally = new TrafficTally(window, model, request.columns ?? 0);
  const groups = rankGroups(trace, request.by);
  const groupOf = groups?.groupOf ?? Int32Array.from({ length: trace.rankCount }, (_, rank) => rank);
  const members = Array.from({ length: groups?.names.length ?? trace.rankCount }, (): number[] => []);
  for (const [rank, group] of groupOf.entries()) members[group].push(rank);
  const sums = new PairSums(members.length);
  const takes: Taker = (target, messages, bytes) => {
    sums.add(groupOf[target], messages, bytes);
    return true;
  };
  for (const [group, ranks] of members.entries()) {
    for (const rank of ranks) {
      tally.addRank(rank, takes);
      yield 0.3 + (0.7 * group) / members.length;
    }
    sums.endRow(group);
  }
  const kinds = tally.kinds();
  return {
    ...sums.finish(),
    isModelled: kinds.some(({ isModelled }) => isModelled),
    kinds,
    models: tally.models().map(({ firstCall: _, ...calls }) => calls),
    unmodelledCalls: model?.unmodelledCalls ?? 0,
    overTime: tally.overTime(),
  };
}
