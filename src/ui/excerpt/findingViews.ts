import type { FindingView, TraceInfo } from '../../engine/api';
import { coverage } from '../../model/excerpt';
import { refusalOf } from '../../model/excerptLimits';
import { scopeRanges, type TimeRange } from '../../model/scope';
import { timeWording } from '../../model/time';
import { leftOutLanes } from './leftOutLanes';

export interface ViewsOfFinding {
  /** The most useful first. */
  views: FindingView[];
  /** Why its own view is not among them. */
  note?: string;
}

/** A finding is of the whole run, so in an excerpt its view is cut to what is there, or gives way to others. */
export function viewsOfFinding(info: TraceInfo, view: FindingView): ViewsOfFinding {
  const { excerpt } = info;
  if (!excerpt) return { views: [view] };
  const clip = (range: TimeRange): TimeRange | undefined => scopeRanges(info, { ranges: [range] })[0];
  const covered = { startNs: excerpt.startNs, endNs: excerpt.endNs };
  const kept = view.lanes?.filter((lane) => !leftOutLanes(info).has(lane));
  const lanes = kept?.length ? kept : undefined;
  const lacksLanes = Boolean(view.lanes?.length) && !lanes;
  const place = view.range ?? view.window;
  const isElsewhere = coverage(info, place) === 'none';
  if (!isElsewhere && !lacksLanes) {
    const range = view.range && (clip(view.range) ?? view.range);
    return { views: [{ ...view, window: clip(view.window) ?? covered, range, lanes }] };
  }
  // A wake path is of one moment. Any other panel can say whether the excerpt shows the same.
  const hasPanel = view.panel !== undefined && view.panel !== 'wakePath' && !refusalOf(info, view.panel);
  const here = hasPanel ? [{ ...view, label: 'Look in the excerpt', window: covered, range: undefined, lanes }] : [];
  if (!isElsewhere) return { views: here, note: 'The lanes that show it were left out of this excerpt.' };
  const both = { startNs: Math.min(place.startNs, covered.startNs), endNs: Math.max(place.endNs, covered.endNs) };
  return {
    views: [...here, { label: 'Show where', window: both, range: place, lanes, loop: view.loop }],
    note: `It shows best at ${timeWording(info).formatInstant(place.startNs, info.durationNs / 1000)}, outside this excerpt.`,
  };
}

/** The view that stands for a finding in a story or a link. */
export const leadingView = (info: TraceInfo, view: FindingView): FindingView =>
  viewsOfFinding(info, view).views[0] ?? view;
