/** A marker cuts a sequence into segments. A chain is a stretch of them that repeat too well for chance. */
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import { grouped, segmentDurations } from './grouping';
import { type Likeness, NEARLY_SAME, SAME, SIMILAR, STALLED } from './likeness';
import type { Marker } from './markers';
import type { Sequence, Stretch } from './sequence';
import { CALLS_PER_SLICE, inSlices } from './slices';
import { jitterOf, medianOf, sampleIndex } from './statistics';

export interface Chain extends TimeRange {
  marker: Marker;
  /** Its marks owe something to timing, so noise may have moved them. */
  isTimed: boolean;
  /** Segment `i` is the calls from `marks[i]` to `marks[i + 1]`. */
  marks: Int32Array;
  /** On segments `i` and `i + 1`. */
  verdicts: Uint8Array;
  periodNs: number;
  jitter: number;
  /** The share of its pairs that are good. */
  goodShare: number;
  /** The time and the calls in segments that are like a neighbour, or that a flush excuses. */
  regularNs: number;
  regularCalls: number;
  /** Roughly, the binary logarithm of the odds against chance. */
  bits: number;
}

export interface ChainContext {
  sequence: Sequence;
  likeness: Likeness;
  flushes: TimeRange[];
}

/** A checkpoint spoils two pairs, and a few unlike steps in a row some more. */
const LONGEST_BREAK = 6;
/** Of a chain's time or of its calls. */
const LEAST_REGULAR_SHARE = 0.3;
/** With one unlike step in four, half the pairs are good. */
const LEAST_GOOD_SHARE = 0.45;
/** The less steady the timing, the more the calls must agree. */
const GOOD_SHARE_PER_JITTER = 0.7;
/** Bursts with 30 % noise have a jitter of 0.3, random waits 1.1, and work that doubles each turn 1.4. */
const MOST_JITTER = 0.55;
/** Below this, steadier timing is no more evidence. */
const LEAST_JITTER = 0.005;
/** What a chain needs beyond the bits that pay for having looked at every place in the sequence. */
const LEAST_BITS = 12;
/** A repeat is worth a bit for each distinct call in it, up to this. */
const MOST_BITS_OF_A_PAIR = 24;
/** Segments of fewer distinct calls are often similar by chance. */
const RICH_VARIETY = 8;
/** The variety of a chain's calls is read from this many segments, and this many calls of each. */
const SEGMENTS_READ = 5;
const CALLS_READ = 4096;
/** A marker with many marks is first tried in this many places, and needs this many good ones in a row. */
const PROBES = 256;
const GOOD_PROBES = 5;

function passesProbes(likeness: Likeness, marks: Int32Array): boolean {
  const pairs = marks.length - 2;
  if (pairs < PROBES * 4) return true;
  for (let probe = 0, inARow = 0; probe < PROBES; probe++) {
    const i = sampleIndex(0, pairs, probe, PROBES);
    inARow = likeness.judge(marks[i], marks[i + 1], marks[i + 2]) >= SIMILAR ? inARow + 1 : 0;
    if (inARow === GOOD_PROBES) return true;
  }
  return false;
}

function* judgePairs(likeness: Likeness, marks: Int32Array): Task<Uint8Array> {
  const verdicts = new Uint8Array(marks.length - 2);
  let pair = 0;
  yield* inSlices(marks[0], marks[verdicts.length], (_, end) => {
    let i = pair;
    for (; i < verdicts.length && marks[i] < end; i++)
      verdicts[i] = likeness.judge(marks[i], marks[i + 1], marks[i + 2]);
    pair = i;
  });
  return verdicts;
}

/** Stretches of pairs that begin and end with a good one, and hold no long break and no other kind of good pair. */
function* linkedPairs(
  likeness: Likeness,
  marks: Int32Array,
  verdicts: Uint8Array,
  longestBreak: number,
): Task<Stretch[]> {
  const linked: Stretch[] = [];
  for (let from = 0, work = 0; from < verdicts.length; from++) {
    if (verdicts[from] < SIMILAR) continue;
    let to = from + 1;
    for (let i = to, unlike = 0; i < verdicts.length && unlike <= longestBreak; i++) {
      if (++work % CALLS_PER_SLICE === 0) yield 0;
      if (verdicts[i] === STALLED) continue;
      const resumes = verdicts[i] >= SIMILAR && (i === to || likeness.isAkin(marks, to, i));
      unlike = resumes ? 0 : unlike + 1;
      if (resumes) to = i + 1;
    }
    linked.push({ from, to });
    from = to;
  }
  return linked;
}

/** The chain of the segments that `pairs` join. */
export function* measureChain(
  { sequence, flushes }: ChainContext,
  whole: Pick<Chain, 'marker' | 'isTimed' | 'marks' | 'verdicts'>,
  pairs: Stretch,
): Task<Chain> {
  const marks = whole.marks.subarray(pairs.from, pairs.to + 2);
  const verdicts = whole.verdicts.subarray(pairs.from, pairs.to);
  const { tokens, startNs } = sequence;
  const segments = marks.length - 1;
  const counts = new Int32Array(SAME + 1);
  const regular = new Float64Array(2);
  let flush = 0;
  yield* inSlices(0, segments, (first, end) => {
    for (let i = first; i < end; i++) {
      const after = i < verdicts.length ? verdicts[i] : verdicts[i - 1];
      if (i < verdicts.length) counts[after]++;
      if (after < SIMILAR && (i === 0 || verdicts[i - 1] < SIMILAR)) {
        while (flush < flushes.length && flushes[flush].endNs <= startNs[marks[i]]) flush++;
        if (flush === flushes.length || flushes[flush].startNs >= startNs[marks[i + 1]]) continue;
      }
      regular[0] += startNs[marks[i + 1]] - startNs[marks[i]];
      regular[1] += marks[i + 1] - marks[i];
    }
  });
  const duration = segmentDurations(sequence, marks);
  // A mark in the middle of an iteration makes neighbouring segments share its work, and so look steadier than it is.
  const jitter = Math.max(jitterOf(0, segments, duration), jitterOf(0, segments, duration, 2) || 0);
  const good = counts[SIMILAR] + counts[NEARLY_SAME] + counts[SAME];
  const variety = medianOf(0, segments, (i) => distinctCalls(tokens, marks[i], marks[i + 1]), SEGMENTS_READ);
  const bitsBeyond = (common: number) => Math.max(0, Math.min(MOST_BITS_OF_A_PAIR, variety - common));
  const orderBits =
    bitsBeyond(1) * (counts[SAME] + counts[NEARLY_SAME] / 2) + (bitsBeyond(RICH_VARIETY) * counts[SIMILAR]) / 2;
  const timingBits = Math.log2(MOST_JITTER / Math.max(LEAST_JITTER, jitter)) * good;
  return {
    marker: whole.marker,
    isTimed: whole.isTimed,
    marks,
    verdicts,
    startNs: startNs[marks[0]],
    endNs: startNs[marks[segments]],
    periodNs: medianOf(0, segments, duration),
    jitter,
    goodShare: good / verdicts.length,
    regularNs: regular[0],
    regularCalls: regular[1],
    bits: orderBits + timingBits - (verdicts.length - good),
  };
}

const distinctCalls = (tokens: Int32Array, from: number, to: number): number =>
  new Set(tokens.subarray(from, Math.min(to, from + CALLS_READ))).size;

export const isConvincing = ({ tokens }: Sequence, chain: Chain): boolean =>
  chain.jitter <= MOST_JITTER &&
  chain.goodShare >= LEAST_GOOD_SHARE + GOOD_SHARE_PER_JITTER * chain.jitter &&
  chain.bits >= LEAST_BITS + Math.log2(tokens.length);

/** Most of it lies in its breaks, so it is runs of an inner loop with other work between them. */
const isHollow = ({ marks, startNs, endNs, regularNs, regularCalls }: Chain): boolean =>
  regularNs < LEAST_REGULAR_SHARE * (endNs - startNs) &&
  regularCalls < LEAST_REGULAR_SHARE * (marks[marks.length - 1] - marks[0]);

/** The convincing chains of one marker that last `leastNs` or more. */
export function* chainsOf(context: ChainContext, marker: Marker, allMarks: Int32Array, leastNs: number): Task<Chain[]> {
  const { sequence, likeness } = context;
  if (allMarks.length < 3) return [];
  const marks = yield* grouped(sequence, allMarks);
  if (marks.length < 3 || !passesProbes(likeness, marks)) return [];
  const verdicts = yield* judgePairs(likeness, marks);
  const isTimed = marker.kind === 'pause' || marks !== allMarks;
  const chains: Chain[] = [];
  const stretches = yield* linkedPairs(likeness, marks, verdicts, LONGEST_BREAK);
  const isLong = ({ from, to }: Stretch) => sequence.startNs[marks[to + 1]] - sequence.startNs[marks[from]] >= leastNs;
  const measure = (pairs: Stretch) => measureChain(context, { marker, isTimed, marks, verdicts }, pairs);
  for (const pairs of stretches.filter(isLong)) {
    const chain = yield* measure(pairs);
    if (!isHollow(chain)) chains.push(chain);
    else {
      const runs = yield* linkedPairs(likeness, chain.marks, chain.verdicts, 0);
      const inWhole = runs.map(({ from, to }) => ({ from: pairs.from + from, to: pairs.from + to }));
      for (const run of inWhole.filter(isLong)) chains.push(yield* measure(run));
    }
  }
  return chains.filter((chain) => chain.regularNs >= leastNs && isConvincing(sequence, chain));
}
