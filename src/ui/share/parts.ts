/** The stretches of a run that a link or a file can carry. */
import type { Structure, TraceInfo } from '../../engine/api';
import { coverage, coveredRange } from '../../model/excerpt';
import type { TimeRange } from '../../model/scope';
import { lengthOf, overlap, suitsLink } from '../../share/parts';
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
  const isWindowBest = window.length > 0 && suitsLink(window[0].range, view, typical ?? covered, info.durationNs);
  return [...(isWindowBest ? [...window, ...iterations] : [...iterations, ...window]), ...all, ...selection];
}
