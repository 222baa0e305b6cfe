/** An iteration may make the same calls several times, with different work between: then only timing shows its length. */
import type { Task } from '../../model/task';
import { sameCalls } from './markers';
import type { Sequence } from './sequence';
import { inSlices } from './slices';
import { jitterOf, medianOf } from './statistics';

/** Identical segments are grouped, up to this many, if their durations form a pattern with this much less jitter. */
const LARGEST_GROUP = 12;
const PATTERN_GAIN = 3;
/** Segments with less jitter than this are iterations as they are. */
const LEAST_PATTERN_JITTER = 0.2;
/** A pattern must be seen this often. */
const FEWEST_GROUPS = 4;
const SAMPLED_PAIRS = 255;

export const segmentDurations =
  ({ startNs }: Sequence, marks: Int32Array) =>
  (i: number): number =>
    startNs[marks[i + 1]] - startNs[marks[i]];

/** Every `size`-th mark. Counting starts at a longest segment, and anew after a step that makes other calls. */
function* everyNth(sequence: Sequence, marks: Int32Array, size: number): Task<Int32Array> {
  const segments = marks.length - 1;
  const duration = segmentDurations(sequence, marks);
  const usualLength = medianOf(0, segments, (i) => marks[i + 1] - marks[i], SAMPLED_PAIRS);
  const longestOf = (from: number, to: number): number => {
    let longest = from;
    for (let i = from; i < Math.min(to, segments); i++) if (duration(i) > duration(longest)) longest = i;
    return longest;
  };
  const kept = new Int32Array(Math.ceil(marks.length / 2) + 1);
  let count = 0;
  let at = longestOf(0, size);
  yield* inSlices(0, segments, (_, end) => {
    while (at < end) {
      kept[count++] = marks[at + 1];
      const next = at + size;
      const isPlain = next >= segments || marks[next + 1] - marks[at + 1] === size * usualLength;
      at = isPlain ? next : longestOf(at + 1 + Math.ceil(size / 2), next + size);
    }
  });
  return kept.subarray(0, count);
}

/** The marks of whole patterns, or `marks` itself if its segments form none. */
export function* grouped(sequence: Sequence, marks: Int32Array): Task<Int32Array> {
  const segments = marks.length - 1;
  const duration = segmentDurations(sequence, marks);
  const jitter = jitterOf(0, segments, duration);
  if (!(jitter > LEAST_PATTERN_JITTER)) return marks;
  const isSame = (i: number) =>
    marks[i + 2] - marks[i + 1] === marks[i + 1] - marks[i] &&
    sameCalls(sequence.tokens, marks[i], marks[i + 1], marks[i + 1] - marks[i]);
  if (medianOf(0, segments - 1, (i) => Number(isSame(i)), SAMPLED_PAIRS) < 1) return marks;
  for (let size = 2; size <= LARGEST_GROUP && size * FEWEST_GROUPS <= segments; size++) {
    if (jitterOf(0, segments, duration, size) * PATTERN_GAIN <= jitter) return yield* everyNth(sequence, marks, size);
  }
  return marks;
}
