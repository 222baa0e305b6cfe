/** Which ranks keep computing more, or less, than the rest, and what an even share would save. */
import { laneActivity } from '../../model/activity';
import { stage, type Task } from '../../model/task';
import type { Trace } from '../../model/trace';
import { isWaiting } from '../iterations/differences';
import { NameTally, weightedMeans } from '../iterations/nameTally';
import { median } from '../iterations/robust';
import { evenSpread } from '../iterations/sampling';
import { spreadLanes } from '../lod/strips';
import { type Workload, workloads } from './workloads';

/** Fewer say nothing about "every iteration". */
const FEWEST_ITERATIONS = 3;
/** Cores of one machine differ by a few percent on equal work. */
const SLOW_RATIO = 1.05;
/** Ranks at the edge of a domain often have a little less to do, and nothing is to be gained there. */
const LIGHT_RATIO = 0.8;
/** A rank with less of the median's work than this is a master or a helper: it is not meant to take a share. */
const HELPER_RATIO = 0.05;
/** "Nearly every iteration". */
const LEAST_REGULARITY = 0.8;
/** Standard errors beyond what the luckiest of so many ranks reaches by chance. */
const LEAST_DEVIATIONS = 3;
/** A rank is named with the worst one if it is at least half as far from the median. */
const PART_OF_WORST = 0.5;
/** The others must spend at least this part of the difference waiting; else they have other things to do. */
const LEAST_WAITING = 0.5;
/** Enough ranks and iterations to say in which calls the difference lies. */
const RANKS_COMPARED = 16;
const ITERATIONS_COMPARED = 32;
/** The part of the work that the pass over the spans is. */
const WORKLOAD_STAGE = 0.9;

/** Ranks that stand out on one side, furthest first. */
export interface Outliers {
  ranks: Workload[];
  /** The share of the iterations in which the first of them is on that side of the median. */
  regularity: number;
}

export interface Imbalance {
  /** Which side tells the story: ranks with too much work, or with too little. */
  kind: 'slow' | 'light';
  slow: Outliers;
  light: Outliers;
  /** The lanes of all ranks that have more than an even share. */
  heavyLanes: number[];
  /** The ranks that share the work, and what the median one computes in an iteration. */
  rankCount: number;
  medianNs: number;
  /** The sampled iterations, and what an even share would save in each. */
  iterations: Int32Array;
  savedNs: Float64Array;
  /** By name: how much longer in an iteration the ranks with more work are in it than those with less. */
  extraNs: Float64Array;
}

/** What the median rank computes, by iteration. It yields 0. */
function* medianWorkload(team: Workload[]): Task<Float64Array> {
  const medianNs = new Float64Array(team[0].computeNs.length);
  const column = new Float32Array(team.length);
  for (let i = 0; i < medianNs.length; i++) {
    for (let rank = 0; rank < team.length; rank++) column[rank] = team[rank].computeNs[i];
    column.sort();
    medianNs[i] = (column[(team.length - 1) >> 1] + column[team.length >> 1]) / 2;
    yield 0;
  }
  return medianNs;
}

/** How far from the median a rank's mean must be for jitter not to explain it. */
function chanceLimitNs(team: Workload[], byIteration: Float64Array): number {
  const { length } = byIteration;
  const meanNs = byIteration.reduce((sum, ns) => sum + ns) / length;
  const variances = team.map(({ computeNs, meanNs: ownNs }) => {
    let squares = 0;
    for (let i = 0; i < length; i++) squares += (computeNs[i] - byIteration[i] - (ownNs - meanNs)) ** 2;
    return squares / (length - 1);
  });
  const variance = variances.reduce((sum, own) => sum + own) / Math.max(1, team.length - 2);
  return (LEAST_DEVIATIONS + Math.sqrt(2 * Math.log(team.length))) * Math.sqrt((2 * variance) / length);
}

/** `side` is 1 for those above the median, and -1 for those below. */
function outliers(candidates: Workload[], side: number, medianNs: number, byIteration: Float64Array): Outliers {
  const regularity = ({ computeNs }: Workload): number =>
    computeNs.reduce((count, ns, i) => count + Number(side * (ns - byIteration[i]) > 0), 0) / computeNs.length;
  const distance = ({ meanNs }: Workload) => side * (meanNs - medianNs);
  const regular = candidates.filter((rank) => regularity(rank) >= LEAST_REGULARITY);
  regular.sort((a, b) => distance(b) - distance(a));
  const ranks = regular.filter((rank) => distance(rank) >= PART_OF_WORST * distance(regular[0]));
  return { ranks, regularity: ranks.length > 0 ? regularity(ranks[0]) : 0 };
}

/** Slow ranks set the pace, so they come first, unless the light ones are fewer and much further out. */
function mainSide({ ranks: slow }: Outliers, { ranks: light }: Outliers, medianNs: number): Imbalance['kind'] {
  if (slow.length === 0 || light.length === 0) return slow.length > 0 ? 'slow' : 'light';
  const isFurther = PART_OF_WORST * (medianNs - light[0].meanNs) > slow[0].meanNs - medianNs;
  return isFurther && light.length < slow.length ? 'light' : 'slow';
}

/** An iteration waits for its slowest rank. Each rank is given the mean workload, and keeps its own jitter. */
function savings(team: Workload[], meanNs: number): Float64Array {
  const slowestNs = new Float64Array(team[0].computeNs.length);
  const balancedNs = new Float64Array(slowestNs.length);
  for (const { computeNs, meanNs: ownNs } of team) {
    for (let i = 0; i < computeNs.length; i++) {
      slowestNs[i] = Math.max(slowestNs[i], computeNs[i]);
      balancedNs[i] = Math.max(balancedNs[i], computeNs[i] - ownNs + meanNs);
    }
  }
  return slowestNs.map((ns, i) => ns - balancedNs[i]);
}

function* extraByName(
  trace: Trace,
  boundariesNs: Float64Array,
  iterations: Int32Array,
  sides: [more: Workload[], less: Workload[]],
): Task<Float64Array> {
  const tally = new NameTally(trace.names.length);
  for (const [side, ranks] of sides.entries()) {
    const lanes = spreadLanes(
      ranks.map(({ busiestLane }) => busiestLane),
      RANKS_COMPARED,
    );
    const weight = (side === 0 ? 1 : -1) / lanes.length;
    const runs = weightedMeans(boundariesNs, [[evenSpread(iterations, ITERATIONS_COMPARED), weight]]);
    for (const lane of lanes) yield* tally.addLane(laneActivity(trace, lane), runs);
  }
  return tally.ns;
}

/** A rank's worker thread is idle while its main thread waits; any other idle lane is not waiting for anyone. */
function isSpentWaiting({ names }: Trace, extraNs: Float64Array, waiters: Workload[]): boolean {
  const idleCounts = waiters.some(({ lane, busiestLane }) => lane !== busiestLane);
  let computeNs = 0;
  let waitNs = 0;
  names.forEach(({ category }, name) => {
    if (category === 'compute') computeNs += extraNs[name];
    else if (isWaiting(category) && (idleCounts || category !== 'idle')) waitNs -= extraNs[name];
  });
  return computeNs > 0 && waitNs >= LEAST_WAITING * computeNs;
}

/** It yields 0. */
function* teamImbalance(
  trace: Trace,
  all: Workload[],
  boundariesNs: Float64Array,
  iterations: Int32Array,
): Task<Imbalance | undefined> {
  const sortedNs = Float64Array.from(all, ({ meanNs }) => meanNs).sort();
  const team = all.filter(({ meanNs }) => meanNs > HELPER_RATIO * sortedNs[all.length >> 1]);
  if (team.length < 2) return undefined;
  const byIteration = yield* medianWorkload(team);
  const means = team.map(({ meanNs }) => meanNs);
  const medianNs = median(means);
  const meanNs = means.reduce((sum, ns) => sum + ns) / team.length;
  const limitNs = chanceLimitNs(team, byIteration);
  yield 0;
  const above = team.filter((rank) => rank.meanNs > Math.max(SLOW_RATIO * medianNs, medianNs + limitNs));
  const below = team.filter((rank) => rank.meanNs < Math.min(LIGHT_RATIO * medianNs, medianNs - limitNs));
  const slow = outliers(above, 1, medianNs, byIteration);
  const light = outliers(below, -1, medianNs, byIteration);
  if (slow.ranks.length + light.ranks.length === 0) return undefined;
  const kind = mainSide(slow, light, medianNs);
  const named = new Set((kind === 'slow' ? slow : light).ranks);
  const rest = team.filter((rank) => !named.has(rank));
  const sides: [Workload[], Workload[]] = kind === 'slow' ? [slow.ranks, rest] : [rest, light.ranks];
  const extraNs = yield* extraByName(trace, boundariesNs, iterations, sides);
  if (!isSpentWaiting(trace, extraNs, sides[1])) return undefined;
  const heavyLanes = team.filter((rank) => rank.meanNs > meanNs).map(({ lane }) => lane);
  const savedNs = savings(team, meanNs);
  return { kind, slow, light, heavyLanes, rankCount: team.length, medianNs, iterations, savedNs, extraNs };
}

export const meanSavingNs = ({ savedNs }: Pick<Imbalance, 'savedNs'>): number =>
  savedNs.reduce((sum, ns) => sum + ns, 0) / savedNs.length;

/** Of programs that run side by side, the one with most to gain. */
export function* measureImbalance(
  trace: Trace,
  lanes: number[],
  boundariesNs: Float64Array,
  ordinary: Int32Array,
): Task<Imbalance | undefined> {
  if (ordinary.length < FEWEST_ITERATIONS || lanes.length < 2) return undefined;
  const { iterations, teams } = yield* stage(workloads(trace, lanes, boundariesNs, ordinary), 0, WORKLOAD_STAGE);
  let worst: Imbalance | undefined;
  for (const team of teams) {
    const found = yield* stage(teamImbalance(trace, team, boundariesNs, iterations), WORKLOAD_STAGE, 1);
    if (found && (!worst || meanSavingNs(found) > meanSavingNs(worst))) worst = found;
  }
  return worst;
}
