import { lacks } from '../../model/excerptLimits';
import { scopeRanges } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { nameMasks } from './laneTime';
import type { EfficiencyRequest, IdealReplay } from './model';
import { listCalls } from './replay/calls';
import { addCollectives } from './replay/collectiveEdges';
import { doubtsOf } from './replay/doubts';
import { Graph } from './replay/graph';
import { addMessages } from './replay/messageEdges';
import { causalOrder } from './replay/order';
import { idealTimes } from './replay/timing';
import { betweenEdges, hullOf, ofRanges, sumOf } from './stretches';
import { teamOf } from './team';

/** All ranks are replayed whichever the scope has, since those outside it hold up those within. */
export function* idealReplay(trace: Trace, { scope, boundariesNs }: EfficiencyRequest): Task<IdealReplay> {
  if (!nameMasks(trace).mpi.includes(1)) return { doubts: ['The trace has no MPI calls.'], lacksRecords: true };
  if (lacks(trace, 'ranks')) return { doubts: ['That takes the calls of all ranks.'], lacksRecords: true };
  const ranges = ofRanges(scopeRanges(trace, scope));
  const iterations = boundariesNs && betweenEdges(boundariesNs);
  const hull = hullOf(iterations ? [ranges, iterations] : [ranges]);
  const lanes = teamOf(trace).map(({ lane }) => lane);
  const calls = yield* stage(listCalls(trace, lanes, hull), 0, 0.25);
  const graph = new Graph(calls.name.length);
  yield* stage(addMessages(trace, calls, graph, hull), 0.25, 0.45);
  yield* stage(addCollectives(trace, calls, graph), 0.45, 0.55);
  const { nodes, broken } = yield* stage(causalOrder(calls, graph), 0.55, 0.75);
  const { isHopeless, ...trust } = doubtsOf(trace, calls, graph, broken, hull);
  if (isHopeless) return trust;
  return {
    idealNs: sumOf(yield* stage(idealTimes(trace, calls, graph, nodes, ranges), 0.75, 0.9)),
    iterationsNs: iterations && (yield* stage(idealTimes(trace, calls, graph, nodes, iterations), 0.9, 1)),
    ...trust,
  };
}
