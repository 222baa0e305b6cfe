/** A rank, or a few, with more work than the others in nearly every iteration; or with too little. */
import type { Category } from '../../model/category';
import { formatCount, formatShare } from '../../model/quantities';
import { formatDuration } from '../../model/time';
import type { Trace } from '../../model/trace';
import { isWaiting } from '../iterations/differences';
import { type Inquiry, LEAST_SHARE } from './finder';
import type { Finding } from './finding';
import { type Imbalance, meanSavingNs, type Outliers } from './imbalance';
import { iterationRange, type LoopStudy } from './loopStudy';
import { capitalised, inLoop, isCall, laneNames, laneNoun, MOST_NAMED, nameText, sentence, times } from './wording';

/** A call is named if it holds this much of the difference; from half on, it holds "most". */
const LEAST_PART = 0.3;
/** From this share of the iterations on, the few exceptions are not worth a figure. */
const NEARLY_EVERY = 0.95;

const lanesOf = ({ ranks }: Outliers): number[] => ranks.map(({ lane }) => lane);

/** The name with the largest part of the difference in some categories, if that part is worth naming. */
function mainName(trace: Trace, extraNs: Float64Array, side: number, counts: (category: Category) => boolean) {
  const parts = trace.names.map(({ category }, name) => (counts(category) ? side * extraNs[name] : 0));
  const name = parts.reduce((best, ns, i) => (ns > parts[best] ? i : best), 0);
  const totalNs = parts.reduce((sum, ns) => sum + ns, 0);
  return parts[name] > 0 && parts[name] >= LEAST_PART * totalNs ? { name, ns: parts[name] } : undefined;
}

function howOften({ regularity }: Outliers, { imbalance, count }: LoopStudy): string {
  if (regularity === 1 && imbalance?.iterations.length === count) return 'in every iteration';
  return regularity >= NEARLY_EVERY ? 'in nearly every iteration' : `in ${formatShare(regularity)} of the iterations`;
}

/** `Rank 5`, `Ranks 2 and 5`, `6 of 24 ranks`. */
function who(trace: Trace, outliers: Outliers, { rankCount }: Imbalance): string {
  const lanes = lanesOf(outliers);
  if (lanes.length <= MOST_NAMED) return capitalised(laneNames(trace, lanes));
  return `${formatCount(lanes.length)} of ${formatCount(rankCount)} ${laneNoun(trace, lanes)}`;
}

function waitingPlace(trace: Trace, { extraNs }: Imbalance): string {
  const wait = mainName(trace, extraNs, -1, (category) => isWaiting(category) && category !== 'idle');
  return wait ? ` in ${nameText(trace, wait.name)}` : '';
}

type Text = Pick<Finding, 'title' | 'evidence' | 'advice'>;

function slowText(trace: Trace, study: LoopStudy, imbalance: Imbalance): Text {
  const { slow, light, medianNs, extraNs, rankCount } = imbalance;
  const [worst] = slow.ranks;
  const isOne = slow.ranks.length === 1;
  const subject = isOne ? 'It' : `The slowest, ${laneNames(trace, [worst.lane])},`;
  const work = mainName(trace, extraNs, 1, (category) => category === 'compute');
  const place = work && isCall(trace, worst.busiestLane, work.name) ? nameText(trace, work.name) : '';
  const than = rankCount === 2 ? 'as long as the other' : 'the median';
  const amount = `${times(worst.meanNs / medianNs)} ${than} ${howOften(slow, study)}`;
  const excess = `${formatDuration(worst.meanNs - medianNs)} more${place && `, chiefly in ${place}`}`;
  const waiting = `${rankCount === 2 ? 'the other waits' : 'the others wait'}${waitingPlace(trace, imbalance)}`;
  const receiver = light.ranks.length > 0 ? `${laneNames(trace, lanesOf(light))}, with the least` : 'the others';
  return {
    title: `${who(trace, slow, imbalance)} ${isOne ? 'holds' : 'hold'} the ${rankCount === 2 ? 'other' : 'others'} up`,
    evidence: sentence(`${subject} computes ${amount} (${excess})`, waiting),
    advice: `Move some of ${isOne ? 'its' : 'their'} work to ${receiver}. If the work is already even, look for a slower or shared core.`,
  };
}

function lightText(trace: Trace, study: LoopStudy, imbalance: Imbalance): Text {
  const { light, medianNs } = imbalance;
  const [worst] = light.ranks;
  const isOne = light.ranks.length === 1;
  const subject = isOne ? 'It' : `The idlest, ${laneNames(trace, [worst.lane])},`;
  const amount = `${formatShare(worst.meanNs / medianNs)} of the median (${formatDuration(worst.meanNs)} against ${formatDuration(medianNs)})`;
  return {
    title: `${who(trace, light, imbalance)} ${isOne ? 'has' : 'have'} too little work`,
    evidence: `${subject} computes ${amount} and waits${waitingPlace(trace, imbalance)}, ${howOften(light, study)}.`,
    advice: `Give ${isOne ? 'it' : 'them'} a larger share: divide the problem by work rather than by size, or turn on the program's load balancing.`,
  };
}

export function findSlowRanks(inquiry: Inquiry): Finding[] {
  return inquiry.loops.flatMap((study): Finding[] => {
    const { imbalance, loop, count, index } = study;
    const share = imbalance ? (meanSavingNs(imbalance) * count) / inquiry.runNs : 0;
    if (!imbalance || share < LEAST_SHARE) return [];
    const { kind, savedNs, iterations } = imbalance;
    const text = (kind === 'slow' ? slowText : lightText)(inquiry.trace, study, imbalance);
    const worst = iterations[savedNs.indexOf(Math.max(...savedNs))];
    return [
      {
        id: 'slow-rank',
        ...text,
        title: `${text.title}${inLoop(inquiry, study)}`,
        share,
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
}
