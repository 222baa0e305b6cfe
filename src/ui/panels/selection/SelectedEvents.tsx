import type { ReactNode } from 'react';
import type { EventDetails } from '../../../engine/api';
import { fullLaneName } from '../../../model/lanes';
import { counted } from '../../../model/quantities';
import type { TimeRange } from '../../../model/scope';
import { Awaited } from '../../controls/Contained';
import { setView, useTrace } from '../../state/store';
import { redetect } from '../../state/structure';
import { useQuery } from '../../state/useAnalysis';
import { fieldLines, Lines, placeLines } from './EventFacts';

function EventCard({ event }: { event: EventDetails }): ReactNode {
  const { info } = useTrace();
  const markWith = () => {
    redetect({ marker: { kind: 'event', lane: info.lanes[event.lane].key, name: event.name } });
    setView({ tab: 'iterations' });
  };
  return (
    <section className="facts">
      <h3>{event.name}</h3>
      <Lines lines={fieldLines(event)} />
      <Lines lines={placeLines(info, event).filter(({ name }) => name !== 'Lane')} />
      <button type="button" className="link" onClick={markWith}>
        Use as iteration marker
      </button>
    </section>
  );
}

export function SelectedEvents({ lane, startNs, endNs }: TimeRange & { lane: number }): ReactNode {
  const { info } = useTrace();
  return (
    <Awaited answer={useQuery('eventsAt', { lane, startNs, endNs })}>
      {({ total, events }) => (
        <>
          <div className="selection-facts">
            {events.map((event, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two events can be alike in everything
              <EventCard key={place} event={event} />
            ))}
          </div>
          <div className="selection-actions">
            <button type="button" className="button" onClick={() => setView({ tab: 'events', followEvents: true })}>
              Show in the list
            </button>
            <span className="muted">
              {counted(total, 'event')} on {fullLaneName(info.lanes, lane)}
              {total > events.length && `; these are the first ${events.length}`}
            </span>
          </div>
        </>
      )}
    </Awaited>
  );
}
