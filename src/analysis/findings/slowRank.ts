/** A rank, or a few, with more work than the others in nearly every iteration; or with too little. */
import type { Category } from '../../model/category';
import { formatCount, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import { NONE, type Trace } from '../../model/trace';
import { isWaiting } from '../iterations/differences';
import { eachLoop, LEAST_SHARE } from './finder';
import type { Finding } from './finding';
import type { Imbalance, Outliers } from './imbalance';
import { iterationRange, type LoopStudy } from './loopStudy';
import { imbalanceShare, patternsInLoop } from './waits/chargedElsewhere';
import { capitalised, inLoop, isCall, laneNames, laneNoun, MOST_NAMED, nameText, times } from './wording';

/** A call is named if it holds this much of the difference. */
const LEAST_PART = 0.3;
/** From this share of the iterations on, the few exceptions are not worth a figure. */
const NEARLY_EVERY = 0.95;

const lanesOf = ({ ranks }: Outliers): number[] => ranks.map(({ lane }) => lane);

/** The name with the largest part of the difference in some categories, if that part is worth naming; else `NONE`. */
function mainName(trace: Trace, extraNs: Float64Array, side: number, counts: (category: Category) => boolean): number {
  const parts = trace.names.map(({ category }, name) => (counts(category) ? side * extraNs[name] : 0));
  const name = parts.reduce((best, ns, i) => (ns > parts[best] ? i : best), 0);
  const totalNs = parts.reduce((sum, ns) => sum + ns, 0);
  return parts[name] > 0 && parts[name] >= LEAST_PART * totalNs ? name : NONE;
}

function howOften({ regularity }: Outliers, { imbalance, count }: LoopStudy): string {
  if (regularity === 1 && imbalance?.iterations.length === count) return 'in every iteration';
  return regularity >= NEARLY_EVERY ? 'in nearly every iteration' : `in ${formatShare(regularity)} of the iterations`;
}

/** `rank 5`, `ranks 2 and 5`, `6 of 24 ranks`. */
function who(trace: Trace, outliers: Outliers, { rankCount }: Imbalance): string {
  const lanes = lanesOf(outliers);
  if (lanes.length <= MOST_NAMED) return laneNames(trace, lanes);
  return `${formatCount(lanes.length)} of ${formatCount(rankCount)} ${laneNoun(trace, lanes)}`;
}

function waitingPlace(trace: Trace, { extraNs }: Imbalance): string {
  const wait = mainName(trace, extraNs, -1, (category) => isWaiting(category) && category !== 'idle');
  return wait === NONE ? '' : ` in ${nameText(trace, wait)}`;
}

type Text = Pick<Finding, 'title' | 'evidence' | 'advice'>;

/** A further where ranks stand out on both sides. */
function otherSide(trace: Trace, { kind, slow, light, medianNs, rankCount }: Imbalance): string {
  const [furthest] = (kind === 'slow' ? light : slow).ranks;
  if (!furthest || rankCount === 2) return '';
  const ratio = furthest.meanNs / medianNs;
  const amount = kind === 'slow' ? `only ${formatShare(ratio)} of` : times(ratio);
  return ` ${capitalised(laneNames(trace, [furthest.lane]))} computes ${amount} the median.`;
}

function slowText(trace: Trace, study: LoopStudy, imbalance: Imbalance): Text {
  const { slow, light, medianNs, extraNs, rankCount } = imbalance;
  const [worst] = slow.ranks;
  const isOne = slow.ranks.length === 1;
  const isPair = rankCount === 2;
  const subject = isOne ? 'It' : `The slowest, ${laneNames(trace, [worst.lane])},`;
  const work = mainName(trace, extraNs, 1, (category) => category === 'compute');
  const place = work !== NONE && isCall(trace, worst.busiestLane, work) ? `, chiefly in ${nameText(trace, work)}` : '';
  // The median of two is their mean.
  const usualNs = isPair ? 2 * medianNs - worst.meanNs : medianNs;
  const amount = `${times(worst.meanNs / usualNs)} ${isPair ? 'as long as the other' : 'the median'}`;
  const excess = `${formatDuration(worst.meanNs - usualNs)} more${place}`;
  const waiting = `${isPair ? 'the other waits' : 'the others wait'}${waitingPlace(trace, imbalance)}`;
  const isFewLight = light.ranks.length > 0 && light.ranks.length <= MOST_NAMED;
  const receiver = isFewLight ? laneNames(trace, lanesOf(light)) : isPair ? 'the other' : 'the others';
  return {
    title: `${who(trace, slow, imbalance)} ${isOne ? 'holds' : 'hold'} the ${isPair ? 'other' : 'others'} up`,
    evidence: `${subject} computes ${amount} ${howOften(slow, study)} (${excess}); ${waiting}.`,
    advice: `Move some of ${isOne ? 'its' : 'their'} work to ${receiver}. If the work is already even, look for a slower or shared core.`,
  };
}

function lightText(trace: Trace, study: LoopStudy, imbalance: Imbalance): Text {
  const { slow, light, medianNs } = imbalance;
  const [worst] = light.ranks;
  const isOne = light.ranks.length === 1;
  const subject = isOne ? 'It' : `The idlest, ${laneNames(trace, [worst.lane])},`;
  const amount = `${formatShare(worst.meanNs / medianNs)} of the median ${howOften(light, study)}`;
  const figures = `${formatDuration(worst.meanNs)} against ${formatDuration(medianNs)}`;
  const lack = `${who(trace, light, imbalance)} ${isOne ? 'has' : 'have'} too little`;
  return {
    title: slow.ranks.length > 0 ? `Work is uneven, and ${lack}` : `${lack} work`,
    evidence: `${subject} computes ${amount} (${figures}), and waits${waitingPlace(trace, imbalance)}.`,
    advice: `Give ${isOne ? 'it' : 'them'} a larger share: divide the problem by work rather than by size, or turn on the program's load balancing.`,
  };
}

export const findSlowRanks = eachLoop(function* (inquiry, study) {
  const { imbalance, loop, index } = study;
  const share = imbalanceShare(inquiry, study);
  if (!imbalance || share < LEAST_SHARE) return [];
  const { kind, savedNs, iterations } = imbalance;
  const text = (kind === 'slow' ? slowText : lightText)(inquiry.trace, study, imbalance);
  const worst = iterations[savedNs.indexOf(Math.max(...savedNs))];
  const patterns = yield* patternsInLoop(inquiry, study);
  return [
    {
      id: 'slow-rank',
      title: `${capitalised(text.title)}${inLoop(inquiry, study)}`,
      share,
      evidence: `${text.evidence}${otherSide(inquiry.trace, imbalance)}${patterns}`,
      advice: text.advice,
      view: {
        label: 'Show the worst case',
        window: iterationRange(loop, worst - 1, worst + 1),
        range: iterationRange(loop, worst),
        lanes: lanesOf(imbalance[kind]),
        panel: 'iterations',
        loop: index,
      },
    },
  ];
});
