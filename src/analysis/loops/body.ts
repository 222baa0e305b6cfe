/** The typical turn of a chain, and the chain's marks with the slips of their marker mended. */
import type { Task } from '../../model/task';
import type { Chain } from './chains';
import { sameCalls } from './markers';
import type { Sequence, Stretch } from './sequence';
import { inSlices } from './slices';
import { sampleIndex } from './statistics';

/** Segments looked at to find the typical one, and the calls that may be read to learn about a chain. */
const MOST_SAMPLED = 64;
const MOST_SAMPLED_CALLS = 1 << 17;
/** Where this share of segments are identical, the others are measured against them. */
const UNIFORM_SHARE = 0.4;
/** A segment at an end holds start-up or output if this share of a body's calls come in an order seen nowhere else. */
const FOREIGN_SHARE = 0.15;
/** A segment at an end that takes less than this share of the period is no iteration. */
const SCRAP_SHARE = 0.1;

export interface Body {
  /** The typical segment is `length` calls from `at`. */
  at: number;
  length: number;
  isUniform: boolean;
}

export interface Shape {
  chain: Chain;
  body: Body;
  marks: Int32Array;
  successions: Successions;
  /** The most calls in a segment. */
  longest: number;
}

/** The commonest segment; of equally common ones, the shortest, and then the one of middling duration. */
function typicalBody({ tokens, startNs }: Sequence, { marks, periodNs }: Chain): Body {
  const segments = marks.length - 1;
  const affordable = Math.ceil((MOST_SAMPLED_CALLS * segments) / (marks[segments] - marks[0]));
  const size = Math.min(segments, MOST_SAMPLED, Math.max(3, affordable));
  const offNs = (i: number) => Math.abs(startNs[marks[i + 1]] - startNs[marks[i]] - periodNs);
  const sample = Array.from({ length: size }, (_, i) => sampleIndex(0, segments, i, size));
  const kinds: { at: number; length: number; count: number }[] = [];
  for (const i of sample.sort((a, b) => offNs(a) - offNs(b))) {
    const [at, length] = [marks[i], marks[i + 1] - marks[i]];
    const kind = kinds.find((each) => each.length === length && sameCalls(tokens, each.at, at, length));
    if (kind) kind.count++;
    else kinds.push({ at, length, count: 1 });
  }
  const [{ at, length, count }] = kinds.sort((a, b) => b.count - a.count || (a.count > 1 ? a.length - b.length : 0));
  return { at, length, isUniform: count >= UNIFORM_SHARE * size };
}

export const isBody = ({ tokens }: Sequence, body: Body, from: number, to: number): boolean =>
  to - from === body.length && sameCalls(tokens, body.at, from, body.length);

/** Which call may follow which in a loop. It lets an end be found where iterations are not all the same. */
export class Successions {
  private readonly pairs = new Set<number>();

  constructor(private readonly sequence: Sequence) {}

  add(from: number, to: number): void {
    for (let i = from; i < to; i++) this.pairs.add(this.key(i));
  }

  /** Whether call `i + 1` follows call `i` as it does somewhere in the loop. */
  has(i: number): boolean {
    return this.pairs.has(this.key(i));
  }

  /** Widens `stretch` over familiar calls, up to `limit`. */
  widen(stretch: Stretch, limit: Stretch): Stretch {
    let { from, to } = stretch;
    while (from > limit.from && this.has(from - 1)) from--;
    while (to < limit.to && this.has(to - 1)) to++;
    return { from, to };
  }

  private key(i: number): number {
    const { tokens, names } = this.sequence;
    return tokens[i] * names.length + tokens[i + 1];
  }
}

/** Takes out marks in the middle of a body, and puts in those that are missing between two. */
function* mended(sequence: Sequence, marks: Int32Array, body: Body): Task<Int32Array> {
  const { length } = body;
  const kept = new Int32Array(marks.length + Math.ceil((marks[marks.length - 1] - marks[0]) / length));
  let count = 0;
  kept[count++] = marks[0];
  yield* inSlices(1, marks.length, (first, end) => {
    let at = count;
    for (let i = first; i < end; i++) {
      const from = kept[at - 1];
      if (marks[i] - from < length / 2 && i + 1 < marks.length) continue;
      if (marks[i] - from < length && marks[i + 1] - from === length) continue;
      for (let next = from + length; next + length <= marks[i]; next += length) {
        if (!isBody(sequence, body, next, next + length)) break;
        kept[at++] = next;
      }
      kept[at++] = marks[i];
    }
    count = at;
  });
  return kept.subarray(0, count);
}

export function* shapeOf(sequence: Sequence, chain: Chain): Task<Shape> {
  const { startNs } = sequence;
  const body = typicalBody(sequence, chain);
  let marks = body.isUniform ? yield* mended(sequence, chain.marks, body) : chain.marks;
  const isScrap = (i: number) => startNs[marks[i + 1]] - startNs[marks[i]] < SCRAP_SHARE * chain.periodNs;
  while (marks.length > 3 && isScrap(0)) marks = marks.subarray(1);
  while (marks.length > 3 && isScrap(marks.length - 2)) marks = marks.subarray(0, -1);

  const successions = new Successions(sequence);
  successions.add(body.at, body.at + Math.min(body.length, MOST_SAMPLED_CALLS));
  let longest = body.length;
  let left = MOST_SAMPLED_CALLS;
  yield* inSlices(1, marks.length - 2, (first, end) => {
    for (let i = first; i < end && left > 0; i++) {
      if (isBody(sequence, body, marks[i], marks[i + 1])) continue;
      successions.add(marks[i], Math.min(marks[i + 1], marks[i] + MOST_SAMPLED_CALLS));
      longest = Math.max(longest, marks[i + 1] - marks[i]);
      left -= marks[i + 1] - marks[i];
    }
  });
  const isForeign = (i: number): boolean => {
    if (isBody(sequence, body, marks[i], marks[i + 1])) return false;
    let foreign = 0;
    for (let call = marks[i]; call < marks[i + 1]; call++) if (!successions.has(call)) foreign++;
    return foreign > FOREIGN_SHARE * body.length;
  };
  if (body.isUniform && marks.length > 4) {
    marks = marks.subarray(Number(isForeign(0)), marks.length - Number(isForeign(marks.length - 2)));
  }
  return { chain, body, marks, successions, longest };
}
