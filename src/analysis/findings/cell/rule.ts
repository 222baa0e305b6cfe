/** What the rules of the Cell antipatterns share. */
import { formatShare } from '../../../model/quantities';
import type { Trace } from '../../../model/trace';
import type { CellInstance, CellReport } from '../../cell/results';
import type { Finding, FindingView } from '../finding';

/** Asked once the antipattern's measure has reached its threshold. It gives nothing if a further condition fails. */
export type Rule = (report: CellReport, trace: Trace, measure: number) => Omit<Finding, 'id'> | undefined;

/** Selects an instance, and shows `marginNs` on each side of it; by default its own length. */
export function viewOf(
  { durationNs }: Trace,
  label: string,
  { lane, startNs, endNs }: CellInstance,
  marginNs = endNs - startNs,
): FindingView {
  return {
    label,
    window: { startNs: Math.max(0, startNs - marginNs), endNs: Math.min(durationNs, endNs + marginNs) },
    range: endNs > startNs ? { startNs, endNs } : undefined,
    lanes: [lane],
    panel: 'cell',
  };
}

export const ofSpeTime = (share: number): string => `${formatShare(share)} of the SPEs’ time`;
