import { discard } from '../../model/columns';
import { lacks } from '../../model/excerptLimits';
import { scopeRanges, type TimeRange } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { nameMasks } from './laneTime';
import type { EfficiencyRequest, IdealReplay } from './model';
import { listCalls } from './replay/calls';
import { addCollectives } from './replay/collectiveEdges';
import { doubtsOf, Evidence } from './replay/doubts';
import { Graph } from './replay/graph';
import { addMessages } from './replay/messageEdges';
import { causalOrder } from './replay/order';
import { PIECE_SIZES, piecesOf, windowsIn } from './replay/pieces';
import { idealTimes } from './replay/timing';
import { betweenEdges, hullOf, ofRanges, type Stretches, sumOf } from './stretches';
import { teamOf } from './team';

/** Windows, and the ideal time of each in the pieces so far. */
interface Timed {
  windows: Stretches;
  idealNs: Float64Array;
}

function* replayPiece(trace: Trace, lanes: number[], piece: TimeRange, sets: Timed[], evidence: Evidence): Task<void> {
  const calls = yield* stage(listCalls(trace, lanes, piece), 0, 0.25);
  const graph = new Graph(calls.name.length);
  yield* stage(addMessages(trace, calls, graph, piece), 0.25, 0.45);
  yield* stage(addCollectives(trace, calls, graph), 0.45, 0.55);
  const { nodes, broken } = yield* stage(causalOrder(calls, graph), 0.55, 0.75);
  evidence.add(calls, graph, broken, piece);
  const progress = (done: number) => 0.75 + (0.25 * done) / sets.length;
  for (const [done, { windows, idealNs }] of sets.entries()) {
    const own = windowsIn(windows, piece);
    if (own.startNs.length === 0) continue;
    const ownNs = yield* stage(idealTimes(trace, calls, graph, nodes, own), progress(done), progress(done + 1));
    for (let i = 0; i < ownNs.length; i++) idealNs[own.first + i] += ownNs[i];
  }
  discard(calls.startNs, calls.endNs, calls.name, calls.memberOf, nodes);
  for (const own of calls.ofSpan) if (own) discard(own);
}

/** All ranks are replayed whichever the scope has, since those outside it hold up those within. */
export function* idealReplay(
  trace: Trace,
  { scope, boundariesNs }: EfficiencyRequest,
  sizes = PIECE_SIZES,
): Task<IdealReplay> {
  if (!nameMasks(trace).mpi.includes(1)) return { doubts: ['The trace has no MPI calls.'], lacksRecords: true };
  if (lacks(trace, 'ranks')) return { doubts: ['That takes the calls of all ranks.'], lacksRecords: true };
  const ranges = ofRanges(scopeRanges(trace, scope));
  const iterations = boundariesNs && betweenEdges(boundariesNs);
  const windowSets = iterations ? [ranges, iterations] : [ranges];
  const lanes = teamOf(trace).map(({ lane }) => lane);
  const pieces = piecesOf(trace, lanes, hullOf(windowSets), iterations ?? ranges, sizes);
  const sets = windowSets.map((windows) => ({ windows, idealNs: new Float64Array(windows.startNs.length) }));
  const evidence = new Evidence(trace);
  for (const [done, piece] of pieces.entries()) {
    yield* stage(replayPiece(trace, lanes, piece, sets, evidence), done / pieces.length, (done + 1) / pieces.length);
  }
  const { isHopeless, ...trust } = doubtsOf(trace, evidence);
  return isHopeless ? trust : { idealNs: sumOf(sets[0].idealNs), iterationsNs: sets[1]?.idealNs, ...trust };
}
