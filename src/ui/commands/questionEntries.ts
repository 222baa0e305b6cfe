/** The palette's ways into the tabs that question a trace, and the saved views. */
import type { OpenTrace } from '../../engine/api';
import type { View } from '../../share/view';
import { applyView } from '../filters/applyView';
import { keptViews } from '../filters/keptViews';
import { panelsOf, showPanel } from '../panels/shown';
import { turnPane } from '../phone/usePane';
import { engine, ignoreFailure, setView, useApp } from '../state/store';
import type { Entry } from './matching';

const TAB_VIEWS: [title: string, settings: Partial<View> & { tab: string }][] = [
  ['Profile by argument', { tab: 'profile', profileBy: 'argument' }],
  ['Flame graph, top-down', { tab: 'flame', flameAs: 'graph', bottomUp: false, flamePath: [] }],
  ['Flame graph, bottom-up', { tab: 'flame', flameAs: 'graph', bottomUp: true, flamePath: [] }],
  ['Call tree', { tab: 'flame', flameAs: 'tree' }],
  ['Compare: timelines', { tab: 'compare', compare: 'timelines' }],
  ['Compare: profile', { tab: 'compare', compare: 'profile' }],
  ['Compare: differential flame graph', { tab: 'compare', compare: 'flame' }],
];

export function tabViewEntries(trace: Pick<OpenTrace, 'info' | 'runs'>): Entry[] {
  const tabs = trace.info.timeAxis === 'none' ? [] : panelsOf(trace).map(({ id }) => id);
  return TAB_VIEWS.filter(([, { tab }]) => tabs.includes(tab)).map(([title, settings]) => ({
    title,
    kind: 'Tab',
    run() {
      setView(settings);
      showPanel(settings.tab);
      turnPane('panels');
    },
  }));
}

export const savedViewEntries = (trace: OpenTrace): Entry[] =>
  (trace.info.timeAxis === 'none' ? [] : keptViews()).map((saved) => ({
    title: saved.name,
    kind: 'Saved view',
    run: () =>
      void engine
        .analyse(trace.handle, 'communicators', null)
        .then((communicators) => useApp.getState().trace === trace && applyView(saved, trace.info, communicators))
        .catch(ignoreFailure),
  }));
