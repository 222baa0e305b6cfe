/** Loops from timing alone, for traces whose calls say nothing. See `docs/phases.md`. */
import { type Scope, scopeRanges, type TimeRange, totalNs } from '../../model/scope';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { type Chain, growChain, type Terrain } from './chain';
import { flushRanges } from './flushes';
import type { Repetition } from './phaseResult';
import { closeGaps, lengthNs, overlapNs, without } from './ranges';
import { FEW_STEPS, findSeeds, type Seed } from './seeds';
import type { Signal } from './signal';
import { binCountFor, busiestRow, trackingSignals } from './traceSignals';

export interface SignalLoopsRequest {
  scope: Scope;
  /** The user's choice: it is tracked, and no other period is looked for. */
  periodNs?: number;
}

const SHORTEST_LOOP = 0.05;
const MIN_ITERATIONS = 4;
/** Random bursts gather a little evidence too when they happen to be of a size, so the bar rises with the count. */
const MIN_EVIDENCE = 8.5;
const MIN_EVIDENCE_PER_ITERATION = 0.35;
/** Per factor of e by which the scope has more bursts than the chain: each is another chance of a coincidence. */
const MIN_EVIDENCE_FOR_CHANCES = 3;
const MIN_BINS_PER_PERIOD = 4;
/** Periods within this ratio are the same one. */
const SAME_PERIOD = 1.2;
/** A shorter period must match this share of what a longer one matches, where it runs. */
const NEAR_BEST = 0.7;
/** A stretch of a shorter period is no inner loop once it outlasts this many of the longer. */
const OUTLASTS = 2.5;
/** A period of a few steps is the true one if it has this much more evidence per iteration than they. */
const MUCH_MORE_REGULAR = 0.8;
const CHOSEN_PERIOD_SEEDS = 64;

const isSamePeriod = (aNs: number, bNs: number): boolean => aNs < SAME_PERIOD * bNs && bNs < SAME_PERIOD * aNs;
const holds = ({ startNs, endNs }: TimeRange, ns: number): boolean => startNs <= ns && ns < endNs;

const iterations = ({ boundariesNs }: Chain): number => boundariesNs.length - 1;
const regularity = (chain: Chain): number => chain.evidence / (iterations(chain) - 1);
const density = (chain: Chain): number => chain.matchedNs / lengthNs(chain);

function evidenceNeeded(chain: Chain, ends: Signal): number {
  const chances = ends.sumBefore(ends.endNs) / (ends.sumBefore(chain.endNs) - ends.sumBefore(chain.startNs));
  return (
    MIN_EVIDENCE +
    MIN_EVIDENCE_PER_ITERATION * (iterations(chain) - MIN_ITERATIONS) +
    MIN_EVIDENCE_FOR_CHANCES * Math.log(chances)
  );
}

interface Search {
  /** The seeds of each signal. */
  leads: { terrain: Terrain; seeds: Seed[] }[];
  shortestNs: number;
  isLoop(chain: Chain): boolean;
}

/** The loops that the seeds in `range` grow into. A seed that an earlier chain has already passed is skipped. */
function* growChains({ leads, shortestNs, isLoop }: Search, range: TimeRange): Task<Chain[]> {
  const loops: Chain[] = [];
  for (const { terrain, seeds } of leads) {
    const chains: Chain[] = [];
    for (const seed of seeds) {
      if (!holds(range, seed.atNs)) continue;
      if (chains.some((chain) => holds(chain, seed.atNs) && isSamePeriod(chain.periodNs, seed.periodNs))) continue;
      yield 0;
      const chain = yield* growChain({ ...terrain, range }, seed);
      if (chain) chains.push(chain);
    }
    loops.push(...chains.filter((chain) => lengthNs(chain) >= shortestNs && isLoop(chain)));
  }
  return loops;
}

/** Whether `longer` only counts several iterations of `shorter` as one, as any loop's multiples do. */
function isMultipleOf(longer: Chain, shorter: Chain): boolean {
  const steps = longer.periodNs / shorter.periodNs;
  if (steps < SAME_PERIOD || overlapNs(longer, shorter) < OUTLASTS * longer.periodNs) return false;
  if (steps < FEW_STEPS && regularity(longer) > regularity(shorter) + MUCH_MORE_REGULAR) return false;
  return density(shorter) >= NEAR_BEST * density(longer);
}

/** Starts from the chain that matches most time, and goes down to the shortest period that it is a multiple of. */
function choose(chains: Chain[]): Chain {
  const best = (some: Chain[], score: (chain: Chain) => number): Chain =>
    some.reduce((a, b) => (score(b) > score(a) ? b : a));
  const surestLike = (chain: Chain): Chain =>
    best(
      chains.filter((other) => overlapNs(other, chain) > 0 && isSamePeriod(other.periodNs, chain.periodNs)),
      ({ evidence }) => evidence,
    );
  let chosen = surestLike(best(chains, ({ matchedNs }) => matchedNs));
  for (;;) {
    const shorter = chains.filter((chain) => isMultipleOf(chosen, chain));
    if (shorter.length === 0) return chosen;
    chosen = best(shorter, ({ evidence }) => evidence);
  }
}

/** The best loop of `range`, between those of what it leaves on either side. */
function* loopsIn(search: Search, range: TimeRange): Task<Chain[]> {
  if (lengthNs(range) < search.shortestNs) return [];
  const chains = yield* growChains(search, range);
  if (chains.length === 0) return [];
  const loops = [choose(chains)];
  for (const rest of without(range, loops)) loops.push(...(yield* loopsIn(search, rest)));
  return loops.sort((a, b) => a.startNs - b.startNs);
}

function evenSeeds(range: TimeRange, periodNs: number): Seed[] {
  return Array.from({ length: CHOSEN_PERIOD_SEEDS }, (_, i) => {
    return { atNs: range.startNs + ((i + 0.5) * lengthNs(range)) / CHOSEN_PERIOD_SEEDS, periodNs, height: 1 };
  });
}

function* rangeLoops(trace: Trace, request: SignalLoopsRequest, range: TimeRange, shortestNs: number): Task<Chain[]> {
  const scope = { ...request.scope, ranges: [range] };
  const { periodNs } = request;
  const { rootDuration, ends } = yield* stage(trackingSignals(trace, scope, binCountFor(trace, scope)), 0, 0.6);
  if (periodNs !== undefined && !(periodNs >= MIN_BINS_PER_PERIOD * ends.binNs && periodNs < lengthNs(range)))
    return [];
  const flushes = flushRanges(trace, scope);
  const leads: Search['leads'] = [];
  for (const signal of [rootDuration, ends]) {
    const seeds = periodNs === undefined ? yield* stage(findSeeds(signal), 0.6, 0.6) : evenSeeds(range, periodNs);
    leads.push({ terrain: { signal, ends, range, flushes }, seeds });
  }
  const isConvincing = (chain: Chain): boolean =>
    iterations(chain) >= MIN_ITERATIONS &&
    chain.evidence >= evidenceNeeded(chain, ends) &&
    // Lanes that finish one after another make a rhythm too, but none of them repeats anything.
    busiestRow(trace, { ...scope, ranges: [chain] }) >= iterations(chain) - 1;
  const isLoop = periodNs === undefined ? isConvincing : (chain: Chain): boolean => iterations(chain) > 2;
  return yield* stage(loopsIn({ leads, shortestNs, isLoop }, range), 0.7, 0.7);
}

/** The scope's loops, in time order and not overlapping. None crosses a gap between the scope's ranges. */
export function* signalRepetitions(trace: Trace, request: SignalLoopsRequest): Task<Repetition[]> {
  const all = closeGaps(scopeRanges(trace, request.scope), 0);
  const shortestNs = SHORTEST_LOOP * totalNs(all);
  const ranges = all.filter((range) => lengthNs(range) >= shortestNs);
  const chains: Chain[] = [];
  for (const [i, range] of ranges.entries()) {
    chains.push(
      ...(yield* stage(rangeLoops(trace, request, range, shortestNs), i / ranges.length, (i + 1) / ranges.length)),
    );
  }
  return chains.map(({ boundariesNs, periodNs, strength }) => ({ boundariesNs, periodNs, strength }));
}
