import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted, formatCount } from '../../../model/quantities';
import { type Scope, totalNs } from '../../../model/scope';
import { formatDuration } from '../../../model/time';
import { Placeholder } from '../../controls/Contained';
import { setView, useView } from '../../state/store';
import { useAnalysis } from '../../state/useAnalysis';
import type { PanelSpec } from '../panel';
import { useChoice } from './choice';
import { EventTable } from './EventTable';
import { FilterBox } from './FilterBox';
import { type CountedList, useEventList } from './useEventList';
import './events.css';

function Count({ list: { request, total } }: { list: CountedList }): ReactNode {
  const { value: names, pending } = useAnalysis('eventCounts', { scope: request.scope });
  if (!request.filter || !names || pending) return counted(total, 'event');
  const inScope = names.reduce((sum, { count }) => sum + count, 0);
  return `${formatCount(total)} of ${counted(inScope, 'event')}`;
}

const describeScope = ({ ranges = [], lanes }: Scope): string =>
  `Within ${formatDuration(totalNs(ranges))}${lanes ? ` of ${counted(lanes.length, 'lane')}` : ''}`;

function Body(): ReactNode {
  const { scope, choice, choose, dropScope } = useChoice();
  const follows = useView('followEvents');
  const { value: list, pending, error } = useEventList(scope, useView('eventFilter'));
  return (
    <div className="events">
      <div className="event-bar">
        <FilterBox isBad={error !== undefined} />
        <output id="event-status" className={error ? 'event-status bad' : 'event-status'}>
          {error ?? (list && <Count list={list} />)}
        </output>
        {dropScope && (
          <button type="button" className="chip" title="List the whole trace again" onClick={dropScope}>
            <span className="clip">{describeScope(scope)}</span>
            <X size={12} aria-hidden />
          </button>
        )}
        <label>
          <input
            type="checkbox"
            checked={follows}
            onChange={({ target }) => setView({ followEvents: target.checked })}
          />
          Follow the timeline
        </label>
      </div>
      <div className={error ? 'awaited event-body outdated' : 'awaited event-body'} aria-busy={pending}>
        {list ? (
          <EventTable {...{ list, choice, choose }} />
        ) : (
          <Placeholder>{pending && <span className="working">Working…</span>}</Placeholder>
        )}
      </div>
    </div>
  );
}

export const eventsPanel: PanelSpec = {
  id: 'events',
  title: 'Events',
  applies: ({ counts }) => counts.events > 0,
  Body,
};
