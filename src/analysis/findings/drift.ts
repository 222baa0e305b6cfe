/** Iterations that grow, or shrink, steadily from the start of a loop to its end. */
import { formatDuration } from '../../model/time';
import { groupStarts } from '../iterations/laneRows';
import { median } from '../iterations/robust';
import { evenSpread } from '../iterations/sampling';
import { explain, isOwnDoing } from './explain';
import { eachLoop, LEAST_SHARE } from './finder';
import { meanSavingNs } from './imbalance';
import type { LoopStudy } from './loopStudy';
import { explanation, inLoop, sentence } from './wording';

/** The ordinary iterations are cut into stretches: ten show a trend, and fewer than five can rise by chance. */
const MOST_STRETCHES = 10;
const FEWEST_STRETCHES = 5;
/** The fewest iterations that have a median worth the name, and as many as it needs. */
const SHORTEST_STRETCH = 3;
const STRETCH_SAMPLE = 1024;
/** A machine that warms up changes its pace by a few percent. */
const LEAST_RATIO = 1.05;
/** Standard errors by which the last stretch must differ from the first. */
const LEAST_DEVIATIONS = 4;
/** The standard error of the difference of two medians, over that of one mean. */
const MEDIANS_ERROR = 1.25 * Math.SQRT2;
/** The share of all pairs of stretches that must be in order. */
const LEAST_ORDER = 0.85;
/** If two steps in a row make more of the change than this, it is a jump and no drift. */
const MOST_IN_A_JUMP = 0.8;

interface Stretch {
  iterations: Int32Array;
  medianNs: number;
}

function stretchesOf({ ordinary, pace }: LoopStudy): Stretch[] {
  const starts = groupStarts(ordinary.length, Math.min(MOST_STRETCHES, Math.floor(ordinary.length / SHORTEST_STRETCH)));
  return Array.from(starts.subarray(1), (end, stretch) => {
    const iterations = evenSpread(ordinary.subarray(starts[stretch], end), STRETCH_SAMPLE);
    return { iterations, medianNs: median(Float64Array.from(iterations, (i) => pace.durationNs[i])) };
  });
}

function isSteadyChange(stretches: Stretch[], jitter: number): boolean {
  if (stretches.length < FEWEST_STRETCHES) return false;
  const levels = stretches.map(({ medianNs }) => Math.log(medianNs));
  const change = levels[levels.length - 1] - levels[0];
  const error = (MEDIANS_ERROR * jitter) / Math.sqrt(stretches[0].iterations.length);
  if (!(Math.abs(change) >= Math.max(Math.log(LEAST_RATIO), LEAST_DEVIATIONS * error))) return false;
  const parts = levels.flatMap((level, i) => levels.slice(i + 1).map((later) => (later - level) / change));
  const jump = Math.max(...levels.slice(2).map((level, i) => (level - levels[i]) / change));
  return parts.filter((part) => part > 0).length >= LEAST_ORDER * parts.length && jump <= MOST_IN_A_JUMP;
}

/** How much more an even share of the work saves in the mean iteration than in those of the first stretch. */
function growthOfImbalanceNs({ imbalance }: LoopStudy, first: Stretch): number {
  if (!imbalance) return 0;
  const last = first.iterations[first.iterations.length - 1];
  const savedNs = imbalance.savedNs.filter((_, i) => i === 0 || imbalance.iterations[i] <= last);
  return Math.max(0, meanSavingNs(imbalance) - meanSavingNs({ savedNs }));
}

export const findDrift = eachLoop(function* (inquiry, study) {
  const { loop, index, count, pace } = study;
  const stretches = stretchesOf(study);
  if (!isSteadyChange(stretches, pace.jitter)) return [];
  const [first, last] = [stretches[0], stretches[stretches.length - 1]];
  const grows = last.medianNs > first.medianNs;
  const meanNs = stretches.reduce((sum, { medianNs }) => sum + medianNs, 0) / stretches.length;
  const shareOf = (nsPerIteration: number) => (nsPerIteration * count) / inquiry.runNs;
  const wholeShare = shareOf(meanNs - Math.min(first.medianNs, last.medianNs));
  if (wholeShare < LEAST_SHARE) return [];
  const imbalanceShare = grows ? Math.min(wholeShare, shareOf(growthOfImbalanceNs(study, first))) : 0;
  const differences = yield* explain(inquiry, study, last.iterations, first.iterations);
  if (!isOwnDoing(inquiry, differences)) return [];
  const course = sentence(
    `They go from ${formatDuration(first.medianNs)} at the start to ${formatDuration(last.medianNs)} at the end`,
    explanation(inquiry, differences, grows ? 'grows by' : 'shrinks by'),
  );
  const workers = inquiry.trace.rankCount > 0 ? 'ranks' : 'threads';
  const ownShare = wholeShare - imbalanceShare;
  return [
    {
      id: 'drift',
      title: `Iterations get steadily ${grows ? 'slower' : 'faster'}${inLoop(inquiry, study)}`,
      share: grows && ownShare >= LEAST_SHARE ? ownShare : 0,
      evidence:
        imbalanceShare < LEAST_SHARE ? course : `${course} Part of that is uneven work, which is counted separately.`,
      advice: grows
        ? `Look for what piles up: work that gathers on some ${workers}, growing lists, data that loses its order. Rebalance or sort from time to time.`
        : `Do not judge the speed by the first iterations. If the work itself shrinks, the late ones may need fewer ${workers}.`,
      view: {
        label: 'Show the trend',
        window: { startNs: loop.startNs, endNs: loop.endNs },
        panel: 'iterations',
        loop: index,
      },
    },
  ];
});
