/** A rank, or a few, for which the others wait in their collectives. */
import { formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import type { Gpu } from '../../gpu/gpus';
import { sumNs } from '../../gpu/lateRanks';
import { type GpuSplit, idleNs, meanSplit, tracedNs } from '../../gpu/results';
import type { Finding } from '../finding';
import { capitalised, laneNames, times } from '../wording';
import { type GpuStudy, type Measured, meanOf, viewAround } from './study';

/** Of the others' time. Jitter alone makes ranks wait for less. */
const LEAST_WAITING = 0.03;
/** The last of many ranks is late by chance, so stragglers must cause this much of the waiting, and more if they are many. */
const LEAST_BLAME = 0.5;
const BLAME_PER_SHARE_OF_RANKS = 0.7;
/** One late arrival is an accident. */
const FEWEST_COLLECTIVES = 2;

export interface Stragglers {
  /** Worst first. */
  late: Gpu[];
  finding: Finding;
}

/** `own` is absent if the straggler is outside the scope. */
function cause(own: GpuSplit | undefined, others: GpuSplit, waitingNs: number): { why: string; advice: string } {
  const computeNs = ({ compute, overlap }: GpuSplit) => compute + overlap;
  const [moreCompute, moreIdle, moreCopy] = [computeNs, idleNs, ({ copy }: GpuSplit) => copy].map((of) =>
    own ? of(own) - of(others) : 0,
  );
  const most = Math.max(moreCompute, moreIdle, moreCopy);
  if (!own || most < waitingNs / 3) {
    return { why: '', advice: 'Compare what it does before those collectives with what the others do.' };
  }
  if (most === moreCompute) {
    const ratio = computeNs(others) > 0 ? `${times(computeNs(own) / computeNs(others))} as long as theirs` : 'more';
    return {
      why: ` Its GPU computes ${ratio}.`,
      advice:
        'Give the ranks batches of equal cost, such as by sequence length. If they have them, look for a GPU that is throttled or shared.',
    };
  }
  if (most === moreIdle) {
    return {
      why: ` Its GPU is idle for ${formatDuration(moreIdle)} more than theirs.`,
      advice: 'Look at its host: slower input, logging or checkpoints that only it does, or too few cores.',
    };
  }
  return {
    why: ` Its copies take ${formatDuration(moreCopy)} more than theirs.`,
    advice: 'Check its PCIe link, and that the process runs on the NUMA node of its GPU.',
  };
}

export function findStragglers(study: GpuStudy, gpuCount: number): Stragglers | undefined {
  const { trace, gpus, runNs } = study;
  const all = gpus.flatMap(({ waits }) => waits);
  const blame = new Map<Gpu, number>();
  for (const { last, ns } of all) blame.set(last, (blame.get(last) ?? 0) + ns);
  const ranked = [...blame].sort((a, b) => b[1] - a[1]);
  const late = ranked.filter(([, ns]) => ns >= ranked[0][1] / 2).map(([gpu]) => gpu);
  const others = gpus.filter(({ gpu }) => !late.includes(gpu));
  if (late.length === 0 || others.length === 0 || 2 * late.length > gpuCount) return undefined;
  const forLate = ({ waits }: Measured) => waits.filter(({ last }) => late.includes(last));
  const waits = others.flatMap(forLate);
  const blamed = sumNs(gpus.flatMap(forLate)) / sumNs(all);
  const usual = meanSplit(others.map(({ split }) => split));
  const waitingNs = meanOf(others, (gpu) => sumNs(forLate(gpu)));
  if (blamed < LEAST_BLAME + (BLAME_PER_SHARE_OF_RANKS * late.length) / gpuCount) return undefined;
  if (waitingNs < LEAST_WAITING * tracedNs(usual)) return undefined;
  if (others.every((gpu) => forLate(gpu).length < FEWEST_COLLECTIVES)) return undefined;

  const owners = [...new Set(late.map(({ owner }) => owner))];
  const isOne = owners.length === 1;
  const { why, advice } = cause(gpus.find(({ gpu }) => gpu === late[0])?.split, usual, waitingNs);
  const worst = waits.reduce((a, b) => (b.ns > a.ns ? b : a));
  const waiters = others.length === 1 ? 'The other GPU waits' : 'The other GPUs each wait';
  const amount = `${formatDuration(waitingNs)} for ${isOne ? 'it' : 'them'} in collectives, with nothing to compute`;
  const latest = isOne || !why ? '' : ` The worst is ${laneNames(trace, [owners[0]])}.`;
  const finding = {
    id: 'gpu-straggler',
    title: `${capitalised(laneNames(trace, owners))} ${isOne ? 'is a straggler' : 'are stragglers'}`,
    share: waitingNs / runNs,
    evidence: `${waiters} ${amount}: ${formatShare(blamed)} of all such waiting.${latest}${why}`,
    advice,
    view: viewAround(study, worst.last, 'Show the longest wait', worst, 'time'),
  };
  return { late, finding };
}
