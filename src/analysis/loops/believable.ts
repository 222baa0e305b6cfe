/** A trace of a system holds many threads that repeat their calls, and stretches in which records were lost. */
import type { TimeRange } from '../../model/scope';
import type { Trace } from '../../model/trace';
import { isSystemTrace } from '../phases/programLanes';
import { closeGaps, lengthNs, overlapNs } from '../phases/ranges';
import { coveredNs, endOf, type Found, iterationsOf, startOf } from './found';

/** A server makes the same calls for each request, and a dozen requests come at even distances by chance. */
const BEYOND_CHANCE = { iterations: 30, confidence: 0.95, share: 0.5 };
/** With more of its time in losses, a loop's iterations are only those that were kept. */
const MOST_LOST = 0.5;

export function isBelievable(trace: Trace, loop: Found, range: TimeRange): boolean {
  if (!isSystemTrace(trace)) return true;
  const extent = { startNs: startOf(loop), endNs: endOf(loop) };
  const lostNs = closeGaps(trace.losses ?? [], 0).reduce((sum, loss) => sum + overlapNs(loss, extent), 0);
  if (lostNs > MOST_LOST * lengthNs(extent)) return false;
  return (
    iterationsOf(loop) >= BEYOND_CHANCE.iterations ||
    loop.confidence >= BEYOND_CHANCE.confidence ||
    coveredNs([loop]) >= BEYOND_CHANCE.share * lengthNs(range)
  );
}
