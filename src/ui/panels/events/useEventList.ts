import { useEffect, useRef, useState } from 'react';
import type { EventList, EventPage } from '../../../engine/api';
import type { Scope } from '../../../model/scope';
import { type Answer, engine, useTrace } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';

export interface CountedList {
  request: EventList;
  total: number;
}

/** Runs the filter. While it runs, and if it is bad, the value is still the last good list. */
export function useEventList(scope: Scope, filter: string | undefined): Answer<CountedList> {
  const { value: head, pending, error } = useAnalysis('findEvents', { scope, filter, from: 0, count: 0 });
  const [last, setLast] = useState<{ head: EventPage; list: CountedList }>();
  const isNew = head !== undefined && !pending && head !== last?.head;
  if (isNew) setLast({ head, list: { request: { scope, filter, matches: head.matches }, total: head.total } });
  return { value: last?.list, pending: pending || isNew, error };
}

export interface Rows extends Pick<EventPage, 'first' | 'events'> {
  list: CountedList;
}

/** Rows fetched beyond each edge of those in sight. More are asked for when half of them are used up. */
const SPARE_ROWS = 120;
const MOST_IN_SIGHT = 500;

/**
 * Keeps rows `first` to `end` at hand, with one request under way at a time: a dragged scroll bar then gets answers as
 * fast as they come, with no queue behind them. They bypass `useAnalysis`, whose other answers they would push out.
 */
export function useRows(list: CountedList, first: number, end: number): Answer<Rows> {
  const { handle } = useTrace();
  const [answer, setAnswer] = useState<{ list: CountedList; value?: Rows; error?: string }>();
  const isAsking = useRef(false);
  const rows = answer?.value;
  const inSight = Math.min(end - first, MOST_IN_SIGHT);
  const covers = (spare: number) =>
    rows?.list === list &&
    rows.first <= Math.max(0, first - spare) &&
    rows.first + rows.events.length >= Math.min(list.total, first + inSight + spare);
  const error = answer?.list === list ? answer.error : undefined;
  useEffect(() => {
    if (isAsking.current || error || covers(SPARE_ROWS / 2)) return;
    isAsking.current = true;
    const page = { from: Math.max(0, first - SPARE_ROWS), count: inSight + 2 * SPARE_ROWS };
    void engine
      .analyse(handle, 'findEvents', { ...list.request, ...page })
      .then(
        (found) => ({ value: { list, first: found.first, events: found.events } }),
        (failure: Error) => ({ error: failure.message }),
      )
      .then((outcome) => {
        isAsking.current = false;
        setAnswer({ list, ...outcome });
      });
  });
  return { value: rows, error, pending: !error && !covers(0) };
}
