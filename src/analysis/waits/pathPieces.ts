/** The critical path of a whole run: back from its end, and at the end of each wait over to the lane that caused it. */
import { coveredRange } from '../../model/excerpt';
import { ownerOf } from '../../model/lanes';
import { bareName, isMpiCall } from '../../model/mpi';
import { firstAtLeast } from '../../model/search';
import { stage, type Task } from '../../model/task';
import { NONE, type Trace } from '../../model/trace';
import { oncePerTrace } from './oncePerTrace';
import type { PathPieces } from './results';
import { WAITS_PER_SLICE } from './waitLinks';
import { waitTable } from './waitTable';

/** `MPI_Finalize` is among the last calls of its row. */
const LAST_CALLS = 64;

/** The lane that enters `MPI_Finalize` last or, if none does, the rank that ends last. An excerpt was told. */
function lastLane({ names, lanes, batches, excerpt }: Trace): number {
  const { path } = excerpt?.digest ?? {};
  if (path !== undefined && !Number.isNaN(lanes[path].firstNs)) return path;
  const isFinalize = names.map(({ text }) => isMpiCall(text) && bareName(text) === 'finalize');
  const finalizeNs = batches.map(({ rows, spans }) => {
    for (const { first, end } of rows) {
      for (let span = end - 1; span >= Math.max(first, end - LAST_CALLS); span--) {
        if (isFinalize[spans.name[span]]) return spans.startNs[span];
      }
    }
    return Number.NaN;
  });
  const latest = (times: number[]) => times.reduce((best, ns, lane) => (ns > (times[best] ?? -1) ? lane : best), NONE);
  const finalizing = latest(finalizeNs);
  return finalizing !== NONE ? finalizing : latest(lanes.map(({ kind, lastNs }) => (kind === 'rank' ? lastNs : -1)));
}

/** The pieces join from 0 to the trace's end, and no two in a row are on one lane. */
export const pathPieces = oncePerTrace(function* (trace): Task<PathPieces> {
  const { first, startNs, endNs, causeLane } = yield* stage(waitTable(trace), 0, 0.9);
  const lanes: number[] = [];
  const edgesNs = [coveredRange(trace).endNs];
  const goBack = (lane: number, toNs: number) => {
    if (!(toNs < edgesNs[edgesNs.length - 1])) return;
    if (lanes[lanes.length - 1] === lane) edgesNs.pop();
    else lanes.push(lane);
    edgesNs.push(toNs);
  };
  // No wait is crossed twice, so the walk ends even if the clocks put waits in a circle.
  const unseenEnd = first.slice(1);
  for (let lane = lastLane(trace), turn = 1; lane !== NONE; turn++) {
    const ns = edgesNs[edgesNs.length - 1];
    const row = firstAtLeast(startNs, ns, first[lane], unseenEnd[lane]) - 1;
    if (row >= first[lane]) {
      goBack(lane, endNs[row]);
      unseenEnd[lane] = row;
      lane = causeLane[row];
    } else {
      // Before a thread starts, the path is on its rank.
      const owner = ownerOf(trace.lanes, lane);
      goBack(lane, owner === lane ? 0 : trace.lanes[lane].firstNs);
      lane = owner === lane ? NONE : owner;
    }
    if (turn % WAITS_PER_SLICE === 0) yield 1 - (0.1 * ns) / trace.durationNs;
  }
  const edges = Float64Array.from(edgesNs).reverse();
  return { lane: Int32Array.from(lanes).reverse(), startNs: edges.subarray(0, -1), endNs: edges.subarray(1) };
});
