/** Says whether two neighbouring segments of a sequence are turns of one loop. */
import { sameCalls } from './markers';
import type { Sequence } from './sequence';
import { ratioOf } from './statistics';

/** The verdicts on a pair of segments. From `SIMILAR` on, the pair is good. */
export const UNLIKE = 0;
/** The same calls in a very different time. */
export const STALLED = 1;
export const SIMILAR = 2;
export const NEARLY_SAME = 3;
export const SAME = 4;

/** Segments with the same calls may differ this much in duration: noise, or a step that does more work. */
const LOOSE_RATIO = 4;
/** Segments whose calls differ must make up for it by lasting about as long. */
const TIGHT_RATIO = 1.3;
/** Shares of runs of calls that two segments have in common. */
const NEARLY_ALL = 0.8;
const MOST = 0.7;
const HALF = 0.5;
/** A segment too long to recur by chance is similar to one that holds this share of its runs, and extra work. */
const LONG_SEGMENT = 16;
const CONTAINED = 0.9;
/** The share of their time that similar segments spend after the same calls. */
const SAME_TIME_SHARE = 0.85;
/** Single calls or pairs are equally frequent in any two long pieces of a random stream; runs of this length are not. */
const RUN_LENGTH = 4;
/** Of longer segments only both ends are compared, which bounds the cost of a pair. */
const MOST_COMPARED = 4096;
const TABLE_BITS = 14;

export class Likeness {
  private readonly counts = new Int32Array(1 << TABLE_BITS);
  private readonly slots = new Int32Array(2 * MOST_COMPARED);
  private readonly timeShares: Float64Array;

  constructor(private readonly sequence: Sequence) {
    this.timeShares = new Float64Array(sequence.names.length);
  }

  /** Compares the calls from `a` to `b` with those from `b` to `c`. */
  judge(a: number, b: number, c: number): number {
    const { tokens, startNs } = this.sequence;
    const ratio = ratioOf(startNs[b] - startNs[a], startNs[c] - startNs[b]);
    const equallyLong = b - a === c - b;
    if (equallyLong && sameCalls(tokens, a, b, b - a)) return ratio <= LOOSE_RATIO ? SAME : STALLED;
    const isTight = ratio <= TIGHT_RATIO;
    const mostInCommon = (2 * Math.min(b - a, c - b)) / (c - a);
    if (ratio > LOOSE_RATIO || mostInCommon < (isTight ? HALF : NEARLY_ALL)) return UNLIKE;
    const inCommon = this.runsInCommon(a, b, b, c);
    if (inCommon >= NEARLY_ALL) return NEARLY_SAME;
    if (!isTight) return UNLIKE;
    if (equallyLong && this.sameNames(a, b, b - a)) return SIMILAR;
    if (Math.min(b - a, c - b) >= LONG_SEGMENT && inCommon >= CONTAINED * mostInCommon) return SIMILAR;
    return inCommon > HALF && this.timeInCommon(a, b, c) >= SAME_TIME_SHARE ? SIMILAR : UNLIKE;
  }

  /** Whether two segments, some way apart, make much the same calls. */
  isAkin(marks: Int32Array, first: number, second: number): boolean {
    const [a, b, c, d] = [marks[first], marks[first + 1], marks[second], marks[second + 1]];
    return (b - a === d - c && this.sameNames(a, c, b - a)) || this.runsInCommon(a, b, c, d) >= MOST;
  }

  /** True where only peers or call sites differ, as when the partner changes with each step. */
  private sameNames(a: number, b: number, length: number): boolean {
    const { tokens, names } = this.sequence;
    for (let i = 0; i < length; i++) if (names[tokens[a + i]] !== names[tokens[b + i]]) return false;
    return true;
  }

  private runsInCommon(a: number, b: number, c: number, d: number): number {
    const { counts, slots } = this;
    const middle = this.hashSegment(a, b, 0);
    const end = this.hashSegment(c, d, middle);
    let common = 0;
    for (let i = 0; i < middle; i++) counts[slots[i]]++;
    for (let i = middle; i < end; i++) if (counts[slots[i]]-- > 0) common++;
    for (let i = 0; i < end; i++) counts[slots[i]] = 0;
    return (2 * common) / end;
  }

  private hashSegment(from: number, to: number, at: number): number {
    if (to - from <= MOST_COMPARED) return this.hashRuns(from, to, at);
    return this.hashRuns(to - MOST_COMPARED / 2, to, this.hashRuns(from, from + MOST_COMPARED / 2, at));
  }

  /** Each call shifts the hash by a fixed number of bits, so a call drops out of it `RUN_LENGTH` calls later. */
  private hashRuns(from: number, to: number, at: number): number {
    const { tokens } = this.sequence;
    let hash = 0;
    for (let i = from; i < to; i++) {
      hash = ((hash << (32 / RUN_LENGTH)) + Math.imul(tokens[i] + 1, 0x85ebca6b)) | 0;
      this.slots[at + i - from] = Math.imul(hash, 0x9e3779b1) >>> (32 - TABLE_BITS);
    }
    return at + to - from;
  }

  private timeInCommon(a: number, b: number, c: number): number {
    const { tokens, startNs } = this.sequence;
    const { timeShares } = this;
    const [perFirstNs, perSecondNs] = [1 / (startNs[b] - startNs[a]), 1 / (startNs[c] - startNs[b])];
    let common = 0;
    for (let i = a; i < b; i++) timeShares[tokens[i]] += (startNs[i + 1] - startNs[i]) * perFirstNs;
    for (let i = b; i < c; i++) {
      const share = Math.min(timeShares[tokens[i]], (startNs[i + 1] - startNs[i]) * perSecondNs);
      timeShares[tokens[i]] -= share;
      common += share;
    }
    for (let i = a; i < b; i++) timeShares[tokens[i]] = 0;
    return common;
  }
}
