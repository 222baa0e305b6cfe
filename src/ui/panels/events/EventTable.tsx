import { type KeyboardEvent, memo, type ReactNode, useEffect, useRef, useState } from 'react';
import type { EventDetails, TraceInfo } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { isSystemThread } from '../../../model/system';
import { useSize } from '../../charts/useSize';
import { Placeholder } from '../../controls/Contained';
import { Table } from '../../controls/Table';
import { pagedSheet } from '../../figures/sheet';
import { showRange } from '../../state/navigation';
import { engine, perTrace, useTrace, useView } from '../../state/store';
import { threadName } from '../selection/EventFacts';
import { type Choosing, isSelected, useFollowing } from './choice';
import { EventPane } from './EventPane';
import { type CountedList, useRows } from './useEventList';
import { ROW_HEIGHT, useLongScroll } from './useLongScroll';

const HEADER_HEIGHT = 27;
/** More would never be in sight. */
const LONGEST_VALUE = 200;
const MOST_FIELDS = 24;
/** The longest page that the engine gives. */
const SAVED_AT_ONCE = 1000;

/** Threads have a column where they are not simply the lanes that hold the events. */
const showsThreads = perTrace(
  ({ lanes, contents, hosts }) =>
    hosts !== undefined &&
    lanes.some(isSystemThread) &&
    lanes.some((lane, number) => contents[number].hasEvents && !isSystemThread(lane)),
);

const laneWidth = perTrace(({ lanes, contents }) => {
  const longest = contents.reduce(
    (most, { hasEvents }, lane) => (hasEvents ? Math.max(most, fullLaneName(lanes, lane).length) : most),
    4,
  );
  return Math.min(170, 20 + 7 * longest);
});

/** In seconds with every digit, so that those of all rows line up. */
const formatSeconds = (ns: number): string =>
  (ns / 1e9).toFixed(9).replace(/(\d{3})(\d{3})(\d{3})$/, '$1\u202f$2\u202f$3');

const Cells = memo(function Cells({ info, event }: { info: TraceInfo; event: EventDetails }): ReactNode {
  return (
    <>
      <td>{formatSeconds(event.timeNs)}</td>
      <td>{fullLaneName(info.lanes, event.lane)}</td>
      {showsThreads(info) && <td>{threadName(info, event)}</td>}
      <td title={event.name}>{event.name}</td>
      <td>
        {event.fields.slice(0, MOST_FIELDS).map(({ name, value }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two fields can have one name
          <span key={place}>
            <span className="muted">{name}=</span>
            {value.slice(0, LONGEST_VALUE).replaceAll('\n', ' ‹ ')}{' '}
          </span>
        ))}
      </td>
    </>
  );
});

export function EventTable({
  list,
  choice,
  choose,
}: { list: CountedList } & Pick<Choosing, 'choice' | 'choose'>): ReactNode {
  const { info, handle } = useTrace();
  const selection = useView('selection');
  const box = useRef<HTMLDivElement>(null);
  const [measure, { height }] = useSize();
  const shown = Math.max(1, (height - HEADER_HEIGHT) / ROW_HEIGHT);
  const { top, travelPx, scrollTo, onScroll } = useLongScroll(box, list.total, shown);
  const isSeeking = useFollowing(list, choice, scrollTo);
  const [first, end] = [Math.floor(top), Math.min(list.total, Math.ceil(top + shown))];
  const { value: rows, pending, error } = useRows(list, first, end);
  /** A row that the keys have moved to, which is chosen as soon as it is at hand. */
  const [goal, setGoal] = useState<number>();
  const goalEvent = goal !== undefined && rows?.list === list ? rows.events[goal - rows.first] : undefined;
  useEffect(() => {
    if (goal === undefined || !goalEvent) return;
    setGoal(undefined);
    choose(goalEvent, list, goal);
  });

  // Until the rows of a far jump have come, the nearest that are at hand stay in their place.
  const offset = rows ? Math.max(0, Math.min(first - rows.first, rows.events.length - (end - first))) : 0;
  const inSight = (rows?.events.slice(offset, offset + end - first) ?? []).map((event, i) => {
    return { event, row: (rows?.first ?? 0) + offset + i };
  });
  const firstSelected = inSight.find(({ event }) => isSelected(info, selection, event));
  const current = choice && choice.list === rows?.list ? choice : firstSelected;

  /** Far enough to tell the event from its neighbours in the list. */
  const zoomTo = ({ timeNs }: EventDetails) => {
    const reachNs = Math.max(500, ...inSight.map(({ event }) => Math.abs(event.timeNs - timeNs)));
    showRange({ startNs: timeNs - reachNs, endNs: timeNs + reachNs });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter' && current) zoomTo(current.event);
    const page = Math.max(1, Math.floor(shown) - 1);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    if (!step || event.altKey || list.total === 0) return;
    event.preventDefault();
    const from = goal ?? current?.row ?? Math.ceil(top) - (Math.abs(step) === 1 ? step : 0);
    const row = Math.max(0, Math.min(list.total - 1, from + step));
    setGoal(row);
    scrollTo(Math.min(row, Math.max(top, row + 1 - shown)));
  };

  const page = async (from: number) =>
    (await engine.analyse(handle, 'findEvents', { ...list.request, from, count: SAVED_AT_ONCE })).events;
  const sheet = () =>
    pagedSheet(list.total, page, [
      ['Time (ns)', ({ timeNs }) => timeNs],
      ['Lane', ({ lane }) => fullLaneName(info.lanes, lane)],
      ['Thread', (event) => threadName(info, event)],
      ['Name', ({ name }) => name],
      ['Fields', ({ fields }) => fields.map(({ name, value }) => `${name}=${value}`).join(' ')],
    ]);

  return (
    <>
      <div className="event-list" ref={measure} aria-busy={pending || isSeeking}>
        <div className="event-scroller" ref={box} onScroll={onScroll}>
          <div className="event-window" style={{ height }}>
            <Table
              className="table"
              role="grid"
              tabIndex={0}
              label="Events"
              sheet={sheet}
              aria-rowcount={list.total + 1}
              aria-activedescendant={
                inSight.some(({ row }) => row === current?.row) ? `event-${current?.row}` : undefined
              }
              onKeyDown={onKeyDown}
            >
              <thead>
                <tr aria-rowindex={1}>
                  <th style={{ width: 124 + 8 * Math.floor(Math.log10(Math.max(1, info.durationNs / 1e9))) }}>
                    Time (s)
                  </th>
                  <th style={{ width: laneWidth(info) }}>Lane</th>
                  {showsThreads(info) && <th className="event-thread">Thread</th>}
                  <th className="event-name">Name</th>
                  <th>Fields</th>
                </tr>
              </thead>
              <tbody style={{ translate: `0 ${Math.round((first - top) * ROW_HEIGHT)}px` }}>
                {inSight.map(({ event, row }) => (
                  <tr
                    key={row}
                    id={`event-${row}`}
                    aria-rowindex={row + 2}
                    aria-selected={row === current?.row}
                    className={isSelected(info, selection, event) ? 'marked' : undefined}
                    onClick={() => rows && choose(event, rows.list, row)}
                    onDoubleClick={() => zoomTo(event)}
                  >
                    <Cells {...{ info, event }} />
                  </tr>
                ))}
              </tbody>
            </Table>
            {(error || list.total === 0) && (
              <Placeholder>
                {error ??
                  (list.request.filter ? 'No event in the scope passes the filter.' : 'No events in the scope.')}
              </Placeholder>
            )}
          </div>
          <div style={{ height: travelPx }} />
        </div>
      </div>
      <EventPane list={list} event={choice?.event ?? firstSelected?.event} />
    </>
  );
}
