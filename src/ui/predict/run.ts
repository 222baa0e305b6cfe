import type { Pin, SourceLine } from '../../model/prediction';
import { MOST_PINS, type RunChoice } from '../../share/settings/prediction';
import { DEFAULT_VIEW } from '../../share/view';
import { predictAgain } from '../state/session';
import { currentView } from '../state/store';

export const isSameLine = (a: SourceLine, b?: SourceLine): boolean => a.file === b?.file && a.line === b.line;

/** Predicts anew. What the view says of times and lanes is of the old trace, and goes. */
export function runWith(change: Partial<RunChoice>): void {
  const { window, top, selection, scope, marks, marker, detectIn, detectOn, loop, hidden, pinned, order } =
    DEFAULT_VIEW;
  const fresh = { window, top, selection, scope, marks, marker, detectIn, detectOn, loop, hidden, pinned, order };
  void predictAgain({ ...currentView(), ...fresh, ...change });
}

/** With no outcome, the line's pin is taken away. */
export function pinLine({ file, line }: SourceLine, outcome?: Pin['outcome']): void {
  const others = currentView().pins.filter((pin) => !isSameLine(pin, { file, line }));
  runWith({ pins: outcome === undefined ? others : [...others, { file, line, outcome }].slice(-MOST_PINS) });
}
