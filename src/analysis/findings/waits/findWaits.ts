/** Wait states, their culprits, and the critical path. */
import { isMpiCall } from '../../../model/mpi';
import type { TimeRange } from '../../../model/scope';
import { stage, type Task } from '../../../model/task';
import { NONE, type Trace } from '../../../model/trace';
import { canWait, type WaitGap } from '../../waits/results';
import { waitTable } from '../../waits/waitTable';
import type { Inquiry } from '../finder';
import type { Finding } from '../finding';
import { leaveOut, unchargedRanges, unevenLoops } from './chargedElsewhere';
import { pathFinding } from './pathFinding';
import { patternFindings } from './patternFindings';
import { findSuspects } from './suspects';

const sumOfShares = (items: { share: number }[]): number => items.reduce((sum, { share }) => sum + share, 0);

function incompleteFinding({ durationNs }: Trace, gaps: WaitGap[]): Finding {
  const isClocks = gaps.some(({ code }) => code === 'clocks');
  return {
    id: 'waits-incomplete',
    title: 'The wait states are incomplete',
    share: 0,
    evidence: gaps.map(({ message }) => message).join(' '),
    advice: isClocks
      ? 'Align the clocks before relying on the waits or the critical path.'
      : 'For all the waits and the true critical path, record the run with every message and collective.',
    view: { label: 'Show what there is', window: { startNs: 0, endNs: durationNs }, panel: 'waits' },
  };
}

/** `transferRanges` are those that a `transfer` finding is about. */
export function* findWaits(
  inquiry: Inquiry,
  earlier: readonly Finding[],
  transferRanges: TimeRange[],
): Task<Finding[]> {
  const { trace } = inquiry;
  if (!canWait(trace)) return [];
  const table = yield* stage(waitTable(trace), 0, 0.3);
  // A trace that has only the calls never promised more, and the Waiting tab says what it lacks.
  if (table.count === 0 && trace.batches.every(({ sent }) => sent.peer.length === 0)) return [];
  const ranges = unchargedRanges(inquiry);
  const suspects = yield* stage(findSuspects(inquiry, table, ranges, transferRanges), 0.3, 0.8);
  const blamed = patternFindings(trace, suspects);
  // Waiting for a hot spot to get through its messages has been told.
  const hotLanes = earlier.flatMap(({ id, view }) => (id === 'hot-spot' ? (view.lanes ?? []) : []));
  const isTold = ({ finding, name }: (typeof blamed)[number]) =>
    hotLanes.includes(finding.view.lanes?.[0] ?? NONE) && isMpiCall(trace.names[name].text);
  const found = blamed.filter((each) => !isTold(each)).map(({ finding }) => finding);
  const serious = table.gaps.filter(({ isSerious }) => isSerious);
  if (serious.length > 0) {
    const qualified = found.map((each) => ({ ...each, evidence: `${each.evidence} These figures are incomplete.` }));
    return [...qualified, incompleteFinding(trace, serious)];
  }
  const loops = unevenLoops(inquiry).map(({ loop }) => loop);
  const left = {
    ranges: leaveOut(ranges, loops),
    share: sumOfShares(suspects) - sumOfShares(blamed.map(({ finding }) => finding)),
    blamedNames: blamed.map(({ name }) => name),
  };
  return [...found, ...(yield* stage(pathFinding(inquiry, left), 0.8, 1))];
}
