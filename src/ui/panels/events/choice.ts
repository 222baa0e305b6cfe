/** The event that was picked in the list, and how the list and the timeline keep in step. */
import { useEffect, useRef, useState } from 'react';
import type { EventDetails, EventPlace, TraceInfo } from '../../../engine/api';
import type { Scope } from '../../../model/scope';
import type { Selection } from '../../../share/view';
import { laneOfKey } from '../../state/lookups';
import { bringIntoSight, currentWindow } from '../../state/navigation';
import { useScope } from '../../state/scope';
import { rangeOfSelection, select } from '../../state/selection';
import { currentView, engine, ignoreFailure, useApp, useTrace, useView } from '../../state/store';
import type { CountedList } from './useEventList';

/** A selection names only a lane and an instant. This says which of the events there is meant. */
export interface Choice {
  event: EventDetails;
  list: CountedList;
  row: number;
  selection: Selection;
  /** The scope that the selection before it gave. It is kept, or a click on a row would change the list under it. */
  keptScope?: Scope;
}

export interface Choosing {
  scope: Scope;
  choice?: Choice;
  choose(event: EventDetails, list: CountedList, row: number): void;
  /** Present while a kept scope holds. */
  dropScope?(): void;
}

/** A range lacks its last instant, but the event that ends a span is one of that span's. */
const withItsEnd = ({ ranges, ...scope }: Scope): Scope => ({
  ...scope,
  ranges: ranges?.map(({ startNs, endNs }) => ({ startNs, endNs: endNs + 0.25 })),
});

export function useChoice(): Choosing {
  const { info } = useTrace();
  const [given, selection, { kind }] = [useScope(), useView('selection'), useView('scope')];
  const shared = kind === 'selection' && selection?.kind !== 'range' ? withItsEnd(given) : given;
  const [last, setLast] = useState<Choice>();
  const choice = last?.selection === selection ? last : undefined;
  const kept = kind === 'trace' ? choice?.keptScope : undefined;
  return {
    scope: kept ?? shared,
    choice,
    choose(event, list, row) {
      const instant = { startNs: event.timeNs, endNs: event.timeNs };
      const own: Selection = { kind: 'events', lane: info.lanes[event.lane].key, ...instant };
      setLast({ event, list, row, selection: own, keptScope: kind === 'selection' ? shared : kept });
      select(own, { openDetails: false });
      bringIntoSight(instant);
    },
    dropScope: choice && kept && (() => setLast({ ...choice, keptScope: undefined })),
  };
}

export const isSelected = ({ lanes }: TraceInfo, selection: Selection | undefined, event: EventDetails): boolean =>
  selection?.kind === 'events' &&
  lanes[event.lane].key === selection.lane &&
  selection.startNs <= event.timeNs &&
  event.timeNs <= selection.endNs;

/** The selection's start if that is in sight or the selection is new, and else the window's. */
function placeToShow(info: TraceInfo, isSelectionNew: boolean): EventPlace & { isOfSelection?: boolean } {
  const { selection } = currentView();
  const shown = currentWindow();
  const ns = selection && rangeOfSelection(selection).startNs;
  if (ns === undefined || (!isSelectionNew && (ns < shown.startNs || ns > shown.endNs))) return { ns: shown.startNs };
  return { ns, lane: selection?.kind === 'events' ? laneOfKey(info, selection.lane) : 0, isOfSelection: true };
}

/**
 * Scrolls with the timeline if that is wanted, and else only to the top of a new list. Either way it opens on the
 * selected event, which a link may have named.
 */
export function useFollowing(list: CountedList, choice: Choice | undefined, scrollTo: (row: number) => void): boolean {
  const { handle, info } = useTrace();
  const follows = useView('followEvents');
  const selection = useView('selection');
  const window = useApp(({ settledWindow }) => settledWindow);
  const seen = useRef<{ list?: CountedList; selection?: Selection }>({});
  const opensOn = useRef(selection?.kind === 'events' ? selection : undefined);
  const [isSeeking, setSeeking] = useState(follows || opensOn.current !== undefined);
  const isOwn = choice?.list === list;
  // biome-ignore lint/correctness/useExhaustiveDependencies: `window` stands for what `placeToShow` reads
  useEffect(() => {
    const before = seen.current;
    seen.current = { list, selection };
    const isOpening = selection !== undefined && selection === opensOn.current;
    const { isOfSelection, ...from } = placeToShow(info, isOpening || selection !== before.selection);
    const seeks = isOpening || (follows && !(isOwn && isOfSelection));
    setSeeking(seeks);
    if (!follows && list !== before.list) scrollTo(0);
    if (!seeks) return;
    const controller = new AbortController();
    engine.analyse(handle, 'findEvents', { ...list.request, from, count: 0 }, controller.signal).then(({ first }) => {
      if (controller.signal.aborted) return;
      opensOn.current = undefined;
      scrollTo(isOfSelection ? first - 2 : first);
      setSeeking(false);
    }, ignoreFailure);
    return () => controller.abort();
  }, [handle, info, list, follows, selection, window, isOwn, scrollTo]);
  return isSeeking;
}
