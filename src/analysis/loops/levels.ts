/**
 * Chooses the level of the loop. A run of steps with a checkpoint every 50 also repeats every 50 steps, and so does an
 * outer loop around 50 inner turns; the first is a loop with a rhythm, the second a nest.
 */

import { firstAbove, firstAtLeast } from '../../model/search';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { lengthNs, overlapNs } from '../phases/ranges';
import { shapeOf } from './body';
import { type Chain, type ChainContext, measureChain } from './chains';
import { type Frame, frameChain } from './framing';
import { NEARLY_SAME } from './likeness';
import type { Sequence, Stretch } from './sequence';
import { isOutput } from './stages';
import { medianOf } from './statistics';

/** Periods within this ratio are one level. */
const SAME_LEVEL = 1.4;
/** A chain of the same level must be better by this factor to replace one whose marker is simpler. */
const CLEARLY_BETTER = 1.02;
/** A stall misleads marks that rest on timing, so they are taken only where calls alone do much worse. */
const TIMED_WORTH = 0.7;
/** Steps run on from one turn of the slower pattern into the next: a chain of them passes this many of its marks. */
const LEAST_TURNS = 2;
/** The chains of the steps' marker must together run through this share of the slower chain. */
const LEAST_OVERLAP = 0.5;
/** Two or three steps a turn are only parts of it if their durations differ, and much more than the turns' do. */
const FEW_STEPS = 3.5;
const EVEN_JITTER = 0.15;
const UNEVEN_GAIN = 3;
/** To tell steps from parts, this many pairs of them are read, each up to this many calls. */
const PAIRS_READ = 15;
const MOST_READ = 1024;
/** From this many steps in a turn on, extra work is a rhythm unless it clearly frames them. */
const MANY_STEPS = 16;
/** The least share of the time that steps must fill to be the loop: by how the slower pattern looks. */
const LEAST_SHARE = { ofManyOrWithOutput: 0.3, closedByExtras: 0.55, openedByExtras: 0.72 };
/** The least share of the calls that a few steps must make. */
const LEAST_CALL_SHARE = 0.5;
/** Three to five turns of two parts have this many marks. */
const MARKS_OF_FEW_TURNS = { least: 6, most: 11 };

/** How many of a chain's marks lie within another chain. */
const marksWithin = ({ marks }: Chain, other: Chain): number =>
  firstAbove(marks, other.marks[other.marks.length - 1]) - firstAtLeast(marks, other.marks[0]);

/** Counted where both run, since periods drift. */
const stepsPerTurn = (steps: Chain, slower: Chain): number => marksWithin(steps, slower) / marksWithin(slower, steps);

const isFiner = (steps: Chain, slower: Chain): boolean =>
  steps.periodNs * SAME_LEVEL < slower.periodNs &&
  marksWithin(slower, steps) >= LEAST_TURNS &&
  stepsPerTurn(steps, slower) > SAME_LEVEL;

const worth = ({ regularNs, isTimed }: Chain): number => regularNs * (isTimed ? TIMED_WORTH : 1);

const best = (chains: Chain[]): Chain =>
  chains.reduce((held, chain) => (worth(chain) > CLEARLY_BETTER * worth(held) ? chain : held));

/** Whether some of the extra calls come before the very first step, and the others after the very last. */
function isBracketed({ tokens }: Sequence, { lead, trail }: Frame): boolean {
  const opening = new Set(tokens.subarray(lead.from, lead.to));
  const closing = tokens.subarray(trail.from, trail.to);
  return opening.size > 0 && closing.length > 0 && !closing.some((token) => opening.has(token));
}

/** Steps differ only by extra work. Parts of a step each make calls of their own, or only one has the collective. */
function doDifferentJobs(trace: Trace, { tokens, names }: Sequence, { marks }: Chain): boolean {
  const callsOf = (i: number) => new Set(tokens.subarray(marks[i], Math.min(marks[i + 1], marks[i] + MOST_READ)));
  const hasCollective = (calls: Set<number>) =>
    [...calls].some((token) => trace.names[names[token]].category === 'collective');
  const hasOwn = (calls: Set<number>, others: Set<number>) => {
    const otherNames = new Set([...others].map((token) => names[token]));
    return [...calls].some((token) => !otherNames.has(names[token]));
  };
  const differ = (i: number): number => {
    const [a, b] = [callsOf(i), callsOf(i + 1)];
    return Number(hasCollective(a) !== hasCollective(b) || (hasOwn(a, b) && hasOwn(b, a)));
  };
  return medianOf(0, marks.length - 2, differ, PAIRS_READ) === 1;
}

/** Whether `steps` are the loop, and `slower` only a rhythm of theirs. */
function* isRhythm(trace: Trace, sequence: Sequence, limit: Stretch, slower: Chain, steps: Chain): Task<boolean> {
  const share = steps.regularNs / lengthNs(steps);
  const callShare = steps.regularCalls / (steps.marks[steps.marks.length - 1] - steps.marks[0]);
  const stepsInTurn = stepsPerTurn(steps, slower);
  if (share < LEAST_SHARE.ofManyOrWithOutput) return false;
  const isUneven = steps.jitter > Math.max(EVEN_JITTER, UNEVEN_GAIN * slower.jitter);
  if (
    stepsInTurn < FEW_STEPS &&
    (isUneven || (steps.isTimed && !slower.isTimed) || doDifferentJobs(trace, sequence, steps))
  )
    return false;
  const middle = (slower.marks.length - 1) >> 1;
  if (isOutput(trace, sequence, slower.marks[middle], slower.marks[middle + 1]) && stepsInTurn >= FEW_STEPS)
    return true;
  const frame = yield* frameChain(trace, sequence, yield* shapeOf(sequence, steps), limit);
  if (isBracketed(sequence, frame)) return false;
  if (stepsInTurn >= MANY_STEPS) return true;
  const mayOpen = frame.lead.to === limit.from;
  const opens = mayOpen || (frame.lead.from < frame.lead.to && frame.trail.from === frame.trail.to);
  return share >= (opens ? LEAST_SHARE.openedByExtras : LEAST_SHARE.closedByExtras) && callShare >= LEAST_CALL_SHARE;
}

/** Gives the next slower level its turn: it was passed over if it covers no more time, or a yet slower one covers more. */
function* outermost(trace: Trace, sequence: Sequence, limit: Stretch, steps: Chain, chains: Chain[]): Task<Chain> {
  const slower = chains.filter(
    (chain) =>
      !chain.isTimed &&
      isFiner(steps, chain) &&
      overlapNs(chain, steps) > lengthNs(steps) / 2 &&
      chain.regularNs > steps.regularNs / 2,
  );
  if (slower.length === 0) return steps;
  const leastNs = Math.min(...slower.map(({ periodNs }) => periodNs));
  const outer = best(slower.filter(({ periodNs }) => periodNs < SAME_LEVEL * leastNs));
  return (yield* isRhythm(trace, sequence, limit, outer, steps)) ? steps : outer;
}

/** The chain that stands for the most time, at the level of its loop. */
export function* chooseChain(trace: Trace, sequence: Sequence, limit: Stretch, chains: Chain[]): Task<Chain> {
  let chosen = best(chains);
  let left = chains;
  for (;;) {
    const slower = chosen;
    const sharedNs = ({ marker }: Chain) =>
      chains.reduce((sum, chain) => sum + (chain.marker === marker ? overlapNs(chain, slower) : 0), 0);
    left = left.filter((chain) => isFiner(chain, slower) && sharedNs(chain) >= LEAST_OVERLAP * lengthNs(slower));
    if (left.length === 0) return yield* outermost(trace, sequence, limit, chosen, chains);
    const steps = best(left);
    if (yield* isRhythm(trace, sequence, limit, slower, steps)) chosen = steps;
    else left = left.filter(({ periodNs }) => periodNs > SAME_LEVEL * steps.periodNs);
  }
}

/** A few turns do not convince by themselves where their halves, twice as many, do. The halves then vouch for them. */
export function* joinHalves(trace: Trace, context: ChainContext, chain: Chain): Task<Chain> {
  const { length } = chain.marks;
  if (length < MARKS_OF_FEW_TURNS.least || length > MARKS_OF_FEW_TURNS.most) return chain;
  if (!doDifferentJobs(trace, context.sequence, chain)) return chain;
  const marks = chain.marks.filter((_, i) => i % 2 === 0);
  const verdicts = Uint8Array.from(marks.subarray(2), (end, i) => context.likeness.judge(marks[i], marks[i + 1], end));
  if (verdicts.some((verdict) => verdict < NEARLY_SAME)) return chain;
  const turns = yield* measureChain(context, { ...chain, marks, verdicts }, { from: 0, to: verdicts.length });
  return { ...turns, bits: chain.bits };
}
