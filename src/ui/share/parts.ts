/** The stretches of a run that a link or a file can carry. */
import type { Structure, TraceInfo } from '../../engine/api';
import { coverage, coveredRange } from '../../model/excerpt';
import { counted } from '../../model/quantities';
import type { TimeRange } from '../../model/scope';
import { viewOfStep } from '../../share/steps';
import type { View } from '../../share/view';
import { nameIterations } from '../panels/iterations/Representative';
import { rangeOfSelection } from '../state/selection';
import { chosenLoop } from '../state/structure';
import { formatDuration } from '../state/times';

export interface Part {
  value: 'iterations' | 'window' | 'selection' | 'all';
  label: string;
  range: TimeRange;
}

/** A window longer than both of these would lose more, to fit in a link, than the representative iterations do. */
const [MOST_TIMES_REPRESENTATIVE, MOST_OF_RUN] = [4, 0.2];

const lengthOf = ({ startNs, endNs }: TimeRange): number => endNs - startNs;

const overlap = (a: TimeRange, b: TimeRange): TimeRange => ({
  startNs: Math.max(a.startNs, b.startNs),
  endNs: Math.min(a.endNs, b.endNs),
});

/** The one that suits a link best comes first, and `all` is always there. */
export function partsOf(info: TraceInfo, structure: Structure | undefined, view: View): Part[] {
  const covered = coveredRange(info);
  if (info.timeAxis === 'none') return [{ value: 'all', label: 'All of it', range: covered }];
  const part = (value: Part['value'], name: string, wanted: TimeRange | undefined): Part[] => {
    const range = wanted && overlap(wanted, covered);
    if (!range || (value !== 'all' && (lengthOf(range) <= 0 || lengthOf(range) >= lengthOf(covered)))) return [];
    return [{ value, label: `${name} (${formatDuration(lengthOf(range))})`, range }];
  };
  const typical = structure?.loops[chosenLoop(structure, view.loop)]?.representative;
  const iterations =
    typical && coverage(info, typical) === 'all'
      ? part('iterations', `${nameIterations(typical)}, to stand for the loop`, typical)
      : [];
  const window = part('window', 'What is in view', view.window);
  const selection = part('selection', 'The time of the selection', view.selection && rangeOfSelection(view.selection));
  const all = part('all', info.excerpt ? 'All of this excerpt' : 'The whole run', covered);
  if (info.excerpt) return [...all, ...window, ...selection, ...iterations];
  const longestNs = Math.max(MOST_TIMES_REPRESENTATIVE * lengthOf(typical ?? covered), MOST_OF_RUN * info.durationNs);
  const isWindowBest = window.length > 0 && (view.finding !== undefined || lengthOf(window[0].range) <= longestNs);
  return [...(isWindowBest ? [...window, ...iterations] : [...iterations, ...window]), ...all, ...selection];
}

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
