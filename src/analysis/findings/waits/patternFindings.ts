import { bareName, isMpiCall } from '../../../model/mpi';
import { formatShare } from '../../../model/quantities';
import type { TimeRange } from '../../../model/scope';
import type { Trace } from '../../../model/trace';
import { WAIT_LABELS, type WaitPattern } from '../../waits/results';
import { LEAST_SHARE } from '../finder';
import type { Finding } from '../finding';
import { capitalised, isCall, laneNames, listed, MOST_NAMED, nameText, uncapitalised } from '../wording';
import { type Culprit, culpritOf } from './culprit';
import type { Suspect } from './suspects';

/** Ranks with even work still wait for a few percent of their time, and more so the more of them there are. */
export const LEAST_BLAMED_SHARE = 0.03;
export const LEAST_SPREAD_SHARE = 0.1;
/** From here on it is worth saying that the delay travels. */
const MUCH_PASSED_ON = 0.3;

const KINDS: Record<WaitPattern, { id: string; waiters: string; advice: string }> = {
  lateSender: {
    id: 'late-sender',
    waiters: 'receives wait',
    advice: 'Send earlier, or use MPI_Irecv and do other work before waiting for it.',
  },
  lateReceiver: {
    id: 'late-receiver',
    waiters: 'blocking sends wait',
    advice: 'Post the receive earlier with MPI_Irecv, or send with MPI_Isend.',
  },
  waitAtBarrier: {
    id: 'wait-at-barrier',
    waiters: 'ranks wait',
    advice: 'Remove the barrier if the result does not depend on it.',
  },
  waitAtNxN: {
    id: 'wait-at-nxn',
    waiters: 'collectives wait',
    advice: 'Call the collective less often, or overlap it with work by its non-blocking form.',
  },
  lateBroadcast: {
    id: 'late-broadcast',
    waiters: 'ranks wait',
    advice: 'Let the others work while the root prepares the data, with MPI_Ibcast.',
  },
  earlyReduce: {
    id: 'early-reduce',
    waiters: 'the root waits',
    advice: 'Give the root a share of the work, or let it go on with MPI_Ireduce.',
  },
};

const ALREADY_POSTED = 'Send earlier, or do more work between posting the receive and waiting for it.';

export const around = ({ startNs, endNs }: TimeRange, margin: number): TimeRange => ({
  startNs: Math.max(0, startNs - margin * (endNs - startNs)),
  endNs: endNs + margin * (endNs - startNs),
});

/** Time outside any call can only be told by the call that follows it. */
function regionOf(trace: Trace, { cause: { lane, name, worst } }: Culprit): string {
  if (isCall(trace, lane, name)) return nameText(trace, name);
  const what = trace.names[name].category === 'compute' ? 'the computation' : nameText(trace, name);
  return `${what} before ${nameText(trace, worst.wait.causeName)}${worst.place ? ` in ${worst.place}` : ''}`;
}

function remedy(trace: Trace, { lanes, idlestLane, cause }: Culprit): string {
  const { category, text } = trace.names[cause.name];
  if (category === 'io') return 'Do that I/O in parallel, or in the background.';
  if (isMpiCall(text))
    return 'Look for large messages or a slow link there, or a partner that computes while its non-blocking transfer is pending.';
  if (category === 'wait' || category === 'lock') return 'It waits there for its own threads: even out their work.';
  if (category !== 'compute') return 'Find out what holds it up there.';
  if (lanes.length === 0 && idlestLane !== undefined)
    return `Even out that work: ${laneNames(trace, [idlestLane])} waits most.`;
  if (lanes.length === 0) return 'Look for work that varies from step to step, and for noise from the system.';
  return `Share that work out, or shorten it on ${lanes.length > MOST_NAMED ? 'them' : laneNames(trace, lanes)}.`;
}

function toFinding(trace: Trace, [main, ...others]: Suspect[], culprit: Culprit, region: string): Finding {
  const { id, waiters, advice } = KINDS[main.pattern];
  const { lanes, part, cause, passedOn } = culprit;
  const { worst } = cause;
  const [call] = main.calls;
  const who = laneNames(trace, lanes.length > 0 ? lanes : [culprit.worstLane]);
  const where = `${nameText(trace, call.name)}${call.place ? ` in ${call.place}` : ''}`;
  const isPosted = main.pattern === 'lateSender' && bareName(trace.names[call.name].text).startsWith('wait');
  const isPart = main.wholeShare - main.share >= LEAST_SHARE;
  const isSteady = culprit.idlestLane !== undefined;
  const ledBy = lanes.length > MOST_NAMED ? `, led by ${laneNames(trace, [culprit.worstLane])},` : '';
  const blame =
    lanes.length > 0
      ? `${capitalised(who)}${ledBy} ${lanes.length > 1 ? 'cause' : 'causes'} ${formatShare(part)} of ${isPart ? 'the rest' : 'it'}, by taking longer in ${region}`
      : `${isSteady ? 'Several ranks take' : 'The late rank changes, and takes'} longer in ${region}; ${who} causes most, ${formatShare(part)}`;
  const also = others.map(({ pattern, share }) => `${formatShare(share)} to ${uncapitalised(WAIT_LABELS[pattern])}`);
  const sentences = [
    `Ranks lose ${formatShare(isPart ? main.wholeShare : main.share)} of their time to it, chiefly in ${where}.`,
    isPart && `All but ${formatShare(main.share)} is in other findings, or is no fault.`,
    `${blame}.`,
    passedOn >= MUCH_PASSED_ON && `${formatShare(passedOn)} is passed on by ranks that are kept waiting themselves.`,
    also.length > 0 && `The same delay loses them ${listed(also)}.`,
  ];
  return {
    id,
    title: `${WAIT_LABELS[main.pattern]}: ${waiters} for ${lanes.length > 0 ? who : isSteady ? 'the busier ranks' : 'one rank or another'}`,
    share: others.reduce((sum, { share }) => sum + share, main.share),
    evidence: sentences.filter(Boolean).join(' '),
    advice: `${remedy(trace, culprit)} ${isPosted ? ALREADY_POSTED : advice}`,
    view: {
      label: 'Show the worst case',
      window: around(worst, 0.4),
      range: { startNs: worst.startNs, endNs: worst.endNs },
      lanes: [...new Set([worst.lane, worst.wait.lane])],
      panel: 'waits',
      settings: { showWaits: ['1'], waitsPart: ['causes'], waitPattern: [main.pattern] },
    },
  };
}

/** Patterns that have the same culprit make one finding, of the costliest one's kind. `name` is the region blamed. */
export function patternFindings(trace: Trace, suspects: Suspect[]): { finding: Finding; name: number }[] {
  const groups = new Map<string, { culprit: Culprit; region: string; members: Suspect[] }>();
  for (const suspect of suspects) {
    const culprit = culpritOf(suspect, trace.rankCount);
    const region = regionOf(trace, culprit);
    const key = `${culprit.lanes.toSorted()} ${region}`;
    if (!groups.has(key)) groups.set(key, { culprit, region, members: [] });
    groups.get(key)?.members.push(suspect);
  }
  return [...groups.values()].flatMap(({ culprit, region, members }) => {
    const finding = toFinding(trace, members, culprit, region);
    // A delay that moves between both ranks and patterns is better told by the critical path.
    const matters =
      culprit.lanes.length > 0 ? finding.share >= LEAST_BLAMED_SHARE : members[0].share >= LEAST_SPREAD_SHARE;
    return matters ? [{ finding, name: culprit.cause.name }] : [];
  });
}
