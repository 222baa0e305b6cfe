/** Ways from the comparison back to the timeline. */
import type { OpenTrace } from '../../../engine/api';
import type { TimeRange } from '../../../model/scope';
import { NONE } from '../../../model/trace';
import { COMPARE_CODECS } from '../../../share/settings/compare';
import { FILTER_CODECS } from '../../../share/settings/filters';
import { SQL_CODECS } from '../../../share/settings/sql';
import { DEFAULT_VIEW } from '../../../share/view';
import { visit } from '../../state/address';
import { nameWords } from '../../state/lookups';
import { showRange } from '../../state/navigation';
import { withPanes } from '../../state/panes';
import { currentOpening } from '../../state/session';
import { currentView, setView, useApp } from '../../state/store';
import type { Chosen } from './useComparison';

function wordsOf({ info }: OpenTrace, text: string | undefined): string[] {
  const name = info.names.findIndex((own, i) => own.text === text && info.trackOfName[i] !== NONE);
  return name === NONE ? [] : nameWords(info, name);
}

/** Shows a time of one side, and a name bright in it. Another run takes the timeline, and the comparison stays. */
export function showPlace(sides: Chosen[], side: number, window: TimeRange, name?: string): void {
  const [{ path, trace }, source, view] = [sides[side], currentOpening(), currentView()];
  const highlight = wordsOf(trace, name);
  if (path === useApp.getState().trace?.run) {
    setView({ highlight });
    showRange(window, 0.04);
  } else if (source) {
    const keys = [
      ...Object.keys({ ...COMPARE_CODECS, ...FILTER_CODECS, ...SQL_CODECS }),
      'aligned',
      'method',
      'notes',
      'story',
      'sorted',
    ];
    const kept = Object.fromEntries(Object.entries(view).filter(([key]) => keys.includes(key)));
    const runs = { run: path, before: sides[0].path, after: sides[1].path };
    const { startNs, endNs } = window;
    void visit(
      source,
      withPanes({ ...DEFAULT_VIEW, ...kept, ...runs, tab: 'compare', window: { startNs, endNs }, highlight }),
    );
  }
}

/** Shows a name bright in the open run, or no longer. */
export function toggleName(open: OpenTrace, text: string): void {
  setView({ highlight: currentView().highlight[1] === text ? [] : wordsOf(open, text) });
}
