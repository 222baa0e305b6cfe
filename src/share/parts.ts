/** How a view suits the part of a run that a link or a file carries. */
import { counted } from '../model/quantities';
import type { TimeRange } from '../model/scope';
import { viewOfStep } from './steps';
import { rangeOfSelection, type View } from './view';

/** A window longer than both of these would lose more, to fit in a link, than the representative iterations do. */
const [MOST_TIMES_REPRESENTATIVE, MOST_OF_RUN] = [4, 0.2];

export const lengthOf = ({ startNs, endNs }: TimeRange): number => endNs - startNs;

export const overlap = (a: TimeRange, b: TimeRange): TimeRange => ({
  startNs: Math.max(a.startNs, b.startNs),
  endNs: Math.min(a.endNs, b.endNs),
});

/** Whether a link is better made of the view's `window` than of the `typical` iterations. */
export const suitsLink = (window: TimeRange, { finding }: View, typical: TimeRange, runNs: number): boolean =>
  finding !== undefined ||
  lengthOf(window) <= Math.max(MOST_TIMES_REPRESENTATIVE * lengthOf(typical), MOST_OF_RUN * runNs);

/** A sentence about the notes, steps and selection that the receiver of `range` will find no data under. */
export function describeOutside({ notes, story, selection }: View, range: TimeRange): string | undefined {
  const isOutside = (place?: TimeRange) => place !== undefined && lengthOf(overlap(place, range)) < 0;
  const noteCount = notes.filter(isOutside).length;
  const stepCount = story.filter((step) => isOutside(viewOfStep(step).view.window)).length;
  const hasSelection = isOutside(selection && rangeOfSelection(selection));
  const named = [
    ...(noteCount > 0 ? [counted(noteCount, 'note')] : []),
    ...(stepCount > 0 ? [`${counted(stepCount, 'step')} of the story`] : []),
    ...(hasSelection ? ['the selection'] : []),
  ];
  if (named.length === 0) return undefined;
  return `Outside this part, with no data to show: ${new Intl.ListFormat('en-GB').format(named)}.`;
}
