/** What the rules of the Cell antipatterns share. */
import { formatShare } from '../../../model/quantities';
import type { Trace } from '../../../model/trace';
import type { CellInstance, CellReport } from '../../cell/results';
import type { Finding, FindingView } from '../finding';

/** Asked once the antipattern's measure has reached its threshold. It gives nothing if a further condition fails. */
export type Rule = (report: CellReport, trace: Trace, measure: number) => Omit<Finding, 'id'> | undefined;

/** Shows one part of the Cell tab. Only DMA needs the sub-lanes: without them the PPE and all SPEs fit on screen. */
export const settingsFor = (part: string, spes = 'contexts') => ({
  cell: [part],
  spes: [spes],
  subLanes: [part === 'dma' ? '1' : '0'],
});

/** Selects an instance, and shows `marginNs` on each side of it; by default its own length. An instant is a record. */
export function viewOf(
  { durationNs, lanes }: Trace,
  label: string,
  part: string,
  { lane, startNs, endNs }: CellInstance,
  marginNs = endNs - startNs,
): FindingView {
  return {
    label,
    window: { startNs: Math.max(0, startNs - marginNs), endNs: Math.min(durationNs, endNs + marginNs) },
    range: { startNs, endNs },
    lanes: [lane],
    panel: 'cell',
    settings: {
      ...settingsFor(part),
      ...(startNs === endNs && { selection: ['events', `${startNs}`, `${endNs}`, lanes[lane].key] }),
    },
  };
}

export const ofSpeTime = (share: number): string => `${formatShare(share)} of the SPEs’ time`;
