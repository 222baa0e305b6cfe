/** What a phone, which has room for one pane and one finding, shows first. */
import type { Finding, TraceInfo } from '../../engine/api';
import type { TimeRange } from '../../model/scope';
import type { View } from '../../share/view';
import { viewsOfFinding } from '../excerpt/findingViews';
import { nameOf } from '../panels/findings/findingOrder';
import { windowOfFinding } from '../panels/findings/findingView';

export type Pane = 'timeline' | 'panels' | 'findings';

/** A view that names a tab and points at no time is about that tab. */
export const paneOfView = ({ tab, window, selection }: View): Pane =>
  tab && !window && !selection ? 'panels' : 'timeline';

export const paneOfFinding = (info: TraceInfo, { view }: Finding): Pane =>
  view.panel && !view.range && !windowOfFinding(info, view) ? 'panels' : 'timeline';

/** Nobody has chosen anything to look at. */
export const isUntouched = ({
  window,
  selection,
  tab,
  wakePath,
  finding,
  notes,
  story,
  highlight,
  marks,
  search,
}: View): boolean =>
  !(window || selection || tab || wakePath || finding || search) &&
  [notes, story, highlight, marks].every(({ length }) => length === 0);

/** The part of both windows that they have in common. */
const likeness = (a: TimeRange, b: TimeRange): number =>
  (Math.min(a.endNs, b.endNs) - Math.max(a.startNs, b.startNs)) /
  (Math.max(a.endNs, b.endNs) - Math.min(a.startNs, b.startNs));

const LEAST_LIKENESS = 0.8;

/** The finding that a view names or, in a copied address, the one that it shows. */
export function findingOfView(info: TraceInfo, view: View, findings: Finding[]): Finding | undefined {
  const whole = { startNs: 0, endNs: info.durationNs };
  const shows = (finding: Finding) =>
    viewsOfFinding(info, finding.view).views.some(
      (own) =>
        (own.panel === undefined || own.panel === view.tab) &&
        (info.timeAxis === 'none' ||
          likeness(windowOfFinding(info, own) ?? whole, view.window ?? whole) >= LEAST_LIKENESS),
    );
  return findings.find((finding) => nameOf(finding, findings) === view.finding) ?? findings.find(shows);
}
