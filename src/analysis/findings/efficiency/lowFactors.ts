/** A finding for each factor below POP's threshold. The costs add up: they are the time that the mean thread loses to each. */
import { formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { ACCEPTABLE, modelOf } from '../../efficiency/model';
import { type Inquiry, LEAST_SHARE } from '../finder';
import type { Finding } from '../finding';
import { capitalised, laneNames } from '../wording';
import type { Part } from './parts';

/** A rank with less of the median's work than this is a master or a helper: it is not meant to take a share. */
const HELPER_RATIO = 0.05;
/** A rank with this many times the work of any other has a job of its own. */
const SERIAL_RATIO = 3;

type Text = Pick<Finding, 'id' | 'title' | 'evidence' | 'advice'>;

function finding({ runNs }: Inquiry, part: Part, factor: number, lostNs: number, text: Text): Finding[] {
  const share = lostNs / runNs;
  if (!(factor < ACCEPTABLE && share >= LEAST_SHARE)) return [];
  const view = { ...part.view, label: 'Show the efficiencies', panel: 'efficiency' };
  return [{ ...text, title: text.title + part.suffix, share, view }];
}

export function lowLoadBalance(inquiry: Inquiry, part: Part): Finding[] {
  const { lane, usefulNs } = part.times.ranks;
  const sortedNs = usefulNs.toSorted();
  const workersNs = sortedNs.filter((ns) => ns > HELPER_RATIO * sortedNs[sortedNs.length >> 1]);
  if (workersNs.length < 2) return [];
  const [leastNs, mostNs] = [workersNs[0], workersNs[workersNs.length - 1]];
  const meanNs = workersNs.reduce((sum, ns) => sum + ns) / workersNs.length;
  const isSerial = workersNs.length > 2 && mostNs >= SERIAL_RATIO * workersNs[workersNs.length - 2];
  const nameOf = (ns: number) => laneNames(inquiry.trace, [lane[usefulNs.indexOf(ns)]]);
  const who = (ns: number) => `${nameOf(ns)} for ${formatDuration(ns)}`;
  return finding(inquiry, part, meanNs / mostNs, mostNs - meanNs, {
    id: 'load-balance',
    title: isSerial ? `${capitalised(nameOf(mostNs))} works while the others wait` : 'The ranks’ work is uneven',
    evidence: `${part.where}, load balance is ${formatShare(meanNs / mostNs)}: the mean rank computes for ${formatDuration(meanNs)}, ${who(mostNs)} and ${who(leastNs)}.`,
    advice: isSerial
      ? 'That is serial work, which more ranks will not shorten. Share it out, or overlap it with the others’ work.'
      : 'Divide the problem by work rather than by size. The Bursts tab shows which bursts differ, and whether in instructions or in IPC.',
  });
}

export function lowSerialisation(inquiry: Inquiry, part: Part, idealNs: number): Finding[] {
  const { maxNs } = part.times.hybrid?.outsideMpi ?? part.times.useful;
  const boundedNs = Math.min(idealNs, part.times.runNs);
  return finding(inquiry, part, maxNs / boundedNs, boundedNs - maxNs, {
    id: 'serialisation',
    title: 'The ranks take turns instead of working at once',
    evidence: `${part.where}, serialisation efficiency is ${formatShare(maxNs / boundedNs)}: even an ideal network would need ${formatDuration(boundedNs)}, though no rank computes for more than ${formatDuration(maxNs)}.`,
    advice:
      'Neither a faster network nor even totals will help. Send earlier and in smaller pieces, balance each phase by itself, or synchronise less often.',
  });
}

export function lowTransfer(inquiry: Inquiry, part: Part, idealNs: number): Finding[] {
  const { runNs } = part.times;
  return finding(inquiry, part, idealNs / runNs, runNs - idealNs, {
    id: 'transfer',
    title: 'Moving data holds the run up',
    evidence: `${part.where}, transfer efficiency is ${formatShare(idealNs / runNs)}: what takes ${formatDuration(runNs)} would take ${formatDuration(idealNs)} if MPI cost nothing but the waits for other ranks.`,
    advice:
      'Send less or in fewer messages, overlap the transfers with computation, or put the ranks that talk most on one node. Ranks that share a core also look like this.',
  });
}

/** Other threads than OpenMP's may have been meant to sleep. */
export function lowOpenMp(inquiry: Inquiry, part: Part): Finding[] {
  const { hybrid, threading } = part.times;
  const factors = modelOf(part.times).hybrid?.openMp;
  if (!hybrid || !factors || threading !== 'OpenMP') return [];
  const isUneven = factors.loadBalance < factors.communication;
  return finding(inquiry, part, factors.parallel, hybrid.outsideMpi.meanNs - hybrid.threads.meanNs, {
    id: 'openmp',
    title: isUneven ? 'OpenMP threads are short of work' : 'OpenMP threads wait for each other',
    evidence: `${part.where}, the threads compute for ${formatShare(factors.parallel)} of the time outside MPI: OpenMP load balance is ${formatShare(factors.loadBalance)}, and OpenMP communication ${formatShare(factors.communication)}.`,
    advice: isUneven
      ? 'Make the code between the parallel regions parallel too, try a dynamic schedule on uneven loops, or run more ranks with fewer threads.'
      : 'Join small parallel regions, drop needless barriers with nowait, and shorten critical sections.',
  });
}
