/** A low factor is a symptom. Where another finding has named its cause, the time is not charged again. */
import type { Finding } from '../finding';

/** A loss is explained once other findings account for this much of it. */
const EXPLAINED = 0.5;

const isWaiting = ({ view }: Finding): boolean => view.panel === 'waits';
const isTraffic = ({ id }: Finding): boolean => ['small-messages', 'hot-spot', 'placement'].includes(id);
const costOf = (findings: readonly Finding[]): number => findings.reduce((sum, { share }) => sum + share, 0);

export function withoutRepeats(found: Finding[], earlier: readonly Finding[]): Finding[] {
  const explains = (causes: Finding[], ids: string[]) =>
    costOf(causes) >= EXPLAINED * costOf(found.filter(({ id }) => ids.includes(id)));
  const isWaitingExplained = explains(earlier.filter(isWaiting), ['load-balance', 'serialisation', 'low-ipc']);
  const isTransferExplained = explains(earlier.filter(isTraffic), ['transfer']);
  return found.flatMap((finding): Finding[] => {
    const slowRank = earlier.find(({ id, view }) => id === 'slow-rank' && view.loop === finding.view.loop);
    // A low IPC and serialisation still tell what no other finding does: why the rank is slow, and that even totals would not help.
    const informing = { ...finding, share: 0 };
    switch (finding.id) {
      case 'load-balance':
        return isWaitingExplained ? [] : [finding];
      case 'low-ipc':
        return [slowRank || isWaitingExplained ? informing : finding];
      case 'serialisation':
        return [isWaitingExplained ? informing : finding];
      case 'transfer':
        return isTransferExplained ? [] : [finding];
      default:
        return [finding];
    }
  });
}
