import { useMemo } from 'react';
import type { Phase, Structure } from '../../engine/api';
import { joinRanges, type Scope, type TimeRange } from '../../model/scope';
import type { ScopeChoice } from '../../share/view';
import { lanesOfKeys } from './lookups';
import { rangeOfSelection } from './selection';
import { setView, useApp, useTrace, useView } from './store';
import { iterationRange } from './structure';

export const PHASE_LABELS: Record<Phase['kind'], string> = {
  'start-up': 'Start-up',
  between: 'Between loops',
  'wind-down': 'Wind-down',
};

export function structureRange(structure: Structure | undefined, choice: ScopeChoice): TimeRange | undefined {
  if (choice.kind === 'phase') return structure?.phases[choice.phase];
  const loop = choice.kind === 'loop' || choice.kind === 'iteration' ? structure?.loops[choice.loop] : undefined;
  return loop && choice.kind === 'iteration' ? iterationRange(loop, choice.iteration) : loop;
}

/** A loop or an iteration also becomes the loop that the panels show. */
export const chooseScope = (scope: ScopeChoice): void =>
  setView('loop' in scope ? { scope, loop: scope.loop } : { scope });

/** The one scope that drives every panel. A choice that names nothing in this trace stands for the whole of it. */
export function useScope(): Scope {
  const { info } = useTrace();
  const choice = useView('scope');
  const selection = useApp(({ view }) => (choice.kind === 'selection' ? view.selection : undefined));
  const window = useApp(({ settledWindow }) => (choice.kind === 'window' ? settledWindow : undefined));
  const structure = useApp((state) => ('loop' in choice || 'phase' in choice ? state.structure.value : undefined));
  const marks = useApp(({ view }) => (choice.kind === 'marks' ? view.marks : undefined));
  return useMemo(() => {
    if (info.timeAxis === 'none') return {};
    if (marks?.length) return { ranges: joinRanges(marks) };
    const range = window ?? (selection && rangeOfSelection(selection)) ?? structureRange(structure, choice);
    if (!range) return {};
    const keys =
      selection?.kind === 'range' ? selection.lanes : selection && 'lane' in selection ? [selection.lane] : [];
    const ranges = [{ startNs: range.startNs, endNs: range.endNs }];
    return keys.length > 0 ? { ranges, lanes: lanesOfKeys(info, keys) } : { ranges };
  }, [info, choice, selection, window, structure, marks]);
}
