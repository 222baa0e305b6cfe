import { create } from 'zustand';
import type { TraceInfo } from '../../engine/api';
import { quoted } from '../../model/naming';
import type { Command } from '../commands/command';
import { addRule } from '../filters/rules';
import { arrowFilterOf } from '../state/lens';
import { spanOfSelection } from '../state/lookups';
import { currentView, engine, ignoreFailure, setView, useApp } from '../state/store';

/** What was asked of the search bar, which may still be loading or searching. It takes each when it can. */
export const useSearchWishes = create<{ focus?: boolean; steps: number }>(() => ({ steps: 0 }));

function openSearch(): void {
  if (!useApp.getState().trace) return;
  setView({ search: currentView().search ?? '' });
  useSearchWishes.setState({ focus: true });
}

export const stepSearch = (step: 1 | -1): void =>
  currentView().search ? useSearchWishes.setState(({ steps }) => ({ steps: steps + step })) : openSearch();

async function hideSelectedName(): Promise<void> {
  const { trace, view } = useApp.getState();
  const selected = trace && spanOfSelection(trace.info, view.selection);
  const span = selected && (await engine.query(trace.handle, 'spanDetails', selected));
  if (!span) return;
  addRule({ action: 'hide', pattern: quoted(trace.info.names[span.name].text) });
  setView({ selection: undefined });
}

const applies = ({ timeAxis }: TraceInfo): boolean => timeAxis !== 'none';

export const SEARCH_COMMANDS = {
  search: { title: 'Search', group: 'Select', keys: ['/', 'Mod+f'], applies, run: openSearch },
  nextMatch: {
    title: 'Next match',
    group: 'Select',
    keys: ['Mod+g'],
    isGlobal: true,
    applies,
    run: () => stepSearch(1),
  },
  previousMatch: {
    title: 'Previous match',
    group: 'Select',
    keys: ['Mod+Shift+g'],
    isGlobal: true,
    applies,
    run: () => stepSearch(-1),
  },
  hideName: {
    title: 'Hide the selected span’s name',
    group: 'Select',
    keys: ['h'],
    applies,
    run: () => void hideSelectedName().catch(ignoreFailure),
  },
  filters: {
    title: 'Filters and saved views…',
    group: 'Select',
    keys: ['v'],
    applies,
    run: () => useApp.setState(({ trace, dialog }) => ({ dialog: trace ? { kind: 'filters' } : dialog })),
  },
  removeFilters: {
    title: 'Remove all rules and message filters',
    group: 'Select',
    applies: () => currentView().nameRules.length > 0 || arrowFilterOf(currentView()) !== undefined,
    run: () =>
      setView({ nameRules: [], leastBytes: undefined, mostBytes: undefined, tags: undefined, communicator: undefined }),
  },
} satisfies Record<string, Command>;
