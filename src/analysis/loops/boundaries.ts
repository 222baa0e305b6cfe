/** Turns the calls at which iterations start into times. */
import type { Task } from '../../model/task';
import type { Frame } from './framing';
import type { Sequence } from './sequence';
import { inSlices } from './slices';
import { medianOf } from './statistics';

/** A pause is compared with those of this many iterations around it, which allows for drift. */
const NEAR_ITERATIONS = 7;
/** Next to start-up, output or a checkpoint, a pause that exceeds the usual one by this factor is partly theirs. */
const USUAL_PAUSE_RATIO = 1.5;

const ownPart = (pauseNs: number, usualNs: number): number =>
  pauseNs <= USUAL_PAUSE_RATIO * usualNs ? pauseNs : usualNs;

/** The computation between two iterations' calls opens the later one, unless the loop is entered without it. */
export function* boundaryTimes(sequence: Sequence, { tops, body }: Frame): Task<Float64Array> {
  const { tokens, startNs, endNs, range, onlyMpi } = sequence;
  const count = tops.length - 1;
  const [first, end] = [tops[0], tops[count]];
  const pauseBefore = (call: number) => Math.max(0, startNs[call] - (call > 0 ? endNs[call - 1] : range.startNs));
  const usualPause = (near: number) => {
    const from = Math.max(1, Math.min(near - (NEAR_ITERATIONS >> 1), count - NEAR_ITERATIONS));
    return medianOf(from, Math.min(count, from + NEAR_ITERATIONS), (i) => pauseBefore(tops[i])) || 0;
  };
  const nextNs = end < startNs.length ? startNs[end] : range.endNs;
  let lastNs = Math.min(nextNs, endNs[end - 1]);
  for (let i = tops[count - 1]; i < end; i++) if (endNs[i] <= nextNs) lastNs = Math.max(lastNs, endNs[i]);
  const pauseCloses = !onlyMpi || (pauseBefore(first) < usualPause(0) / 2 && nextNs - lastNs >= usualPause(count) / 2);
  const closing = medianOf(1, count + 1, (i) => tokens[tops[i] - 1], 2 * NEAR_ITERATIONS + 1);
  const endsWithExtras = (i: number) => tokens[tops[i] - 1] !== closing && tops[i] - tops[i - 1] > body.length;
  const openingNs = (i: number) => {
    if (pauseCloses) return 0;
    return i === 0 || endsWithExtras(i) ? ownPart(pauseBefore(tops[i]), usualPause(i)) : pauseBefore(tops[i]);
  };
  const times = new Float64Array(count + 1);
  let lastAlike = 0;
  yield* inSlices(0, count, (from, to) => {
    for (let i = from; i < to; i++) {
      times[i] = startNs[tops[i]] - openingNs(i);
      if (i > 0 && tokens[tops[i] - 1] === tokens[end - 1]) lastAlike = i;
    }
  });
  // The last iteration gets as much of the pause after it as an earlier one that ended with the same call.
  const likeNs = lastAlike > 0 ? times[lastAlike] - endNs[tops[lastAlike] - 1] : 0;
  const closingNs = tokens[end - 1] !== closing ? likeNs : pauseCloses ? usualPause(count) : 0;
  times[count] = lastNs + ownPart(nextNs - lastNs, Math.max(0, closingNs));
  return times;
}
