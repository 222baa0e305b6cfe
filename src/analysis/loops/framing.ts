/** Moves a chain's marks to the tops of its iterations, and finds where the first begins and the last ends. */
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type Body, matchedCalls, type Successions, successionsOf, typicalBody } from './body';
import type { Chain } from './chains';
import { sameCalls } from './markers';
import type { Sequence, Stretch } from './sequence';
import { inSlices } from './slices';
import { medianOf } from './statistics';

/** Iteration `i` is the calls from `tops[i]` to `tops[i + 1]`. */
export interface Frame {
  chain: Chain;
  tops: Int32Array;
  /** The calls that it would have without the extra work after its last iteration or before its first. */
  core: Stretch;
  /** Its calls begin and end with an iteration: nothing around it continues the pattern. */
  isExact: boolean;
}

/** A piece at either end counts as an iteration from this share of the period on. */
const LEAST_PIECE = 0.5;
/** Where this share of segments are identical, one at an end that differs holds start-up or output. */
const UNIFORM_SHARE = 0.4;
/** What makes a call the top of an iteration, in order of weight. The share of the period that precedes it breaks ties. */
const AFTER_COLLECTIVE = 4;
const ENTERED_HERE = 2;
const LEFT_HERE = 1.5;

/** Drops a first or last segment in which calls follow each other as they do nowhere else. */
function trimmed(marks: Int32Array, body: Body, successions: Successions, sequence: Sequence): Int32Array {
  const isForeign = (i: number): boolean => {
    const length = marks[i + 1] - marks[i];
    if (length === body.length && matchedCalls(sequence, body, marks[i], 1, length) === length) return false;
    for (let call = marks[i]; call < marks[i + 1]; call++) if (!successions.has(call)) return true;
    return false;
  };
  if (body.share < UNIFORM_SHARE || marks.length < 5) return marks;
  return marks.subarray(Number(isForeign(0)), marks.length - Number(isForeign(marks.length - 2)));
}

/**
 * How many calls before a mark its iteration starts. `before` and `after` calls continue the pattern around the marks.
 * Of the choices that give most whole iterations, the best is after a collective, or where the loop is entered.
 */
function chooseHead(trace: Trace, sequence: Sequence, body: Body, before: number, after: number): number {
  const { tokens, names, startNs, endNs } = sequence;
  const { at, length } = body;
  const periodNs = startNs[at + length] - startNs[at] || 1;
  const isCollective = (i: number) => trace.names[names[tokens[i]]].category === 'collective';
  let [best, bestScore] = [0, -1];
  for (let head = 0; head < length; head++) {
    const top = at + length - head;
    const whole = Number(head <= before) + Number(length - head <= after);
    const score =
      whole * 2 * AFTER_COLLECTIVE +
      (sequence.onlyMpi && isCollective(top - 1) ? AFTER_COLLECTIVE : 0) +
      (head === before ? ENTERED_HERE : 0) +
      ((head + after) % length === 0 ? LEFT_HERE : 0) +
      Math.max(0, startNs[top] - endNs[top - 1]) / periodNs;
    if (score > bestScore) [best, bestScore] = [head, score];
  }
  return best;
}

/** The top within a segment. Extra calls go to the iteration before them, or with `extrasLead` to the one after. */
function topWithin(
  sequence: Sequence,
  body: Body,
  head: number,
  from: number,
  to: number,
  extrasLead: boolean,
): number {
  const { tokens } = sequence;
  const tail = body.length - head;
  if (to - from === body.length) return to - head;
  const hasHead = head < to - from && sameCalls(tokens, body.at + tail, to - head, head);
  if (hasHead && !extrasLead) return to - head;
  if (tail <= to - from && sameCalls(tokens, body.at, from, tail)) return from + tail;
  if (hasHead) return to - head;
  const guess = from + Math.max(1, Math.round(((to - from) * tail) / body.length));
  for (let off = 0; off < to - from; off++) {
    if (guess + off <= to && tokens[guess + off] === tokens[body.at + tail]) return guess + off;
    if (guess - off > from && tokens[guess - off] === tokens[body.at + tail]) return guess - off;
  }
  return guess;
}

/** Frames a chain with calls from `limit`. */
export function* frameChain(trace: Trace, sequence: Sequence, chain: Chain, limit: Stretch): Task<Frame> {
  const { startNs, endNs } = sequence;
  const body = typicalBody(sequence, chain);
  const { length } = body;
  yield 0;
  const successions = successionsOf(sequence, chain, body);
  const marks = trimmed(chain.marks, body, successions, sequence);
  const [first, last] = [marks[0], marks[marks.length - 1]];
  yield 0;
  const before = matchedCalls(sequence, body, first, -1, Math.min(2 * length - 1, first - limit.from));
  const after = matchedCalls(sequence, body, last, 1, Math.min(2 * length - 1, limit.to - last));
  const head = chooseHead(trace, sequence, body, before % length, after % length);
  const matched = { from: first - before, to: last + after };
  const familiar = successions.widen(matched, {
    from: Math.max(limit.from, first - 2 * length - (marks[1] - first)),
    to: Math.min(limit.to, last + 2 * length + longestSegment(marks)),
  });

  const front: number[] = [];
  const back: number[] = [];
  for (let top = first - head; top >= matched.from; top -= length) front.unshift(top);
  for (let top = last + length - head; top <= matched.to; top += length) back.push(top);
  const extrasLead = familiar.from < matched.from && front[0] === matched.from && familiar.to === matched.to;
  const all = new Int32Array(1 + front.length + marks.length - 1 + back.length + 1);
  all.set(front, 1);
  all.set(back, front.length + marks.length);
  yield* inSlices(1, marks.length, (from, to) => {
    for (let i = from; i < to; i++) {
      all[front.length + i] = topWithin(sequence, body, head, marks[i - 1], marks[i], extrasLead);
    }
  });

  // What is left at an end is an iteration of its own, or the extra work of its neighbour, or not part of the loop.
  let [from, to] = [1, all.length - 1];
  const core = { from: all[from], to: all[to - 1] };
  const isIteration = (a: number, b: number) =>
    b - a >= Math.max(1, length / 4) &&
    endNs[b - 1] - startNs[a] + pauseNs(a) >= LEAST_PIECE * chain.periodNs &&
    (b - a) * chain.periodNs >= LEAST_PIECE * LEAST_PIECE * length * (endNs[b - 1] - startNs[a]);
  const pauseNs = (call: number) => (call === 0 ? Math.min(startNs[0] - sequence.range.startNs, chain.periodNs) : 0);
  const isUniform = body.share >= UNIFORM_SHARE;
  const outer = isUniform ? matched : familiar;
  if (isIteration(outer.from, core.from)) {
    all[--from] = outer.from;
    core.from = outer.from;
  } else if (extrasLead) all[from] = familiar.from;
  if (matched.to > core.to && isIteration(core.to, familiar.to) && isIteration(core.to, outer.to)) {
    all[to++] = familiar.to;
    core.to = familiar.to;
  } else if (matched.to === core.to) all[to - 1] = familiar.to;
  const isExact = core.from <= familiar.from && core.to >= familiar.to;
  return { chain, tops: all.subarray(from, to), core, isExact };
}

function longestSegment(marks: Int32Array): number {
  let longest = 0;
  for (let i = 1; i < marks.length; i++) longest = Math.max(longest, marks[i] - marks[i - 1]);
  return longest;
}

/**
 * The times of a frame's boundaries. The computation between two iterations' calls opens the later one, unless the
 * loop is entered without it and left with it.
 */
export function* boundaryTimes(sequence: Sequence, { tops }: Frame): Task<Float64Array> {
  const { startNs, endNs, range, onlyMpi } = sequence;
  const count = tops.length - 1;
  const [first, end] = [tops[0], tops[count]];
  const pauseBefore = (call: number) => Math.max(0, startNs[call] - endNs[call - 1]);
  const nearPause = (from: number) =>
    medianOf(Math.max(1, from), Math.min(count, from + NEAR_ITERATIONS), (i) => pauseBefore(tops[i])) || 0;
  const [firstPauseNs, lastPauseNs] = [nearPause(1), nearPause(count - NEAR_ITERATIONS)];
  const nextNs = end < startNs.length ? startNs[end] : range.endNs;
  let lastNs = Math.min(nextNs, endNs[end - 1]);
  for (let i = tops[count - 1]; i < end; i++) if (endNs[i] <= nextNs) lastNs = Math.max(lastNs, endNs[i]);
  const leadInNs = first > 0 ? pauseBefore(first) : startNs[0] - range.startNs;
  const leadOutNs = nextNs - lastNs;
  const pauseCloses = !onlyMpi || (leadInNs < firstPauseNs / 2 && leadOutNs >= lastPauseNs / 2);
  const ownPart = (pauseNs: number, usualNs: number) => (pauseNs <= USUAL_PAUSE_RATIO * usualNs ? pauseNs : usualNs);
  const times = new Float64Array(count + 1);
  yield* inSlices(1, count, (from, to) => {
    for (let i = from; i < to; i++) times[i] = startNs[tops[i]] - (pauseCloses ? 0 : pauseBefore(tops[i]));
  });
  times[0] = startNs[first] - (pauseCloses ? 0 : ownPart(leadInNs, firstPauseNs));
  times[count] = lastNs + (pauseCloses ? ownPart(leadOutNs, lastPauseNs) : 0);
  return times;
}

/** The pause at an end of a loop is compared with those of this many iterations beside it, which allows for drift. */
const NEAR_ITERATIONS = 7;
/** A pause at an end that is longer than usual by more than this also holds start-up or output. */
const USUAL_PAUSE_RATIO = 1.5;
