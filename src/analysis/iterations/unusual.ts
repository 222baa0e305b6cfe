import { coveredIterations } from '../../model/excerpt';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { differences } from './differences';
import { flushedIterations, laneFlushes } from './flushed';
import type { IterationsRequest, UnusualIteration, UnusualIterations } from './iterationResults';
import { loopLanes } from './laneRows';
import { loopPace, type Pace } from './pace';
import { iterationsOfKind, nearest } from './sampling';

/** More than anyone reads. */
const MOST_LISTED = 50;
/** An unusual iteration is set against this many ordinary ones on each side, which halves their noise. */
const REFERENCE_REACH = 2;
/** The parts of the work that finding the flushes and the outliers are. */
const FLUSH_STAGE = 0.1;
const PACE_STAGE = 0.3;

/** Those furthest from their neighbours, furthest first. */
function mostUnusual(outliers: Int32Array, { durationNs, typicalNs }: Pace): number[] {
  const distance = (i: number) => Math.abs(durationNs[i] - typicalNs[i]);
  const most: number[] = [];
  for (const iteration of outliers) {
    if (most.length === MOST_LISTED && distance(iteration) <= distance(most[MOST_LISTED - 1])) continue;
    most.splice(most.findLastIndex((other) => distance(other) >= distance(iteration)) + 1, 0, iteration);
    if (most.length > MOST_LISTED) most.pop();
  }
  return most;
}

export function* unusualIterations(
  trace: Trace,
  { boundariesNs, lanes = loopLanes(trace, boundariesNs) }: IterationsRequest,
): Task<UnusualIterations> {
  const flushed = flushedIterations(boundariesNs, yield* stage(laneFlushes(trace), 0, FLUSH_STAGE));
  const pace = yield* stage(loopPace(boundariesNs), FLUSH_STAGE, PACE_STAGE);
  const standsOut = pace.unusual.map(Math.abs);
  const outliers = iterationsOfKind(standsOut, 1);
  yield PACE_STAGE;
  for (const iteration of iterationsOfKind(flushed, 1)) standsOut[iteration] = 1;
  // An excerpt knows how long all iterations took, but only of some why.
  const { first, end } = coveredIterations(trace, boundariesNs);
  const ordinary = iterationsOfKind(standsOut.fill(1, 0, first).fill(1, end), 0);
  const most = mostUnusual(outliers, pace);
  const progress = (done: number) => PACE_STAGE + ((1 - PACE_STAGE) * done) / most.length;
  const listed: UnusualIteration[] = [];
  for (const [done, iteration] of most.entries()) {
    const reference = nearest(ordinary, iteration, REFERENCE_REACH);
    const comparison = differences(trace, { boundariesNs, lanes, subject: Int32Array.of(iteration), reference });
    const isKnown = !trace.excerpt || (iteration >= first && iteration < end && reference.length > 0);
    listed.push({
      iteration,
      startNs: boundariesNs[iteration],
      endNs: boundariesNs[iteration + 1],
      typicalNs: pace.typicalNs[iteration],
      hasFlush: flushed[iteration] === 1,
      differences: isKnown ? yield* stage(comparison, progress(done), progress(done + 1)) : [],
    });
  }
  return { total: outliers.length, listed };
}
