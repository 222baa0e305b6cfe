/** A low factor is a symptom. Where another finding has named its cause, the time is not charged again. */
import type { TimeRange } from '../../../model/scope';
import { timeWithin } from '../finder';
import type { Finding } from '../finding';

/** A low factor, and the part of the run that it is about. */
export interface Loss {
  finding: Finding;
  ranges: TimeRange[];
}

/** A loss is explained once other findings account for this much of it. */
const EXPLAINED = 0.5;
/** The losses that show as waiting. */
const UNEVEN = ['load-balance', 'serialisation', 'low-ipc'];
const TRAFFIC = ['small-messages', 'hot-spot', 'placement'];

const costOf = (findings: readonly Finding[]): number => findings.reduce((sum, { share }) => sum + share, 0);

export function withoutRepeats(losses: Loss[], earlier: readonly Finding[]): Finding[] {
  const partExplained = (causes: Finding[], symptoms: Loss[]) =>
    costOf(causes) / costOf(symptoms.map(({ finding }) => finding));
  /** Waiting is taken to be in the part of the run that has its worst case. */
  const byWaiting = (ranges: TimeRange[]) =>
    partExplained(
      earlier.filter(({ view }) => view.panel === 'waits' && timeWithin(ranges, view.range ?? view.window) > 0),
      losses.filter((loss) => loss.ranges === ranges && UNEVEN.includes(loss.finding.id)),
    );
  const byTraffic = partExplained(
    earlier.filter(({ id }) => TRAFFIC.includes(id)),
    losses.filter(({ finding }) => finding.id === 'transfer'),
  );
  return losses.flatMap(({ finding, ranges }): Finding[] => {
    const { id, share, view } = finding;
    const hasSlowRank = earlier.some((other) => other.id === 'slow-rank' && other.view.loop === view.loop);
    const explained = UNEVEN.includes(id) ? byWaiting(ranges) : id === 'transfer' ? byTraffic : 0;
    if (explained < EXPLAINED && !(id === 'low-ipc' && hasSlowRank))
      return [{ ...finding, share: share * (1 - explained) }];
    // These still tell what no other finding does: why the rank is slow, and that even totals would not help.
    return id === 'low-ipc' || id === 'serialisation' ? [{ ...finding, share: 0 }] : [];
  });
}
