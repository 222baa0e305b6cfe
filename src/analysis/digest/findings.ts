/** A run's findings, in a digest and out of it. */
import type { DigestFinding } from '../../model/excerpt';
import type { TimeRange } from '../../model/scope';
import type { Finding } from '../findings/finding';
import { packRange, rounded, unpackRange } from './ranges';

export function packFinding(
  { id, title, share, evidence, advice, view, cut }: Finding,
  exactIn: TimeRange,
): DigestFinding {
  const { label, lanes, panel, system, latency, loop, settings } = view;
  const [window, range] = [packRange(view.window, exactIn), view.range && packRange(view.range, exactIn)];
  const finding = { id, title, share: rounded(share, 3) || undefined, evidence, advice, label, window, range };
  const all = { ...finding, cut: cut && packRange(cut, exactIn), lanes, panel, system, latency, loop, settings };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)) as typeof all;
}

export function unpackFinding(finding: DigestFinding, durationNs: number): Finding {
  const { id, title, share = 0, evidence, advice, window, range, cut, ...view } = finding;
  return {
    id,
    title,
    share,
    evidence,
    advice,
    view: { ...view, window: unpackRange(window, durationNs), range: range && unpackRange(range, durationNs) },
    cut: cut && unpackRange(cut, durationNs),
  };
}
