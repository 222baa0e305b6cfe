/**
 * Chooses the level of the loop. A run of steps with a checkpoint every 50 also repeats every 50 steps, and so does an
 * outer loop around 50 inner turns; the first is a loop with a rhythm, the second a nest.
 */
import type { TimeRange } from '../../model/scope';
import type { Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import type { Chain } from './chains';
import { frameChain } from './framing';
import type { Sequence, Stretch } from './sequence';
import { isOutput } from './stages';

/** Periods within this ratio are one level. */
const SAME_LEVEL = 1.4;
/** A chain of the same level must be better by this factor to replace one whose marker is simpler. */
const CLEARLY_BETTER = 1.02;
/** Steps run on from one turn of the slower pattern into the next: a chain of them outlasts this many turns. */
const LEAST_TURNS = 1.5;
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

const best = (chains: Chain[]): Chain =>
  chains.reduce((held, chain) => (chain.regularNs > CLEARLY_BETTER * held.regularNs ? chain : held));

/** Whether `steps` are the loop, and `slower` only a rhythm of theirs. */
function* isRhythm(trace: Trace, sequence: Sequence, limit: Stretch, slower: Chain, steps: Chain): Task<boolean> {
  const share = (steps.regularNs / lengthNs(steps)) * (overlapNs(steps, slower) / lengthNs(slower));
  const ownShare = steps.regularNs / lengthNs(steps);
  const callShare = steps.regularCalls / (steps.marks[steps.marks.length - 1] - steps.marks[0]);
  if (share < LEAST_SHARE.ofManyOrWithOutput / 2 || ownShare < LEAST_SHARE.ofManyOrWithOutput) return false;
  if (steps.goodShare === 1) return true;
  const middle = (slower.marks.length - 1) >> 1;
  if (isOutput(trace, sequence, slower.marks[middle], slower.marks[middle + 1])) return true;
  const outer = yield* frameChain(trace, sequence, slower, limit);
  const inner = yield* frameChain(trace, sequence, steps, limit);
  const opens = outer.core.from < inner.core.from;
  const closes = outer.core.to > inner.core.to;
  if (opens && closes && outer.isExact) return false;
  if (meanNs(slower) / meanNs(steps) >= MANY_STEPS) return true;
  const leastShare = opens && !closes ? LEAST_SHARE.openedByExtras : LEAST_SHARE.closedByExtras;
  return ownShare >= leastShare && callShare >= LEAST_CALL_SHARE;
}

/** The chain that stands for the most time, at the level of its loop. */
export function* chooseChain(trace: Trace, sequence: Sequence, limit: Stretch, chains: Chain[]): Task<Chain> {
  let chosen = best(chains);
  let left = chains;
  for (;;) {
    const slower = chosen;
    left = left.filter(
      (chain) =>
        chain.periodNs * SAME_LEVEL < slower.periodNs && overlapNs(chain, slower) > LEAST_TURNS * meanNs(slower),
    );
    if (left.length === 0) return chosen;
    const steps = best(left);
    if (yield* isRhythm(trace, sequence, limit, slower, steps)) chosen = steps;
    else left = left.filter(({ periodNs }) => periodNs > SAME_LEVEL * steps.periodNs);
  }
}
