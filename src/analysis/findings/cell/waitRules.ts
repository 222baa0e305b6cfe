import { counted, formatCount, formatShare } from '../../../model/quantities';
import { formatDuration } from '../../../model/time';
import { laneNames } from '../wording';
import { ofSpeTime, type Rule, viewOf } from './rule';

const LEAST_MISSING = 0.25;
const FEWEST_TRANSFERS = 8;
const LEAST_ALONE = 0.8;

export const mailboxStall: Rule = ({ mailboxStalls: { count, totalNs, longest } }, trace, measure) =>
  longest && {
    title: 'SPEs wait for the PPE at their mailboxes',
    share: measure,
    evidence: `${counted(count, 'mailbox or signal call')} take ${formatDuration(totalNs)}, ${ofSpeTime(measure)}, even without each context’s first and last read. The longest lasts ${formatDuration(longest.endNs - longest.startNs)}, on ${laneNames(trace, [longest.lane])}.`,
    advice: 'The PPE is the bottleneck. Let the SPEs fetch their own work from a queue in main memory.',
    view: viewOf(trace, 'Show the longest wait', 'waits', longest),
  };

export const lockContention: Rule = ({ locks: [{ address, calls, misses }] }, trace, measure) => {
  if (!misses.longest || misses.count < LEAST_MISSING * calls) return undefined;
  return {
    title: 'SPEs queue for one lock',
    share: measure,
    evidence: `${formatCount(misses.count)} of ${counted(calls, 'call')} find the lock at ${address} taken, and wait ${formatDuration(misses.totalNs)} in all: ${ofSpeTime(measure)}.`,
    advice: 'Hold the lock for less of the work, or split what it guards so that SPEs take different locks.',
    view: viewOf(trace, 'Show the longest wait', 'waits', misses.longest),
  };
};

export const serialDacs: Rule = ({ dacs: { transfers, alone, waits } }, trace, measure) => {
  if (!waits.longest || transfers < FEWEST_TRANSFERS || alone < LEAST_ALONE * transfers) return undefined;
  const { startNs, endNs } = waits.longest;
  return {
    title: 'DaCS transfers go one at a time',
    share: Math.min(1, measure),
    evidence: `${formatCount(alone)} of ${formatCount(transfers)} transfers (${formatShare(alone / transfers)}) are issued while no other is pending, and dacs_wait takes ${formatDuration(waits.totalNs)}.`,
    advice: 'Keep several wait ids in flight, so that the next block arrives while this one is handed out.',
    view: viewOf(trace, 'Show the longest wait', 'waits', waits.longest, 3 * (endNs - startNs)),
  };
};
