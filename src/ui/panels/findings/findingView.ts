/** What a finding's view means in the fields of a `View`. */
import type { FindingView, PathRequest, TraceInfo } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';
import { readSettings } from '../../../share/fragment';
import { SYSTEM_PARTS, type View } from '../../../share/view';
import { keysOfLanes } from '../../state/lookups';

/** Of its length, on each side of a finding's window. */
export const MARGIN = 0.03;

export const pathOfFinding = ({ panel, range, lanes }: FindingView): PathRequest | undefined =>
  panel === 'wakePath' && range && lanes ? { lane: lanes[0], startNs: range.startNs, endNs: range.endNs } : undefined;

/** All but the window and the wake path. */
export function settingsOfFinding(info: TraceInfo, view: FindingView): Partial<View> {
  const { window, range, lanes, panel, loop, system, latency, settings = {} } = view;
  const { startNs, endNs } = range ?? window;
  return {
    selection: range || lanes ? { kind: 'range', startNs, endNs, lanes: keysOfLanes(info, lanes ?? []) } : undefined,
    // The selection only points: the panels go on comparing it with the rest of the run.
    scope: { kind: 'trace' },
    loop,
    ...(panel && { tab: panel }),
    ...readSettings(settings),
    ...(system && { system: SYSTEM_PARTS.find((part) => part === system), latency }),
    // A system has more lanes than fit on screen.
    ...(lanes && info.hosts && !pathOfFinding(view) && { top: info.lanes[lanes[0]].key }),
  };
}

/** Nothing if that is the whole run. */
export function windowOfFinding({ durationNs }: TraceInfo, { window }: FindingView): TimeRange | undefined {
  const spareNs = MARGIN * (window.endNs - window.startNs) || 500;
  const startNs = Math.max(0, Math.floor(window.startNs - spareNs));
  const endNs = Math.min(durationNs, Math.ceil(window.endNs + spareNs));
  return endNs - startNs < durationNs ? { startNs, endNs } : undefined;
}
