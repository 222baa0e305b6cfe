/**
 * Chooses the level of the loop. A run of steps with a checkpoint every 50 also repeats every 50 steps, and so does an
 * outer loop around 50 inner turns; the first is a loop with a rhythm, the second a nest.
 */
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { shapeOf } from './body';
import type { Chain } from './chains';
import { type Frame, frameChain } from './framing';
import type { Sequence, Stretch } from './sequence';
import { isOutput } from './stages';

/** Periods within this ratio are one level. */
const SAME_LEVEL = 1.4;
/** A chain of the same level must be better by this factor to replace one whose marker is simpler. */
const CLEARLY_BETTER = 1.02;
/** A stall misleads marks that rest on timing, so they are taken only where calls alone do much worse. */
const TIMED_WORTH = 0.7;
/** Steps run on from one turn of the slower pattern into the next: a chain of them outlasts this many turns. */
const LEAST_TURNS = 1.5;
/** Steps must run through this share of the slower chain; other stages of theirs may hold the rest. */
const LEAST_OVERLAP = 0.15;
/** Two or three steps a turn are only parts of it if their durations differ, and much more than the turns' do. */
const FEW_STEPS = 3.5;
const EVEN_JITTER = 0.15;
const UNEVEN_GAIN = 3;
/** From this many steps in a turn on, extra work is a rhythm unless it clearly frames them. */
const MANY_STEPS = 16;
/** The least share of the time that steps must fill to be the loop: by how the slower pattern looks. */
const LEAST_SHARE = { ofManyOrWithOutput: 0.3, closedByExtras: 0.55, openedByExtras: 0.72 };
/** The least share of the calls that a few steps must make. */
const LEAST_CALL_SHARE = 0.5;

const overlapNs = (a: TimeRange, b: TimeRange): number =>
  Math.max(0, Math.min(a.endNs, b.endNs) - Math.max(a.startNs, b.startNs));

const lengthNs = ({ startNs, endNs }: TimeRange): number => endNs - startNs;

const meanNs = (chain: Chain): number => lengthNs(chain) / (chain.marks.length - 1);

const worth = ({ regularNs, isTimed }: Chain): number => regularNs * (isTimed ? TIMED_WORTH : 1);

const best = (chains: Chain[]): Chain =>
  chains.reduce((held, chain) => (worth(chain) > CLEARLY_BETTER * worth(held) ? chain : held));

/** Whether some of the extra calls come before the very first step, and the others after the very last. */
function isBracketed({ tokens }: Sequence, { lead, trail }: Frame): boolean {
  const opening = new Set(tokens.subarray(lead.from, lead.to));
  const closing = tokens.subarray(trail.from, trail.to);
  return opening.size > 0 && closing.length > 0 && !closing.some((token) => opening.has(token));
}

/** Whether `steps` are the loop, and `slower` only a rhythm of theirs. */
function* isRhythm(trace: Trace, sequence: Sequence, limit: Stretch, slower: Chain, steps: Chain): Task<boolean> {
  const share = steps.regularNs / lengthNs(steps);
  const callShare = steps.regularCalls / (steps.marks[steps.marks.length - 1] - steps.marks[0]);
  const stepsInTurn = meanNs(slower) / meanNs(steps);
  if (share < LEAST_SHARE.ofManyOrWithOutput || overlapNs(steps, slower) < LEAST_OVERLAP * lengthNs(slower))
    return false;
  if (stepsInTurn < FEW_STEPS && steps.jitter > Math.max(EVEN_JITTER, UNEVEN_GAIN * slower.jitter)) return false;
  const middle = (slower.marks.length - 1) >> 1;
  if (isOutput(trace, sequence, slower.marks[middle], slower.marks[middle + 1]) && stepsInTurn >= FEW_STEPS)
    return true;
  const frame = yield* frameChain(trace, sequence, yield* shapeOf(sequence, steps), limit);
  if (isBracketed(sequence, frame)) return false;
  if (stepsInTurn >= MANY_STEPS) return true;
  const opens = frame.lead.from < frame.lead.to && frame.trail.from === frame.trail.to;
  return share >= (opens ? LEAST_SHARE.openedByExtras : LEAST_SHARE.closedByExtras) && callShare >= LEAST_CALL_SHARE;
}

/** An inner loop that fills nearly all of its outer one may cover as much time, and so be chosen without a contest. */
function* outermost(trace: Trace, sequence: Sequence, limit: Stretch, steps: Chain, chains: Chain[]): Task<Chain> {
  const slower = chains.filter(
    (chain) => chain.periodNs > FEW_STEPS * steps.periodNs && overlapNs(chain, steps) > lengthNs(steps) / 2,
  );
  if (slower.length === 0) return steps;
  const leastNs = Math.min(...slower.map(({ periodNs }) => periodNs));
  const outer = best(slower.filter(({ periodNs }) => periodNs < SAME_LEVEL * leastNs));
  return (yield* isRhythm(trace, sequence, limit, outer, steps)) ? steps : outer;
}

/** The chain that stands for the most time, at the level of its loop. */
export function* chooseChain(trace: Trace, sequence: Sequence, limit: Stretch, chains: Chain[]): Task<Chain> {
  const widest = best(chains);
  let chosen = widest;
  let left = chains;
  for (;;) {
    const slower = chosen;
    left = left.filter(
      (chain) =>
        chain.periodNs * SAME_LEVEL < slower.periodNs && overlapNs(chain, slower) > LEAST_TURNS * meanNs(slower),
    );
    if (left.length === 0) return chosen === widest ? yield* outermost(trace, sequence, limit, chosen, chains) : chosen;
    const steps = best(left);
    if (yield* isRhythm(trace, sequence, limit, slower, steps)) chosen = steps;
    else left = left.filter(({ periodNs }) => periodNs > SAME_LEVEL * steps.periodNs);
  }
}
