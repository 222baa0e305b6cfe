/** Moves a chain's marks to the tops of its iterations, and finds where the first begins and the last ends. */
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type Body, isBody, type Shape } from './body';
import { sameCalls } from './markers';
import type { Sequence, Stretch } from './sequence';
import { inSlices } from './slices';

export interface Frame extends Pick<Shape, 'chain' | 'body'> {
  /** Iteration `i` is the calls from `tops[i]` to `tops[i + 1]`. */
  tops: Int32Array;
  /** Extra calls, as seen between some iterations, that come before the first iteration's own and after the last's. */
  lead: Stretch;
  trail: Stretch;
}

/** A piece at either end is an iteration if it has the calls that take this share of one, and takes this long itself. */
const LEAST_PIECE = 0.5;
const LEAST_PIECE_TIME = 0.25;
/** A call that takes this share of a period more or less than usual may match the body only by accident. */
const IMPLAUSIBLE = 0.25;
/** Around its marks, a chain is followed for this many bodies and the length of its marker. */
const MOST_MATCHED = 3;
/** What makes a call the top of an iteration. The share of the period that precedes it breaks ties. */
const WEIGHTS = { wholeIteration: 16, afterCollective: 4, enteredHere: 2, leftHere: 1.5 };

/** A call's time: with the computation before it, or until the next span starts. */
function callNs({ startNs, endNs, onlyMpi }: Sequence, call: number): number {
  if (onlyMpi) return endNs[call] - (call > 0 ? endNs[call - 1] : startNs[0]);
  return (call + 1 < startNs.length ? startNs[call + 1] : endNs[call]) - startNs[call];
}

interface Match {
  calls: number;
  /** Up to the first one whose time is far from usual. */
  plausible: number;
}

/**
 * How many calls continue the body, going round it, from a mark on (`step` 1) or before it (`step` -1). Only names
 * count, as a trace that was cut has lost the peers of its first and last messages.
 */
function matchAround(sequence: Sequence, { body, chain }: Shape, mark: number, step: 1 | -1, room: number): Match {
  const { tokens, names } = sequence;
  const most = Math.min(room, MOST_MATCHED * body.length + (chain.marker.kind === 'calls' ? chain.marker.length : 0));
  let [calls, plausible] = [0, 0];
  for (; calls < most; calls++) {
    const turn = calls % body.length;
    const usual = body.at + (step === 1 ? turn : body.length - 1 - turn);
    const call = step === 1 ? mark + calls : mark - 1 - calls;
    if (names[tokens[call]] !== names[tokens[usual]]) break;
    const offNs = Math.abs(callNs(sequence, call) - callNs(sequence, usual));
    if (plausible === calls && offNs <= IMPLAUSIBLE * chain.periodNs) plausible++;
  }
  return { calls, plausible };
}

/**
 * How many calls before a mark its iteration starts. Of the choices that give most whole iterations, the best follows
 * a collective, or is where the loop is entered.
 */
function chooseHead(trace: Trace, sequence: Sequence, { at, length }: Body, before: Match, after: Match): number {
  const { tokens, names, startNs, endNs, onlyMpi } = sequence;
  const periodNs = startNs[at + length] - startNs[at] || 1;
  const isCollective = names.map((name) => onlyMpi && trace.names[name].category === 'collective');
  let [best, bestScore] = [0, Number.NEGATIVE_INFINITY];
  for (let head = 0; head < length; head++) {
    const top = at + length - head;
    const whole = Math.floor((before.calls - head) / length) + Math.floor((after.calls + head) / length);
    const score =
      whole * WEIGHTS.wholeIteration +
      (isCollective[tokens[top - 1]] ? WEIGHTS.afterCollective : 0) +
      (head === before.plausible % length ? WEIGHTS.enteredHere : 0) +
      ((head + after.plausible) % length === 0 ? WEIGHTS.leftHere : 0) +
      Math.max(0, startNs[top] - endNs[top - 1]) / periodNs;
    if (score > bestScore) [best, bestScore] = [head, score];
  }
  return best;
}

/** The top within a segment. Extra calls go to the iteration before them, or with `extrasLead` to the one after. */
function topWithin({ tokens }: Sequence, body: Body, head: number, from: number, to: number, extrasLead: boolean) {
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

function isIteration(sequence: Sequence, { body, chain }: Shape, from: number, to: number): boolean {
  const { tokens, names } = sequence;
  const unused = new Map<number, number>();
  let [ownNs, sharedNs, bodyNs] = [0, 0, 0];
  for (let call = from; call < to; call++) {
    unused.set(names[tokens[call]], (unused.get(names[tokens[call]]) ?? 0) + 1);
    ownNs += callNs(sequence, call);
  }
  if (ownNs < LEAST_PIECE_TIME * chain.periodNs || to - from < LEAST_PIECE * body.length) return false;
  for (let call = body.at; call < body.at + body.length; call++) {
    const left = unused.get(names[tokens[call]]) ?? 0;
    bodyNs += callNs(sequence, call);
    if (left === 0) continue;
    sharedNs += callNs(sequence, call);
    unused.set(names[tokens[call]], left - 1);
  }
  return sharedNs >= LEAST_PIECE * bodyNs;
}

/** Frames a chain with calls from `limit`. */
export function* frameChain(trace: Trace, sequence: Sequence, shape: Shape, limit: Stretch): Task<Frame> {
  const { chain, body, successions, longest } = shape;
  const { length } = body;
  let marks = shape.marks.subarray(shape.marks.findIndex((mark) => mark >= limit.from));
  // The first mark may be a call of the start-up, which shows in its time when it is matched like those before it.
  if (marks.length > 2 && isBody(sequence, body, marks[0], marks[1])) marks = marks.subarray(1);
  const [first, last] = [marks[0], marks[marks.length - 1]];
  const before = matchAround(sequence, shape, first, -1, first - limit.from);
  const after = matchAround(sequence, shape, last, 1, limit.to - last);
  yield 0;
  const head = chooseHead(trace, sequence, body, before, after);
  const matched = { from: first - before.calls, to: last + after.calls };
  const reach = {
    from: Math.max(limit.from, matched.from - 2 * longest),
    to: Math.min(limit.to, matched.to + 2 * longest),
  };
  const familiar = successions.widen(matched, reach);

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
  const lead = { from: familiar.from, to: matched.from };
  const trail = { from: matched.to, to: familiar.to };
  if (isIteration(sequence, shape, familiar.from, all[from])) all[--from] = familiar.from;
  else if (extrasLead) all[from] = familiar.from;
  if (isIteration(sequence, shape, all[to - 1], familiar.to)) all[to++] = familiar.to;
  else if (trail.from < trail.to) all[to - 1] = familiar.to;
  return { chain, body, tops: all.subarray(from, to), lead, trail };
}

/** An iteration with as many calls as the body; the first only if there is no other, as it may lack its peers. */
export const plainIteration = (tops: Int32Array, body: Body): number =>
  Math.max(
    0,
    tops.findIndex((top, i) => i > 0 && tops[i + 1] - top === body.length),
  );
