/** What a thread was waiting for. `docs/wake-path.md` describes the method. */
import { coveredRange } from '../../model/excerpt';
import { SPANS_PER_SLICE, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { PathRequest, WakePath } from './results';
import { PathTally } from './tally';
import { indexWakeups } from './wakeups';
import { Walk } from './walk';

/** A few for each pixel of a wide screen. */
const MOST_PIECES = 8192;
const FEWEST_PIECES = 3;

/** The stretch is cut to the trace, or to what an excerpt covers. */
export function* pathOf(trace: Trace, { lane, mostPieces = MOST_PIECES, ...asked }: PathRequest): Task<WakePath> {
  const covered = coveredRange(trace);
  const startNs = Math.max(covered.startNs, Math.min(covered.endNs, asked.startNs));
  const endNs = Math.max(startNs, Math.min(covered.endNs, asked.endNs));
  const tally = new PathTally({ startNs, endNs }, Math.max(FEWEST_PIECES, mostPieces));
  const walk = new Walk(trace, yield* indexWakeups(trace), { lane, startNs, endNs }, tally);
  while (walk.advance(SPANS_PER_SLICE / 4)) yield (walk.nowNs - startNs) / (endNs - startNs);
  // Any CPU of the host may have lost a wake-up that would have led elsewhere.
  const losses = (trace.losses ?? []).filter(
    (loss) =>
      trace.lanes[loss.lane].clock === trace.lanes[lane].clock && loss.startNs < walk.reachNs && loss.endNs >= startNs,
  );
  return { lane, startNs, endNs, ...tally.finish(), losses: losses.length, firstLoss: losses[0] };
}
