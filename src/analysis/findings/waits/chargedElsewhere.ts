/** The waiting that other findings already account for, so that one cause is not reported twice. */
import { ownerOf } from '../../../model/lanes';
import { formatShare } from '../../../model/quantities';
import { joinRanges, type TimeRange, totalNs } from '../../../model/scope';
import { stage, type Task } from '../../../model/task';
import { within, without } from '../../phases/ranges';
import { canWait, WAIT_LABELS, WAIT_PATTERNS } from '../../waits/results';
import { scopedTimes } from '../../waits/scopedTimes';
import { sumByPattern } from '../../waits/waitSums';
import { waitingLanes } from '../../waits/waits';
import { type WaitTable, waitTable } from '../../waits/waitTable';
import { type Inquiry, LEAST_SHARE } from '../finder';
import { meanSavingNs } from '../imbalance';
import { iterationRange, type LoopStudy } from '../loopStudy';
import { listed, uncapitalised } from '../wording';

/** A pattern is named if it has this much of a loop's waiting. */
const LEAST_PART = 0.2;

/** What `slow-rank` charges a loop. */
export const imbalanceShare = ({ runNs }: Inquiry, { imbalance, count }: LoopStudy): number =>
  imbalance ? (meanSavingNs(imbalance) * count) / runNs : 0;

export const unevenLoops = (inquiry: Inquiry): LoopStudy[] =>
  inquiry.loops.filter((study) => imbalanceShare(inquiry, study) >= LEAST_SHARE);

export const leaveOut = (ranges: TimeRange[], holes: TimeRange[]): TimeRange[] => {
  const joined = joinRanges(holes);
  return ranges.flatMap((range) => without(range, joined));
};

/** The scope without the iterations that `slow-iterations` and `tracer` are about. */
export function unchargedRanges({ ranges, runNs, loops }: Inquiry): TimeRange[] {
  const charged = loops.flatMap(({ loop, pace, flushed, rhythms, scattered }) => {
    const scatteredNs = scattered.reduce((sum, i) => sum + pace.durationNs[i] - pace.typicalNs[i], 0);
    const slow = [...rhythms, { iterations: scattered, extraNs: scatteredNs }]
      .filter(({ extraNs }) => extraNs >= LEAST_SHARE * runNs)
      .map(({ iterations }) => iterations);
    return [flushed, ...slow].flatMap((iterations) => Array.from(iterations, (i) => iterationRange(loop, i)));
  });
  return leaveOut(ranges, charged);
}

/**
 * Clears the root costs that `slow-rank` is about, by the wait's row: in its loops, those of ranks with more than an
 * even share, and those of waits by ranks that it says have too little.
 */
export function excuseImbalance(inquiry: Inquiry, table: WaitTable, costNs: Float64Array): void {
  const { lanes } = inquiry.trace;
  const among = (some?: number[]): boolean[] => {
    const set = new Set(some);
    return lanes.map((_, lane) => set.has(lane) || set.has(ownerOf(lanes, lane)));
  };
  for (const { loop, imbalance } of unevenLoops(inquiry)) {
    const isHeavy = among(imbalance?.heavyLanes);
    const isLight = among(imbalance?.kind === 'light' ? imbalance.light.ranks.map(({ lane }) => lane) : []);
    for (let row = 0; row < costNs.length; row++) {
      const isInLoop = table.endNs[row] > loop.startNs && table.startNs[row] < loop.endNs;
      if (isInLoop && (isHeavy[table.causeLane[row]] || isLight[table.lane[row]])) costNs[row] = 0;
    }
  }
}

/** A sentence for `slow-rank`, which stands in for the findings of these patterns. Empty if the figures are not whole. */
export function* patternsInLoop(inquiry: Inquiry, { loop }: LoopStudy): Task<string> {
  const { trace, chosenLanes } = inquiry;
  if (!canWait(trace)) return '';
  const table = yield* stage(waitTable(trace), 0, 0.8);
  const scope = { ranges: within(unchargedRanges(inquiry), loop), lanes: chosenLanes };
  const times = yield* stage(scopedTimes(trace, table, scope), 0.8, 1);
  const byPattern = sumByPattern(table, times).map((tally, pattern) => tally.byPattern[pattern]);
  const allNs = byPattern.reduce((sum, ns) => sum + ns);
  if (allNs === 0 || table.gaps.some(({ isSerious }) => isSerious)) return '';
  const laneTimeNs = waitingLanes(trace, table, scope).length * totalNs(scope.ranges);
  const parts = WAIT_PATTERNS.map((pattern, i) => ({ label: WAIT_LABELS[pattern], ns: byPattern[i] }))
    .filter(({ ns }) => ns >= LEAST_PART * allNs)
    .sort((a, b) => b.ns - a.ns)
    .map(({ label, ns }, i) => {
      const share = formatShare(ns / laneTimeNs);
      return i === 0 ? `${label} takes ${share} of the ranks’ time there` : `${uncapitalised(label)} ${share}`;
    });
  return parts.length > 0 ? ` ${listed(parts)}.` : '';
}
