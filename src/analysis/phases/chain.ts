/** Grows a seed into a loop: pieces of matching iterations, joined across the breaks between them. */
import { type TimeRange, totalNs } from '../../model/scope';
import type { Task } from '../../model/task';
import { Follower } from './follower';
import type { Repetition } from './phaseResult';
import { lengthNs } from './ranges';
import { mean, median } from './samples';
import type { Seed } from './seeds';
import type { Signal } from './signal';

export interface Chain extends Repetition, TimeRange {
  /** Roughly the logarithm of the odds against a run of random bursts looking like this. */
  evidence: number;
  /** The time in iterations that matched. */
  matchedNs: number;
}

export interface Terrain {
  /** What is matched. */
  signal: Signal;
  /** Burst ends by bin. */
  ends: Signal;
  /** What the chain must stay in. */
  range: TimeRange;
  flushes: TimeRange[];
}

/** From one iteration's start to the next one found. */
interface Link extends TimeRange {
  match: number;
  isBreak: boolean;
  /** The period at the time. */
  periodNs: number;
  evidence: number;
}

/** A break may hold this many iterations' worth of bursts, or of time outside flushes. */
const BREAK_ITERATIONS = 8;
/** A stall longer than this many periods parts two loops, however few bursts it holds. */
const LONGEST_BREAK = 128;
const BREAK_COST = 1.5;
/** The search ends once the evidence has fallen this far below its best. */
const GIVE_UP = 6;
const STEPS_PER_SLICE = 1 << 11;
/** A longer chain's medians come from a sample of its steps. */
const MEDIAN_SAMPLES = 1 << 12;

/** A step is evidence as far as it is more punctual, and more alike, than chance would have it. */
function evidenceOfStep(lagNs: number, periodNs: number, match: number): number {
  const lateness = Math.abs(lagNs / periodNs - 1);
  return Math.log(0.2 / (lateness + 0.02)) + 0.5 * Math.log(0.2 / (1.02 - match));
}

const burstsBetween = (ends: Signal, aNs: number, bNs: number): number =>
  Math.abs(ends.sumBefore(bNs) - ends.sumBefore(aNs));

/** How far from the follower the loop may resume. A checkpoint or a flush takes long but makes little progress. */
function breakReachNs({ ends, flushes }: Terrain, { atNs, periodNs, direction }: Follower, bursts: number): number {
  let reachNs = BREAK_ITERATIONS * periodNs;
  for (const flush of direction > 0 ? flushes : flushes.toReversed()) {
    const distanceNs = direction > 0 ? flush.startNs - atNs : atNs - flush.endNs;
    if (distanceNs > reachNs) break;
    if (distanceNs + lengthNs(flush) > 0) reachNs += lengthNs(flush);
  }
  const isStalled = (ns: number): boolean =>
    burstsBetween(ends, atNs, atNs + direction * ns) < BREAK_ITERATIONS * bursts;
  while (reachNs < LONGEST_BREAK * periodNs && isStalled(reachNs)) reachNs += periodNs;
  return reachNs;
}

/** The links in one direction, up to where their evidence sums highest. */
function* follow(terrain: Terrain, startNs: number, seedPeriodNs: number, direction: 1 | -1): Task<Link[]> {
  const { signal, ends, range } = terrain;
  const follower = new Follower(signal, startNs, seedPeriodNs, direction);
  const links: Link[] = [];
  let bursts = burstsBetween(ends, startNs, startNs + seedPeriodNs);
  let [sum, best, kept] = [0, 0, 0];
  while (sum > best - GIVE_UP) {
    if (links.length % STEPS_PER_SLICE === STEPS_PER_SLICE - 1) yield 0;
    const { atNs: fromNs, periodNs } = follower;
    const isBreak = !follower.step();
    if (isBreak && !follower.resume(breakReachNs(terrain, follower, bursts))) break;
    const { atNs: toNs, match } = follower;
    if (toNs + periodNs / 2 < range.startNs || toNs + periodNs / 2 > range.endNs) break;
    const evidence = isBreak ? -BREAK_COST : evidenceOfStep(Math.abs(toNs - fromNs), periodNs, match);
    links.push({ startNs: Math.min(fromNs, toNs), endNs: Math.max(fromNs, toNs), match, isBreak, periodNs, evidence });
    if (!isBreak) bursts = (bursts + burstsBetween(ends, fromNs, toNs)) / 2;
    sum += evidence;
    if (sum >= best) [best, kept] = [sum, links.length];
  }
  return links.slice(0, kept);
}

/**
 * The boundaries strictly inside a break. It holds as many iterations as both its time and its bursts allow, and they
 * get equal shares of the bursts, so that a stall makes one long iteration.
 */
function boundariesInBreak(ends: Signal, range: Link, burstsPerIteration: number): number[] {
  const { periodNs } = range;
  const before = ends.sumBefore(range.startNs);
  const bursts = ends.sumBefore(range.endNs) - before;
  const count = Math.round(Math.min(lengthNs(range) / periodNs, bursts / Math.max(1, burstsPerIteration)));
  const boundariesNs: number[] = [];
  const leastNs = periodNs / 2;
  for (let i = 1, lowNs = range.startNs; i < count; i++) {
    lowNs += leastNs;
    let highNs = range.endNs - (count - i) * leastNs;
    while (highNs - lowNs > periodNs / 64) {
      const middleNs = (lowNs + highNs) / 2;
      if (ends.sumBefore(middleNs) < before + (i * bursts) / count) lowNs = middleNs;
      else highNs = middleNs;
    }
    boundariesNs.push(lowNs);
  }
  return boundariesNs;
}

/** `undefined` if nothing follows or precedes the seed's iteration. */
export function* growChain(terrain: Terrain, seed: Seed): Task<Chain | undefined> {
  const { ends, range } = terrain;
  const originNs = seed.atNs - seed.periodNs / 2;
  const before = yield* follow(terrain, originNs, seed.periodNs, -1);
  const links = before.reverse().concat(yield* follow(terrain, originNs, seed.periodNs, 1));
  const steps = links.filter(({ isBreak }) => !isBreak);
  if (steps.length === 0) return undefined;
  const stride = Math.ceil(steps.length / MEDIAN_SAMPLES) | 1;
  const typical = steps.filter((_, i) => i % stride === 0);
  const bursts = median(typical.map(({ startNs, endNs }) => burstsBetween(ends, startNs, endNs)));
  yield 0;

  const boundaries = [Math.max(range.startNs, links[0].startNs)];
  for (const link of links) {
    if (link.isBreak) for (const ns of boundariesInBreak(ends, link, bursts)) boundaries.push(ns);
    boundaries.push(link.endNs);
  }
  const endNs = Math.min(range.endNs, links[links.length - 1].endNs + lengthNs(steps[steps.length - 1]));
  boundaries.push(endNs);
  yield 0;
  // n steps match n + 1 iterations.
  const matched = steps.length + 1;
  return {
    startNs: boundaries[0],
    endNs,
    boundariesNs: new Float64Array(boundaries),
    periodNs: median(typical.map(lengthNs)),
    strength: (mean(typical.map(({ match }) => match)) * matched) / (boundaries.length - 1),
    evidence: links.reduce((sum, { evidence }) => sum + evidence, 0),
    matchedNs: (totalNs(steps) / steps.length) * matched,
  };
}
