/** The view that a file stores. */
import { counted } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import { readFragment, writeFragment } from './fragment';
import { isSameRun, SOURCE_DEFAULTS } from './settings/prediction';
import { fieldsOfStep, viewOfStep } from './steps';
import type { View } from './view';

/** "2 notes and a story of 3 steps"; empty if there is neither. */
export const describeAdditions = ({ notes, story }: Pick<View, 'notes' | 'story'>): string =>
  [notes.length > 0 && counted(notes.length, 'note'), story.length > 0 && `a story of ${counted(story.length, 'step')}`]
    .filter(Boolean)
    .join(' and ');

/** With no window an excerpt opens on all that it holds. So one is kept only if it is another, and mostly filled. */
function windowOn(part: TimeRange, window = part): TimeRange | undefined {
  const insideNs = Math.min(window.endNs, part.endNs) - Math.max(window.startNs, part.startNs);
  const isSame = window.startNs === part.startNs && window.endNs === part.endNs;
  return !isSame && 2 * insideNs >= window.endNs - window.startNs ? window : undefined;
}

/** What chooses a run among the input's, or makes one from its source. */
const OF_INPUT = { run: undefined, ...SOURCE_DEFAULTS, source: undefined };

/**
 * A file holds one run, under the file's own name. So it takes that run's notes and steps, and they name no run. If it
 * holds only a `part`, it opens where there is something to see.
 */
export function viewToStore(view: View, { run, runs }: { run: string; runs: string[] }, part?: TimeRange): string {
  const isOfRun = (named?: string) => runs.length === 1 || (named ? run.endsWith(named) : run === runs[0]);
  const notes = view.notes.flatMap(({ run: named, ...note }) => (isOfRun(named) ? [note] : []));
  const story = view.story.flatMap((step) => {
    const own = viewOfStep(step).view;
    if (!isOfRun(own.run) || !isSameRun(own, view)) return [];
    const kept = fieldsOfStep({ ...own, ...OF_INPUT });
    return [kept === fieldsOfStep(own) ? step : { ...step, view: kept }];
  });
  const step = story.length === view.story.length ? view.step : undefined;
  const window = part ? windowOn(part, view.window) : view.window;
  return writeFragment({ ...view, window, notes, story, step, of: undefined, fingerprint: undefined, ...OF_INPUT });
}

/**
 * The stored view stands in for an address that only says which trace is meant, and the stored notes and story for one
 * that has none.
 */
export function orStoredView(view: View, stored: string | undefined): { view: View; problem?: string } {
  if (!stored || describeAdditions(view)) return { view };
  const { of, fingerprint, run } = view;
  const isBare = !writeFragment({ ...view, of: undefined, fingerprint: undefined, run: undefined });
  const { view: own, problem } = readFragment(stored);
  return {
    view: isBare ? { ...own, of, fingerprint, run } : { ...view, notes: own.notes, story: own.story },
    problem: problem && 'Part of the view in this file cannot be read. A newer Strobe may have saved it.',
  };
}
