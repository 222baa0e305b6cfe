/** Slower rhythms of a loop: extra calls or extra time in every n-th iteration. */
import { pushTo } from '../../model/lists';
import type { Task } from '../../model/task';

import { type Frame, plainIteration } from './framing';
import { sameCalls } from './markers';
import type { Sequence } from './sequence';
import { inSlices } from './slices';
import { medianOf } from './statistics';

/** The share of the distances between unusual iterations that must agree, and of the expected ones that must be there. */
const AGREEMENT = 0.75;
/** An iteration is slow from this multiple of its neighbours' median on. */
const SLOW_RATIO = 1.5;
const NEIGHBOURS = 16;
/** Slowness has other causes too, so it takes this many slow iterations in step. */
const FEWEST_SLOW = 4;
/** Rhythms are read from the start of a loop: this many iterations or calls. */
const MOST_ITERATIONS = 1 << 14;
const MOST_CALLS = 1 << 18;

/** The distance at which `unusual` iterations recur among `iterations`, if there is one. */
function spacingOf(unusual: number[], iterations: number): number[] {
  if (unusual.length < 2) return [];
  const gap = (i: number) => unusual[i] - unusual[i - 1];
  const spacing = medianOf(1, unusual.length, gap);
  const agreeing = unusual.filter((_, i) => i > 0 && gap(i) === spacing).length;
  const expected = Math.floor(iterations / spacing) - 1;
  const startsInStep = unusual.length > 2 || (unusual[0] > 0 && (unusual[0] + 1) % spacing <= 1);
  return spacing > 1 && startsInStep && agreeing >= AGREEMENT * Math.max(unusual.length - 1, expected) ? [spacing] : [];
}

export function timingRhythms(boundariesNs: Float64Array): number[] {
  const iterations = Math.min(MOST_ITERATIONS, boundariesNs.length - 1);
  const duration = (i: number) => boundariesNs[i + 1] - boundariesNs[i];
  const slow: number[] = [];
  for (let from = 0; from < iterations; from += NEIGHBOURS) {
    const to = Math.min(iterations, from + NEIGHBOURS);
    const usualNs = medianOf(Math.max(0, to - NEIGHBOURS), to, duration);
    for (let i = from; i < to; i++) if (duration(i) > SLOW_RATIO * usualNs) slow.push(i);
  }
  return slow.length >= FEWEST_SLOW ? spacingOf(slow, iterations) : [];
}

/** For each call, the rhythm of the iterations that make it more often than the typical iteration does, or not at all. */
export function* callRhythms(sequence: Sequence, { body, tops }: Frame): Task<number[]> {
  const { tokens, names } = sequence;

  const usual = new Int32Array(names.length);
  for (let call = body.at; call < body.at + body.length; call++) usual[tokens[call]]++;
  const counts = new Int32Array(names.length);
  const unusual = new Map<number, number[]>();
  const note = (token: number, iteration: number) => {
    pushTo(unusual, token, iteration);
  };
  const bodyTokens = names.flatMap((_, token) => (usual[token] > 0 ? [token] : []));
  const plain = tops[plainIteration(tops, body)];
  const isPlain = (i: number) =>
    tops[i + 1] - tops[i] === body.length && sameCalls(tokens, plain, tops[i], body.length);
  let done = 0;
  yield* inSlices(tops[0], Math.min(tops[tops.length - 1], tops[0] + MOST_CALLS), (_, end) => {
    for (; done < tops.length - 1 && tops[done] < end; done++) {
      if (isPlain(done)) continue;
      for (let call = tops[done]; call < tops[done + 1]; call++) {
        if (counts[tokens[call]]++ === usual[tokens[call]]) note(tokens[call], done);
      }
      for (const token of bodyTokens) if (counts[token] === 0) note(token, done);
      for (let call = tops[done]; call < tops[done + 1]; call++) counts[tokens[call]] = 0;
    }
  });
  return [...new Set([...unusual.values()].flatMap((iterations) => spacingOf(iterations, done)))];
}
